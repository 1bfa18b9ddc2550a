// What the agents have now. Every list, check and plan starts from this.

import { type CatalogOptions, selectAgents } from '../catalog/catalog.ts';
import type { AgentDefinition } from '../catalog/definition.ts';
import { groupBy } from '../group-by.ts';
import { exists, pathsOf, quietly, type ReadHost } from '../host/host.ts';
import { fail, orThrow, type Problem } from '../problem.ts';
import { type Ledger, readLedger } from '../store/ledger.ts';
import type { Stranded } from '../store/moved.ts';
import { findStranded } from '../store/moved.ts';
import type { OwnedEntry } from '../store/owned-entry.ts';
import { type Entry, entriesIn } from './entry.ts';
import { type FileRef, sameFileRef } from './entry-ref.ts';
import { withInstalls } from './installed-entries.ts';
import { resolveLayers } from './layers.ts';
import { readLocalPart, readLocalParts } from './local-part.ts';
import { locateFiles } from './locate.ts';
import { withNeighbours, withRejectionsShared } from './neighbours.ts';
import { blockFor, readPolicyRules } from './policy.ts';
import type { Consent } from './seen-file.ts';
import { createReader, type FileUser, isLive, type SeenFile, seeFile } from './seen-file.ts';
import { seeSwitchList, switchedOffNames } from './switch-list.ts';

export interface InventoryOptions extends CatalogOptions {
  agents?: readonly string[];
  /** Also looks at this project's files. */
  project?: string;
}

/** What a plan needs besides. */
export interface InventoryExtent extends InventoryOptions {
  /** Servers that may get a file of their own. */
  names?: readonly string[];
  withSwitchLists?: boolean;
  /** Skips reading policy and trust, which a plan that only adds does not need here. */
  skipsPolicy?: boolean;
  /** The files to take as repaired, where they can be. */
  repair?: Consent;
  /** Servers to look for in the agents' private settings for all other projects too. */
  privateNames?: readonly string[] | 'all';
  /** Servers that are to be switched on. They are looked for in history, and in projects that have moved, too. */
  switchingOn?: readonly string[];
}

export interface Inventory {
  /** With the project's folder in full. */
  extent: InventoryExtent;
  agents: AgentDefinition[];
  /** Every list of servers that may be changed. A file that is reached by several paths appears once for each. */
  lists: SeenFile[];
  switchLists: SeenFile[];
  /** Each agent's files, once each. */
  files: SeenFile[];
  servers: Entry[];
  /** Those of `extent.privateNames`. They take no part in the layers of this project. */
  privateServers: Entry[];
  /** Switched off in a project whose folder is no longer where it was. */
  stranded: Stranded[];
  ledger: Ledger;
  /** For each name, the holdings that know where a secret stands. */
  withSecrets: ReadonlyMap<string, readonly OwnedEntry[]>;
}

/** The folder in full. Throws for one that is not there, which a write would otherwise create. */
export async function checkProject(
  host: ReadHost,
  project: string | undefined,
  mayBeMissing = false,
): Promise<string | undefined> {
  if (project === undefined) return undefined;
  const path = pathsOf(host).resolve(host.cwd, project);
  const kind = (await quietly(host.files.stat(path)))?.kind;
  if (kind === 'folder' || (kind === undefined && mayBeMissing)) return path;
  const message = kind === undefined ? `There is no folder ${path}.` : `${path} is a file, not a folder.`;
  return orThrow(fail('invalid-project', message, 'Give the project’s folder.', { path }));
}

/** A link, or the home used as a project, can lead to one file twice. Keeps the path by which the agent reads it. */
function withoutRepeats(files: readonly SeenFile[]): SeenFile[] {
  const groups = groupBy(files, ({ target, ref }) => [target, ...ref.container].join('\0'));
  const kept = new Set([...groups.values()].map((same) => same.find(isLive) ?? same[0]));
  return files.filter((file) => kept.has(file));
}

type AgentInventory = Pick<Inventory, 'lists' | 'switchLists' | 'files' | 'servers' | 'privateServers'>;

