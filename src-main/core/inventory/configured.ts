// Every server that the agents' files hold, whoever put it there.
import { type CatalogOptions, selectAgents } from '../catalog/catalog.ts';
import type { AgentDefinition } from '../catalog/definition.ts';
import { readSettings } from '../catalog/read-settings.ts';
import { valueAt } from '../formats/data.ts';
import { unfoldedAt } from '../formats/document.ts';
import type { ReadHost } from '../host/host.ts';
import { resolvePath } from '../host/path-template.ts';
import { dialectOf } from '../planning/plan-file.ts';
import type { Outcome } from '../problem.ts';
import { type Entry, isServerEntry } from '../servers/entries.ts';
import { readEntry } from '../servers/read-entry.ts';
import type { Server } from '../servers/server.ts';
import { recordedSecrets } from '../store/history-record.ts';
import { readRecords } from '../store/history-store.ts';
import { type ConfigFile, readConfig } from './config-file.ts';
import { type LocalPart, readLocalPart } from './local-part.ts';
import { type Location, locateFiles } from './locate.ts';

export interface SeenFile {
  location: Location;
  /** Set for a project's file. */
  project?: string;
  read: Outcome<ConfigFile>;
}

/** It holds secrets, so it never leaves the core as it is. */
export interface Configured {
  file: SeenFile;
  entry: Entry;
  /** Absent when the agent does not understand the entry. */
  server?: Server;
  disabled: boolean;
}

export interface InventoryOptions extends CatalogOptions {
  agents?: readonly string[];
  /** Also looks at this project's files. */
  project?: string;
}

export function isLive({ location }: SeenFile): boolean {
  return location.role === 'chosen' || location.role === 'merged';
}

export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

async function filesOf(host: ReadHost, agent: AgentDefinition, project: string | undefined): Promise<SeenFile[]> {
  const locations = await locateFiles(host, agent, { project });
  const files = (locations.ok ? locations.value : []).map(async (location) => {
    return { location, project, read: await readConfig(host, location.path, location.facts) };
  });
  return Promise.all(files);
}

/** A link, or the home as the project, can lead to one file twice. It counts where it is read. */
function withoutRepeats(files: readonly SeenFile[]): SeenFile[] {
  const placeOf = ({ location, read }: SeenFile): string =>
    [read.ok ? read.value.target : location.path, ...location.facts.container.at].join('\0');
  const kept = new Set([...groupBy(files, placeOf).values()].map((same) => same.find(isLive) ?? same[0]));
  return files.filter((file) => kept.has(file));
}

async function disabledNames(
  host: ReadHost,
  agent: AgentDefinition,
  project: string | undefined,
  local: LocalPart | undefined,
): Promise<unknown> {
  const list = agent.mcp?.disabledList;
  if (!list) return undefined;
  // A list among the projects comes with the local part, which saves reading a large file again.
  if (list.key !== undefined && list.key === agent.mcp?.projectsKey) {
    if (!local?.document) return undefined;
    const settings = unfoldedAt(local.document, [list.key, local.folder]) ?? null;
    return list.names({ [list.key]: { [local.folder]: settings } }, local.folder);
  }
  const path = resolvePath(host, list.path, agent)?.path;
  return path && list.names(await readSettings(host, path, list.format, list.key), project);
}

async function inventoryOf(
  host: ReadHost,
  agent: AgentDefinition,
  project: string | undefined,
): Promise<{ files: SeenFile[]; servers: Configured[] }> {
  const own = await filesOf(host, agent, undefined);
  const shared = project === undefined ? [] : await filesOf(host, agent, project);
  const local = project === undefined ? undefined : await readLocalPart(host, agent, project);
  const files = withoutRepeats([...own, ...shared]);
  const part: SeenFile[] = local?.document ? [{ location: local.location, read: local.read, project }] : [];
  const entries = [...files, ...part].flatMap((file) =>
    (file.read.ok ? file.read.value.entries : []).map((entry) => ({ file, entry })),
  );
  const names = entries.length > 0 && (await disabledNames(host, agent, project, local));
  const switchedOff = new Set(Array.isArray(names) ? names : []);
  const servers = entries
    .filter(({ file, entry }) => isServerEntry(file.location.facts, entry))
    .map(({ file, entry }): Configured => {
      const [key, off] = file.location.facts.disabled ?? [];
      const disabled = switchedOff.has(entry.name) || (key !== undefined && valueAt(entry.value, [key]) === off);
      return { file, entry, disabled, server: readEntry(dialectOf(file.location), entry.name, entry.value)?.server };
    });
  // The file itself is listed already, so its part only counts as one when it has a fault of its own.
  return { files: [...files, ...part.filter(({ read }) => !read.ok)], servers };
}

export async function takeInventory(
  host: ReadHost,
  options: InventoryOptions,
): Promise<{ files: SeenFile[]; servers: Configured[] }> {
  const perAgent = await Promise.all(selectAgents(options).map((agent) => inventoryOf(host, agent, options.project)));
  const found = perAgent.flatMap(({ servers }) => servers);
  const records = found.length > 0 ? (await readRecords(host)).records.filter(({ secrets }) => secrets?.length) : [];
  const servers = found.map((item): Configured => {
    const secrets = recordedSecrets(records, item.entry.name);
    return item.server && secrets.length > 0 ? { ...item, server: { ...item.server, secrets } } : item;
  });
  return { files: perAgent.flatMap(({ files }) => files), servers };
}
