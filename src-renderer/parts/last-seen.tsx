import type { ReactElement } from 'react';
import type { ListedServer } from '../../src-preload/contract.ts';
import { formatTime } from './words.ts';

/** What the agent's own log last says of a server. */
export function LastSeenLine({
  seen,
  agentName,
}: {
  seen: ListedServer['lastSeen'];
  agentName: string;
}): ReactElement | null {
  if (!seen) return null;
  return (
    <p className="muted" title={seen.path}>
      {agentName}’s own log: {seen.state === 'connected' ? 'connected' : 'failed to start'}, {formatTime(seen.time)}.
    </p>
  );
}
