// The kinds of change that can be asked for. A new kind starts here.
import type { Data, DataMap } from '../formats/data.ts';
import type { EntryRef, FileRef } from '../inventory/entry-ref.ts';
import type { Outcome, Problem } from '../problem.ts';
import type { Limits } from '../servers/limits.ts';
import type { KeyPatch } from '../servers/patch-entry.ts';
import type { Server } from '../servers/server.ts';
import type { ToolLists } from '../servers/tool-lists.ts';
import type { KeyCheck, OwnValues, SavedAnswers } from '../servers/wanted.ts';
import type { EntryAction, EntryEdit, KeyAction } from '../store/entry-edit.ts';
import type { Subject } from './entry-warnings.ts';
import type { EntryFault } from './repair-entry.ts';

/** Another form of the server. An entry that has it counts as ours. */
export interface Equivalent {
  server: Server;
  /** An entry in this form needs no update. */
  isUpToDate?: boolean;
}

/** Adds the entry, or updates it so that it starts this server. */
export interface Put {
  kind: 'put';
  ref: EntryRef;
  server: Server;
  limits: Limits;
  equivalents: readonly Equivalent[];
  /** The id of the setup.json that asks for this entry. */
  recipe?: string;
  /** The fingerprint of our own entry, which may be overwritten. Any other entry is replaced only with consent. */
  overwrites?: string;
  /** Set when the agent cannot block the tools that the server's source blocks. */
  lostLimit?: Problem;
  /** The old entry of a server that is moved. Its agent-specific keys are kept. */
  base?: Data;
  /** The old entry of a server that is renamed. Its limits and agent-specific keys are kept. */
  predecessor?: Data;
  /** The server that is moved or renamed is the user's own. */
  isAdopted?: boolean;
  saved?: SavedAnswers;
  ownValues?: OwnValues;
  /** The variables or headers of `server` that are the user's own. */
  addedNames?: readonly string[];
  verify?: KeyCheck;
  /** Its keys go into the keychain, where the agent can use that. */
  keychain?: boolean;
  /** The user allows no download, so none for the keychain's launcher either. */
  declinesDownloads?: boolean;
  /** Shown only if the entry changes. */
  warnings?: readonly Problem[];
}

export interface PatchChange {
  kind: 'patch';
  ref: EntryRef;
  patch: KeyPatch;
  /** Added to the limits that the entry has. */
  limits?: Limits;
}

/** Whether to put a replaced entry back. `true` warns when there is none, and `if-any` does not. */
export type Restore = boolean | 'if-any';

export interface Removal {
  kind: 'remove';
  ref: EntryRef;
  equivalents: readonly Equivalent[];
  /** Puts back the entry that ours replaced. */
  restores?: Restore;
  /** Also puts back the earlier form of a server that the user had before we rewrote its entry. */
  restoresAdopted?: boolean;
  /** The path of a file that must be written first, as when the entry moves there. */
  needs?: string;
  /** The entry that replaces this one. The removal happens only if that one is written. */
  successor?: EntryRef;
}

/** Repairs one fault of an entry, starting from the entry as it is when the plan is made. */
export interface EntryRepair {
  kind: 'repair-entry';
  ref: EntryRef;
  fault: EntryFault;
}

/** Replaces the server in an entry that the user has chosen, whoever wrote the entry. */
export interface Rewrite extends Pick<Put, 'ref' | 'server' | 'limits' | 'warnings'> {
  kind: 'rewrite';
}

export type KeysConversion = (subject: Subject) => Outcome<Partial<EntryEdit>>;

/** Moves an entry's keys into the keychain, or back into the entry. */
export interface KeysChange {
  kind: 'keys';
  ref: EntryRef;
  action: KeyAction;
  /** Set once the keychain has been asked. */
  convert?: KeysConversion;
}

export interface Switch {
  kind: 'switch';
  ref: EntryRef;
  isOn: boolean;
  /** Switches the user's own entry in this project alone, by the project's list of names. */
  inProject?: string;
  /** Written where a project's file has no entry, to switch off the user's entry of that name. */
  override?: DataMap;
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

/** Switches tools in the entry's own lists. */
export interface ToolListSwitch {
  kind: 'tool-lists';
  ref: EntryRef;
  off: readonly string[];
  on: readonly string[];
  /** The lists that apply where the entry has none of its own. */
  inherited: ToolLists;
}

/** Switches one tool of `of` by a rule outside its entry. */
export interface RuleSwitch extends Omit<ListSwitch, 'kind'> {
  kind: 'rule-switch';
  tool: string;
}

/** Takes back the switches and tool rules that we set: in the user's own entry, or in a list beside the server `of`. */
export interface Release extends Pick<ListSwitch, 'ref' | 'of' | 'action'> {
  kind: 'release';
}

export type EntryChange =
  | Release
  | Put
  | Rewrite
  | Removal
  | PatchChange
  | EntryRepair
  | KeysChange
  | Switch
  | ListSwitch
  | ToolListSwitch
  | RuleSwitch;

/** `repair` writes the repaired text that the inventory made when it read the file. */
export type Change = EntryChange | { kind: 'repair'; ref: FileRef };
