// What the agents have now. Every list, check and plan starts from this.

import { type CatalogOptions, selectAgents } from '../catalog/catalog.ts';
import type { AgentDefinition } from '../catalog/definition.ts';
import { groupBy } from '../group-by.ts';
import { appNameOf, exists, type ReadHost } from '../host/host.ts';
import type { Problem } from '../problem.ts';
import { type Ledger, readLedger } from '../store/ledger.ts';
import { findMovedProjectEntries, type MovedProjectEntry } from '../store/moved.ts';
import type { OwnedEntry } from '../store/owned-entry.ts';
import { type Entry, entriesIn } from './entry.ts';
import { type Consent, createReader, type EntryList, type FileReader, isLive, readEntryList } from './entry-list.ts';
import { type FileRef, sameFileRef } from './entry-ref.ts';
import { withInstalls } from './installed-entries.ts';
import { resolveLayers } from './layers.ts';
import { locateFiles } from './locate.ts';
import { withMigrations } from './migrated.ts';
import { withBreakingVariable, withNeighbours, withRejectionsShared } from './neighbours.ts';
import { blockFor, readPolicyRules } from './policy.ts';
import { readProjectSection, readProjectSections } from './project-section.ts';
import { withNameChecked } from './refused-name.ts';
import { readToolRules } from './rule-lists.ts';
import { readSwitchList, switchedOffNames } from './switch-list.ts';
import type { ToolRules } from './tool-rules.ts';

export interface InventoryOptions extends CatalogOptions {
  agents?: readonly string[];
  /** Also looks at this project's files. */
  project?: string;
}

/** The extra options that planning needs. */
export interface InventoryQuery extends InventoryOptions {
  /** Servers that may get a file of their own. */
  names?: readonly string[];
  withSwitchLists?: boolean;
  /** Skips reading policy and trust. A plan that only adds checks those itself. */
  skipsPolicy?: boolean;
  /** The files to read as if they were already repaired, where a repair is possible. */
  repair?: Consent;
  /** Also look for these servers in the agents' private settings for every other project. */
  privateNames?: readonly string[] | 'all';
  /** Servers to be switched on. Also look for these in history and in projects that have moved. */
  switchingOn?: readonly string[];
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
      if (isNeverCreated && !(await exists(host, location.path))) return [];
      return [await readEntryList(reader, location, folder)];
    });
    return withMigrations((await Promise.all(seen)).flat());
  }
  const userFiles = await filesOf(undefined);
  const projectFiles = project === undefined ? [] : await filesOf(project);
  const [userFile] = userFiles;
  const local =
    userFile && project !== undefined ? await readProjectSection(reader, userFile.location, project) : undefined;
  const switchList = withSwitchLists
    ? await readSwitchList(reader, agent, userFiles, local?.isNew ? undefined : local)
    : undefined;

  const files = withoutDuplicates([...userFiles, ...projectFiles]);
  const section = local?.document ? [local.file] : [];
  const allSections =
    userFile && privateNames.length > 0 ? await readProjectSections(reader, userFile, privateNames) : [];
  const otherSections = allSections.filter(({ ref }) => !local || !sameFileRef(ref, local.file.ref));
  const inOtherSections = otherSections.flatMap((file) => entriesIn(file, new Set(), withSecrets, undefined));
  const hasAny = [...files, ...section].some(({ read }) => read.ok && read.value.entries.length > 0);
  const switchedOff = hasAny ? await switchedOffNames(host, agent, project, local) : new Set();
  const rules = hasAny && !skipsPolicy ? await readPolicyRules(host, agent, project, ['answers', 'policy']) : [];
  const found = [...files, ...section].flatMap((file) => entriesIn(file, switchedOff, withSecrets, project));
  const { ruleLists, rulesFor } = await readToolRules(reader, agent, {
    isNeeded: withSwitchLists || (found.length + inOtherSections.length > 0 && !skipsPolicy),
    files: [...userFiles, ...projectFiles],
    projects: [project, ...(withSwitchLists ? otherSections.map((file) => file.project) : [])],
    servers: found.map(({ ref }) => ref.name),
  });
  const toolRules = rulesFor(project);
  const entries = found.map((entry) => withBreakingVariable(host, { ...entry, toolRules }));
  const layered = resolveLayers(host, await withInstalls(host, entries), rules).map(withNameChecked);
  const trust = rules.filter(({ kind }) => kind === 'trust');
  const isUsed = (file: EntryList): boolean => !blockFor(host, trust, file, '', undefined);
  return {
    lists: [...userFiles, ...projectFiles, ...(local ? [local.file] : []), ...otherSections].filter(
      ({ location }) => !location.isManaged,
    ),
    switchLists: switchList ? [switchList] : [],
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

/** `extent.project` must come from `checkProject`. */
export async function takeInventory(host: ReadHost, query: InventoryQuery): Promise<Inventory> {
  const agents = selectAgents(query);
  const { switchingOn = [] } = query;
  const ledger = await readLedger(host, { ...query, checksHistory: switchingOn.length > 0 });
  const stranded = await findMovedProjectEntries(host, ledger);
  const ownedEntries = ledger.files.flatMap((ledgerFile) => ledgerFile.ownedEntries.filter(({ secrets }) => secrets));
  const withSecrets = groupBy(ownedEntries, ({ name }) => name);
  const adoptable = stranded.filter(({ owned }) => switchingOn.includes(owned.name));
  const reader = createReader(host, ledger, query.repair, adoptable);
  const each = await Promise.all(agents.map((agent) => inventoryOf(reader, agent, query, withSecrets)));
  return {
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
}

export function listAt({ lists }: Inventory, ref: FileRef): EntryList | undefined {
  return lists.find((list) => sameFileRef(list.ref, ref));
}

/** The problems of the files that could not be read, whose servers are missing from the inventory. */
export function unreadProblems({ files, ledger }: Inventory): Problem[] {
  return [...files.filter(isLive).flatMap(({ read }) => (read.ok ? [] : [read.problem])), ...ledger.problems];
}
