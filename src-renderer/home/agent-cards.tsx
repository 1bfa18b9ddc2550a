import { type ReactElement, useState } from 'react';
import type { AgentView } from '../../src-preload/contract.ts';
import { AgentDetails } from '../agents/agent-row.tsx';
import { describeEvidence, LOGINS, STATUSES } from '../agents/agent-words.ts';
import { AgentLogo } from '../parts/agent-logo.tsx';
import { Badge } from '../parts/badge.tsx';
import { Modal } from '../parts/modal.tsx';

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
          {strongest ? describeEvidence(strongest) : 'One of its folders could not be read'}
          {strongest && <span className="whole"> · {strongest.heuristic}</span>}
        </p>
        <p className="actions">
          <Badge tone={tone}>{label}</Badge>
          <span className="muted">{strongest && LOGINS[auth.state]}</span>
        </p>
      </div>
    </li>
  );
}

export function AgentCards({ agents }: { agents: readonly AgentView[] }): ReactElement {
  const [openedId, setOpenedId] = useState<string>();
  const opened = agents.find(({ id }) => id === openedId);
  return (
    <>
      <ul className="agent-cards">
        {agents.map((agent) => (
          <AgentCard key={agent.id} agent={agent} onOpen={() => setOpenedId(agent.id)} />
        ))}
      </ul>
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
