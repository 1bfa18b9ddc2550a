import { ChevronRight } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import type { Checkup, Detection, ListedServer } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { AgentLogo } from '../parts/agent-logo.tsx';
import { Badge, type Tone } from '../parts/badge.tsx';
import { usePaged } from '../parts/expander.tsx';
import { listOf } from '../parts/words.ts';

const MOST_LOGOS = 7;
const FILTER_FROM = 10;

interface RowsProps {
  copies: readonly ListedServer[];
  agents: readonly Detection[];
  checkup?: Checkup;
}

function isOn({ marks }: ListedServer): boolean {
  return !marks.includes('disabled') && !marks.includes('unread');
}

/** "Working" is said only of a server that has answered wherever it was started. */
function statusOf(copies: readonly ListedServer[], checkup: Checkup | undefined): [Tone, string] {
  const name = copies[0]?.name;
  const tests = checkup?.tests.filter((test) => test.name === name) ?? [];
  const states = new Set(tests.map(({ state }) => state));
  const severities = new Set(checkup?.findings.filter(({ server }) => server === name).map(({ severity }) => severity));
  if (states.has('failed')) return ['error', states.has('working') ? 'Partly working' : 'Does not start'];
  if (copies.some(({ held }) => held?.code === 'blocked-by-policy')) return ['error', 'Blocked'];
  if (severities.has('error')) return ['error', 'Has a problem'];
  if (tests.some(({ signIn }) => signIn === 'key')) return ['warning', 'Needs a key'];
  if (states.has('needs-sign-in')) return ['warning', 'Needs sign-in'];
  if (severities.has('warning')) return ['warning', 'Has a warning'];
  if (!copies.some(isOn)) return ['quiet', 'Off'];
  if (copies.some((copy) => copy.held && isOn(copy))) return ['warning', 'Held up'];
  if (copies.some(({ marks }) => marks.includes('differs'))) return ['info', 'Copies differ'];
  return states.size === 1 && states.has('working') ? ['good', 'Working'] : ['quiet', 'Not tested'];
}

function whereItRuns(copies: readonly ListedServer[]): string {
  const { transport, launch = '', installed } = copies.find((copy) => copy.transport) ?? {};
  if (installed?.kind === 'bridge') return URL.parse(installed.original ?? '')?.host ?? 'On the web';
  if (transport === undefined) return 'Not understood';
  return transport === 'stdio' ? 'On this computer' : (URL.parse(launch)?.host ?? 'On the web');
}

function ServerRow({ name, copies, agents, checkup }: RowsProps & { name: string }): ReactElement {
  const dispatch = useDispatch();
  const holders = agents.filter(({ id }) => copies.some(({ agent }) => agent === id));
  const on = holders.filter(({ id }) => copies.some((copy) => copy.agent === id && isOn(copy)));
  const off = holders.filter((agent) => !on.includes(agent));
  const namesOf = (some: readonly Detection[]): string => listOf(some.map((agent) => agent.name));
  const [tone, status] = statusOf(copies, checkup);
  const shown = [...on, ...off].slice(0, holders.length > MOST_LOGOS ? MOST_LOGOS - 1 : MOST_LOGOS);
  return (
    <li className="row server-row whole-link" aria-label={name}>
      <div className="grow">
        <button type="button" className="stretched name" onClick={() => dispatch({ type: 'open-server', name })}>
          {name || '(no name)'}
        </button>
        <p className="muted">
          {whereItRuns(copies)}
          {off.length > 0 && ` · off in ${namesOf(off)}`}
        </p>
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
        {holders.length > shown.length && <span className="muted">+{holders.length - shown.length}</span>}
      </div>
      <span className="server-status">
        <Badge tone={tone}>{status}</Badge>
      </span>
      <ChevronRight aria-hidden className="icon muted" />
    </li>
  );
}

export function ServerRows({ copies, agents, checkup }: RowsProps): ReactElement {
  const [filter, setFilter] = useState('');
  const byName = useMemo(
    () => [...Map.groupBy(copies, ({ name }) => name)].sort(([a], [b]) => a.localeCompare(b)),
    [copies],
  );
  const { shown, more } = usePaged(byName.filter(([name]) => name.toLowerCase().includes(filter.trim().toLowerCase())));
  return (
    <div className="stack tight">
      {byName.length > FILTER_FROM && (
        <input
          type="search"
          aria-label="Filter servers"
          placeholder={`Filter ${byName.length} servers`}
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      {shown.length === 0 ? (
        <p className="muted">No server has that in its name.</p>
      ) : (
        <ul className="card rows">
          {shown.map(([name, own]) => (
            <ServerRow key={name} name={name} copies={own} agents={agents} checkup={checkup} />
          ))}
        </ul>
      )}
      {more}
    </div>
  );
}
