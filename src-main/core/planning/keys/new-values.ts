// Which stored keys get a new value under their old id. That edits no file, so it is right only when every entry that
// refers to the key is to have the new one.
import { groupBy } from '../../group-by.ts';
import type { ReadHost } from '../../host/host.ts';
import { sameEntryRef } from '../../inventory/entry-ref.ts';
import { type Inventory, takeInventory } from '../../inventory/inventory.ts';
import type { Keys } from '../../keychain/store.ts';
import { valuePlacesOf } from '../../masking/find-keys.ts';
import { sameIdentity } from '../../servers/identity.ts';
import { keyIdsIn, keyIdsOf } from '../../servers/key-reference.ts';
import { isOurs } from '../../store/owned-entry.ts';
import { idInPlace, type KeyedChange } from './key-changes.ts';

export interface NewValue {
  keyId: string;
  key: string;
  server: string;
  agents: string[];
}

/** An addition that needs the user's consent to replace the entry must show as a change of its file. */
function isSameServer({ change, old, server }: KeyedChange): boolean {
  if (change.kind !== 'put')
    return change.kind === 'patch' && (change.patch.command === undefined || sameIdentity(old?.server, server));
  return change.overwrites !== undefined && isOurs(old?.owned, old?.server);
}

export async function findNewValues(
  host: ReadHost,
  { query }: Inventory,
  changes: readonly KeyedChange[],
  stored: Keys,
): Promise<NewValue[]> {
  const candidates = changes.filter(isSameServer).flatMap((own) =>
    own.found.flatMap((found) => {
      const keyId = idInPlace(own.old?.server, found);
      // Another variable that shares the key is to keep it. An argument that repeats it follows.
      const isKept = valuePlacesOf(own.server).some(
        ({ field, text }) => field !== 'args' && keyIdsIn(text).includes(keyId ?? ''),
      );
      return keyId && !isKept && stored.get(keyId) !== found.key ? [{ ...own, keyId, key: found.key }] : [];
    }),
  );
  if (candidates.length === 0) return [];
  const { definitions, project } = query;
  const all = await takeInventory(host, {
    definitions,
    project,
    everywhere: true,
    privateNames: 'all',
    skipsPolicy: true,
  });
  const users = [...all.servers, ...all.privateServers].flatMap(({ server, ref }) =>
    keyIdsOf(server).map((id) => ({ id, ref })),
  );
  const usersOf = groupBy(users, ({ id }) => id);
  return [...groupBy(candidates, ({ keyId }) => keyId)].flatMap(([keyId, own]) => {
    const [{ key, name }] = own;
    // Agents that share a file share its entry.
    const isForAll = usersOf
      .get(keyId)
      ?.every(({ ref }) => own.some(({ change }) => sameEntryRef({ ...ref, agent: change.ref.agent }, change.ref)));
    const isAgreed = own.every((other) => other.key === key);
    return isForAll && isAgreed
      ? [{ keyId, key, server: name, agents: own.map(({ change }) => change.ref.agent) }]
      : [];
  });
}
