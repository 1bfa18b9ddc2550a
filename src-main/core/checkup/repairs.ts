// A repair is plain data that becomes ordinary changes, so it is reviewed, applied and undone like any other.
// It names a fault and no values: those are taken from the files as they are when the plan is made.

import type { Entry } from '../inventory/entry.ts';
import { isShared } from '../inventory/entry-list.ts';
import type { EntryRef, FileRef } from '../inventory/entry-ref.ts';
import { hasOwnSyntax } from '../inventory/portable.ts';
import type { EntryFault } from '../planning/repair-entry.ts';
import type { Limits } from '../servers/limits.ts';
import type { Server } from '../servers/server.ts';

export type Repair =
  | { kind: 'repair-file'; at: FileRef }
  | { kind: 'repair-entry'; at: EntryRef; fault: EntryFault }
  | { kind: 'spell-out-command'; at: EntryRef }
  /** Downloads a Node.js or uv, and points the entry at it. */
  | { kind: 'get-runtime'; at: EntryRef }
  | { kind: 'add-launcher'; at: EntryRef }
  /** Writes the keychain's launcher again, and has the entry name it. */
  | { kind: 'key-launcher'; at: EntryRef }
  | { kind: 'rename'; at: EntryRef }
  /** From an SSE address that the agent cannot reach, to a local bridge. */
  | { kind: 'bridge'; at: EntryRef }
  /** Gives a Python server the version of the SDK that it was written for. */
  | { kind: 'older-sdk'; at: EntryRef }
  /** From a file that the agent does not read, to the one that it uses in that scope. */
  | { kind: 'move'; at: EntryRef }
  /** An entry that only history still has. */
  | { kind: 'put-back'; at: EntryRef; server: Server; limits?: Limits };

export interface RepairOffer {
  label: string;
  repair: Repair;
  /** Left out of “Repair all”, since the present state may be intended. */
  isOptional?: boolean;
  /** It gets a runtime. */
  downloads?: boolean;
}

export function canSpellOut(entry: Entry): boolean {
  const { server } = entry;
  return server?.transport === 'stdio' && !isShared(entry.file) && !hasOwnSyntax(entry, { ...server, env: {} });
}
