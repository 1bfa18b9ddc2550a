// What the agents have now. Every list, check and plan starts from this.

import { cached } from '../cached.ts';
import { type CatalogOptions, selectAgents } from '../catalog/catalog.ts';
import type { AgentDefinition } from '../catalog/definition.ts';
import type { Detection } from '../detect/detection.ts';
import { groupBy, lookupBy } from '../group-by.ts';
import { appNameOf, exists, quietly, type ReadHost } from '../host/host.ts';
import { rememberingHost } from '../host/remembering-host.ts';
import type { Problem } from '../problem.ts';
import { type Ledger, ownedEntriesOf, readLedger } from '../store/ledger.ts';
import { findMovedProjectEntries, type MovedProjectEntry } from '../store/moved.ts';
import type { OwnedEntry } from '../store/owned-entry.ts';
import { type Entry, entriesIn } from './entry.ts';
import {
  type Consent,
  createReader,
  type EntryList,
  type FileReader,
  isLive,
  isWorthViewing,
  readEntryList,
} from './entry-list.ts';
import { entriesNamed, type FileRef, sameFileRef } from './entry-ref.ts';
import type { ProjectToRead } from './everywhere.ts';
import { withInstalls } from './installed-entries.ts';
import type { KnownProject } from './known-projects.ts';
import { resolveLayers } from './layers.ts';
import { type Location, locateFiles } from './locate.ts';
import { withMigrations } from './migrated.ts';
import { withBreakingVariable, withNeighbours, withRejectionsShared } from './neighbours.ts';
import { readPluginLists, withDuplicatesSkipped } from './plugins.ts';
import { blockFor, readPolicyRules } from './policy.ts';
import { readProjectSection, readProjectSections } from './project-section.ts';
import { withProjectSwitches } from './project-switch.ts';
import { withNameChecked } from './refused-name.ts';
import { readToolRules } from './rule-lists.ts';
import { withStoredKeys } from './stored-keys.ts';
import {
  listedName,
  namesOffInProject,
  readOurPrivateSwitches,
  readSwitchLists,
  switchedOffNames,
} from './switch-list.ts';
import type { ToolRules } from './tool-rules.ts';

export interface InventoryOptions extends CatalogOptions {
  agents?: readonly string[];
  /** Also looks at this project's files. */
  project?: string;
  /** Also looks at every project that an agent or the ledger knows. */
  everywhere?: boolean;
}

/** The extra options that planning needs. */
export interface InventoryQuery extends InventoryOptions {
  /** Servers that may get a file of their own. */
  names?: readonly string[];
  withSwitchLists?: boolean;
  /** More projects whose files may be changed. The user's entries are as `project` sees them. */
  otherProjects?: readonly string[];
  /** Fills in `elsewhere`, so that a plan can name what it leaves in other projects. */
  looksElsewhere?: boolean;
  /** With `everywhere`: the agents, if the caller has detected them already. */
  detected?: readonly Detection[];
  /** Skips reading policy and trust. A plan that only adds checks those itself. */
  skipsPolicy?: boolean;
  /** The files to read as if they were already repaired, where a repair is possible. */
  repair?: Consent;
  /** Also look for these servers in the agents' private settings for every other project. */
  privateNames?: readonly string[] | 'all';
  /** Reads the keys that the entries refer to from the keychain. */
  readsKeys?: boolean;
  /** Servers to be switched on. Also look for these in history and in projects that have moved. */
  switchingOn?: readonly string[];
  /** Looks through history for ledger files that have been deleted. */
  checksHistory?: boolean;
}

