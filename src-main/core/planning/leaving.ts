// The changes that take out all that the ledger knows of, or one product's part of it.
import { showInvisible } from '../formats/invisible.ts';
import { groupBy } from '../group-by.ts';
import { isInside, type ReadHost } from '../host/host.ts';
import { type EntryList, entryRefOf } from '../inventory/entry-list.ts';
import type { EntryRef } from '../inventory/entry-ref.ts';
import { folderMoved } from '../inventory/moved-projects.ts';
import { allLists, type OwnedPlaces } from '../inventory/owned-lists.ts';
import { listedName } from '../inventory/switch-list.ts';
import type { Problem } from '../problem.ts';
import { namesKeyLauncher } from '../servers/key-launcher.ts';
import { refersToKeys } from '../servers/key-reference.ts';
import { type OwnedEntry, textsIn, wasAddedByUs } from '../store/owned-entry.ts';
import type { Change, Release, Removal } from './change.ts';
import { type ChangeSet, joinChangeSets } from './change-set.ts';

/** Which part goes. With no field, everything does. */
export interface Part {
  /** Ids. */
  agents?: readonly string[];
  project?: string;
  /** One product's servers: those with its recipe's id, and those of its names that have none. */
  product?: { id?: string; names: readonly string[] };
  /** `false` leaves out the entries that ours replaced. */
  restore?: boolean;
}

export function isOfProduct({ id, names }: NonNullable<Part['product']>, owned: OwnedEntry | undefined): boolean {
  return (
    owned?.fingerprint !== undefined && (owned.recipe === undefined ? names.includes(owned.name) : owned.recipe === id)
  );
}

/** Whether the project, by its folder of today or its former one, is in the part. */
export function isInProject({ moved }: OwnedPlaces, part: Part, project: string | undefined): boolean {
  return part.project === undefined || [project, moved.get(project ?? '')].includes(part.project);
}

/** Several agents can read one list. An entry is taken out for those that it was written for. */
function ownedIn(lists: readonly EntryList[], list: EntryList): OwnedEntry[] {
  const readers = lists.filter(({ target }) => target === list.target).map(({ ref }) => ref.agent);
  return [...list.ownedEntries.values()].filter(
    ({ agents }) => agents.includes(list.ref.agent) || !agents.some((agent) => readers.includes(agent)),
  );
}

function releaseOf(list: EntryList, owned: OwnedEntry, of: EntryRef): Release {
  const isSwitchedOff = owned.addedSwitch || owned.disabledEntry;
  return { kind: 'release', ref: entryRefOf(list, owned.name), of, action: isSwitchedOff ? 'switch-on' : 'update' };
}

function changeOf(list: EntryList, owned: OwnedEntry, { product, restore = true }: Part): Removal | Release {
  const ref = entryRefOf(list, owned.name);
  // An adopted server whose earlier form is not known stays, since it is the user's.
  if (!product && !wasAddedByUs(owned) && owned.replaced === undefined) return releaseOf(list, owned, ref);
  return { kind: 'remove', ref, equivalents: [], restores: restore && 'if-any', restoresAdopted: !product };
}

/** A switch or a rule that goes with an entry of ours waits for that removal, so a server that stays is not let loose. */
function releaseBeside(list: EntryList, owned: OwnedEntry, removals: readonly Removal[]): Release {
  const server = owned.toolRule?.server ?? owned.name;
  const named = removals.filter(
    ({ ref }) => ref.agent === list.ref.agent && [ref.name, listedName(list.location.agent, ref.name)].includes(server),
  );
  const removal = named.find(({ ref }) => ref.scope === list.ref.scope) ?? named[0];
  const release = releaseOf(list, owned, removal?.ref ?? entryRefOf(list, server));
  return removal ? { ...release, action: 'remove' } : release;
}

/** A change that edits no entry, so that a file with none of ours left still gets its permissions back. */
function modeOnly(list: EntryList): Release {
  const ref = entryRefOf(list, '');
  return { kind: 'release', ref, of: ref, action: 'update' };
}

