import { type ReactElement, useState } from 'react';
import type { AgentView } from '../../src-preload/contract.ts';
import { groupOf } from '../agents/agent-groups.tsx';
import { AgentDetails } from '../agents/agent-row.tsx';
import { describeEvidence, LOGINS, STATUSES } from '../agents/agent-words.ts';
import { AgentLogo } from '../parts/agent-logo.tsx';
import { Badge } from '../parts/badge.tsx';
import { Modal } from '../parts/modal.tsx';

/** Beyond this many, the servers would be out of sight. */
const MOST_UNFOLDED = 9;
const SHOWN_WHEN_FOLDED = 6;

function basisOf(agent: AgentView): string {
  const [strongest] = agent.evidence;
  if (!strongest) return 'One of its folders could not be read';
  if (strongest.heuristic === 'binary') return 'Command';
  return groupOf(agent) === 'data' ? 'Only its saved data' : describeEvidence(strongest);
}

function AgentCard({ agent, onOpen }: { agent: AgentView; onOpen(): void }): ReactElement {
  const { id, name, version, evidence, auth, pending, status } = agent;
  const [strongest] = evidence;
  const [tone, label] = pending ? (['busy', 'Checking'] as const) : STATUSES[status];
  return (
    <li className="card agent-card whole-link" aria-label={name}>
      <AgentLogo id={id} name={name} />
      <div className="grow">
        <button type="button" className="stretched name" aria-label={`Evidence for ${name}`} onClick={onOpen}>
          {name}
        </button>{' '}
        <span className="muted small">{version}</span>
        <p className="muted">
          {basisOf(agent)}
          {strongest && <span className="whole"> · {strongest.heuristic}</span>}
        </p>
      </div>
      <p className="actions">
        <Badge tone={tone}>{label}</Badge>
        <span className="muted">{strongest && LOGINS[auth.state]}</span>
      </p>
    </li>
  );
}

export function AgentCards({ agents }: { agents: readonly AgentView[] }): ReactElement {
  const [openedId, setOpenedId] = useState<string>();
  const [showsAll, setShowsAll] = useState(false);
  const opened = agents.find(({ id }) => id === openedId);
  const rank = (agent: AgentView): number => Number(groupOf(agent) !== 'installed');
  const isFolded = agents.length > MOST_UNFOLDED && !showsAll;
  const shown = agents.toSorted((a, b) => rank(a) - rank(b)).slice(0, isFolded ? SHOWN_WHEN_FOLDED : undefined);
  return (
    <>
      <ul className="agent-cards">
        {shown.map((agent) => (
          <AgentCard key={agent.id} agent={agent} onOpen={() => setOpenedId(agent.id)} />
        ))}
      </ul>
      {agents.length > MOST_UNFOLDED && (
        <button type="button" className="link small" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer agents' : `Show all ${agents.length} agents`}
        </button>
      )}
      {opened && (
        <Modal title={opened.name} onClose={() => setOpenedId(undefined)}>
          <div className="card">
            <AgentDetails agent={opened} files={opened.files} />
          </div>
        </Modal>
      )}
    </>
  );
}
