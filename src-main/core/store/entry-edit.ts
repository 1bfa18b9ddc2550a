// One entry before and after a change. Planning, writing, history and undo all use this.
import type { Container } from '../catalog/mcp-facts.ts';
import { type Data, sameData } from '../formats/data.ts';
import type { Document } from '../formats/document.ts';
import { type Outcome, type Problem, succeed } from '../problem.ts';
import { findEntry, type RawEntry } from '../servers/entries.ts';
import type { OwnedEntry } from './owned-entry.ts';

export const ENTRY_ACTIONS = ['add', 'update', 'remove', 'switch-on', 'switch-off', 'repair', 'undo'] as const;
export type EntryAction = (typeof ENTRY_ACTIONS)[number];

/** Into the keychain, or back into the entry. */
export const KEY_ACTIONS = ['move', 'restore'] as const;
export type KeyAction = (typeof KEY_ACTIONS)[number];

export interface EntryState {
  /** Absent when there is no such entry. */
  value?: Data;
  /** The entry is switched off and saved in the ledger, so the file does not have it. */
  isInLedger: boolean;
  owned?: OwnedEntry;
}

export interface EntryEdit {
  container: Container;
  name: string;
  /** The server's name. An agent's list of switches may spell it differently. */
  server: string;
  action: EntryAction;
  /** The update only switches some of the server's tools. */
  isAboutTools?: boolean;
  before: EntryState;
  after: EntryState;
  /** Secrets that do not look like secrets. The ledger keeps their positions. */
  secrets?: readonly string[];

  // The other fields are for planning, and are not stored.
  /** Set when the edit does nothing else. */
  keyAction?: KeyAction;
  /** The entry as it was but for its keys, which are moved first. History has this in place of `before`. */
  withKeysMoved?: EntryState;
  /** By key, the reference that takes its place. */
  references?: ReadonlyMap<string, string>;
  /** The entry in the file is the one that the ledger keeps as replaced. */
  isReplacing?: boolean;
  /** Why the edit cannot be made. */
  problem?: Problem;
  /** Set when the edit needs the user's consent to replace an entry. */
  conflict?: Problem;
  /** Set when the agent cannot block the tools that the entry should block. */
  lostLimit?: Problem;
  warnings?: Problem[];
  /** Other secrets to mask in the diff. */
  masked?: readonly string[];
  /** The keys that the entry gains. */
  newKeys?: readonly string[];
}

/** The file wins: an entry that somebody has put back by hand no longer counts as saved in the ledger. */
export function entryState(inFile: Data | undefined, owned: OwnedEntry | undefined): EntryState {
  const saved = inFile === undefined ? owned?.disabledEntry : undefined;
  return { value: saved ? saved.value : inFile, isInLedger: saved !== undefined, owned };
}

export function findEntryState(
  { document, entries }: { document: Document; entries: readonly RawEntry[] },
  name: string,
  owned: OwnedEntry | undefined,
): Outcome<EntryState> {
  const entry = findEntry(document, entries, name);
  return entry.ok ? succeed(entryState(entry.value?.value, owned)) : entry;
}

export function valueInFile({ value, isInLedger }: EntryState): Data | undefined {
  return isInLedger ? undefined : value;
}

export function isNoop({ before, after }: EntryEdit): boolean {
  return sameData(before.value, after.value) && (after.value === undefined || before.isInLedger === after.isInLedger);
}
