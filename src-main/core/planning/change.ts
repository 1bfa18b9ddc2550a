// What is wanted, as plain data. A new kind of change starts here.

import type { Data } from '../formats/data.ts';
import type { EntryRef, FileRef } from '../inventory/entry-ref.ts';
import type { Problem } from '../problem.ts';
import type { Limits } from '../servers/limits.ts';
import type { Patch } from '../servers/patch-entry.ts';
import type { Server } from '../servers/server.ts';
import type { SavedAnswers } from '../servers/wanted.ts';
import type { EntryAction } from '../store/entry-edit.ts';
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
  /** The fingerprint of our own entry, which may be overwritten. Any other entry is replaced only with consent. */
  overwrites?: string;
  /** Set when the agent cannot block the tools that the server's source blocks. */
  lostLimit?: Problem;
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
  /** The path of a file that must be written first, as when the entry moves there. */
  needs?: string;
  /** The entry that replaces this one. The removal happens only if that one is written. */
  successor?: EntryRef;
}

/** One fault of the entry is cured, in the entry as it is when the plan is made. */
export interface EntryRepair {
  kind: 'repair-entry';
  ref: EntryRef;
  fault: EntryFault;
}

/** The user has chosen this entry, so it gets another server in place, whoever wrote it. */
export interface Rewrite extends Pick<Put, 'ref' | 'server' | 'limits' | 'warnings'> {
  kind: 'rewrite';
}

/** `isForProject` switches the user's own entry in one project only, where the agent can. */
export interface Switch {
  kind: 'switch';
  ref: EntryRef;
  isOn: boolean;
  isForProject?: boolean;
}

/** An item in an agent's list of switched-off servers. Planning derives it from a `Switch` or a `Removal` of `of`. */
export interface ListSwitch {
  kind: 'list-switch';
  ref: EntryRef;
  of: EntryRef;
  isOn: boolean;
  action: EntryAction;
  warnings?: Problem[];
}

export type EntryChange = Put | Rewrite | Removal | PatchChange | EntryRepair | Switch | ListSwitch;

/** `repair` writes the repaired text that the inventory made when it read the file. */
export type Change = EntryChange | { kind: 'repair'; ref: FileRef };
