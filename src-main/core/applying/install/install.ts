// Carries out one install step.
import { dataFolder, installFolder, pluginDataFolder } from '../../host/data-folder.ts';
import { CANCELLED } from '../../host/download.ts';
import { exists, type Host } from '../../host/host.ts';
import { systemFailure } from '../../host/system-failure.ts';
import { addonPath } from '../../keychain/windows.ts';
import { registryOf } from '../../planning/preparations.ts';
import { fail, succeed } from '../../problem.ts';
import type { Installer, InstallStep, PackageQuery } from '../../runtimes/install-job.ts';
import { inEnvironment, startFileOf } from '../../runtimes/install-layout.ts';
import { KEYRING_PACKAGE } from '../../runtimes/keyring-addon.ts';
import { runtimeProgram } from '../../runtimes/official-builds.ts';
import { isBundleIntact } from '../../runtimes/provision.ts';
import { readInstall } from '../../store/installs.ts';
import type { InstallerRun } from './installer.ts';
import { installKeyringAddon } from './keyring-addon.ts';
import { installNpmPackage } from './npm.ts';
import type { TreePackage } from './package-tree.ts';
import { getRuntime } from './runtime.ts';
import {
  createStage,
  type InstallOptions,
  type InstallResult,
  publish,
  type Stage,
  type StageResult,
} from './stage.ts';
import { storeTree } from './stored-tree.ts';
import { unpackBundle } from './unzip.ts';
import { installLibraries, installPython, installPythonPackage } from './uv.ts';

/** Any address on the internet, for asking the system which proxy uv should use. */
const PUBLIC_URL = 'https://github.com/';

/** A tree that the check has resolved, in the stage that it is to be installed in. */
export interface ResolvedInstall {
  stage: Stage;
  lock: string;
  packages: readonly TreePackage[];
}

export function librariesRun(installer: Installer, stage: Stage, signal?: AbortSignal): InstallerRun {
  return { installer, failure: 'The bundle’s libraries could not be installed', registry: PUBLIC_URL, stage, signal };
}

export async function packageRun(
  host: Host,
  job: PackageQuery,
  installer: Installer,
  stage: Stage,
  signal?: AbortSignal,
): Promise<InstallerRun> {
  const registry = (await registryOf(host, job)) ?? (job.request.runner === 'uvx' ? PUBLIC_URL : undefined);
  return { installer, failure: `${job.request.name} could not be installed`, env: job.env, registry, stage, signal };
}

async function buildInStage(
  host: Host,
  step: InstallStep,
  stage: Stage,
  installing: InstallOptions,
  lock: string | undefined,
): Promise<StageResult | InstallResult<undefined>> {
  const { id, job } = step;
  const { signal } = installing;
  if (job.kind === 'node' || job.kind === 'uv')
    return getRuntime({ ...installing, host, kind: job.kind, ranges: job.kind === 'node' ? job.ranges : [] }, stage);
  if (job.kind === 'bundle') return unpackBundle(host, job.bundle, stage, installing);
  if (job.kind === 'data') {
    await host.writer.createFolder(pluginDataFolder(host, stage.folder));
    return succeed({ kind: 'data', name: `The data of ${job.name}`, version: '' });
  }
  installing.onProgress({ text: 'Downloading and installing' });
  const installer = step.installer as Installer;
  if (job.kind === 'python') {
    const failure = 'Python could not be installed';
    return installPython(host, job.range, { installer, failure, registry: PUBLIC_URL, stage, signal });
  }
  if (job.kind === 'keyring')
    return installKeyringAddon(
      host,
      await packageRun(host, { request: KEYRING_PACKAGE, env: {} }, installer, stage, signal),
    );
  if (job.kind === 'libraries') return installLibraries(host, job.bundle, librariesRun(installer, stage, signal), lock);
  const run = await packageRun(host, job, installer, stage, signal);
  return job.request.runner === 'npx'
    ? installNpmPackage(host, job, run, lock !== undefined)
    : installPythonPackage(host, id, job, run, lock);
}

/** Except for a bundle, that is judged by the file that an entry starts or reads. */
function isInstallIntact(host: Host, { id, job }: InstallStep): Promise<boolean> {
  const folder = installFolder(host, id);
  if (job.kind === 'keyring') return exists(host, addonPath(host));
  if (job.kind === 'data') return exists(host, pluginDataFolder(host, folder));
  if (job.kind === 'package') return exists(host, startFileOf(host, job.request, id));
  if (job.kind === 'python') return exists(host, inEnvironment(host, folder, 'python'));
  return 'bundle' in job ? isBundleIntact(host, job.bundle) : exists(host, runtimeProgram(host, job.kind, folder));
}

/** `work` is this run's work folder. With `resolved`, exactly those versions are installed. */
export async function runInstallStep(
  host: Host,
  step: InstallStep,
  work: string,
  installing: InstallOptions,
  resolved?: InstallResult<ResolvedInstall>,
): Promise<InstallResult<undefined>> {
  const { id, job, state } = step;
  const isIntact = (): Promise<boolean> => isInstallIntact(host, step);
  // Check again: another run may have installed or removed it since the plan was made.
  const isInstalled = (await readInstall(host, id)) !== undefined && (await isIntact());
  if (state === 'done' && !isInstalled)
    return fail(
      'stale',
      'Something that was installed earlier has been removed meanwhile.',
      'Review the changes again.',
    );
  if (state === 'done' || (isInstalled && job.kind !== 'libraries')) return succeed(undefined);
  if (resolved && !resolved.ok) return resolved;
  try {
    const name = job.kind === 'libraries' ? `${id}.libraries` : id;
    const stage = resolved?.value.stage ?? (await createStage(host, work, name));
    const made = await buildInStage(host, step, stage, installing, resolved?.value.lock);
    if (installing.signal?.aborted) return CANCELLED;
    if (!made.ok) return made;
    if (resolved && job.kind === 'package') await storeTree(host, stage.folder, resolved.value.packages);
    return made.value ? await publish(host, stage, id, made.value, isIntact, installing) : succeed(undefined);
  } catch (error) {
    return systemFailure(error, `Nothing could be installed in ${dataFolder(host)}`, installFolder(host, id));
  }
}
