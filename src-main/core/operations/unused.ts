// Lists and removes the installs that no entry uses any more.

import { catchUpData } from '../applying/carry-data.ts';
import { type Waiting, whenReleased } from '../applying/install/held-folder.ts';
import { sweepWork, withWorkFolder } from '../applying/install/stage.ts';
import { type CatalogOptions, listAgents } from '../catalog/catalog.ts';
import { findInstallUser } from '../detect/running.ts';
import { showInvisible } from '../formats/invisible.ts';
import { dataFolder } from '../host/data-folder.ts';
import { sizeOfTree } from '../host/folder-trees.ts';
import { exists, type Host, pathsOf, quietly, type ReadHost } from '../host/host.ts';
import { systemFailure } from '../host/system-failure.ts';
import { removeEmptyFolders } from '../host/write-files.ts';
import { findInstallUse, findUnusedInstalls, type UnusedOptions } from '../inventory/unused-installs.ts';
import { fail, type Outcome, type Problem, succeed } from '../problem.ts';
import { normalizePythonName, withoutVersion } from '../servers/parse-command.ts';
import { copyIdPrefix } from '../sources/permanent-copy.ts';
import { type Recipe, templatesOf } from '../sources/recipe.ts';
import { compareData } from '../store/compare-data.ts';
import { type DataMove, readMoves } from '../store/data-moves.ts';
import { type Install, mayHoldData } from '../store/installs.ts';
import { readContents } from '../store/server-data.ts';

export interface UnusedInstall {
  id: string;
  name: string;
  version: string;
  folder: string;
  bytes: number;
  /** The paths of the server's data files whose only or newest copy is in this install. */
  data: string[];
}

export interface RemoveUnusedOptions extends UnusedOptions, Waiting {
  /** The data files that the user has agreed to lose. An install that has any other data file stays. */
  deleteData?: readonly string[];
}

/** A copy in a runner's cache does not count, since the runner may empty that. */
async function irreplaceableData(host: ReadHost, install: Install, moves: readonly DataMove[]): Promise<string[]> {
  if (!mayHoldData(install)) return [];
  const from = await readContents(host, { kind: 'install', path: install.folder });
  let files = [...from.data.values()];
  for (const move of files.length > 0 ? moves : []) {
    if (move.from.path !== install.folder || move.to.kind !== 'install' || !(await exists(host, move.to.path)))
      continue;
    const { left } = await compareData(host, from, await readContents(host, move.to), [move], 'catch-up');
    files = files.filter((file) => left.includes(file));
  }
  return files.map(({ path }) => path);
}

/** An install that cannot be searched for data is not listed. */
async function withData(host: ReadHost, installs: readonly Install[]): Promise<(Install & { data: string[] })[]> {
  const moves = await readMoves(host);
  const each = installs.map(async (install) => {
    const data = await quietly(irreplaceableData(host, install, moves));
    return data ? [{ ...install, data }] : [];
  });
  return (await Promise.all(each)).flat();
}

/** With a `recipe`, an install that has another server's data is not listed. */
export async function describeInstalls(
  host: ReadHost,
  installs: readonly Install[],
  recipe?: Recipe,
): Promise<UnusedInstall[]> {
  const listed = (await withData(host, installs)).filter(
    (install) => !recipe || install.data.length === 0 || belongsTo(recipe, install),
  );
  const each = listed.map(async ({ id, name, version, folder, data }) => {
    const bytes = await sizeOfTree(folder);
    return { id, name: showInvisible(name), version: showInvisible(version), folder, bytes, data };
  });
  return Promise.all(each);
}

export async function listUnused(
  host: ReadHost,
  options: UnusedOptions & { recipe?: Recipe } = {},
): Promise<UnusedInstall[]> {
  return describeInstalls(host, await findUnusedInstalls(host, options), options.recipe);
}

/** A problem for each project that cannot be read, when only those keep some install from being unused. */
export async function keptForUnreadProjects(host: ReadHost, options: CatalogOptions = {}): Promise<Problem[]> {
  if ((await findUnusedInstalls(host, { ...options, ignoresUnreadProjects: true })).length === 0) return [];
  return (await findInstallUse(host, options)).unreadProjects.map((path) => ({
    code: 'folder-unreadable',
    message: `The project ${path} cannot be read, and may use what is installed.`,
    hint: 'Plug in its disk, or check its permissions.',
    path,
  }));
}

