// The keys that entries refer to, read from the keychain, and what keeps a server from getting them.
import { exists, type ReadHost } from '../host/host.ts';
import type { Keys } from '../keychain/store.ts';
import { findKeys, replaceKeys } from '../masking/find-keys.ts';
import type { Problem } from '../problem.ts';
import { unresolvedIdentity } from '../servers/compare.ts';
import { keyIdsOf, withKeysFilled } from '../servers/key-reference.ts';
import type { KeyLauncher, Server } from '../servers/server.ts';
import type { Entry } from './entry.ts';
import { originalServer } from './installed-entries.ts';

const LAUNCHER_MISSING: Problem = {
  code: 'launcher-missing',
  message: 'Its key is in the keychain, but the launcher that hands it to the server is missing.',
  hint: 'Move its keys to the keychain again, which puts the launcher back.',
};

function loadedServerOf({ loaded, server }: Entry): Server | undefined {
  return (loaded ?? { server }).server;
}

/** On Windows its program is a Node.js, which the user may have uninstalled. */
async function isInPlace(host: ReadHost, { program, script }: KeyLauncher): Promise<boolean> {
  return (await exists(host, script)) && (!program.includes('\\') || (await exists(host, program)));
}

/**
 * Asks the keychain once, and only if an entry refers to it. `coming` is given for a plan's entries: the keys that it is
 * about to store, along with the launcher.
 */
export async function withStoredKeys(host: ReadHost, entries: readonly Entry[], coming?: Keys): Promise<Entry[]> {
  const idsOf = entries.map((entry) => (entry.keys ? [] : keyIdsOf(loadedServerOf(entry))));
  const ids = [...new Set(idsOf.flat())];
  if (ids.length === 0) return [...entries];
  const [{ storeOf }, { keyMissing }] = await Promise.all([
    import('../keychain/keychain.ts'),
    import('../keychain/store.ts'),
  ]);
  const toRead = ids.filter((id) => !coming?.has(id));
  const stored = toRead.length > 0 ? await storeOf(host).read(host, toRead) : undefined;
  const keys = new Map([...(stored?.ok ? stored.value : []), ...(coming ?? [])]);
  const each = entries.map(async (entry, index): Promise<Entry> => {
    const own = idsOf[index] ?? [];
    if (own.length === 0) return entry;
    const missing = own.find((id) => !keys.has(id));
    if (missing) return { ...entry, keys, keyProblem: stored?.ok === false ? stored.problem : keyMissing(missing) };
    const launcher = loadedServerOf(entry)?.keyLauncher;
    const hasLauncher = launcher !== undefined && (coming !== undefined || (await isInPlace(host, launcher)));
    return { ...entry, keys, keyProblem: hasLauncher ? undefined : LAUNCHER_MISSING };
  });
  return Promise.all(each);
}

/** The server as the user gave it, with those of its keys that have been read in plain text. */
export function serverWithKeys(entry: Entry): Server | undefined {
  const server = originalServer(entry);
  return server && entry.keys ? withKeysFilled(server, entry.keys) : server;
}

function withoutKeys(server: Server): string {
  const blank = new Map(keyIdsOf(server).map((id) => [id, '']));
  return unresolvedIdentity(
    withKeysFilled(
      replaceKeys(server, findKeys(server), () => ''),
      blank,
    ),
  );
}

/** While the keychain has not been read, a reference counts as the plain key that another entry has in its place. */
export function comparableServer(entry: Entry, others: readonly Entry[]): Server | undefined {
  const server = serverWithKeys(entry);
  if (!server || keyIdsOf(server).length === 0) return server;
  const plain = others.flatMap((other) => originalServer(other) ?? []).filter((own) => keyIdsOf(own).length === 0);
  return plain.find((own) => withoutKeys(own) === withoutKeys(server)) ?? server;
}
