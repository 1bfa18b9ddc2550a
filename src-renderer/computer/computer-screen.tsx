import { Plus, RefreshCw } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { ScanOptions } from '../agents/scan-options.tsx';
import { useFlow } from '../flow/store.ts';
import { ErrorNotice, Waiting } from '../parts/notice.tsx';
import { ReviewButton } from '../parts/review-button.tsx';
import { UnusedNotice } from '../parts/unused-notice.tsx';
import { count } from '../parts/words.ts';
import { Page } from '../shell/page.tsx';
import { isChecking, useOverview, useScanAfterOverview } from '../state/overview.ts';
import { useOwnName, useSession } from '../state/queries.ts';
import { useCancelTests, useTestEntries } from '../state/testing.ts';
import { AgentCards } from './agent-cards.tsx';
import { ExportButton } from './export-button.tsx';
import { summaryOf } from './finding-groups.ts';
import { Findings } from './findings.tsx';
import { KeychainOffer } from './keychain-offer.tsx';
import { PlacePicker } from './place-picker.tsx';
import { ReportDialog } from './report-dialog.tsx';
import { ServerList } from './server-list.tsx';
import { SkillList } from './skill-list.tsx';
import { isInUse } from './status.ts';
import { TestAllDialog } from './test-all-dialog.tsx';
import { UpdatesButton } from './updates.tsx';

export function ComputerScreen(): ReactElement {
  const { flow, dispatch } = useFlow();
  const { offer } = useSession();
  const ownName = useOwnName();
  const { data: overview, error, isPlaceholderData, refetch } = useOverview();
  const scan = useScanAfterOverview(overview !== undefined);
  const [dialog, setDialog] = useState<'report' | 'test'>();
  const close = (): void => setDialog(undefined);
  const openServer = (name: string): void => dispatch({ type: 'open-server', name });
  // The scan has the agents' commands asked again, and the overview shares their answers.
  const lookAgain = (): Promise<unknown> => Promise.all([scan.refetch(), refetch()]);
  const isCurrent = overview !== undefined && !isPlaceholderData && !isChecking(overview);
  const freshness = error ? '' : isCurrent ? 'Up to date with the files.' : 'Still checking.';
  // The overview waits for the login shell, and the scan does not.
  const agents = overview?.agents ?? scan.data?.agents;
  const testing = useTestEntries();
  const cancelTests = useCancelTests();
  const running = overview?.testing?.length ?? 0;
  const isTesting = testing.isPending || running > 0;

  return (
    <Page
      title="This computer"
      lead={
        overview
          ? `${summaryOf(overview)} ${running > 0 ? `Testing ${count(running, 'server')}.` : freshness}`
          : freshness
      }
      tools={
        <>
          <button type="button" disabled={!overview} onClick={() => setDialog('report')}>
            Save a report…
          </button>
          <button
            type="button"
            disabled={!isTesting && !overview?.servers.some(isInUse)}
            onClick={() => (isTesting ? cancelTests() : setDialog('test'))}
          >
            {isTesting ? 'Stop testing' : 'Test all…'}
          </button>
          {!offer && (
            <button type="button" className="primary" onClick={() => dispatch({ type: 'open-wizard' })}>
              <Plus aria-hidden className="icon" />
              Add a server
            </button>
          )}
        </>
      }
    >
      <ErrorNotice error={error} onRetry={lookAgain} />
      <ErrorNotice error={testing.error} />
      {overview && (
        <Findings
          overview={overview}
          isUnfolded={flow.showsAllFindings === true}
          onUnfold={(showsAllFindings) => dispatch({ type: 'set', values: { showsAllFindings } })}
          onOpenServer={openServer}
        />
      )}
      <section aria-label="Servers">
        <div className="section-head">
          <h2 className="group grow">Servers</h2>
          {!offer && overview?.servers[0] && <UpdatesButton />}
          {!offer && overview?.servers[0] && <ExportButton />}
          <PlacePicker />
        </div>
        {overview && <ServerList overview={overview} onOpen={openServer} />}
        {overview && <KeychainOffer overview={overview} />}
        {!overview && !error && <Waiting>Reading your agents’ settings…</Waiting>}
      </section>
      {overview && !offer && <SkillList />}
      {agents && (
        <AgentCards
          agents={agents}
          files={overview?.files ?? []}
          servers={offer ? undefined : overview?.servers}
          tools={
            <div className="icon-buttons">
              <button type="button" aria-label="Look again" title="Look again" onClick={lookAgain}>
                <RefreshCw aria-hidden className={scan.isFetching ? 'icon icon-busy' : 'icon'} />
              </button>
              <ScanOptions />
            </div>
          }
        />
      )}
      {overview && <UnusedNotice />}
      {overview && !offer && (
        <p>
          <ReviewButton className="link" task={{ kind: 'remove-all' }}>
            Remove everything that {ownName} added…
          </ReviewButton>
        </p>
      )}
      {overview && dialog === 'test' && <TestAllDialog overview={overview} onStart={testing.mutate} onClose={close} />}
      {overview && dialog === 'report' && <ReportDialog overview={overview} onClose={close} />}
    </Page>
  );
}
