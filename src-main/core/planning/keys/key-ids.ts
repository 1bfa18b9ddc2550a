// Which id each key of a plan has in the keychain, or is to get. One server's key has one id, for all agents.
import { cached } from '../../cached.ts';
import type { ReadHost } from '../../host/host.ts';
import { listKeyIds } from '../../keychain/folder.ts';
import { storeOf } from '../../keychain/keychain.ts';
import type { Keys } from '../../keychain/store.ts';
import type { FoundKey } from '../../masking/find-keys.ts';
import { type Failure, fail, type Outcome, succeed } from '../../problem.ts';
import { keyIdFor, keyIdsOf, keyOwnerOf, ownerFor } from '../../servers/key-reference.ts';
import { randomToken } from '../../store/owner.ts';
import type { KeyedChange } from './key-changes.ts';
import type { NewValue } from './new-values.ts';

export interface KeyIds {
  /** The keys that the keychain does not have yet, by id. */
  added: Keys;
  /** By key, the ids of one server. */
  of(name: string): ReadonlyMap<string, string>;
  /** The ids for a change's plain keys. Unless it is asked for or in use, the keychain takes no new key. */
  assign(change: KeyedChange): Outcome<Map<string, string>>;
}

function referredBy({ server, old }: KeyedChange): string[] {
  return [...keyIdsOf(server), ...keyIdsOf(old?.server)];
}

function needsStore(keyed: KeyedChange, owners: ReadonlySet<string>): boolean {
  const { change, name, server, old, found, isAsked, isInUse } = keyed;
  const mayHaveKeys = isAsked || isInUse || owners.has(ownerFor(name));
  if (change.kind === 'remove') return false;
  // An entry that comes back in place of a removed one may be the only one with a reference.
  if (change.kind === 'keys') return mayHaveKeys;
  return keyIdsOf(server).some((id) => !keyIdsOf(old?.server).includes(id)) || (found.length > 0 && mayHaveKeys);
}

/** The keys of these servers. The keychain is not asked for a change that can do without it. */
export async function readStoredKeys(host: ReadHost, changes: readonly KeyedChange[]): Promise<Outcome<Keys>> {
  const noted = await listKeyIds(host);
  const owners = new Set(noted.map(keyOwnerOf));
  const needing = changes.filter((keyed) => needsStore(keyed, owners));
  if (needing.length === 0) return succeed(new Map());
  const names = new Set(needing.map(({ name }) => ownerFor(name)));
  return storeOf(host).read(host, [
    ...new Set([...noted.filter((id) => names.has(keyOwnerOf(id))), ...needing.flatMap(referredBy)]),
  ]);
}

function tooLong(host: ReadHost, { label, key }: FoundKey): Failure | undefined {
  const { maxBytes } = storeOf(host);
  const bytes = Buffer.byteLength(key);
  if (bytes <= maxBytes) return undefined;
  const message = `${label} is ${bytes} bytes long, and this computer’s keychain takes ${maxBytes} at most.`;
  return fail('key-too-long', message, 'Keep it in the files, or give the server the path of a file that holds it.');
}

export function createKeyIds(
  host: ReadHost,
  changes: readonly KeyedChange[],
  stored: Outcome<Keys>,
  newValues: readonly NewValue[],
): KeyIds {
  const byOwner = new Map<string, Map<string, string>>();
  const ofOwner = (owner: string): Map<string, string> => cached(byOwner, owner, () => new Map<string, string>());
  const of = (name: string): Map<string, string> => ofOwner(ownerFor(name));
  const keys = new Map(stored.ok ? stored.value : []);
  for (const { keyId, key } of newValues) keys.set(keyId, key);
  for (const [id, key] of keys) ofOwner(keyOwnerOf(id)).set(key, id);
  // An id that an entry refers to goes before an equal key that is kept for an undo. It may be from a former name.
  for (const change of changes)
    for (const id of referredBy(change)) if (keys.has(id)) of(change.name).set(keys.get(id) as string, id);
  const added = new Map<string, string>();

  function assign({ name, found, isAsked, isInUse }: KeyedChange): Outcome<Map<string, string>> {
    const known = of(name);
    const wanted = isAsked || isInUse ? found : found.filter(({ key }) => known.has(key));
    if (wanted.length > 0 && !stored.ok) return stored;
    const refusal = wanted.map((own) => tooLong(host, own)).find(Boolean);
    if (refusal) return refusal;
    for (const { key, label } of wanted) {
      if (known.has(key)) continue;
      const id = keyIdFor(name, label, randomToken(6));
      known.set(key, id);
      added.set(id, key);
    }
    return succeed(new Map(wanted.map(({ key }) => [key, known.get(key) as string])));
  }
  return { added, of, assign };
}
