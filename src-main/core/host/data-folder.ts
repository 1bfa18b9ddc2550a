// Where the runtimes, packages and bundles that Patchbay installs are kept. Agents' files point into it.
import { pathsOf, type ReadHost } from './host.ts';
import { resolvePath } from './path-template.ts';

export function dataFolder(host: ReadHost): string {
  const spec = { linux: '{local}/patchbay/installed', otherwise: '{local}/Patchbay/installed' };
  return resolvePath(host, spec)?.path ?? host.home;
}

export function installFolder(host: ReadHost, id: string): string {
  return pathsOf(host).join(dataFolder(host), id);
}

/** The ids of the installs whose folders a text mentions. The text may be a path, a PATH, or a whole file. */
export function installIdsIn(text: string): string[] {
  return [...text.matchAll(/[\\/]patchbay[\\/]+installed[\\/]+(\w[\w.-]*)/gi)].map((match) => match[1] as string);
}

/** The ids of the installs that an entry, or any other data, mentions. */
export function installIdsInData(data: unknown): string[] {
  if (typeof data === 'string') return installIdsIn(data);
  return typeof data === 'object' && data !== null ? Object.values(data).flatMap(installIdsInData) : [];
}

/** The folder that a plugin may write to. The install's receipt is outside it. */
export function pluginDataFolder(host: ReadHost, install: string): string {
  return pathsOf(host).join(install, 'data');
}

/** The folder, beside the data folder, that records where servers' data was copied. */
export const MOVES_FOLDER = 'data-moves';

export function movesFolder(host: ReadHost): string {
  return pathsOf(host).join(dataFolder(host), '..', MOVES_FOLDER);
}
