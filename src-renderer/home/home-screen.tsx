import { Plus, RefreshCw } from 'lucide-react';
import type { ReactElement } from 'react';
import { groupOf } from '../agents/agent-groups.tsx';
import { needingAttention } from '../check/finding-groups.ts';
import { useFlow } from '../flow/store.ts';
import { withoutAbsentReaders } from '../parts/listed-server.ts';
import { Empty, ErrorNotice, Waiting } from '../parts/notice.tsx';
import { UnusedNotice } from '../parts/unused-notice.tsx';
import { count, listOf } from '../parts/words.ts';
import { Page } from '../shell/page.tsx';
import { useCheckup, usePickProject, useScan, useServers } from '../state/queries.ts';
import { useRefreshOnFocus } from '../state/refresh.ts';
import { AgentCards } from './agent-cards.tsx';
import { Attention } from './attention.tsx';
import { ExportButton } from './export-button.tsx';
import { ServerRows } from './server-rows.tsx';

function tallyWords(installed: number, traces: number, servers: number): string {
  const more = installed > 0 ? `${traces} more` : count(traces, 'agent');
  const agents = [(installed > 0 || traces === 0) && count(installed, 'agent'), traces > 0 && `traces of ${more}`];
  return `We found ${listOf([count(servers, 'server'), ...agents.filter((words) => words !== false)])}.`;
}

function attentionWords(number: number): string {
  if (number === 0) return 'Nothing needs your attention.';
  return number === 1 ? 'One thing needs your attention.' : `${number} things need your attention.`;
}

export function HomeScreen(): ReactElement {
  const { flow, dispatch } = useFlow();
  const [scan, servers] = [useScan(), useServers()];
  // The checkup waits for the scan: it needs those results, and would slow the first rows.
  const checkup = useCheckup(!scan.isFetching);
  const pickProject = usePickProject();
  useRefreshOnFocus();
  const agents = (scan.data?.agents ?? []).filter(({ status }) => status !== 'missing');
  const copies = withoutAbsentReaders(servers.data ?? [], scan.data?.agents);
  const serverCount = new Set(copies.map(({ name }) => name)).size;
  const isScanning = scan.isFetching || scan.data?.running === true;
  const hasNoAgent = scan.data !== undefined && !isScanning && agents.length === 0;
  const lookAgain = (): Promise<unknown> =>
    Promise.all([servers.refetch(), scan.refetch().then(() => checkup.refetch())]);
  const leaveOutProject = (): void => dispatch({ type: 'set', values: { project: undefined } });
  const addServer = (): void => dispatch({ type: 'open-wizard' });

  const installed = agents.filter((agent) => groupOf(agent) === 'installed').length;
  const tally = tallyWords(installed, agents.length - installed, serverCount);
  const isChecked = checkup.data !== undefined && !checkup.isFetching;
  const verdict = isChecked ? attentionWords(needingAttention(checkup.data).length) : 'Still checking.';
  return (
    <Page
      title="This computer"
      lead={scan.data && servers.data ? `${tally} ${checkup.isError || hasNoAgent ? '' : verdict}` : 'Looking around.'}
      tools={
        <>
          <button type="button" aria-label="Look again" title="Look again" onClick={lookAgain}>
            <RefreshCw aria-hidden className={isScanning || checkup.isFetching ? 'icon icon-busy' : 'icon'} />
          </button>
          <button type="button" className="primary" onClick={addServer}>
            <Plus aria-hidden className="icon" />
            Add a server
          </button>
        </>
      }
    >
      <ErrorNotice error={scan.error ?? servers.error ?? checkup.error} onRetry={lookAgain} />
      {checkup.data && <Attention checkup={checkup.data} />}

      <section aria-label="Agents">
        <h2 className="group">Agents</h2>
        {agents.length > 0 && <AgentCards agents={agents} />}
        {agents.length === 0 && !hasNoAgent && !scan.isError && <Waiting>Looking for agents…</Waiting>}
        {hasNoAgent && (
          <Empty title="No AI agent was found">
            Install one, such as Claude Desktop, Cursor or VS Code, and open it once.{' '}
            <button type="button" className="link" onClick={lookAgain}>
              Then look again
            </button>
          </Empty>
        )}
      </section>

      <section aria-label="Servers">
        <div className="section-head">
          <h2 className="group grow">Servers</h2>
          <button
            type="button"
            className="link small"
            onClick={flow.project ? leaveOutProject : () => pickProject.mutate()}
          >
            {flow.project ? `Leave out ${flow.project}` : 'Include a project…'}
          </button>
          {serverCount > 0 && <ExportButton />}
        </div>
        {serverCount > 0 && <ServerRows copies={copies} agents={scan.data?.agents ?? []} checkup={checkup.data} />}
        {servers.isPending && <Waiting>Reading your agents’ settings…</Waiting>}
        {servers.data && serverCount === 0 && (
          <Empty title="No server yet">
            An MCP server gives your agents new tools. Press Add a server, and paste what its instructions show, or a
            setup.json from another computer.
          </Empty>
        )}
      </section>
      {checkup.data && <UnusedNotice />}
    </Page>
  );
}