/** The user's entries get their keys back from the keychain, also those that return in place of ours. */
function keysToRestore(
  lists: readonly EntryList[],
  changes: readonly (Removal | Release)[],
  { product, restore }: Part,
): Change[] {
  const removed = new Set(changes.flatMap(({ kind, ref }) => (kind === 'remove' ? [JSON.stringify(ref)] : [])));
  const each = lists.flatMap((list) => {
    const inFile = new Map(list.read.ok ? list.read.value.entries.map(({ name, value }) => [name, value]) : []);
    return [...new Set([...inFile.keys(), ...list.ownedEntries.keys()])].flatMap((name) => {
      const [ref, owned] = [entryRefOf(list, name), list.ownedEntries.get(name)];
      const stays = !product && !wasAddedByUs(owned) ? (inFile.get(name) ?? owned?.disabledEntry?.value) : undefined;
      const value = removed.has(JSON.stringify(ref)) ? restore !== false && owned?.replaced : stays;
      // A key that was typed back by hand leaves its entry with the launcher alone.
      return textsIn(value).some(({ text }) => refersToKeys(text) || namesKeyLauncher(text))
        ? [{ place: JSON.stringify([list.target, ref.container, name]), ref }]
        : [];
    });
  });
  return [...groupBy(each, ({ place }) => place).values()].map(([{ ref }]) => ({
    kind: 'keys',
    action: 'restore',
    ref,
  }));
}

function leftBehind(host: ReadHost, places: OwnedPlaces, part: Part): ChangeSet {
  const { inventory, gone, unreachable, unlisted } = places;
  const { appName, stranded, ledger } = inventory;
  const isMeant = (owned: OwnedEntry): boolean =>
    isInProject(places, part, owned.project) && (!part.product || isOfProduct(part.product, owned));
  const hasEntries = (project: string): boolean =>
    ledger.files.some(
      ({ path, ownedEntries }) =>
        isInside(host, project, path) && ownedEntries.some((owned) => isMeant(owned) && !owned.disabledEntry),
    );
  const unread = unreachable.filter(hasEntries).map(
    (path): Problem => ({
      code: 'folder-unreadable',
      message: `The project ${path} cannot be read, so what ${appName} added there stays.`,
      hint: 'Plug in its disk, or check its permissions.',
      path,
    }),
  );
  const unknown = unlisted
    .filter(({ owned }) => isMeant(owned) && !(owned.project !== undefined && places.moved.has(owned.project)))
    .map(
      ({ ledgerFile: { path }, owned }): Problem => ({
        code: 'place-unknown',
        message: `${showInvisible(owned.name)} stays in ${path}, which no known agent reads.`,
        hint: 'Take it out with the program that set it up, or by hand.',
        path,
      }),
    );
  const off = stranded.filter(
    ({ owned }) => isMeant(owned) && !wasAddedByUs(owned) && !places.moved.has(owned.project),
  );
  const warnings = gone.filter(hasEntries).map(
    (path): Problem => ({
      code: 'folder-moved',
      message: `The project ${path} is no longer there. If it was moved, it still has what ${appName} added.`,
      hint: 'Choose its new folder as the project, and remove that there.',
      path,
    }),
  );
  return { unreached: [...unread, ...unknown, ...off.map(folderMoved)], warnings };
}

export function changesToLeave(host: ReadHost, places: OwnedPlaces, part: Part): ChangeSet {
  const { inventory, moved, gone, unreachable } = places;
  const { agents, product } = part;
  const isIn = (folders: Iterable<string>, { project, ref }: EntryList): boolean =>
    project !== undefined && [...folders].includes(project) && isInside(host, project, ref.path);
  const isMeant = (list: EntryList): boolean =>
    (agents?.includes(list.ref.agent) ?? true) &&
    isInProject(places, part, list.project) &&
    !isIn([...moved.keys(), ...unreachable], list);
  const ofServers = inventory.lists.filter(isMeant).flatMap((list) =>
    ownedIn(inventory.lists, list)
      .filter((owned) => !product || isOfProduct(product, owned))
      .map((owned) => changeOf(list, owned, part))
      // A folder that is gone is not made again, so the user's entry stays in the ledger.
      .filter(
        ({ kind, ref }) => !isIn(gone, list) || (kind === 'remove' && !list.ownedEntries.get(ref.name)?.replaced),
      ),
  );
  const removals = ofServers.filter((change) => change.kind === 'remove');
  // A product's switches and rules follow from its removals, unless a namesake still needs them.
  const beside = (product ? [] : [...inventory.switchLists, ...inventory.ruleLists])
    .filter(isMeant)
    .flatMap((list) => [...list.ownedEntries.values()].map((owned) => releaseBeside(list, owned, removals)));
  const present = inventory.lists.filter((list) => isMeant(list) && !isIn(gone, list));
  const changes: Change[] = [...ofServers, ...beside, ...keysToRestore(present, ofServers, part)];
  const changed = new Set(
    allLists(inventory)
      .filter(({ ref }) => changes.some((change) => change.ref.path === ref.path))
      .map(({ target }) => target),
  );
  const tightened = (product ? [] : inventory.lists).filter(
    (list) => isMeant(list) && list.ledgerFile.tightened && list.bytes && !changed.has(list.target),
  );
  return joinChangeSets([{ changes: [...changes, ...tightened.map(modeOnly)] }, leftBehind(host, places, part)]);
}
