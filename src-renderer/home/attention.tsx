import type { ReactElement } from 'react';
import type { Checkup, CheckupView } from '../../src-preload/contract.ts';
import { useFlow } from '../flow/context.ts';
import type { Action } from '../flow/reducer.ts';
import { type NumberedFinding, numbered } from '../manage/findings.ts';
import { AgentLogo } from '../parts/agent-logo.tsx';
import { ToneIcon } from '../parts/badge.tsx';
import { listOf } from '../parts/words.ts';

const MOST_SHOWN = 3;

type Group = [NumberedFinding, ...NumberedFinding[]];

/** One fault of one server counts once, however many agents have it. */
export function needingAttention(checkup: Checkup): Group[] {
  const serious = numbered(checkup).filter(({ severity }) => severity !== 'info');
  const groups = Map.groupBy(serious, ({ code, server, number }) =>
    server === undefined ? number : `${code} ${server}`,
  );
  return [...groups.values()] as Group[];
}

function AttentionRow({ checkup, group }: { checkup: CheckupView; group: Group }): ReactElement {
  const { dispatch } = useFlow();
  const [{ severity, message, hint, server, path, fix, number }] = group;
  const agents = checkup.agents.filter(({ id }) => group.some(({ agent }) => agent === id));
  const [only, second] = agents;
  const subject = [server, listOf(agents.map(({ name }) => name))].filter(Boolean).join(' in ') || 'This computer';
  const isListed = checkup.servers.some(({ name }) => name === server);
  let [label, action]: [string, Action] = ['Details…', { type: 'open-tool', tool: 'check' }];
  if (server !== undefined && isListed) [label, action] = ['Open…', { type: 'open-server', name: server }];
  if (fix && group.length === 1)
    [label, action] = [`${fix}…`, { type: 'review', task: { kind: 'fix', checkupId: checkup.id, finding: number } }];
  return (
    <li className={`row attention tone-${severity}`} aria-label={`Needs attention: ${subject}`}>
      {only && !second ? <AgentLogo id={only.id} name={only.name} /> : <ToneIcon tone={severity} />}
      <div className="grow">
        <span className="name">{subject}</span> {server === undefined && <span className="code">{path}</span>}
        <p>
          {message} {!fix && hint}
        </p>
      </div>
      <button type="button" onClick={() => dispatch(action)}>
        {label}
      </button>
    </li>
  );
}

export function Attention({ checkup }: { checkup: CheckupView }): ReactElement | null {
  const { dispatch } = useFlow();
  const groups = needingAttention(checkup);
  if (groups.length === 0) return null;
  return (
    <section className="stack tight" aria-label="Needs attention">
      <ul className="stack tight">
        {groups.slice(0, MOST_SHOWN).map((group) => (
          <AttentionRow key={group[0].number} checkup={checkup} group={group} />
        ))}
      </ul>
      {groups.length > MOST_SHOWN && (
        <div>
          <button type="button" className="link small" onClick={() => dispatch({ type: 'open-tool', tool: 'check' })}>
            Show all {groups.length}
          </button>
        </div>
      )}
    </section>
  );
}
