// The projects that the agents, the ledger and the window's picker know of.
import type { AgentDefinition } from '../catalog/definition.ts';
import { foldersIn } from '../catalog/project-records.ts';
import { readSettings } from '../catalog/read-settings.ts';
import { groupBy } from '../group-by.ts';
import { errorCode, pathsOf, quietly, type ReadHost } from '../host/host.ts';
import { resolvePath } from '../host/path-template.ts';
import { type Ledger, ownedEntriesOf } from '../store/ledger.ts';
import { readPlaceChoice } from '../store/place-choice.ts';

export interface KnownProject {
  /** With symlinks resolved. */
  path: string;
  /** The ids of the agents that have been used in it. */
  agents: string[];
  /** `unreachable`: it may not be read, or its disk is not there. It may still have servers. */
  state: 'present' | 'unreachable' | 'gone';
  /** The home folder, in which agents are often started. Its files are mostly the user's own. */
  isHome?: boolean;
  /** What the folder holds. */
  names: string[];
}

/** Where macOS and Linux mount a disk. */
const MOUNT_POINT = /^\/(Volumes|mnt|(run\/)?media\/[^/]+)\/[^/]+/;

async function recordedBy(host: ReadHost, agent: AgentDefinition): Promise<string[]> {
  const each = (agent.projects ?? []).map(async (record) => {
    const path = resolvePath(host, record.path, agent)?.path;
    return path ? foldersIn(await readSettings(host, path, record.format ?? 'json'), record) : [];
  });
  return (await Promise.all(each)).flat();
}

/** Tells a missing folder whose disk is not there from one that was deleted. */
async function isUnplugged(host: ReadHost, path: string): Promise<boolean> {
  if ((await host.files.lstat(path))?.kind === 'link') return true;
  const disk = host.platform === 'win32' ? pathsOf(host).parse(path).root : MOUNT_POINT.exec(path)?.[0];
  return disk !== undefined && !(await host.files.list(disk))?.length;
}

async function lookAt(host: ReadHost, folder: string): Promise<Pick<KnownProject, 'path' | 'state' | 'names'>> {
  try {
    const path = (await host.files.realPath(folder)) ?? folder;
    const names = await host.files.list(path);
    if (names) return { path, names, state: 'present' };
    return { path, names: [], state: (await isUnplugged(host, path)) ? 'unreachable' : 'gone' };
  } catch (error) {
    const cannotExist = ['ENAMETOOLONG', 'ELOOP', 'ERR_INVALID_ARG_VALUE'].includes(errorCode(error));
    return { path: folder, names: [], state: cannotExist ? 'gone' : 'unreachable' };
  }
}

/** Each folder once, however it is spelled, in the order of their paths. */
export async function findKnownProjects(
  host: ReadHost,
  agents: readonly AgentDefinition[],
  ledger: Ledger,
): Promise<KnownProject[]> {
  const { isAbsolute, resolve, dirname } = pathsOf(host);
  const [recorded, { picked }, home] = await Promise.all([
    Promise.all(agents.map(async (agent) => (await recordedBy(host, agent)).map((folder) => ({ folder, agent })))),
    readPlaceChoice(host),
    quietly(host.files.realPath(host.home)),
  ]);
  const owned = ownedEntriesOf(ledger).flatMap(({ project }) => project ?? []);
  const mentions = [...recorded.flat(), ...[...owned, ...picked].map((folder) => ({ folder, agent: undefined }))];
  const bySpelling = groupBy(
    mentions.filter(({ folder }) => isAbsolute(folder)),
    ({ folder }) => resolve(folder),
  );
  const found = await Promise.all(
    [...bySpelling].map(async ([folder, same]) => ({
      ...(await lookAt(host, folder)),
      agents: same.flatMap(({ agent }) => agent?.id ?? []),
    })),
  );
  const keyOf = (path: string): string => (host.platform === 'win32' ? path.toLowerCase() : path);
  return [...groupBy(found, ({ path }) => keyOf(path))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, same]) => ({
      ...same[0],
      agents: [...new Set(same.flatMap((spelling) => spelling.agents))],
      isHome: key === keyOf(home ?? host.home) || undefined,
    }))
    .filter(({ path }) => dirname(path) !== path);
}
