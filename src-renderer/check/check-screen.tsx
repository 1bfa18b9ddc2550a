import { useMutation } from '@tanstack/react-query';
import { RefreshCw } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { ScanOptions } from '../agents/scan-options.tsx';
import { useFlow } from '../flow/store.ts';
import { ErrorNotice, Waiting } from '../parts/notice.tsx';
import { Page } from '../shell/page.tsx';
import { useBridge } from '../state/bridge.ts';
import { useCheckup, usePickProject, useScan } from '../state/queries.ts';
import { CheckupTabs } from './checkup-tabs.tsx';
import { FixAllButton } from './fix-all-button.tsx';
import { ReportDialog } from './report-dialog.tsx';
import { SavedReport } from './saved-report.tsx';
import { SavedReports } from './saved-reports.tsx';
import { tally } from './tally.ts';
import { TestAllDialog, testableIn } from './test-all-dialog.tsx';

export function CheckScreen(): ReactElement {
  const { call } = useBridge();
  const { project } = useFlow().flow;
  const scan = useScan();
  const [isReporting, setReporting] = useState(false);
  const [isTesting, setTesting] = useState(false);
  const pickProject = usePickProject();
  const open = useMutation({ mutationFn: () => call('openReport') });
  const checkup = useCheckup();
  if (open.data && 'rows' in open.data) return <SavedReports reports={open.data} onClose={open.reset} />;
  if (open.data) return <SavedReport {...open.data} closeLabel="Back to this machine" onClose={open.reset} />;

  const { data } = checkup;
  return (
    <Page
      title="Check this machine"
      lead={`${data && !checkup.isFetching ? tally(data) : 'Checking.'} A check changes no settings and starts no server.`}
      tools={
        <>
          <button
            type="button"
            aria-label="Check again"
            title="Check again"
            onClick={() => scan.refetch().then(() => checkup.refetch())}
          >
            <RefreshCw aria-hidden className={checkup.isFetching || scan.isFetching ? 'icon icon-busy' : 'icon'} />
          </button>
          <ScanOptions />
          <button type="button" disabled={!data || testableIn(data).length === 0} onClick={() => setTesting(true)}>
            Test all…
          </button>
          {data && <FixAllButton checkup={data} />}
        </>
      }
      summary={
        <button type="button" className="link" onClick={() => pickProject.mutate()}>
          {project ? `Including ${project}` : 'Include a project…'}
        </button>
      }
      actions={
        <>
          <button type="button" onClick={() => open.mutate()}>
            Open reports…
          </button>
          <button type="button" className="primary" disabled={!data} onClick={() => setReporting(true)}>
            Create a report…
          </button>
        </>
      }
    >
      <ErrorNotice error={open.error} />
      <ErrorNotice error={checkup.error} onRetry={checkup.refetch} />
      {checkup.isPending && <Waiting>Looking at your agents and their settings…</Waiting>}
      {data && <CheckupTabs checkup={data} checkupId={data.id} />}
      {data && isTesting && <TestAllDialog checkup={data} onClose={() => setTesting(false)} />}
      {data && isReporting && <ReportDialog checkupId={data.id} onClose={() => setReporting(false)} />}
    </Page>
  );
}
