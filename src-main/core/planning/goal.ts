// What one entry is now, and what it is to become.
import type { Container } from '../catalog/mcp-facts.ts';
import { type Data, sameData } from '../formats/data.ts';
import type { Document } from '../formats/document.ts';
import { type Outcome, type Problem, succeed } from '../problem.ts';
import { findEntry, type RawEntry } from '../servers/entries.ts';
import type { OwnedEntry } from '../store/owned-entry.ts';
import type { EntryAction } from '../store/record.ts';

export interface EntryState {
  /** Absent when there is no such entry. */
  value?: Data;
  /** The ledger keeps it, and the file does not have it. */
  isInLedger: boolean;
  owned?: OwnedEntry;
}

/** What one change makes of an entry. */
export interface Decision {
  to: EntryState;
  action: EntryAction;
  /** Set when the change needs the user's consent. */
  conflict?: Problem;
  warnings?: Problem[];
  /** Secrets that nothing marks as such, whose places the ledger is to keep. */
  marked?: readonly string[];
  /** Every other secret that its diff may show. */
  masked?: readonly string[];
  /** The keys that the entry gains. */
  newKeys?: readonly string[];
  /** Set when the agent cannot hold the entry to the tools that it should have. */
  lostLimit?: Problem;
}

export interface Goal extends Decision {
  container: Container;
  name: string;
  /** The server that it is about. A list of switches may spell the name otherwise. */
  server: string;
  from: EntryState;
  /** Why it cannot be reached. */
  problem?: Problem;
}

/** The file wins: an entry that somebody has put back by hand is no longer aside. */
export function stateOf(
  { document, entries }: { document: Document; entries: readonly RawEntry[] },
  name: string,
  owned: OwnedEntry | undefined,
): Outcome<EntryState> {
  const raw = findEntry(document, entries, name);
  if (!raw.ok) return raw;
  if (raw.value) return succeed({ value: raw.value.value, isInLedger: false, owned });
  return succeed({ value: owned?.aside?.value, isInLedger: owned?.aside !== undefined, owned });
}

export function isReached({ from, to }: Goal): boolean {
  return sameData(from.value, to.value) && (to.value === undefined || from.isInLedger === to.isInLedger);
}

export function valueInFile({ value, isInLedger }: EntryState): Data | undefined {
  return isInLedger ? undefined : value;
}