export interface Inventory {
  /** What a plan's messages call the app. */
  appName: string;
  /** The options, with `project` as an absolute path. */
  query: InventoryQuery;
  agents: AgentDefinition[];
  /** Every list of servers that may be changed. A file that is reached by several paths appears once for each. */
  lists: EntryList[];
  switchLists: EntryList[];
  /** Every list of rules for tools that may be changed. */
  ruleLists: EntryList[];
  /** By agent id, the rules for tools that apply to `servers`. */
  toolRules: ReadonlyMap<string, ToolRules | undefined>;
  /** Each agent's files, without duplicates. */
  files: EntryList[];
  servers: Entry[];
  /** The entries found for `extent.privateNames`. They are not layered with this project's entries. */
  privateServers: Entry[];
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

/** A symlink, or the home used as a project, can reach one file twice. Keeps the path that the agent reads. */
function withoutDuplicates(files: readonly EntryList[]): EntryList[] {
  const groups = groupBy(files, ({ target, ref }) => [target, ...ref.container].join('\0'));
  const kept = new Set([...groups.values()].map((same) => same.find(isLive) ?? same[0]));
  return files.filter((file) => kept.has(file));
}

type AgentInventory = Pick<
  Inventory,
  'lists' | 'switchLists' | 'ruleLists' | 'files' | 'servers' | 'privateServers'
> & { toolRules?: ToolRules };

async function inventoryOf(
  reader: FileReader,
  agent: AgentDefinition,
  { project, names, withSwitchLists, skipsPolicy, privateNames = [] }: InventoryQuery,
  withSecrets: Inventory['withSecrets'],
): Promise<AgentInventory> {
  const { host } = reader;
  async function filesOf(folder: string | undefined): Promise<EntryList[]> {
    const locations = await locateFiles(host, agent, { project: folder, names });
    const seen = (locations.ok ? locations.value : []).map(async (location) => {
      // Patchbay never creates a managed or an ignored file, so a missing one is left out.
      const isNeverCreated = location.isManaged || location.role === 'ignored';
      if (reader.isForViewing && !(await isWorthViewing(reader, location))) return [];
      if (isNeverCreated && !(await exists(host, location.path))) return [];
      return [await readEntryList(reader, location, folder)];
    });
    return withMigrations((await Promise.all(seen)).flat());
  }
  const userFiles = await cached(reader.userLists, agent.id, () => filesOf(undefined));
  const projectFiles = project === undefined ? [] : await filesOf(project);
  const [userFile] = userFiles;
  const local =
    userFile && project !== undefined ? await readProjectSection(reader, userFile.location, project) : undefined;
  const ownFiles = [...userFiles, ...projectFiles];
  const switchLists = withSwitchLists ? await readSwitchLists(reader, agent, ownFiles, project, local) : [];

  const files = withoutDuplicates([...ownFiles, ...(await readPluginLists(reader, agent, userFiles, project))]);
  const section = local?.document ? [local.file] : [];
  const allSections =
    userFile && privateNames.length > 0 ? await readProjectSections(reader, userFile, privateNames) : [];
  const otherSections = allSections.filter(({ ref }) => !local || !sameFileRef(ref, local.file.ref));
  const inOtherSections = otherSections.flatMap((file) => entriesIn(reader, file, () => false, withSecrets, undefined));
  const otherSwitches = userFile && withSwitchLists ? await readOurPrivateSwitches(reader, userFile, privateNames) : [];
  const hasAny = [...files, ...section].some(({ read }) => read.ok && read.value.entries.length > 0);
  const [offEverywhere, offHere] = hasAny
    ? await Promise.all([switchedOffNames(host, agent, project), namesOffInProject(host, agent, project, local)])
    : [];
  const isOffHere = ({ plugin }: Location, name: string): boolean =>
    offHere?.has((plugin?.prefix ?? '') + name) === true;
  const isListedOff = (location: Location, name: string): boolean =>
    isOffHere(location, name) || offEverywhere?.has(listedName(agent, name)) === true;
  const all = [...files, ...section];
  const entriesOf = (file: EntryList, isWanted?: (name: string) => boolean): Entry[] =>
    entriesIn(reader, file, isListedOff, withSecrets, project, isWanted);
  const ofProject = new Map(all.flatMap((file) => (file.project === undefined ? [] : [[file, entriesOf(file)]])));
  const inProject = [...ofProject.values()].flat();
  // The user's entries have been read already. Among many projects, only those count that this one has a bearing on.
  const mayAllCount = agent.mcp?.file.rules?.stops !== undefined || inProject.some(({ file }) => file.location.plugin);
  const hasBearing = (name: string): boolean => offHere?.has(name) || entriesNamed(inProject, name).length > 0;
  const found = all.flatMap(
    (file) =>
      ofProject.get(file) ??
      entriesOf(file, reader.isForViewing && !mayAllCount && !file.location.plugin ? hasBearing : undefined),
  );
  const isJudged = !skipsPolicy && (reader.isForViewing ? inProject.length > 0 : hasAny);
  const rules = isJudged ? await readPolicyRules(host, agent, project, ['answers', 'policy']) : [];
  const { ruleLists, rulesFor } = await readToolRules(reader, agent, {
    isNeeded: withSwitchLists || (found.length + inOtherSections.length > 0 && !skipsPolicy),
    files: ownFiles,
    projects: [project, ...(withSwitchLists ? otherSections.map((file) => file.project) : [])],
    servers: found.map(({ ref }) => ref.name),
  });
  const toolRules = rulesFor(project);
  const entries = found.map((entry) => withBreakingVariable(host, { ...entry, toolRules }));
  const resolved = withDuplicatesSkipped(
    resolveLayers(host, await withInstalls(host, entries), rules).map(withNameChecked),
  );
  const isOffByProject = ({ file: { location }, ref }: Entry): boolean =>
    isOffHere(location, ref.name) || (location.plugin?.isOff === true && agent.mcp?.project !== undefined);
  const layered = project === undefined ? resolved : withProjectSwitches(resolved, project, isOffByProject);
  const trust = rules.filter(({ kind }) => kind === 'trust');
  const isUsed = (file: EntryList): boolean => !blockFor(host, trust, file, '', undefined);
  return {
    lists: [...ownFiles, ...(local ? [local.file] : []), ...otherSections].filter(
      ({ location }) => !location.isManaged,
    ),
    switchLists: [
      ...switchLists,
      ...otherSwitches.filter(({ ref }) => !switchLists.some((own) => sameFileRef(own.ref, ref))),
    ],
    ruleLists,
    toolRules,
    // The whole file is listed already, so add its project section only to report that the section is unreadable.
    files: [...files, ...section.filter(({ read }) => !read.ok)],
    privateServers: await withInstalls(
      host,
      inOtherSections.map((entry) => ({ ...entry, toolRules: rulesFor(entry.file.project) })),
    ),
    servers: skipsPolicy ? layered : withNeighbours(files, layered, isUsed),
  };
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
