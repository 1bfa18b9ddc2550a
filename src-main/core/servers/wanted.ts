import type { Bundle } from './bundle.ts';
import type { Limits } from './limits.ts';
import type { ServerInput } from './server.ts';

/** An entry that an earlier version, or earlier instructions, left for the same server. */
export interface Former {
  name: string;
  /**
   * Its command line word by word, or its address. A star matches any text. Without this, only an entry that Patchbay
   * wrote matches.
   */
  words?: readonly string[];
  /** The variables or headers that such an entry had. */
  named?: readonly string[];
}

/** What the ledger keeps, so that a later version of a recipe finds the answers again. It holds no secret. */
export interface SavedAnswers {
  /** The recipe's server, cut down to the places of its inputs. */
  form: object;
  /** The recipe's inputs, with the fields that decide how an answer is written. */
  inputs: readonly object[];
  /** The answers that the entry does not show. */
  others: Readonly<Record<string, string | boolean>>;
  /** The ids of the inputs whose answer cannot be read back from the entry correctly. */
  misread: readonly string[];
}

/** A server to set up, with how and where. */
export interface WantedServer<S extends ServerInput = ServerInput> {
  server: S;
  /** Its name came with a paste or a bundle, or was made up, so it never takes the place of another program. */
  isNameSuggested?: boolean;
  /** Only in these agents. */
  agents?: readonly string[];
  /** The ids of agents that do not get it. */
  exceptAgents?: readonly string[];
  limits?: Limits;
  /** The ids of agents that get it only with its limits on tools, unless the user agrees to do without. */
  keepsToolLimitsIn?: readonly string[];
  /** Where it has no key, an entry of the same server keeps its own. */
  keepsKeys?: boolean;
  /** How long it needs to start. Unlike a limit, this is written only where the agent would wait less. */
  startSeconds?: number;
  /** Switches it off, or on. By default, one that is off stays so. */
  isOff?: boolean;
  /** The files that its command names. */
  bundle?: Bundle;
  /** A folder for its own data, which must be there before it starts. */
  dataFolder?: { id: string; name: string };
  formerly?: readonly Former[];
  saved?: SavedAnswers;
}
