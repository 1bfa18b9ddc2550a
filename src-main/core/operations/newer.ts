// Asks a package's registry whether there is a newer version than the one that Patchbay installed.
import isGreater from 'semver/functions/gt.js';
import validVersion from 'semver/functions/valid.js';
import { packageRun } from '../applying/install/install.ts';
import { newestNpmVersion } from '../applying/install/npm.ts';
import { createStage, withWorkFolder } from '../applying/install/stage.ts';
import { newestPythonVersion } from '../applying/install/uv.ts';
import { dataFolder } from '../host/data-folder.ts';
import type { Host } from '../host/host.ts';
import { systemFailure } from '../host/system-failure.ts';
import { type InventoryOptions, takeInventory } from '../inventory/inventory.ts';
import { installerFor, notInstalled, packageEntries, requestOf, runtimeSearchOf } from '../planning/upgrading.ts';
import { fail, type Outcome, succeed } from '../problem.ts';
import { installerVariables } from '../runtimes/provision.ts';

export interface Versions {
  /** The package's name. */
  name: string;
  /** The oldest version that an entry starts. */
  installed: string;
  /** Absent when `installed` is the newest. */
  newer?: string;
}

/** Python's versions are not all semantic ones, so those are compared number by number. */
function isNewer(version: string, than: string): boolean {
  if (validVersion(version) && validVersion(than)) return isGreater(version, than);
  return version.localeCompare(than, 'en', { numeric: true }) > 0;
}

export async function findNewer(
  host: Host,
  name: string,
  options: InventoryOptions & { signal?: AbortSignal } = {},
): Promise<Outcome<Versions>> {
  const entries = packageEntries(await takeInventory(host, options), name);
  const [entry] = entries
    .filter(({ install }) => install.name === entries[0]?.install.name)
    .sort(
      (a, b) =>
        Number(isNewer(a.install.version, b.install.version)) - Number(isNewer(b.install.version, a.install.version)),
    );
  if (!entry) return notInstalled(host, name);
  const { install, original } = entry;
  const request = requestOf(entry);
  const installer = await installerFor(await runtimeSearchOf(host), request);
  if (!installer.ok) return installer;
  const newest = await withWorkFolder(host, async (work) => {
    const stage = await createStage(host, work, 'newer');
    const job = { request, env: installerVariables(original) };
    const own = await packageRun(host, job, installer.value, stage, options.signal);
    const run = { ...own, failure: `The newest version of ${install.name} could not be looked up` };
    return request.runner === 'npx'
      ? newestNpmVersion(host, request, run)
      : newestPythonVersion(host, install.folder, request, run);
  }).catch((error) => systemFailure(error, `Nothing could be written in ${dataFolder(host)}`, dataFolder(host)));
  if (!newest.ok) return { ok: false, problem: newest.problem };
  if (newest.value === undefined)
    return fail('download-failed', `The registry names no version of ${install.name}.`, 'Try again later.');
  return succeed({
    name: install.name,
    installed: install.version,
    newer: isNewer(newest.value, install.version) ? newest.value : undefined,
  });
}
