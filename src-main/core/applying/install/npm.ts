// Installs an `npx` server's package at an exact version, with the user's npm settings.
import { posix } from 'node:path';
import { decodeText } from '../../decode-text.ts';
import { isMap, scalarText, valueAt } from '../../formats/data.ts';
import { type Host, pathsOf, type ReadHost } from '../../host/host.ts';
import { writeFlushed } from '../../host/write-files.ts';
import { fail, type Outcome, succeed } from '../../problem.ts';
import type { PackageJob } from '../../runtimes/install-job.ts';
import { LAUNCHER_FILE } from '../../runtimes/install-layout.ts';
import type { PackageRequest } from '../../runtimes/package-request.ts';
import { readStored } from '../../store/state-files.ts';
import { type InstallerRun, runInstaller } from './installer.ts';
import { launcherText, nodeFlagsOf } from './npm-launcher.ts';
import type { InstallResult, StageResult } from './stage.ts';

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

export async function installNpmPackage(host: Host, job: PackageJob, run: InstallerRun): Promise<StageResult> {
  const { request, key, isBridge } = job;
  const { folder } = run.stage;
  const { join } = pathsOf(host);
  await writeFlushed(host, join(folder, 'package.json'), Buffer.from('{ "private": true }\n'));
  // Not `--prefix`, which would also hide an administrator's npmrc.
  const flags = ['--save', '--save-exact', '--global=false', '--no-audit', '--no-fund', '--loglevel=http'];
  const args = ['install', ...flags, ...request.options, request.spec, ...request.extras];
  const installed = await runInstaller(host, await withRegistry(host, run, request), args);
  if (!installed.ok) return installed;
  const file = await programFile(host, folder, request);
  if (!file.ok) return file;
  const start = await host.files.readStart(join(folder, file.value), 200);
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
  return succeed({ kind: 'npm', name: request.name, version, command: request.command, key, nodeRange, isBridge });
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
