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

/** The ids of the installs that a text leads into: a path, a PATH, or a whole file with its escapes. */
export function installIdsIn(text: string): string[] {
  return [...text.matchAll(/[\\/]patchbay[\\/]+installed[\\/]+(\w[\w.-]*)/gi)].map((match) => match[1] as string);
}

/** The same for an entry, or any other data. */
export function installIdsInData(data: unknown): string[] {
  if (typeof data === 'string') return installIdsIn(data);
  return typeof data === 'object' && data !== null ? Object.values(data).flatMap(installIdsInData) : [];
}

/** The folder that a plugin may write to. It stands apart from its install's receipt. */
export function pluginDataFolder(host: ReadHost, install: string): string {
  return pathsOf(host).join(install, 'data');
}

/** Beside the data folder. It has the notes on where servers' data was taken. */
export const MOVES_FOLDER = 'data-moves';

export function movesFolder(host: ReadHost): string {
  return pathsOf(host).join(dataFolder(host), '..', MOVES_FOLDER);
}
