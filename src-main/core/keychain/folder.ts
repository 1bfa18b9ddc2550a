// The folder that holds the launcher, and a note of each key that Patchbay has put into the keychain.
import { dataFolder } from '../host/data-folder.ts';
import { pathsOf, quietly, type ReadHost } from '../host/host.ts';

/** Agents' files point into it, so it is beside the installs and not in the app. */
export function keychainFolder(host: ReadHost): string {
  return pathsOf(host).join(dataFolder(host), '..', 'keychain');
}

export function keyNotesFolder(host: ReadHost): string {
  return pathsOf(host).join(keychainFolder(host), 'keys');
}

export function keyNotePath(host: ReadHost, id: string): string {
  return pathsOf(host).join(keyNotesFolder(host), `${id}.json`);
}

/** A note is written before its key and deleted after it, so every key of ours has one. */
export async function listKeyIds(host: ReadHost): Promise<string[]> {
  const names = (await quietly(host.files.list(keyNotesFolder(host)))) ?? [];
  return names.flatMap((name) => /^([\w.-]+)\.json$/.exec(name)?.[1] ?? []);
}
