import { ChevronRight } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import type { Detection, ListedServer, Overview } from '../../src-preload/contract.ts';
import { AgentLogo } from '../parts/agent-logo.tsx';
import { Badge } from '../parts/badge.tsx';
import { usePaged } from '../parts/expander.tsx';
import { FilterBox, fitsFilter } from '../parts/filter-box.tsx';
import { Empty } from '../parts/notice.tsx';
import { listOf } from '../parts/words.ts';
import { LatestOutput, RunningStatus } from './running-test.tsx';
import { summaryOfServer } from './server-summary.ts';
import { isOn, runningTestOf, serverStatuses } from './status.ts';
import { UpdateBadge } from './updates.tsx';

const MOST_LOGOS = 6;

interface ServerListProps {
  overview: Overview;
  onOpen(name: string): void;
}

interface ServerRowProps extends ServerListProps {
  name: string;
  entries: readonly ListedServer[];
}

function ServerRow({ overview, name, entries, onOpen }: ServerRowProps): ReactElement {
  const agents = overview.agents.filter(({ id }) => entries.some(({ agent }) => agent === id));
  const on = agents.filter(({ id }) => entries.some((entry) => entry.agent === id && isOn(entry)));
  const off = agents.filter((agent) => !on.includes(agent));
  const namesOf = (some: readonly Detection[]): string => listOf(some.map((agent) => agent.name));
  const shown = [...on, ...off].slice(0, agents.length > MOST_LOGOS ? MOST_LOGOS - 1 : MOST_LOGOS);
  const running = runningTestOf(overview, name);
  return (
    <li className="row server-row whole-link" aria-label={name}>
      <div className="grow">
        <button type="button" className="stretched name" onClick={() => onOpen(name)}>
          {name || '(no name)'}
        </button>
        <p className="muted">{summaryOfServer(overview, entries, running !== undefined)}</p>
        {running && <LatestOutput entries={entries} />}
      </div>
      <div
        className="logos"
        role="img"
        aria-label={on.length > 0 ? `On in ${namesOf(on)}` : 'On in no agent'}
        title={namesOf(on)}
      >
        {shown.map((agent) => (
          <span key={agent.id} className={on.includes(agent) ? undefined : 'is-off'}>
            <AgentLogo id={agent.id} name={agent.name} />
          </span>
        ))}
        {agents.length > shown.length && <span className="muted">+{agents.length - shown.length}</span>}
      </div>
      <UpdateBadge name={name} />
      {running ? (
        <RunningStatus test={running} />
      ) : (
        <span className="server-status">
          {serverStatuses(overview, entries).map(({ tone, label }) => (
            <Badge key={label} tone={tone}>
              {label}
            </Badge>
          ))}
        </span>
      )}
      <ChevronRight aria-hidden className="icon muted" />
    </li>
  );
}

export function ServerList(props: ServerListProps): ReactElement {
  const { servers } = props.overview;
  const [filter, setFilter] = useState('');
  const byName = useMemo(
    () => [...Map.groupBy(servers, ({ name }) => name)].sort(([a], [b]) => a.localeCompare(b)),
    [servers],
  );
  const { shown, more } = usePaged(byName.filter(([name]) => fitsFilter(name, filter)));
  if (byName.length === 0)
    return (
      <Empty title="No server yet">An MCP server gives agents new tools. Each is listed here, whoever set it up.</Empty>
    );
  return (
    <div className="stack tight">
      <FilterBox of="servers" total={byName.length} filter={filter} onChange={setFilter} />
      {shown.length === 0 ? (
        <p className="muted">No server has that in its name.</p>
      ) : (
        <ul className="card rows">
          {shown.map(([name, entries]) => (
            <ServerRow key={name} {...props} name={name} entries={entries} />
          ))}
        </ul>
      )}
      {more}
    </div>
  );
}
