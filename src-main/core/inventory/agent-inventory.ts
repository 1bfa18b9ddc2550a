// One agent's part of the inventory: its files, and its entries as it would load them.

import { cached } from '../cached.ts';
import type { AgentDefinition } from '../catalog/definition.ts';
import { groupBy } from '../group-by.ts';
import { exists } from '../host/host.ts';
import type { OwnedEntry } from '../store/owned-entry.ts';
import { type Entry, entriesIn } from './entry.ts';
import { type EntryList, type FileReader, isLive, isWorthViewing, readEntryList } from './entry-list.ts';
import { entriesNamed, sameFileRef } from './entry-ref.ts';
import { withInstalls } from './installed-entries.ts';
import { resolveLayers } from './layers.ts';
import { type Location, locateFiles } from './locate.ts';
import { withMigrations } from './migrated.ts';
import { withBreakingVariable, withNeighbours } from './neighbours.ts';
import { readPluginLists, withDuplicatesSkipped } from './plugins.ts';
import { blockFor, readPolicyRules } from './policy.ts';
import { readProjectSection, readProjectSections } from './project-section.ts';
import { withProjectSwitches } from './project-switch.ts';
import { withNameChecked } from './refused-name.ts';
import { readToolRules } from './rule-lists.ts';
import {
  listedName,
  namesOffInProject,
  readOurPrivateSwitches,
  readSwitchLists,
  switchedOffNames,
} from './switch-list.ts';
import type { ToolRules } from './tool-rules.ts';

export interface AgentQuery {
  project?: string;
  /** Servers that may get a file of their own. */
  names?: readonly string[];
  withSwitchLists?: boolean;
  /** Skips reading policy and trust. A plan that only adds checks those itself. */
  skipsPolicy?: boolean;
  /** Also look for these servers in the agents' private settings for every other project. */
  privateNames?: readonly string[] | 'all';
}

export interface AgentInventory {
  /** Every list of servers that may be changed. A file that is reached by several paths appears once for each. */
  lists: EntryList[];
  switchLists: EntryList[];
  /** Every list of rules for tools that may be changed. */
  ruleLists: EntryList[];
  /** Each agent's files, without duplicates. */
  files: EntryList[];
  servers: Entry[];
  /** The entries found for `query.privateNames`. They are not layered with this project's entries. */
  privateServers: Entry[];
  toolRules?: ToolRules;
}

/** A symlink, or the home used as a project, can reach one file twice. Keeps the path that the agent reads. */
function withoutDuplicates(files: readonly EntryList[]): EntryList[] {
  const groups = groupBy(files, ({ target, ref }) => [target, ...ref.container].join('\0'));
  const kept = new Set([...groups.values()].map((same) => same.find(isLive) ?? same[0]));
  return files.filter((file) => kept.has(file));
}

async function readFiles(
  reader: FileReader,
  agent: AgentDefinition,
  project: string | undefined,
  names: AgentQuery['names'],
): Promise<EntryList[]> {
  const locations = await locateFiles(reader.host, agent, { project, names });
  const seen = (locations.ok ? locations.value : []).map(async (location) => {
    // Patchbay never creates a managed or an ignored file, so a missing one is left out.
    const isNeverCreated = location.isManaged || location.role === 'ignored';
    if (reader.isForViewing && !(await isWorthViewing(reader, location))) return [];
    if (isNeverCreated && !(await exists(reader.host, location.path))) return [];
    return [await readEntryList(reader, location, project)];
  });
  return withMigrations((await Promise.all(seen)).flat());
}

/** A reader that `isForViewing` is given one project among many, and leaves out what that project has no bearing on. */
export async function inventoryOf(
  reader: FileReader,
  agent: AgentDefinition,
  { project, names, withSwitchLists, skipsPolicy, privateNames = [] }: AgentQuery,
  withSecrets: ReadonlyMap<string, readonly OwnedEntry[]>,
): Promise<AgentInventory> {
  const { host } = reader;
  const userFiles = await cached(reader.userLists, agent.id, () => readFiles(reader, agent, undefined, names));
  const projectFiles = project === undefined ? [] : await readFiles(reader, agent, project, names);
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
