// Installs an `npx` server's package at an exact version, with the user's npm settings.
import { posix } from 'node:path';
import { decodeText } from '../../decode-text.ts';
import { isMap, scalarText, valueAt } from '../../formats/data.ts';
import { type Host, pathsOf, type ReadHost, withVariables } from '../../host/host.ts';
import { writeFlushed } from '../../host/write-files.ts';
import { fail, type Outcome, succeed } from '../../problem.ts';
import type { PackageJob, PackageQuery } from '../../runtimes/install-job.ts';
import { LAUNCHER_FILE } from '../../runtimes/install-layout.ts';
import { scriptsSkipped, skippedInOutput } from '../../runtimes/install-scripts.ts';
import { npmVariable } from '../../runtimes/npm-settings.ts';
import type { PackageRequest } from '../../runtimes/package-request.ts';
import { readStored, storedBytes } from '../../store/state-files.ts';
import { type InstallerRun, runInstaller } from './installer.ts';
import { launcherText, nodeFlagsOf } from './npm-launcher.ts';
import type { InstallResult, StageResult } from './stage.ts';

/** Not `--prefix`, which would also hide an administrator's npmrc. */
export const PROJECT_FLAGS = ['--global=false', '--no-audit', '--no-fund', '--loglevel=http', '--json=false'];
/** The user's settings may switch lock files off, or ask for an older format. */
export const LOCK_FLAGS = ['--package-lock=true', '--lockfile-version=3'];

function packageJson(host: ReadHost, folder: string, name = ''): Promise<unknown> {
  return readStored(host, pathsOf(host).join(folder, name && 'node_modules', name, 'package.json'));
}