async function inventoryOf(
  reader: FileUser,
  agent: AgentDefinition,
  { project, names, withSwitchLists, skipsPolicy, privateNames = [] }: InventoryExtent,
  withSecrets: Inventory['withSecrets'],
): Promise<AgentInventory> {
  async function filesOf(folder: string | undefined): Promise<SeenFile[]> {
    const locations = await locateFiles(reader.host, agent, { project: folder, names });
    const seen = (locations.ok ? locations.value : []).map(async (location) => {
      // Patchbay never creates a managed or an ignored file, so a missing one is left out.
      const isOnlyLookedAt = location.isManaged || location.role === 'ignored';
      return isOnlyLookedAt && !(await exists(reader.host, location.path))
        ? []
        : [await seeFile(reader, location, folder)];
    });
    return (await Promise.all(seen)).flat();
  }
  const own = await filesOf(undefined);
  const shared = project === undefined ? [] : await filesOf(project);
  const local = project !== undefined && own[0] ? await readLocalPart(reader, own[0].location, project) : undefined;
  const switchList = withSwitchLists
    ? await seeSwitchList(reader, agent, own, local?.isNew ? undefined : local)
    : undefined;

  const files = withoutRepeats([...own, ...shared]);
  const part = local?.document ? [local.file] : [];
  const allParts = own[0] && privateNames.length > 0 ? await readLocalParts(reader, own[0], privateNames) : [];
  const otherParts = allParts.filter(({ ref }) => !local || !sameFileRef(ref, local.file.ref));
  const inOtherParts = otherParts.flatMap((file) => entriesIn(file, new Set(), withSecrets, undefined));
  const hasAny = [...files, ...part].some(({ read }) => read.ok && read.value.entries.length > 0);
  const switchedOff = hasAny ? await switchedOffNames(reader.host, agent, project, local) : new Set();
  const rules = hasAny && !skipsPolicy ? await readPolicyRules(reader.host, agent, project, ['answers', 'policy']) : [];
  const entries = [...files, ...part].flatMap((file) => entriesIn(file, switchedOff, withSecrets, project));
  const layered = resolveLayers(reader.host, await withInstalls(reader.host, entries), rules);
  const trust = rules.filter(({ kind }) => kind === 'trust');
  const isUsed = (file: SeenFile): boolean => !blockFor(reader.host, trust, file, '', undefined);
  return {
    lists: [...own, ...shared, ...(local ? [local.file] : []), ...otherParts].filter(
      ({ location }) => !location.isManaged,
    ),
    switchLists: switchList ? [switchList] : [],
    // The whole file is listed already, so a project's part of it is added only when that part cannot be read.
    files: [...files, ...part.filter(({ read }) => !read.ok)],
    privateServers: await withInstalls(reader.host, inOtherParts),
    servers: skipsPolicy ? layered : withNeighbours(files, layered, isUsed),
  };
}

/** `extent.project` is one that `checkProject` gave. */
export async function takeInventory(host: ReadHost, extent: InventoryExtent): Promise<Inventory> {
  const agents = selectAgents(extent);
  const { switchingOn = [] } = extent;
  const ledger = await readLedger(host, { ...extent, checksHistory: switchingOn.length > 0 });
  const stranded = await findStranded(host, ledger);
  const ownedEntries = ledger.files.flatMap((ledgerFile) => ledgerFile.ownedEntries.filter(({ secrets }) => secrets));
  const withSecrets = groupBy(ownedEntries, ({ name }) => name);
  const reader = createReader(
    host,
    ledger,
    extent.repair,
    stranded.filter(({ owned }) => switchingOn.includes(owned.name)),
  );
  const each = await Promise.all(agents.map((agent) => inventoryOf(reader, agent, extent, withSecrets)));
  return {
    extent,
    agents,
    lists: each.flatMap(({ lists }) => lists),
    switchLists: each.flatMap(({ switchLists }) => switchLists),
    files: each.flatMap(({ files }) => files),
    servers: withRejectionsShared(each.flatMap(({ servers }) => servers)),
    privateServers: each.flatMap(({ privateServers }) => privateServers),
    stranded,
    ledger,
    withSecrets,
  };
}

export function listAt({ lists }: Inventory, ref: FileRef): SeenFile | undefined {
  return lists.find((list) => sameFileRef(list.ref, ref));
}

/** What could not be read, so that its servers are missing from the inventory. */
export function unreadProblems({ files, ledger }: Inventory): Problem[] {
  return [...files.filter(isLive).flatMap(({ read }) => (read.ok ? [] : [read.problem])), ...ledger.problems];
}
