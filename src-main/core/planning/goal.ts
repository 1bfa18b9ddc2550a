// What one entry is now, and what it is to become.
import type { Container } from '../catalog/mcp-facts.ts';
import { type Data, sameData } from '../formats/data.ts';
import type { Document } from '../formats/document.ts';
import { type Outcome, type Problem, succeed } from '../problem.ts';
import { type Entry, findEntry } from '../servers/entries.ts';
import type { Holding } from '../store/holding.ts';
import type { EntryAction } from '../store/record.ts';

export interface EntryState {
  /** Absent when there is no such entry. */
  value?: Data;
  /** The ledger keeps it, and the file does not have it. */
  isAside: boolean;
  holding?: Holding;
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
  { document, entries }: { document: Document; entries: readonly Entry[] },
  name: string,
  holding: Holding | undefined,
): Outcome<EntryState> {
  const entry = findEntry(document, entries, name);
  if (!entry.ok) return entry;
  if (entry.value) return succeed({ value: entry.value.value, isAside: false, holding });
  return succeed({ value: holding?.aside?.value, isAside: holding?.aside !== undefined, holding });
}

export function isReached({ from, to }: Goal): boolean {
  return sameData(from.value, to.value) && (to.value === undefined || from.isAside === to.isAside);
}

export function valueInFile({ value, isAside }: EntryState): Data | undefined {
  return isAside ? undefined : value;
}
