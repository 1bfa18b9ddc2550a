import { useMutation } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { Empty, ErrorNotice } from '../parts/notice.tsx';
import { Page } from '../shell/page.tsx';
import { useBridge } from '../state/bridge.ts';
import { ReportTable } from './report-table.tsx';
import { SavedReport } from './saved-report.tsx';

export function ReportsScreen(): ReactElement {
  const { call } = useBridge();
  const open = useMutation({ mutationFn: () => call('openReport') });
  if (open.data && 'rows' in open.data) return <ReportTable reports={open.data} onClose={open.reset} />;
  if (open.data) return <SavedReport {...open.data} onClose={open.reset} />;
  return (
    <Page
      title="Reports"
      lead="Read what another computer has saved. Opening a report runs nothing."
      tools={
        <button type="button" className="primary" onClick={() => open.mutate()}>
          Open reports…
        </button>
      }
    >
      <ErrorNotice error={open.error} />
      <Empty title="No report is open">
        Open one to see that computer’s findings, servers and agents, or several to compare them. To make one, press
        Save a report on This computer.
      </Empty>
    </Page>
  );
}
