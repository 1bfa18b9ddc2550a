// The projects that this computer knows, and the window's remembered choice among them.
import { withLock } from '../applying/lock.ts';
import { replaceOwnFile } from '../applying/safe-write.ts';
import { type CatalogOptions, listAgents } from '../catalog/catalog.ts';
import { showInvisible } from '../formats/invisible.ts';
import { hashOf } from '../hash.ts';
import { type Host, quietly, type ReadHost } from '../host/host.ts';
import { createFolders } from '../host/write-files.ts';
import type { Entry } from '../inventory/entry.ts';
import { takeInventory } from '../inventory/inventory.ts';
import { findKnownProjects } from '../inventory/known-projects.ts';
import { readLedger } from '../store/ledger.ts';
import { type PlaceChoice, placeChoicePath, readPlaceChoice } from '../store/place-choice.ts';
import { stateFolder, storedBytes } from '../store/state-files.ts';

export { type PlaceChoice, readPlaceChoice };

export interface ListedProject {
  path: string;
  /** `unreachable`: it may not be read, or its disk is not there. */
  state: 'present' | 'unreachable';
  /** The ids of the agents that have been used in it. */
  agents: string[];
  /** The names of its own servers. */
  servers: string[];
  /** The names of the user's servers that are switched off in it, in some agent. */
  off: string[];
}

const MOST_PICKED = 50;

/** What a window calls a project. */
export function projectIdOf(path: string): string {
  return hashOf(path).slice(0, 20);
}

/** Leaves out the folders that are gone, and the home unless it has servers as a project. */
export async function listProjects(host: ReadHost): Promise<ListedProject[]> {
  const { servers, knownProjects = [] } = await takeInventory(host, { everywhere: true });
  const namesOf = (entries: readonly Entry[]): string[] =>
    [...new Set(entries.map(({ ref }) => showInvisible(ref.name)))].sort();
  return knownProjects.flatMap(({ path, state, agents, isHome }) => {
    const own = namesOf(servers.filter(({ file }) => file.project === path));
    const off = namesOf(servers.filter(({ offIn }) => offIn?.includes(path)));
    return state === 'gone' || (isHome && own.length + off.length === 0)
      ? []
      : { path, state, agents, servers: own, off };
  });
}

/** The folders of the known projects that can be opened now. No project's files are read. */
export async function projectFolders(
  host: ReadHost,
  options: CatalogOptions,
): Promise<{ path: string; isHome?: boolean }[]> {
  const known = await findKnownProjects(host, listAgents(options), await readLedger(host, options));
  return known.filter(({ state }) => state === 'present');
}

/** `picked` is a folder from a dialog. A choice that cannot be saved still holds until the window closes. */
export async function rememberPlace(
  host: Host,
  choice: Partial<Pick<PlaceChoice, 'view' | 'project'>>,
  picked?: string,
): Promise<void> {
  const target = placeChoicePath(host);
  async function save(owner: string): Promise<void> {
    const before = await readPlaceChoice(host);
    const folders = [...new Set([picked ?? [], before.picked].flat())].slice(0, MOST_PICKED);
    await replaceOwnFile(host, target, storedBytes({ ...before, ...choice, picked: folders }), owner);
  }
  await quietly(createFolders(host, stateFolder(host)).then(() => withLock(host, { target }, save)));
}
