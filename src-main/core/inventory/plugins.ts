// The servers of an agent's plugins, as lists that are only read.
import type { AgentDefinition } from '../catalog/definition.ts';
import type { PluginFacts, PluginFile } from '../catalog/plugin-facts.ts';
import { sameData } from '../formats/data.ts';
import { showInvisible } from '../formats/invisible.ts';
import { pathsOf, quietly, type ReadHost } from '../host/host.ts';
import { succeed } from '../problem.ts';
import { lineOf, type Server } from '../servers/server.ts';
import type { Entry } from './entry.ts';
import { type EntryList, type FileReader, isLive, readEntryList } from './entry-list.ts';
import type { Location } from './locate.ts';

async function bundlesBeside(
  host: ReadHost,
  { bundles }: PluginFacts,
  own: readonly EntryList[],
): Promise<PluginFile[]> {
  if (!bundles) return [];
  const { dirname, join } = pathsOf(host);
  const each = own.filter(isLive).map(async ({ ref }) => {
    const ids = (await quietly(host.files.list(join(dirname(ref.path), bundles.folder)))) ?? [];
    if (ids.length === 0) return [];
    const { readUnpackedBundle } = await import('./unpacked-bundles.ts');
    return Promise.all(ids.map((id) => readUnpackedBundle(host, bundles, dirname(ref.path), id)));
  });
  return (await Promise.all(each)).flat(2);
}

/** `userFiles` are the agent's own lists. */
export async function readPluginLists(
  reader: FileReader,
  agent: AgentDefinition,
  userFiles: readonly EntryList[],
  project: string | undefined,
): Promise<EntryList[]> {
  const { host } = reader;
  const { plugins, file: usual } = agent.mcp ?? {};
  if (!plugins || !usual) return [];
  const found = await (plugins.find?.(host, { home: agent.home, project }) ?? bundlesBeside(host, plugins, userFiles));
  const lists = found.map(async ({ path, servers, ...about }): Promise<EntryList> => {
    const { kind, isAssumed } = plugins;
    const name = showInvisible(about.name);
    const location: Location = {
      agent,
      path,
      why: `It comes with the ${kind} ${name}.`,
      role: 'merged',
      facts: { ...usual, ...plugins.file, container: { at: [] } },
      isOwnFile: false,
      isManaged: true,
      plugin: { ...about, name, kind, isAssumed, step: plugins.step.replace('{name}', () => name) },
    };
    const list = await readEntryList(reader, location, about.isOfProject ? project : undefined);
    const entries = Object.entries(servers).map(([key, value]) => ({ name: key, path: [key], value }));
    return list.read.ok ? { ...list, read: succeed({ ...list.read.value, entries }) } : list;
  });
  return Promise.all(lists);
}

/** Whether an agent takes two servers for one. Their names, variables and headers do not count. */
export function isDuplicate(left: Server | undefined, right: Server | undefined): boolean {
  return left !== undefined && right !== undefined && sameData(lineOf(left), lineOf(right));
}

/** A plugin's server gives way to a duplicate that is in use: an entry in the settings, or an earlier plugin's. */
export function withDuplicatesSkipped(entries: readonly Entry[]): Entry[] {
  const isInUse = ({ file, disabled, overriddenBy, block }: Entry): boolean =>
    isLive(file) && !disabled && !overriddenBy && !block;
  return entries.map((entry, at) => {
    const { plugin, agent } = entry.file.location;
    if (!plugin || !agent.mcp?.plugins?.skipsDuplicates) return entry;
    const overriddenBy = entries.find(
      (other, index) =>
        (index < at || !other.file.location.plugin) && isInUse(other) && isDuplicate(entry.server, other.server),
    );
    return overriddenBy ? { ...entry, overriddenBy } : entry;
  });
}
