import type { ReactElement } from 'react';
import type { Overview } from '../../src-preload/contract.ts';
import { AgentLogo } from '../parts/agent-logo.tsx';
import { ToneIcon } from '../parts/badge.tsx';
import { usePaged } from '../parts/expander.tsx';
import { isAboutKeychain } from '../parts/keychain.ts';
import { Empty } from '../parts/notice.tsx';
import { PathText } from '../parts/path-text.tsx';
import { ReviewButton } from '../parts/review-button.tsx';
import { count, listOf, withTime } from '../parts/words.ts';
import { agentName, type FindingGroup, groupFindings, serversOf, subjectOf } from './finding-groups.ts';
import { RepairButton } from './repair-button.tsx';
import { healthOf } from './status.ts';

const SHOWN_WHEN_FOLDED = 2;
const SEVERITIES = { error: 'Problem', warning: 'Warning', info: 'Note' };

interface FindingsProps {
  overview: Overview;
  /** It is a saved report. */
  isReadOnly?: boolean;
  isUnfolded: boolean;
  onUnfold(isUnfolded: boolean): void;
  onOpenServer(name: string): void;
}

function FindingRow(props: FindingsProps & { group: FindingGroup }): ReactElement {
  const { overview, group, isReadOnly, isUnfolded, onOpenServer } = props;
  const { findings } = group;
  const [first] = findings;
  const { severity, code, message, hint, cause, agent } = first;
  const subject = subjectOf(overview, group);
  const canRepair = first.fix !== undefined && !isReadOnly;
  const [server, second] = serversOf(group);
  // A server that no agent has any more has no page.
  const canOpen = second === undefined && overview.servers.some(({ name }) => name === server);
  const { test } = healthOf(overview, { ...first, name: first.server });
  const paths = findings.flatMap(({ path, local, project }) =>
    path ? `${path}${local ? `, private to ${project ?? 'this project'}` : ''}` : [],
  );
  return (
    <li className={`row finding tone-${severity}`} aria-label={`${subject}: ${code}`}>
      {agent !== undefined && findings.every((other) => other.agent === agent) && (
        <AgentLogo id={agent} name={agentName(overview, agent)} />
      )}
      <div className="grow">
        <span className="name">{subject}</span>{' '}
        <span className="severity">
          <ToneIcon tone={severity} /> {SEVERITIES[severity]}
          {test?.problem?.code === code && withTime('', test.time)}
        </span>{' '}
        {isUnfolded && <code className="tag">{code}</code>}
        {cause && <code className="cause">{cause}</code>}
        <p>
          {message} {(isUnfolded || !canRepair) && hint}
        </p>
        {paths.length > 0 && (isUnfolded || server === undefined) && (
          <p className="code muted">
            <PathText path={listOf([...new Set(paths)])} />
          </p>
        )}
      </div>
      {!isReadOnly && <RepairButton findings={findings} />}
      {!canRepair && (isReadOnly || !isAboutKeychain(code)) && canOpen && server !== undefined && (
        <button type="button" onClick={() => onOpenServer(server)}>
          Open…
        </button>
      )}
    </li>
  );
}

/** Folded, it has only the worst few, and no notes. */
export function Findings(props: FindingsProps): ReactElement | null {
  const { overview, isReadOnly, isUnfolded, onUnfold } = props;
  const groups = groupFindings(overview.findings);
  const worst = groups.filter(({ findings: [{ severity }] }) => severity !== 'info').slice(0, SHOWN_WHEN_FOLDED);
  const { shown, more } = usePaged(isUnfolded ? groups : worst);
  const repairs = groups.filter(({ findings: [{ fix, isFixOptional }] }) => fix && !isFixOptional).length;
  if (groups.length === 0 && !isUnfolded) return null;
  if (groups.length === 0)
    return (
      <Empty title="Nothing wrong was found">The settings are in order. Only a test shows that a server starts.</Empty>
    );

  const folded = worst.length === 0 ? `Show ${count(groups.length, 'note')}` : `Show all ${groups.length}`;
  return (
    <section aria-label="Findings">
      <div className="section-head">
        <h2 className="group grow">Findings</h2>
        {/* A single repair has its own button. */}
        {repairs > 1 && !isReadOnly && (
          <ReviewButton className="link small" task={{ kind: 'repair' }}>
            Repair all ({repairs})…
          </ReviewButton>
        )}
        <button type="button" className="link small" aria-expanded={isUnfolded} onClick={() => onUnfold(!isUnfolded)}>
          {isUnfolded ? 'Show less' : groups.length > worst.length ? folded : 'Show details'}
        </button>
      </div>
      <div className="stack tight">
        <ul className="stack tight">
          {shown.map((group) => (
            <FindingRow key={group.key} {...props} group={group} />
          ))}
        </ul>
        {more}
      </div>
    </section>
  );
}