/** The installs whose data has not all reached the version that followed them, as on a full disk. */
async function notCaughtUp(host: ReadHost): Promise<string[]> {
  const each = (await readMoves(host)).map(async (move) => {
    if (!(await exists(host, move.to.path))) return [];
    const [from, to] = await Promise.all([move.from, move.to].map((folder) => quietly(readContents(host, folder))));
    const comparison = from && to && (await compareData(host, from, to, [move], 'catch-up'));
    return comparison?.taken.length === 0 ? [] : [move.from.path];
  });
  return (await Promise.all(each)).flat();
}

/** Removes those of the installs that are still unused and lose no data without consent. Gives their ids. */
export async function removeUnused(
  host: Host,
  ids: readonly string[],
  options: RemoveUnusedOptions = {},
): Promise<Outcome<string[]>> {
  if ((await sweepWork(host)).isBusy)
    return fail(
      'locked',
      'A server is being set up right now, and may need these.',
      'Try again when that has finished.',
    );
  const { join, dirname } = pathsOf(host);
  await catchUpData(host);
  const [unused, behind] = await Promise.all([
    findUnusedInstalls(host, options).then((all) => withData(host, all)),
    notCaughtUp(host),
  ]);
  const agreed = new Set(options.deleteData);
  const free = unused.filter(
    ({ id, folder, data }) => ids.includes(id) && !behind.includes(folder) && data.every((path) => agreed.has(path)),
  );
  const folder = dataFolder(host);
  const removed: string[] = [];
  const failures: Outcome<never>[] = [];
  try {
    await withWorkFolder(host, async (work) => {
      async function remove({ id, folder: own }: Install): Promise<void> {
        // One rename, so that a kill never leaves half an install under its own name.
        const moved = await whenReleased(host, id, options, () => host.writer.rename(own, join(work, id))).catch(
          (error) => systemFailure(error, 'Not all could be removed', own),
        );
        if (moved.ok) removed.push(id);
        else failures.push(moved);
      }
      // An install that stays still needs its Python, so those that are needed go last.
      const isNeeded = ({ id }: Install): boolean =>
        unused.some((other) => other.needs === id && !removed.includes(other.id));
      const needed = free.filter(isNeeded);
      await Promise.all(free.filter((install) => !needed.includes(install)).map(remove));
      await Promise.all(needed.filter((install) => !isNeeded(install)).map(remove));
    });
  } catch (error) {
    return systemFailure(error, 'Not all could be removed', folder);
  }
  await catchUpData(host);
  await removeEmptyFolders(host, [dirname(folder), folder]);
  return failures[0] ?? succeed(free.map(({ id }) => id).filter((id) => removed.includes(id)));
}

/** Removes the installs of a server that has just been taken out. Gives the reason, if one stays that no entry names. */
export async function cleanUpAfterRemoval(
  host: Host,
  ids: readonly string[],
  options: RemoveUnusedOptions,
): Promise<Problem | undefined> {
  const removed = await removeUnused(host, ids, options);
  if (!removed.ok) return removed.problem;
  const { ids: named } = await findInstallUse(host, options);
  for (const id of ids.filter((other) => !removed.value.includes(other) && !named?.has(other))) {
    const user = await findInstallUser(host, listAgents(options), id);
    if (user) return { code: 'file-busy', message: `${user} is still running it.`, hint: `Quit ${user}.` };
  }
  return removed.value.length < ids.length ? (await keptForUnreadProjects(host, options))[0] : undefined;
}

/** Whether it holds the recipe's own files, in any version. The oldest receipts name no recipe. */
export function isCopyOf(recipe: Recipe, { id, recipe: owner }: Install): boolean {
  return owner === undefined ? id.startsWith(copyIdPrefix(recipe)) : owner === (recipe.bundle?.recipe ?? recipe.id);
}

function belongsTo(recipe: Recipe, install: Install): boolean {
  const words = recipe.servers
    .flatMap(templatesOf)
    .map(([first]) => (first?.kind === 'text' ? withoutVersion(first.text) : ''));
  const isPackage =
    ['npm', 'pypi'].includes(install.kind) &&
    words.map(normalizePythonName).includes(normalizePythonName(install.name));
  return isPackage || isCopyOf(recipe, install) || recipe.servers.some(({ dataFolder: own }) => own?.id === install.id);
}
