// What the agents have now. Every list, check and plan starts from this.

import { cached } from '../cached.ts';
import { type CatalogOptions, selectAgents } from '../catalog/catalog.ts';
import type { AgentDefinition } from '../catalog/definition.ts';
import type { Detection } from '../detect/detection.ts';
import { groupBy, lookupBy } from '../group-by.ts';
import { appNameOf, quietly, type ReadHost } from '../host/host.ts';
import { rememberingHost } from '../host/remembering-host.ts';
import type { Problem } from '../problem.ts';
import { type Ledger, ownedEntriesOf, readLedger } from '../store/ledger.ts';
import { findMovedProjectEntries, type MovedProjectEntry } from '../store/moved.ts';
import type { OwnedEntry } from '../store/owned-entry.ts';
import { type AgentInventory, type AgentQuery, inventoryOf } from './agent-inventory.ts';
import type { Entry } from './entry.ts';
import { type Consent, createReader, type EntryList, type FileReader, isLive } from './entry-list.ts';
import { type FileRef, sameFileRef } from './entry-ref.ts';
import type { ProjectToRead } from './everywhere.ts';
import type { KnownProject } from './known-projects.ts';
import { withRejectionsShared } from './neighbours.ts';
import { withStoredKeys } from './stored-keys.ts';
import type { ToolRules } from './tool-rules.ts';

export interface InventoryOptions extends CatalogOptions {
  agents?: readonly string[];
  /** Also looks at this project's files. */
  project?: string;
  /** Also looks at every project that an agent or the ledger knows. */
  everywhere?: boolean;
}

/** The extra options that planning needs. */
export interface InventoryQuery extends InventoryOptions, AgentQuery {
  /** More projects whose files may be changed. The user's entries are as `project` sees them. */
  otherProjects?: readonly string[];
  /** Fills in `elsewhere`, so that a plan can name what it leaves in other projects. */
  looksElsewhere?: boolean;
  /** With `everywhere`: the agents, if the caller has detected them already. */
  detected?: readonly Detection[];
  /** The files to read as if they were already repaired, where a repair is possible. */
  repair?: Consent;
  /** Reads the keys that the entries refer to from the keychain. */
  readsKeys?: boolean;
  /** Servers to be switched on. Also look for these in history and in projects that have moved. */
  switchingOn?: readonly string[];
  /** Looks through history for ledger files that have been deleted. */
  checksHistory?: boolean;
}

export interface Inventory extends Omit<AgentInventory, 'toolRules'> {
  /** What a plan's messages call the app. */
  appName: string;
  /** The options, with `project` as an absolute path. */
  query: InventoryQuery;
  agents: AgentDefinition[];
  /** By agent id, the rules for tools that apply to `servers`. */
  toolRules: ReadonlyMap<string, ToolRules | undefined>;
  /** Entries switched off in a project whose folder has since moved or been deleted. */
  stranded: MovedProjectEntry[];
  /** With `looksElsewhere`: all entries as `everywhere` would list them. They cannot be changed. */
  elsewhere?: Entry[];
  /** Set with `everywhere`. */
  knownProjects?: KnownProject[];
  ledger: Ledger;
  /** For each server name, the owned entries that record where a secret is. */
  withSecrets: ReadonlyMap<string, readonly OwnedEntry[]>;
}

/** Adds the projects' own lists and entries, and notes on the user's entries where they are off. */
async function withProjects(own: Inventory, reader: FileReader, toRead: readonly ProjectToRead[]): Promise<Inventory> {
  const { project: given } = own.query;
  const real = given && (await quietly(reader.host.files.realPath(given)));
  const others = toRead.filter(({ project }) => project !== given && project !== real);
  if (others.length === 0) return own;
  const read = others.map(async ({ project, agents }) => {
    const query = { ...own.query, project, privateNames: [] };
    const each = await Promise.all(agents.map((agent) => inventoryOf(reader, agent, query, own.withSecrets)));
    return { each, servers: withRejectionsShared(each.flatMap(({ servers }) => servers)) };
  });
  const found = await Promise.all(read);
  const each = found.flatMap((one) => one.each);
  const seen = found.flatMap(({ servers }) => servers);
  const ofProjects = (lists: readonly EntryList[]): EntryList[] => lists.filter(({ project }) => project !== undefined);
  const keyOf = ({ ref }: Entry): string => JSON.stringify(ref);
  const offIn = groupBy(
    seen.filter((entry) => entry.offIn),
    keyOf,
  );
  // The folders of one repository share their private entries, which are listed for the first.
  const inProjects = groupBy(
    [...own.servers, ...seen].filter(({ file }) => file.project !== undefined),
    keyOf,
  );
  const withOffIn = (entry: Entry): Entry => {
    const more = offIn.get(keyOf(entry))?.flatMap((other) => other.offIn ?? []);
    return more ? { ...entry, offIn: [...(entry.offIn ?? []), ...more] } : entry;
  };
  return {
    ...own,
    // An excerpt must never be written.
    lists: [
      ...own.lists,
      ...ofProjects(each.flatMap(({ lists }) => lists)).filter(
        ({ location }) => !(reader.isForViewing && location.isLocal),
      ),
    ],
    switchLists: [...own.switchLists, ...ofProjects(each.flatMap(({ switchLists }) => switchLists))],
    ruleLists: [...own.ruleLists, ...ofProjects(each.flatMap(({ ruleLists }) => ruleLists))],
    files: [...own.files, ...ofProjects(each.flatMap(({ files }) => files))],
    servers: [
      ...own.servers.filter(({ file }) => file.project === undefined).map(withOffIn),
      ...[...inProjects.values()].map(([first]) => first),
    ],
  };
}

