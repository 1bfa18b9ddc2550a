import type { ReactElement } from 'react';
import type { Detection, ListedServer } from '../../src-preload/contract.ts';
import { ReviewButton } from '../parts/review-button.tsx';
import { useSession } from '../state/queries.ts';
import { isInUse } from './status.ts';

interface GiveAllProps {
  agent: Detection;
  servers: readonly ListedServer[];
  /** On the agent's card, where it is shown only while the agent has no server. */
  isOnCard?: boolean;
}

/** Shows nothing when the agent has every name already, or takes no servers. */
export function GiveAllButton({ agent, servers, isOnCard }: GiveAllProps): ReactElement | null {
  const takesServers = useSession().configurableAgents.includes(agent.id);
  const forUser = servers.filter(({ scope }) => scope === 'user');
  const own = new Set(forUser.flatMap((entry) => (entry.agent === agent.id && !entry.plugin ? [entry.name] : [])));
  const lacksSome = forUser.some((entry) => isInUse(entry) && !entry.managed && !entry.plugin && !own.has(entry.name));
  if (!takesServers || !lacksSome || (isOnCard && own.size > 0)) return null;
  return (
    <ReviewButton
      className={isOnCard ? 'link small above' : 'primary'}
      task={{ kind: 'copy-all', agent: agent.id, test: true }}
    >
      Give it all my servers…
    </ReviewButton>
  );
}
