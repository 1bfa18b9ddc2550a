// An agent can move an entry into its newer file. The entry stays ours there.
import { type Data, isMap } from '../formats/data.ts';
import { itemsNamed } from '../group-by.ts';
import { dialectOf, readEntry } from '../servers/read-entry.ts';
import type { Server } from '../servers/server.ts';
import { mergeEntry, writeEntry } from '../servers/write-entry.ts';
import { isOurs, type OwnedEntry } from '../store/owned-entry.ts';
import { type EntryList, isLive } from './entry-list.ts';

export function entryValueOf({ read }: EntryList, name: string): Data | undefined {
  return read.ok ? itemsNamed(read.value.entries, name)[0]?.value : undefined;
}

export function serverOf({ location }: EntryList, name: string, value: Data | undefined): Server | undefined {
  return readEntry(dialectOf(location), name, value)?.server;
}

/** An entry of `from`, as `to` spells it. It keeps the other keys of the entry that `to` has now. */
export function respelled(from: EntryList, to: EntryList, name: string, value: Data | undefined): Data | undefined {
  const { agent, facts } = to.location;
  const server = serverOf(from, name, value);
  const fresh = server && writeEntry(agent, facts, server);
  if (!fresh?.ok) return undefined;
  const now = entryValueOf(to, name);
  const form = readEntry(dialectOf(to.location), name, now)?.form;
  return form && isMap(now) ? mergeEntry(facts, now, form, fresh.value) : fresh.value;
}

/** What the ledger knew of an entry in `from`, for its new place. */
export function ownedAfterMove(from: EntryList, to: EntryList, owned: OwnedEntry): OwnedEntry {
  const replaced = respelled(from, to, owned.name, owned.replaced);
  return { ...owned, container: to.ref.container, origin: undefined, replaced, replacedLines: undefined };
}

/** Whether the name has left `from`, and is in `to`. */
export function hasMoved(from: EntryList, to: EntryList, name: string): boolean {
  return (
    from !== to &&
    isLive(from) &&
    from.read.ok &&
    entryValueOf(from, name) === undefined &&
    entryValueOf(to, name) !== undefined
  );
}

/** `lists` are one agent's, in one scope. Only an entry that is still as we wrote it is followed, and not a namesake. */
export function withMigrations(lists: EntryList[]): EntryList[] {
  const successor = lists.find(({ location }) => location.successor);
  if (!successor) return lists;
  const moved = lists.flatMap((list) =>
    [...list.ownedEntries.values()]
      .filter(({ name, disabledEntry }) => !disabledEntry && hasMoved(list, successor, name))
      .filter((owned) => isOurs(owned, serverOf(successor, owned.name, entryValueOf(successor, owned.name))))
      .map((owned) => ({ list, owned })),
  );
  if (moved.length === 0) return lists;
  const ownedEntries = new Map(successor.ownedEntries);
  for (const { list, owned } of moved) {
    const known = ownedEntries.get(owned.name);
    const agents = [...new Set([...(known?.agents ?? []), ...owned.agents])];
    const merged = known?.fingerprint ? known : ownedAfterMove(list, successor, owned);
    // A write checks `changedBy` against this file's own ledger file.
    ownedEntries.set(owned.name, { ...merged, agents, changedBy: known?.changedBy });
  }
  const adopted = [...successor.adopted, ...moved.map(({ list, owned }) => ({ ledgerFile: list.ledgerFile, owned }))];
  return lists.map((list) => {
    if (list === successor) return { ...list, ownedEntries, adopted };
    const left = [...list.ownedEntries].filter(([, own]) => !moved.some(({ owned }) => owned === own));
    return { ...list, ownedEntries: new Map(left) };
  });
}
