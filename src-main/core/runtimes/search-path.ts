// Where an agent looks for a command, and the PATH that its server gets.
import type { LaunchFacts } from '../catalog/launch-facts.ts';
import { searchPathOf, splitSearchPath } from '../host/find-command.ts';
import { isInside, type ReadHost, variable } from '../host/host.ts';
import { findAll } from '../host/path-template.ts';

export interface SearchPaths {
  forCommand: string[];
  forServer: string[];
}

const SYSTEM_FOLDERS = { darwin: /^\/(usr\/)?s?bin$/, linux: /^\/(usr\/(local\/)?)?s?bin$|^\/snap\/bin$/ };

/** The PATH of an app that was started by double-click. Only Windows gives it the user's own. */
export function desktopPath(host: ReadHost): string[] {
  const { platform, systemRoot } = host;
  const folders = searchPathOf(host);
  if (platform === 'win32') return folders;
  return folders.filter(
    (folder) => folder.startsWith(systemRoot) && SYSTEM_FOLDERS[platform].test(folder.slice(systemRoot.length)),
  );
}

/** Our PATH without the folders specific to this terminal or run: an activated environment, or a package's `bin`. */
export function shellPath(host: ReadHost): string[] {
  const isCondaBase = variable(host, 'CONDA_DEFAULT_ENV') === 'base';
  const activated = [variable(host, 'VIRTUAL_ENV'), isCondaBase ? undefined : variable(host, 'CONDA_PREFIX')];
  return searchPathOf(host).filter(
    (folder) =>
      !/[\\/](node_modules|_npx)[\\/]/.test(folder) && !activated.some((root) => root && isInside(host, root, folder)),
  );
}

/** The agent's PATH, as far as the catalog describes it. */
export async function agentPath(host: ReadHost, { path, ownFolders = [] }: LaunchFacts): Promise<string[]> {
  const own = await Promise.all(ownFolders.map(async (spec) => (await findAll(host, [spec])).reverse()));
  return [...new Set([...own.flat(), ...(path === 'shell' ? searchPathOf(host) : desktopPath(host))])];
}

export function withEntryPath(
  host: ReadHost,
  { entryPath }: LaunchFacts,
  agentFolders: string[],
  entryValue: string | undefined,
): SearchPaths {
  if (entryValue === undefined || entryPath === 'ignored') return { forCommand: agentFolders, forServer: agentFolders };
  const own = splitSearchPath(host, entryValue);
  const forServer = entryPath === 'appended' ? [...agentFolders, ...own] : own;
  return { forCommand: entryPath === 'server-only' ? agentFolders : forServer, forServer };
}
