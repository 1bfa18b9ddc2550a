import { type ReactElement, type ReactNode, useState } from 'react';
import type { Detection, Overview } from '../../src-preload/contract.ts';
import { groupOf } from '../agents/agent-groups.tsx';
import { AgentDetails, AgentRow } from '../agents/agent-row.tsx';
import { describeEvidence, LOGINS, statusOf } from '../agents/agent-words.ts';
import { AgentLogo } from '../parts/agent-logo.tsx';
import { ToneIcon } from '../parts/badge.tsx';
import { Modal } from '../parts/modal.tsx';
import { Empty } from '../parts/notice.tsx';
import { GiveAllButton } from './give-all.tsx';

function basisOf(agent: Detection): string {
  const [strongest] = agent.evidence;
  if (!strongest) return 'One of its folders could not be read';
  if (strongest.heuristic === 'binary') return 'Its command';
  return groupOf(agent) === 'data' ? 'Only its saved data' : describeEvidence(strongest);
}

interface AgentCardProps extends Pick<AgentCardsProps, 'servers'> {
  agent: Detection;
  onOpen(): void;
}

function AgentCard({ agent, servers, onOpen }: AgentCardProps): ReactElement {
  const { id, name, version, evidence, auth } = agent;
  const [strongest] = evidence;
  const [tone, label] = statusOf(agent);
  return (
    <li className="card agent-card whole-link" aria-label={name}>
      <AgentLogo id={id} name={name} />
      <div className="grow">
        <button type="button" className="stretched name" aria-label={`Evidence for ${name}`} onClick={onOpen}>
          {name}
        </button>{' '}
        <span className="muted">{version}</span>
        <p className="muted">
          <span className={`agent-status tone-${tone}`}>
            <ToneIcon tone={tone} /> {label}
          </span>
          {strongest && (
            <>
              {' '}
              · <span className="whole">{LOGINS[auth.state]}</span>
            </>
          )}
        </p>
        <p className="muted">
          {basisOf(agent)} {strongest && <code className="whole">{strongest.heuristic}</code>}
        </p>
        {servers && <GiveAllButton agent={agent} servers={servers} isOnCard />}
      </div>
    </li>
  );
}

interface AgentCardsProps {
  agents: readonly Detection[];
  files: Overview['files'];
  /** Given where an agent can be offered the others' servers. */
  servers?: Overview['servers'];
  /** Controls beside the heading. */
  tools?: ReactNode;
}

export function AgentCards({ agents, files, servers, tools }: AgentCardsProps): ReactElement {
  const [openedId, setOpenedId] = useState<string>();
  const [showsMissing, setShowsMissing] = useState(false);
  const opened = agents.find(({ id }) => id === openedId);
  const missing = agents.filter(({ status }) => status === 'missing');
  const rank = (agent: Detection): number => Number(groupOf(agent) !== 'installed');
  const found = agents.filter(({ status }) => status !== 'missing').sort((a, b) => rank(a) - rank(b));
  const filesOf = ({ id }: Detection): Overview['files'] =>
    files.filter(({ agent, role }) => agent === id && (role === 'chosen' || role === 'merged'));
  return (
    <section aria-label="Agents">
      <div className="section-head">
        <h2 className="group grow">Agents</h2>
        {missing.length > 0 && (
          <button type="button" className="link small" onClick={() => setShowsMissing(true)}>
            {missing.length} not found
          </button>
        )}
        {tools}
      </div>
      {found.length === 0 ? (
        <Empty title="No AI agent was found">
          Install one, such as Claude Desktop, Cursor or VS Code, and open it once.
        </Empty>
      ) : (
        <ul className="agent-cards">
          {found.map((agent) => (
            <AgentCard key={agent.id} agent={agent} servers={servers} onOpen={() => setOpenedId(agent.id)} />
          ))}
        </ul>
      )}
      {opened && (
        <Modal
          title={opened.name}
          onClose={() => setOpenedId(undefined)}
          actions={servers && <GiveAllButton agent={opened} servers={servers} />}
        >
          <div className="card">
            <AgentDetails agent={opened} files={filesOf(opened)} />
          </div>
        </Modal>
      )}
      {showsMissing && (
        <Modal title="Agents that were not found" onClose={() => setShowsMissing(false)}>
          <ul className="card rows">
            {missing.map((agent) => (
              <AgentRow key={agent.id} agent={agent} files={filesOf(agent)} />
            ))}
          </ul>
        </Modal>
      )}
    </section>
  );
}
