// The folder that an entry's code runs from, where its server may keep data.
import type { Data } from '../formats/data.ts';
import { showInvisible } from '../formats/invisible.ts';
import { groupBy } from '../group-by.ts';
import { installIdsInData } from '../host/data-folder.ts';
import { isInside, pathsOf, quietly, type ReadHost } from '../host/host.ts';
import type { PackageRequest } from '../runtimes/package-request.ts';
import { installerVariables } from '../runtimes/provision.ts';
import { runnerCacheOf, runnerRequestOf } from '../runtimes/runner-cache.ts';
import { normalizePythonName } from '../servers/parse-command.ts';
import type { Server } from '../servers/server.ts';
import type { CodeFolder } from '../store/classify-files.ts';
import { type Install, readInstall } from '../store/installs.ts';
import { type DataFile, readContents } from '../store/server-data.ts';
import type { Entry } from './entry.ts';

export interface ServerCode {
  folder: CodeFolder;
  /** The same for all versions of one package or bundle. A bundle that 0.1.0 unpacked has none. */
  family?: string;
  /** The name of the package or bundle. */
  name: string;
  /** Set when npx or uvx starts the server. `env` holds the server's variables. */
  runner?: { request: PackageRequest; env: Record<string, string> };
}

export function packageFamily(runner: PackageRequest['runner'], name: string): string {
  return runner === 'npx' ? `npm ${name}` : `pypi ${normalizePythonName(name)}`;
}

/** Undefined for an install that is not a server, such as a runtime. */
export function codeOfInstall({ kind, name, folder, recipe }: Install): ServerCode | undefined {
  if (kind !== 'npm' && kind !== 'pypi' && kind !== 'bundle') return undefined;
  const family = kind === 'bundle' ? recipe : packageFamily(kind === 'npm' ? 'npx' : 'uvx', name);
  return { folder: { kind: 'install', path: folder }, family, name };
}

function installsIn(host: ReadHost, entry: Data | undefined): Promise<(Install | undefined)[]> {
  return Promise.all(installIdsInData(entry).map((id) => readInstall(host, id)));
}

/** `server` is `entry` after parsing. */
export async function codeOfEntry(
  host: ReadHost,
  entry: Data | undefined,
  server: Server | undefined,
): Promise<ServerCode | undefined> {
  const installed = (await installsIn(host, entry)).map((install) => install && codeOfInstall(install)).find(Boolean);
  if (installed || server?.transport !== 'stdio') return installed;
  const request = runnerRequestOf(server);
  if (!request) return undefined;
  const { runner, name } = request;
  const env = installerVariables(server);
  const folder = await runnerCacheOf(host, request, env);
  return folder && { folder, family: packageFamily(runner, name), name, runner: { request, env } };
}

export interface ServerData {
  /** The deepest folder that contains all the files. */
  folder: string;
  /** Relative to `folder`. */
  files: string[];
  bytes: number;
  /** The files are in the cache of npx or uvx, which may be emptied at any time. */
  isInCache: boolean;
}

/** Undefined when there are no files. */
export function describeData(host: ReadHost, { kind }: CodeFolder, files: readonly DataFile[]): ServerData | undefined {
  const { dirname, relative } = pathsOf(host);
  if (!files[0]) return undefined;
  let folder = dirname(files[0].path);
  while (!files.every(({ path }) => isInside(host, folder, path))) folder = dirname(folder);
  return {
    folder,
    files: files.map(({ path }) => showInvisible(relative(folder, path))),
    bytes: files.reduce((sum, { info }) => sum + info.size, 0),
    isInCache: kind !== 'install',
  };
}

/** The data of these entries, once for each folder. A plugin's data folder counts too. */
export async function findData(host: ReadHost, entries: readonly Entry[]): Promise<ServerData[]> {
  const each = entries.map(async ({ raw, server }): Promise<CodeFolder[]> => {
    const ofPlugin = (await installsIn(host, raw.value)).flatMap((install): CodeFolder[] =>
      install?.kind === 'data' ? [{ kind: 'install', path: install.folder }] : [],
    );
    const code = await codeOfEntry(host, raw.value, server);
    return code ? [code.folder, ...ofPlugin] : ofPlugin;
  });
  const folders = groupBy((await Promise.all(each)).flat(), ({ path }) => path);
  const found = [...folders.values()].map(async ([folder]) => {
    const contents = await quietly(readContents(host, folder));
    return describeData(host, folder, [...(contents?.data.values() ?? [])]) ?? [];
  });
  return (await Promise.all(found)).flat();
}
