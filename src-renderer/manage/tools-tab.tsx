import { type ReactElement, type ReactNode, useState } from 'react';
import type { Overview, ServerView } from '../../src-preload/contract.ts';
import { agentName, agentNames, agentsDo } from '../computer/finding-groups.ts';
import { useDispatch } from '../flow/store.ts';
import { usePaged } from '../parts/expander.tsx';
import { FilterBox, fitsFilter } from '../parts/filter-box.tsx';
import { Notice } from '../parts/notice.tsx';
import { folderName, formatTokens, listOf } from '../parts/words.ts';
import { ToolRow } from './tool-row.tsx';
import {
  isToolOn,
  type PendingTools,
  realChanges,
  type ServerTools,
  switchable,
  type ToolUser,
  type ToolView,
  tokensIn,
} from './tools.ts';

interface ToolsTabProps extends ServerTools {
  overview: Overview;
  pending: PendingTools;
  newTools: ServerView['newTools'];
  isReadOnly?: boolean;
  /** Starts the server, to list its tools. */
  listButton?: ReactNode;
}

/** Such as “3 of 5”, for the tab's title. */
export function toolCount({ users, tools, isListed }: ServerTools, pending: PendingTools): string | undefined {
  if (!isListed) return undefined;
  const on = tools.filter(({ name }) => isToolOn(users, name, pending)).length;
  return on < tools.length ? `${on} of ${tools.length}` : String(on);
}

function costWords(overview: Overview, users: readonly ToolUser[], pending: PendingTools): string {
  const served = users.filter(({ test }) => test?.toolList && test.state === 'working');
  const loading = (all: boolean | undefined): ToolUser[] => served.filter(({ test }) => test?.loadsAllTools === all);
  const costs = [...Map.groupBy(loading(true), (user) => formatTokens(tokensIn(user, pending)))].map(
    ([tokens, same]) =>
      `${tokens === '0' ? 'No' : `About ${tokens}`} tokens with every message in ${agentNames(overview, same)}.`,
  );
  const [onDemand, unknown] = [loading(false), loading(undefined)];
  const most = Math.max(0, ...unknown.map((user) => tokensIn(user, pending)));
  return [
    ...costs,
    onDemand.length > 0 && `${agentsDo(overview, onDemand, 'load')} a tool only when it is needed.`,
    most > 0 && `${agentNames(overview, unknown)} may send about ${formatTokens(most)} tokens with every message.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Said only where a switch reaches more than its place suggests. */
function reachWords({ project }: Overview, users: readonly ToolUser[]): string | undefined {
  const reached = switchable(users);
  const projects = [...new Set(reached.flatMap((user) => user.project ?? []))].map(folderName);
  if (project !== undefined)
    return reached.some((user) => !user.project)
      ? `A switch holds in all projects, not only in ${folderName(project)}.`
      : undefined;
  return projects.length > 0 ? `A switch also changes the settings of ${listOf(projects)}.` : undefined;
}

function StepsNotice({
  overview,
  users,
}: {
  overview: Overview;
  users: readonly ToolUser[];
}): ReactElement | undefined {
  const steps = new Set(users.flatMap(({ agent, step }) => (step ? `${agentName(overview, agent)}: ${step}` : [])));
  if (steps.size === 0) return undefined;
  return (
    <Notice tone="info">
      <strong>{steps.size === 1 ? 'This agent’s tools' : 'These agents’ tools'} cannot be switched from here.</strong>
      {`\n${[...steps].join('\n')}`}
    </Notice>
  );
}

export function ToolsTab(props: ToolsTabProps): ReactElement {
  const { overview, users, tools, isListed, pending, newTools, isReadOnly, listButton } = props;
  const dispatch = useDispatch();
  const [filter, setFilter] = useState('');
  const found = tools.filter(({ name, description = '' }) => fitsFilter(`${name} ${description}`, filter));
  const { shown, more } = usePaged(found);
  const canSwitch = !isReadOnly && switchable(users).length > 0;
  const mostTokens = Math.max(1, ...tools.map(({ tokens = 0 }) => tokens));
  const cost = [costWords(overview, users, pending), canSwitch && reachWords(overview, users)]
    .filter(Boolean)
    .join(' ');
  const steps = !isReadOnly && <StepsNotice overview={overview} users={users} />;
  const these = found.length < tools.length ? `All ${found.length}` : 'All';

  function move(some: readonly ToolView[], isOn: boolean): void {
    const moved = some.filter(({ hasSwitch }) => hasSwitch).map(({ name }) => [name, isOn] as const);
    dispatch({ type: 'switch-tools', tools: realChanges(users, [...pending, ...moved]) });
  }

  return (
    <div className="stack close">
      {!isListed && (
        <div className="card row">
          <p className="grow muted">
            {listButton ? 'Only a server that runs can say which tools it has.' : 'Its tools were not listed.'}
            {tools.length > 0 && ' Those below are switched off.'}
          </p>
          {listButton}
        </div>
      )}
      {isListed && tools.length === 0 && <p className="muted">It offers no tools.</p>}
      {tools.length > 0 && (
        <>
          {!canSwitch && steps}
          <div className="tool-controls">
            {cost && (
              <p className="muted" aria-live="polite">
                {cost}
              </p>
            )}
            <FilterBox of="tools" total={tools.length} filter={filter} onChange={setFilter} />
            {canSwitch &&
              found.length > 1 &&
              [true, false].map((isOn) => (
                <button key={String(isOn)} type="button" className="link small" onClick={() => move(found, isOn)}>
                  {these} {isOn ? 'on' : 'off'}
                </button>
              ))}
          </div>
          {found.length === 0 ? (
            <p className="muted">No tool has that in its name or description.</p>
          ) : (
            <ul className="card rows">
              {shown.map((tool) => (
                <ToolRow
                  key={tool.name}
                  overview={overview}
                  users={users}
                  tool={tool}
                  pending={pending}
                  mostTokens={mostTokens}
                  newIn={newTools?.names.includes(tool.name) ? newTools.version : undefined}
                  onSwitch={canSwitch && tool.hasSwitch ? (isOn) => move([tool], isOn) : undefined}
                />
              ))}
            </ul>
          )}
          {more}
          {canSwitch && steps}
        </>
      )}
    </div>
  );
}