async function readInventory(host: ReadHost, query: InventoryQuery): Promise<Inventory> {
  const agents = selectAgents(query);
  const { switchingOn = [] } = query;
  const ledger = await readLedger(host, { ...query, checksHistory: query.checksHistory || switchingOn.length > 0 });
  const stranded = await findMovedProjectEntries(host, ledger);
  const ownedEntries = ownedEntriesOf(ledger).filter(({ secrets }) => secrets);
  const withSecrets = groupBy(ownedEntries, ({ name }) => name);
  const adoptable = stranded.filter(({ owned }) => switchingOn.includes(owned.name));
  const reader = createReader(host, ledger, query.repair, adoptable);
  const each = await Promise.all(agents.map((agent) => inventoryOf(reader, agent, query, withSecrets)));
  const own: Inventory = {
    query,
    agents,
    appName: appNameOf(host),
    lists: each.flatMap(({ lists }) => lists),
    switchLists: each.flatMap(({ switchLists }) => switchLists),
    ruleLists: each.flatMap(({ ruleLists }) => ruleLists),
    toolRules: new Map(agents.map(({ id }, index) => [id, each[index]?.toolRules])),
    files: each.flatMap(({ files }) => files),
    servers: withRejectionsShared(each.flatMap(({ servers }) => servers)),
    privateServers: each.flatMap(({ privateServers }) => privateServers),
    stranded,
    ledger,
    withSecrets,
  };
  const { everywhere, looksElsewhere, otherProjects = [] } = query;
  const named = await withProjects(
    own,
    reader,
    otherProjects.map((project) => ({ project, agents })),
  );
  if (!everywhere && !looksElsewhere) return named;
  const viewer = { ...reader, host: rememberingHost(host), isForViewing: true };
  const { known, toRead } = await (await import('./everywhere.ts')).projectsToRead(viewer.host, own);
  if (everywhere) return { ...(await withProjects(own, viewer, toRead)), knownProjects: known };
  const quick = { ...own, query: { ...query, withSwitchLists: false, skipsPolicy: true } };
  return { ...named, elsewhere: (await withProjects(quick, viewer, toRead)).servers };
}

/** `query.project` must come from `checkProject`. */
export async function takeInventory(host: ReadHost, query: InventoryQuery): Promise<Inventory> {
  const inventory = await readInventory(host, query);
  return query.readsKeys ? { ...inventory, servers: await withStoredKeys(host, inventory.servers) } : inventory;
}

const listsAtPath = lookupBy(({ ref }: EntryList) => ref.path);

export function listAt({ lists }: Inventory, ref: FileRef): EntryList | undefined {
  return listsAtPath(lists, ref.path).find((list) => sameFileRef(list.ref, ref));
}

const listOrders = new WeakMap<readonly EntryList[], Map<EntryList, number>>();
const listsReservedFor = lookupBy(({ location, read, ownedEntries }: EntryList) =>
  read.ok && !read.value.bytes && ownedEntries.size === 0 ? location.forName : undefined,
);

/** Without the files that other servers would get for themselves, of which a large change has thousands. */
export function listsFor({ lists }: Inventory, name: string): EntryList[] {
  const order = cached(listOrders, lists, () => new Map(lists.map((list, index) => [list, index])));
  const own = [...listsReservedFor(lists, undefined), ...listsReservedFor(lists, name)];
  return own.sort((a, b) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
}

/** The problems of the files that could not be read, whose servers are missing from the inventory. */
export function unreadProblems({ files, ledger }: Inventory): Problem[] {
  return [...files.filter(isLive).flatMap(({ read }) => (read.ok ? [] : [read.problem])), ...ledger.problems];
}
