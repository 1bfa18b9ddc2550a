import type { ReactElement } from 'react';
import type { CheckupView } from '../../src-preload/contract.ts';
import { needingAttention, serverToOpen, subjectOf, taskToFix } from '../check/finding-groups.ts';
import { FixAllButton } from '../check/fix-all-button.tsx';
import type { Action } from '../flow/reducer.ts';
import { useDispatch } from '../flow/store.ts';
import type { FindingGroup } from '../manage/findings.ts';
import { AgentLogo } from '../parts/agent-logo.tsx';
import { ToneIcon } from '../parts/badge.tsx';
import { PathText } from '../parts/path-text.tsx';

const MOST_SHOWN = 2;

function buttonFor(checkup: CheckupView, group: FindingGroup): { label: string; action: Action } {
  const [{ fix }] = group;
  if (fix) return { label: `${fix}…`, action: { type: 'review', task: taskToFix(checkup.id, group) } };
  const name = serverToOpen(checkup, group);
  if (name !== undefined) return { label: 'Open…', action: { type: 'open-server', name } };
  return { label: 'Details…', action: { type: 'open-tool', tool: 'check' } };
}

function AttentionRow({ checkup, group }: { checkup: CheckupView; group: FindingGroup }): ReactElement {
  const dispatch = useDispatch();
  const [{ severity, message, hint, cause, server, path, fix }] = group;
  const [only, second] = checkup.agents.filter(({ id }) => group.some(({ agent }) => agent === id));
  const subject = subjectOf(checkup, group);
  const { label, action } = buttonFor(checkup, group);
  return (
    <li className={`row attention tone-${severity}`} aria-label={`Needs attention: ${subject}`}>
      {only && !second ? <AgentLogo id={only.id} name={only.name} /> : <ToneIcon tone="warning" />}
      <div className="grow">
        <span className="name">{subject}</span>{' '}
        {server === undefined && path && (
          <span className="code">
            <PathText path={path} />
          </span>
        )}
        {cause && <code className="cause">{cause}</code>}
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
  const dispatch = useDispatch();
  const groups = needingAttention(checkup);
  if (groups.length === 0) return null;
  return (
    <section className="stack tight" aria-label="Needs attention">
      <ul className="stack tight">
        {groups.slice(0, MOST_SHOWN).map((group) => (
          <AttentionRow key={group[0].number} checkup={checkup} group={group} />
        ))}
      </ul>
      <div className="actions wide">
        {groups.length > MOST_SHOWN && (
          <button type="button" className="link small" onClick={() => dispatch({ type: 'open-tool', tool: 'check' })}>
            Show all {groups.length}
          </button>
        )}
        <FixAllButton checkup={checkup} className="link small" />
      </div>
    </section>
  );
}
