import type { ReactElement } from 'react';
import type { ListedServer } from '../../src-preload/contract.ts';
import { formatTime } from './words.ts';

/** A success in the agent's own log. A failure there is a finding. */
export function LastSeenLine({
  seen,
  agentName,
}: {
  seen: ListedServer['lastSeen'];
  agentName: string;
}): ReactElement | null {
  if (seen?.state !== 'connected') return null;
  return (
    <p className="muted" title={seen.path}>
      {agentName}’s own log: connected, {formatTime(seen.time)}.
    </p>
  );
}
