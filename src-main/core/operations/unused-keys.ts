// Deletes the keys that no entry refers to any more, and the launcher with the last of them.
import { sweepWork } from '../applying/install/stage.ts';
import { removeKey, removeLauncher } from '../applying/keychain-writes.ts';
import type { CatalogOptions } from '../catalog/catalog.ts';
import { exists, type Host } from '../host/host.ts';
import { findMentions } from '../inventory/unused-installs.ts';
import { keychainFolder, listKeyIds } from '../keychain/folder.ts';
import { fail, type Outcome, succeed } from '../problem.ts';
import { namesKeyLauncher } from '../servers/key-launcher.ts';
import { keyIdsIn, keyOwnerOf, ownerFor } from '../servers/key-reference.ts';
import { readLedger } from '../store/ledger.ts';

export interface UnusedKeysOptions extends CatalogOptions {
  /** Only the keys that were stored for these servers. By default, all. */
  servers?: readonly string[];
  /** With `servers`: these keys too. */
  ids?: readonly string[];
  /** The user has agreed to lose the keys, so they also go where a file that referred to them cannot be found. */
  isAgreed?: boolean;
}

const LAUNCHER = 'the launcher';

function mentionsIn(text: string): string[] {
  return [...keyIdsIn(text), ...(namesKeyLauncher(text) ? [LAUNCHER] : [])];
}

/** A file that is not there may have been moved with its project, or renamed for a while, and has no other copy of its keys. */
async function keysOfMissingFiles(host: Host, options: CatalogOptions): Promise<string[]> {
  const each = (await readLedger(host, options)).files.map(async ({ path, ownedEntries }) =>
    (await exists(host, path)) ? [] : ownedEntries.flatMap(({ keyIds = [] }) => keyIds),
  );
  return (await Promise.all(each)).flat();
}

/** Gives the ids of the deleted keys. When in doubt, a key counts as used. */
export async function removeUnusedKeys(host: Host, options: UnusedKeysOptions = {}): Promise<Outcome<string[]>> {
  if (!(await exists(host, keychainFolder(host)))) return succeed([]);
  const { ids: used, unreadProjects } = await findMentions(host, options, mentionsIn);
  const noted = await listKeyIds(host);
  // Another run may have stored a key, and not yet written the entry for it.
  if (!used || unreadProjects.length > 0 || (await sweepWork(host)).isBusy)
    return fail(
      'keys-kept',
      `The keys stay in the keychain, since ${unreadProjects[0] ?? 'a file that may refer to them'} cannot be read now.`,
      'Clear history once it can be read, which deletes the keys that are not in use.',
    );
  if (!options.isAgreed) for (const id of await keysOfMissingFiles(host, options)) used.add(id);
  const owners = options.servers && new Set(options.servers.map(ownerFor));
  const unused = noted.filter(
    (id) => !used.has(id) && (!owners || owners.has(keyOwnerOf(id)) || options.ids?.includes(id)),
  );
  for (const id of unused) {
    const removed = await removeKey(host, id);
    if (!removed.ok)
      return {
        ok: false,
        problem: { ...removed.problem, message: `The keys stay in the keychain. ${removed.problem.message}` },
      };
  }
  if (unused.length === noted.length && !used.has(LAUNCHER)) await removeLauncher(host);
  return succeed(unused);
}
