// Finds the installs that no entry starts any more. When in doubt, an install counts as used.

import type { CatalogOptions } from '../catalog/catalog.ts';
import { installIdsIn } from '../host/data-folder.ts';
import { errorCode, isInside, quietly, type ReadHost } from '../host/host.ts';
import { findPaths } from '../host/path-template.ts';
import { listProcesses } from '../host/process-list.ts';
import { listKeyIds } from '../keychain/folder.ts';
import { type Install, listInstalls } from '../store/installs.ts';
import { ownedEntriesOf } from '../store/ledger.ts';
import { readEach } from '../store/state-files.ts';
import { takeInventory } from './inventory.ts';
import { findKnownProjects, type KnownProject } from './known-projects.ts';
import { indexProjectFiles, type ProjectFileIndex, possibleFiles } from './project-files.ts';

const MAX_FILE_BYTES = 256 << 20;

type FindIds = (text: string) => string[];

/** Searches the raw text, since a file that does not parse now may be repaired. Undefined if it cannot be read. */
async function idsInFile(host: ReadHost, path: string, idsIn: FindIds): Promise<string[] | undefined> {
  try {
    const bytes = await host.files.read(path, MAX_FILE_BYTES);
    const text = Buffer.from(bytes ?? []).toString('latin1');
    // Dropping zero bytes lets the same search work on UTF-16.
    return idsIn(text.replaceAll('\0', ''));
  } catch (error) {
    return ['EFTYPE', 'EISDIR'].includes(errorCode(error)) ? [] : undefined;
  }
}

interface InstallUse {
  /** Undefined when one of the user's own files, or one that we have written, cannot be read. */
  ids?: Set<string>;
  /** The known projects that cannot be searched, and so may use any install. */
  unreadProjects: string[];
}

export interface UnusedOptions extends CatalogOptions {
  /** The user says that the projects which cannot be read use no install. */
  ignoresUnreadProjects?: boolean;
}

async function idsInFiles(host: ReadHost, paths: readonly string[], idsIn: FindIds): Promise<string[] | undefined> {
  const each = await readEach([...new Set(paths)], (path) => idsInFile(host, path, idsIn));
  return each.includes(undefined) ? undefined : each.flatMap((ids) => ids ?? []);
}

async function idsInProject(
  host: ReadHost,
  index: ProjectFileIndex,
  project: KnownProject,
  idsIn: FindIds,
): Promise<string[] | undefined> {
  if (project.state === 'unreachable') return undefined;
  const found = await quietly(
    Promise.all(possibleFiles(host, index, project).map(({ path }) => findPaths(host, path))),
  );
  return found && idsInFiles(host, found.flat(), idsIn);
}

/** Searches all user files, each file that we have written, and every agent's files in each known project. */
export async function findMentions(
  host: ReadHost,
  { definitions }: CatalogOptions,
  idsIn: FindIds,
): Promise<InstallUse> {
  const { agents, files, ledger } = await takeInventory(host, { definitions, skipsPolicy: true });
  const [projects, index] = await Promise.all([
    findKnownProjects(host, agents, ledger),
    indexProjectFiles(host, agents),
  ]);
  const inProjects = await readEach(projects, (project) => idsInProject(host, index, project, idsIn));
  const unreadProjects = projects.flatMap(({ path }, at) => (inProjects[at] ? [] : path));
  const written = ledger.files.filter(({ path }) => !unreadProjects.some((project) => isInside(host, project, path)));
  const inFiles = await idsInFiles(
    host,
    [...files.map(({ ref }) => ref), ...written].map(({ path }) => path),
    idsIn,
  );
  if (!inFiles || ledger.problems.length > 0) return { unreadProjects };
  const kept = ownedEntriesOf(ledger).map(({ disabledEntry, replaced }) => [disabledEntry?.value, replaced]);
  const ids = [...inFiles, ...inProjects.flatMap((own) => own ?? []), ...idsIn(JSON.stringify(kept))];
  return { ids: new Set(ids), unreadProjects };
}

export function findInstallUse(host: ReadHost, options: CatalogOptions): Promise<InstallUse> {
  return findMentions(host, options, installIdsIn);
}

/** An install that an agent is still running counts as used, since it may yet write data. */
export async function findUnusedInstalls(host: ReadHost, options: UnusedOptions = {}): Promise<Install[]> {
  const installs = await listInstalls(host);
  if (installs.length === 0) return [];
  const { ids: used, unreadProjects } = await findInstallUse(host, options);
  if (unreadProjects.length > 0 && !options.ignoresUnreadProjects) return [];
  if (!used || installs.every(({ id }) => used.has(id))) return [];
  for (const { installIds } of await listProcesses(host)) for (const id of installIds) used.add(id);
  // On Windows, a key that no entry refers to any more still needs Node.js to be deleted.
  const node = host.platform === 'win32' && installs.find(({ kind }) => kind === 'node');
  if (node && (await listKeyIds(host)).length > 0) used.add(node.id);
  for (const { id, needs } of installs) if (needs !== undefined && used.has(id)) used.add(needs);
  return installs.filter(({ id }) => !used.has(id));
}
