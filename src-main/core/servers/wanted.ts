import type { Bundle } from './bundle.ts';
import type { Limits } from './limits.ts';
import type { ServerInput } from './server.ts';

/** A server to set up, with how and where. */
export interface WantedServer<S extends ServerInput = ServerInput> {
  server: S;
  /** Only in these agents. */
  agents?: readonly string[];
  limits?: Limits;
  /** How long it needs to start. Unlike a limit, this is written only where the agent would wait less. */
  startSeconds?: number;
  /** Switches it off, or on. By default, one that is off stays so. */
  isOff?: boolean;
  /** The files that its command names. */
  bundle?: Bundle;
}
