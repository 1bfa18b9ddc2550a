// What is wanted, as plain data. A new kind of change starts here.

import type { Data } from '../formats/data.ts';
import type { EntryRef, FileRef } from '../inventory/entry-ref.ts';
import type { Problem } from '../problem.ts';
import type { Limits } from '../servers/limits.ts';
import type { Patch } from '../servers/patch-entry.ts';
import type { Server } from '../servers/server.ts';
import type { SavedAnswers } from '../servers/wanted.ts';
import type { EntryFault } from './repair-entry.ts';

/** Another form of the server. An entry that has it counts as ours. */
export interface Equivalent {
  server: Server;
  /** An entry in this form needs no update. */
  isUpToDate?: boolean;
}

/** The entry is to start this server. */
export interface Put {
  kind: 'put';
  ref: EntryRef;
  server: Server;
  limits: Limits;
  equivalents: readonly Equivalent[];
  /** The id of the setup.json that asks for it. */
  recipe?: string;
  /** The user has chosen this very entry, so it is edited in place whoever wrote it. */
  isEdit?: boolean;
  /** The entry that is there starts another program, so it is replaced only with consent, whoever wrote it. */
  isNamesake?: boolean;
  /** A copy: it is held back where the agent cannot block the tools that its source blocks. */
  keepsToolLimits?: boolean;
  /** The same plan also switches the entry, so no warning says that it was off. */
  isSwitched?: boolean;
  /** The old entry of a server that is moved. Its agent-specific keys are kept. */
  base?: Data;
  /** The old entry of a server that is renamed. Its limits and agent-specific keys are kept. */
  predecessor?: Data;
  saved?: SavedAnswers;
  /** To show when the entry changes. */
  warnings?: readonly Problem[];
}

export interface PatchChange {
  kind: 'patch';
  ref: EntryRef;
  patch: Patch;
  /** Added to the entry's own. */
  limits?: Limits;
}

/** True also says so where there is nothing to put back. */
export type Restore = boolean | 'if-any';

export interface Removal {
  kind: 'remove';
  ref: EntryRef;
  equivalents: readonly Equivalent[];
  /** Puts back the entry that ours took the place of. */
  restores?: Restore;
  /** The file that it is moved to, which must be written first. */
  movedTo?: string;
  /** The entry that replaces this one. The removal happens only if that one is written. */
  successor?: EntryRef;
}

/** One fault of the entry is cured, in the entry as it is when the plan is made. */
export interface EntryRepair {
  kind: 'repair-entry';
  ref: EntryRef;
  fault: EntryFault;
}

export type Change =
  | Put
  | Removal
  | PatchChange
  | EntryRepair
  /** `isForProject` switches the user's own entry in one project only, where the agent can. */
  | { kind: 'switch'; ref: EntryRef; isOn: boolean; isForProject?: boolean }
  /** Writes the repaired text that the inventory made when it read the file. */
  | { kind: 'repair'; file: FileRef };

export function fileRefOf(change: Change): FileRef {
  return change.kind === 'repair' ? change.file : change.ref;
}
