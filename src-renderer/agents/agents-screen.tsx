import { RefreshCw } from 'lucide-react';
import type { ReactElement } from 'react';
import type { AgentView, Task } from '../../src-preload/contract.ts';
import { useFlow } from '../flow/context.ts';
import type { Goal } from '../flow/steps.ts';
import { isRemovable, withoutAbsentReaders } from '../parts/listed-server.ts';
import { Empty, ErrorNotice, ProblemNotice, Waiting } from '../parts/notice.tsx';
import { count } from '../parts/words.ts';
import { Page } from '../shell/page.tsx';
import { useInstalled, useScan, useScope, useServers, useSession } from '../state/queries.ts';
import { AgentGroups, groupOf } from './agent-groups.tsx';
import { AgentRow } from './agent-row.tsx';
import { ScanOptions } from './scan-options.tsx';
import { ScopePicker } from './scope-picker.tsx';

export function AgentsScreen({ goal }: { goal: Goal }): ReactElement {
  const { flow, run, dispatch } = useFlow();
  const { ticks, resolveCommand } = run;
  const scope = useScope();
  const scan = useScan();
  const servers = useServers();
  const { offer } = useSession();
  const holders = useInstalled().data?.agents ?? [];

  const isRemoval = goal.kind === 'remove';
  const { name, title } = isRemoval ? goal : goal.server;
  const copies = withoutAbsentReaders(servers.data ?? [], scan.data?.agents);
  const holds = ({ id }: AgentView): boolean =>
    copies.some(
      (server) => server.name === name && server.agent === id && server.scope === scope && isRemovable(server),
    );
  const obstacleOf = (agent: AgentView): string | undefined =>
    agent.scopes.includes(scope)
      ? undefined
      : scope === 'project'
        ? 'Has no settings per project'
        : 'Cannot be set up here';
  // An update must reach exactly the agents that have the server.
  const isUpdate = name === offer?.form.name && holders.length > 0;
  const isPreselected = (agent: AgentView): boolean =>
    isRemoval ? holds(agent) : isUpdate ? holders.some(({ id }) => id === agent.id) : groupOf(agent) === 'installed';
  const isTicked = (agent: AgentView): boolean => !obstacleOf(agent) && (ticks[agent.id] ?? isPreselected(agent));
  const agents = (scan.data?.agents ?? []).filter((agent) => !isRemoval || holds(agent));
  const chosen = agents.filter(isTicked).map(({ id }) => id);
  const installed = agents.filter((agent) => groupOf(agent) === 'installed').length;
  const isScanning = scan.isFetching || scan.data?.running === true;
  const canGoOn = chosen.length > 0 && (scope === 'user' || flow.project !== undefined);

  function goOn(): void {
    if (!canGoOn) return;
    const where = { agents: chosen, scope };
    const task: Task =
      goal.kind === 'add'
        ? { kind: 'add', serverId: goal.server.id, resolveCommand, ...where }
        : { kind: 'remove', name, ...where };
    dispatch({ type: 'review', task });
  }

  const row = (agent: AgentView): ReactElement => (
    <AgentRow
      key={agent.id}
      agent={agent}
      files={scope === 'user' ? agent.files : []}
      remark={!isRemoval && holds(agent) ? `Has ${name}` : undefined}
      tick={{
        isOn: isTicked(agent),
        obstacle: obstacleOf(agent),
        onChange: (isOn) => dispatch({ type: 'choose', choices: { ticks: { ...ticks, [agent.id]: isOn } } }),
      }}
    />
  );
  const found = isScanning
    ? `${count(installed, 'agent')} so far, and still checking.`
    : `We found ${count(installed, 'agent')} on this computer.`;
  return (
    <Page
      title={isRemoval ? `Remove ${title} from which agents?` : `Where should ${title} work?`}
      lead={`${isRemoval ? '' : found} Nothing changes until you confirm.`}
      onSubmit={goOn}
      tools={
        <>
          <button
            type="button"
            aria-label="Scan again"
            title="Scan again"
            onClick={() => Promise.all([scan.refetch(), servers.refetch()])}
          >
            <RefreshCw aria-hidden className={isScanning ? 'icon icon-busy' : 'icon'} />
          </button>
          <ScanOptions />
        </>
      }
      summary={`${chosen.length} selected`}
      actions={
        <>
          <button type="button" onClick={() => dispatch({ type: 'back' })}>
            Back
          </button>
          <button type="submit" className="primary" disabled={!canGoOn}>
            Review changes
          </button>
        </>
      }
    >
      <ScopePicker />
      <ErrorNotice
        error={scan.error ?? servers.error}
        onRetry={() => Promise.all([scan.refetch(), servers.refetch()])}
      />
      {(scan.isPending || (isRemoval && servers.isPending)) && <Waiting>Looking for agents…</Waiting>}
      {isRemoval && servers.data && agents.length === 0 && (
        <Empty title="There is nothing to remove">No agent has {name} here.</Empty>
      )}
      {!isRemoval && scan.data && !isScanning && installed === 0 && (
        <Empty title="No AI agent was found">
          Install one and scan again. If yours is here all the same, tick it in the list below.
        </Empty>
      )}
      {isRemoval ? (
        agents.length > 0 && <ul className="card rows">{agents.map(row)}</ul>
      ) : (
        <AgentGroups agents={agents}>{row}</AgentGroups>
      )}
      {scan.data?.problem && <ProblemNotice problem={scan.data.problem} />}
    </Page>
  );
}
