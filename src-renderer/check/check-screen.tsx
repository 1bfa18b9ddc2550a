import { useMutation } from '@tanstack/react-query';
import { RefreshCw } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Checkup } from '../../src-preload/contract.ts';
import { ScanOptions } from '../agents/scan-options.tsx';
import { useFlow } from '../flow/context.ts';
import { ErrorNotice, Notice, Waiting } from '../parts/notice.tsx';
import { count, formatTime } from '../parts/words.ts';
import { Page } from '../shell/page.tsx';
import { call } from '../state/bridge.ts';
import { useCheckup, usePickProject, useScan } from '../state/queries.ts';
import { CheckupTabs } from './checkup-tabs.tsx';
import { FixAllButton } from './fix-all-button.tsx';
import { ReportDialog } from './report-dialog.tsx';
import { TestAllDialog, testableIn } from './test-all-dialog.tsx';

const PLATFORMS = { darwin: 'macOS', linux: 'Linux', win32: 'Windows' };

function tally({ findings }: Checkup): string {
  const number = (severity: string): number => findings.filter((finding) => finding.severity === severity).length;
  const [errors, warnings] = [number('error'), number('warning')];
  const counts = [errors > 0 && count(errors, 'problem'), warnings > 0 && count(warnings, 'warning')];
  return `${counts.filter(Boolean).join(' and ') || 'No problems'}.`;
}

function SavedReport({ file, checkup, onClose }: { file: string; checkup: Checkup; onClose(): void }): ReactElement {
  return (
    <Page
      title="Report from another machine"
      lead={tally(checkup)}
      summary={[checkup.label, file].filter(Boolean).join(', ')}
      actions={
        <button type="button" onClick={onClose}>
          Back to this machine
        </button>
      }
    >
      <Notice tone="info">
        <strong>This is not your computer, and nothing here can be changed or started.</strong> Saved on{' '}
        {PLATFORMS[checkup.platform]}, {formatTime(checkup.time)}, by Patchbay {checkup.patchbay}.
      </Notice>
      <CheckupTabs checkup={checkup} />
    </Page>
  );
}

export function CheckScreen(): ReactElement {
  const { project } = useFlow().flow;
  const scan = useScan();
  const [isReporting, setReporting] = useState(false);
  const [isTesting, setTesting] = useState(false);
  const pickProject = usePickProject();
  const open = useMutation({ mutationFn: () => call('openReport') });
  const checkup = useCheckup();
  if (open.data) return <SavedReport {...open.data} onClose={open.reset} />;

  const { data } = checkup;
  return (
    <Page
      title="Check this machine"
      lead={`${data && !checkup.isFetching ? tally(data) : 'Checking.'} Looking changes no settings and starts no server.`}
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
            Open a report…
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
