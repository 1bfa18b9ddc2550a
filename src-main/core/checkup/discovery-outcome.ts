// Apart from discovery.ts, so that judging a start does not load the MCP client.
import type { DiscoveryFault } from '../catalog/tool-facts.ts';

export const UNSUPPORTED_VERSION = -32022;

/** How a server took `server/discover`. After a `refusal`, an agent goes on to `initialize`. */
export type DiscoveryOutcome = 'modern' | 'refusal' | 'silence' | 'exit' | DiscoveryFault;

/** Whether the answer leads to the newest version of the protocol. */
export function isModern(outcome: DiscoveryOutcome | undefined): boolean {
  return outcome === 'modern' || outcome === 'incomplete-answer';
}