function unscoped(name: string): string {
  return name.replace(/^@.*\//, '');
}

/** The package's `bin` entries, with paths relative to the install's folder. */
async function programsOf(host: ReadHost, folder: string, name: string): Promise<[name: string, file: string][]> {
  const bin = valueAt(await packageJson(host, folder, name), ['bin']);
  const named = typeof bin === 'string' ? { [unscoped(name)]: bin } : isMap(bin) ? bin : {};
  return Object.entries(named).map(([key, file]) => [
    unscoped(key),
    posix.join('node_modules', name, posix.join('/', scalarText(file))),
  ]);
}

/** Chooses as npx does: the named program, or the package's only one, or the one with the package's name. */
async function programFile(
  host: ReadHost,
  folder: string,
  { name, program }: PackageRequest,
): Promise<Outcome<string>> {
  const installed = Object.keys(valueAt(await packageJson(host, folder), ['dependencies']) ?? {});
  const owners = program === undefined ? [name] : installed;
  const programs = (await Promise.all(owners.map((owner) => programsOf(host, folder, owner)))).flat();
  const isOnlyOne = program === undefined && new Set(programs.map(([, file]) => file)).size === 1;
  const [, file] = programs.find(([own]) => isOnlyOne || own === (program ?? unscoped(name))) ?? [];
  if (file !== undefined) return succeed(file);
  const what = programs.length === 0 ? 'no program to start' : `no program named ${program ?? unscoped(name)}`;
  return fail('package-has-no-program', `${name} has ${what}.`, 'Check the command against the server’s instructions.');
}

/** The system may use a proxy for some addresses only, so ask npm which registry it will use. */
async function withRegistry(host: ReadHost, run: InstallerRun, { options }: PackageRequest): Promise<InstallerRun> {
  if (run.registry !== undefined || !host.proxyFor) return run;
  const asked = await runInstaller(host, run, ['config', 'get', 'registry', ...options]);
  return { ...run, registry: asked.ok ? /^https?:\S+/m.exec(asked.value)?.[0] : undefined };
}

/** Writes the stage's package.json, and gives the run for npm's commands in it. */
export async function startNpmProject(host: Host, job: PackageQuery, given: InstallerRun): Promise<InstallerRun> {
  const allowed = npmVariable({ ...host, env: withVariables(host, job.env) }, 'allow-scripts')?.match(/[^\s,]+/g);
  const manifest = {
    private: true,
    allowScripts: allowed ? Object.fromEntries(allowed.map((name) => [name, true])) : undefined,
  };
  await writeFlushed(host, pathsOf(host).join(given.stage.folder, 'package.json'), storedBytes(manifest));
  return projectRun(host, given, job.request);
}

/** npx takes the variable `allow-scripts`, but `npm install` fails on it, and wants the same list in package.json. */
function projectRun(host: Host, run: InstallerRun, request: PackageRequest): Promise<InstallerRun> {
  const env = { ...run.env, npm_config_allow_scripts: undefined, NPM_CONFIG_ALLOW_SCRIPTS: undefined };
  return withRegistry(host, { ...run, env }, request);
}

export function installArguments({ options, spec, extras }: PackageRequest, flags: readonly string[]): string[] {
  return ['install', '--save', '--save-exact', ...PROJECT_FLAGS, ...flags, ...options, spec, ...extras];
}

/** Installs into the stage, and gives the install scripts that npm skipped. `isLocked`: the stage has a lock file. */
async function install(
  host: Host,
  job: PackageJob,
  run: InstallerRun,
  isLocked: boolean,
): Promise<InstallResult<string[]>> {
  const { request, allowScripts } = job;
  const consent = allowScripts ? ['--dangerously-allow-all-scripts=true'] : [];
  const fromLock = ['ci', ...PROJECT_FLAGS, ...LOCK_FLAGS, ...consent, ...request.options];
  const result = isLocked
    ? await runInstaller(host, await projectRun(host, run, request), fromLock)
    : await runInstaller(host, await startNpmProject(host, job, run), installArguments(request, consent));
  const skipped = skippedInOutput((result.ok ? result.value : result.printed) ?? '');
  if (result.ok) return succeed(skipped);
  return skipped.length > 0
    ? { ...result, problem: scriptsSkipped(`${run.failure}, perhaps because`, skipped) }
    : result;
}

export async function installNpmPackage(
  host: Host,
  job: PackageJob,
  run: InstallerRun,
  isLocked: boolean,
): Promise<StageResult> {
  const { request, key, isBridge } = job;
  const { folder } = run.stage;
  const { join } = pathsOf(host);
  const installed = await install(host, job, run, isLocked);
  if (!installed.ok) return installed;
  const skippedScripts = installed.value.length > 0 ? installed.value : undefined;
  const file = await programFile(host, folder, request);
  if (!file.ok) return file;
  const start = await host.files.readStart(join(folder, file.value), 200);
  if (!start && skippedScripts)
    return { ok: false, problem: scriptsSkipped(`${request.name} lacks its program, perhaps because`, skippedScripts) };
  if (!start)
    return fail(
      'package-has-no-program',
      `${request.name} lacks the program that it names.`,
      'Ask its publisher, or use an earlier version.',
    );
  const program = {
    file: file.value,
    folder: `node_modules/${request.name}`,
    nodeFlags: nodeFlagsOf(file.value, decodeText(start)),
  };
  await writeFlushed(host, join(folder, LAUNCHER_FILE), Buffer.from(launcherText(program)));
  const manifest = await packageJson(host, folder, request.name);
  const version = scalarText(valueAt(manifest, ['version']));
  const nodeRange = scalarText(valueAt(manifest, ['engines', 'node'])) || undefined;
  const { name, command } = request;
  return succeed({ kind: 'npm', name, version, command, key, nodeRange, isBridge, skippedScripts });
}

/** The version that the registry tags as `latest`, or with the tag that the command names. */
export async function newestNpmVersion(
  host: ReadHost,
  request: PackageRequest,
  run: InstallerRun,
): Promise<InstallResult<string | undefined>> {
  const tag = /.@([a-z][\w-]*)$/i.exec(request.spec)?.[1] ?? 'latest';
  const args = ['view', `${request.name}@${tag}`, 'version', '--prefer-online', '--json=false', ...request.options];
  const asked = await runInstaller(host, await withRegistry(host, run, request), args);
  return asked.ok ? succeed(/^\d+\.\d+\.\d+\S*$/m.exec(asked.value)?.[0]) : asked;
}
