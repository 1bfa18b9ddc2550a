// Reads every list in which the ledger has an entry: also in a project that has moved, and in a file that no agent reads now.
import type { CatalogOptions } from '../catalog/catalog.ts';
import { sameData } from '../formats/data.ts';
import { groupBy } from '../group-by.ts';
import { pathsOf, quietly, type ReadHost } from '../host/host.ts';
import { type Ledger, ownedEntriesOf, readLedger } from '../store/ledger.ts';
import type { LedgerFile } from '../store/ledger-file.ts';
import { folderMove, type MovedEntry, movedEntry } from '../store/moved.ts';
import type { OwnedSkill } from '../store/owned-skill.ts';
import { withoutAbsentReaders } from './absent-readers.ts';
import { entriesIn } from './entry.ts';
import { createReader, type EntryList, readEntryList } from './entry-list.ts';
import { type Inventory, takeInventory } from './inventory.ts';
import { findProjectMoves, type ProjectMoves } from './project-moves.ts';

export interface OwnedPlaces extends ProjectMoves {
  inventory: Inventory;
  /** The ledger's entries that are in none of the inventory's lists. */
  unlisted: MovedEntry[];
}

export function allLists({ lists, switchLists, ruleLists }: Inventory): EntryList[] {
  return [...lists, ...switchLists, ...ruleLists];
}

function entriesOf(files: readonly LedgerFile[]): MovedEntry[] {
  return files.flatMap((ledgerFile) => ledgerFile.ownedEntries.map((owned) => ({ ledgerFile, owned })));
}

/** The list with the entries that the ledger has for the same file in the project's former folder. */
function withMovedEntries(host: ReadHost, list: EntryList, ledger: Ledger, { moved }: ProjectMoves): EntryList {
  const from = [...moved].find(([, to]) => to === list.project)?.[0];
  if (from === undefined) return list;
  const move = folderMove(host, from, list.project ?? '');
  const adopted = entriesOf(
    ledger.files.filter(({ path }) => path !== list.ref.path && move(path) === list.ref.path),
  ).filter(({ owned }) => sameData(owned.container, list.ref.container) && !list.ownedEntries.has(owned.name));
  // A write checks `changedBy` against this file's own ledger file.
  const taken = adopted.map(({ owned }) => [owned.name, { ...movedEntry(owned, move), changedBy: undefined }] as const);
  return { ...list, ownedEntries: new Map([...list.ownedEntries, ...taken]), adopted: [...list.adopted, ...adopted] };
}

function findUnlisted(inventory: Inventory): MovedEntry[] {
  const listed = new Set(
    allLists(inventory).flatMap((list) => [
      ...list.adopted.map(({ owned }) => owned),
      ...list.ledgerFile.ownedEntries.filter(({ container }) => sameData(container, list.ref.container)),
    ]),
  );
  return entriesOf(inventory.ledger.files).filter(({ owned }) => !listed.has(owned));
}

/** Reads the files that were written under other variables, such as CODEX_HOME, in the way of their namesakes. */
async function withUnlistedFiles(host: ReadHost, inventory: Inventory): Promise<Inventory> {
  const { basename } = pathsOf(host);
  const reader = createReader(host, inventory.ledger, undefined, []);
  const groups = groupBy(findUnlisted(inventory), ({ ledgerFile, owned }) =>
    JSON.stringify([ledgerFile.id, owned.container]),
  );
  async function extended(lists: EntryList[]): Promise<EntryList[]> {
    const more = [...groups.values()].flatMap(([{ ledgerFile, owned }]) => {
      const like = lists.find(
        ({ ref }) =>
          basename(ref.path) === basename(ledgerFile.path) &&
          sameData(ref.container, owned.container) &&
          (owned.agents.length === 0 || owned.agents.includes(ref.agent)),
      );
      return like ? [readEntryList(reader, { ...like.location, path: ledgerFile.path }, owned.project)] : [];
    });
    return [...lists, ...(await Promise.all(more))];
  }
  const lists = await extended(inventory.lists);
  const found = lists
    .slice(inventory.lists.length)
    .flatMap((list) => entriesIn(reader, list, () => false, inventory.withSecrets, undefined));
  return {
    ...inventory,
    lists,
    servers: [...inventory.servers, ...found],
    switchLists: await extended(inventory.switchLists),
    ruleLists: await extended(inventory.ruleLists),
  };
}

/** A file that is gone, or no longer has the name, has nothing to take out. */
async function mayStillBeThere(host: ReadHost, { ledgerFile, owned }: MovedEntry): Promise<boolean> {
  const bytes = await quietly(host.files.read(ledgerFile.path, Number.POSITIVE_INFINITY));
  return owned.disabledEntry !== undefined || Buffer.from(bytes ?? []).includes(owned.name);
}

/** `project` is read as well, and may be where another has moved to. */
export async function readOwnedPlaces(
  host: ReadHost,
  { definitions, project, agents }: CatalogOptions & { project?: string; agents?: readonly string[] },
  skills: readonly OwnedSkill[],
): Promise<OwnedPlaces> {
  const ledger = await readLedger(host, { definitions, checksHistory: true });
  const moves = await findProjectMoves(host, { definitions, project }, ledger, skills);
  const projects = ownedEntriesOf(ledger).flatMap((owned) => owned.project ?? []);
  const whole = await takeInventory(host, {
    definitions,
    project,
    otherProjects: [...new Set([...projects, ...moves.moved.values()])],
    withSwitchLists: true,
    privateNames: 'all',
    checksHistory: true,
  });
  const read = await withoutAbsentReaders(host, whole, agents);
  const followed = (lists: EntryList[]): EntryList[] =>
    lists.map((list) => withMovedEntries(host, list, read.ledger, moves));
  const inventory = await withUnlistedFiles(host, {
    ...read,
    lists: followed(read.lists),
    switchLists: followed(read.switchLists),
    ruleLists: followed(read.ruleLists),
  });
  const unlisted = findUnlisted(inventory);
  const areThere = await Promise.all(unlisted.map((entry) => mayStillBeThere(host, entry)));
  return { ...moves, inventory, unlisted: unlisted.filter((_, index) => areThere[index]) };
}
