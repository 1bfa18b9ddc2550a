// A change as the keychain sees it: the entry as it is, the server that it is to start, and the keys in question.

import { cached } from '../../cached.ts';
import { groupBy } from '../../group-by.ts';
import type { ReadHost } from '../../host/host.ts';
import type { Entry } from '../../inventory/entry.ts';
import type { EntryList } from '../../inventory/entry-list.ts';
import { sameEntryRef } from '../../inventory/entry-ref.ts';
import { type Inventory, listAt } from '../../inventory/inventory.ts';
import { isInOwnSyntax } from '../../inventory/portable.ts';
import { type FoundKey, findKeys, valuePlacesOf } from '../../masking/find-keys.ts';
import { isReference, withoutScheme } from '../../masking/mask-text.ts';
import { keyIdsIn, keyIdsOf, referenceTo } from '../../servers/key-reference.ts';
import { patchedServer } from '../../servers/patch-entry.ts';
import type { Server } from '../../servers/server.ts';
import { isPlaceholder } from '../../sources/answers.ts';
import type { Change, KeysChange, PatchChange, Put, Removal, Rewrite } from '../change.ts';
import { withRepeatedKeys } from '../kept-keys.ts';

export interface KeyedChange {
  change: Put | Rewrite | PatchChange | KeysChange | Removal;
  name: string;
  file: EntryList;
  old?: Entry;
  server: Server;
  /** The user asked for the keychain. */
  isAsked: boolean;
  /** Some entry of this name has a key in the keychain, so a new key goes there too. */
  isInUse: boolean;
  /** The plain keys that may go there. */
  found: FoundKey[];
}

const realKeys = new WeakMap<Server, FoundKey[]>();

/** The keys that the user can move. A placeholder is none, nor is a value that the agent puts together itself. */
export function movableKeys(host: ReadHost, server: Server, entry: Entry | undefined): FoundKey[] {
  const real = cached(realKeys, server, () => findKeys(server).filter(({ key }) => !isPlaceholder(host, key)));
  return real.filter(({ field, text }) => !(entry && isInOwnSyntax(entry, field, text)));
}

/** The id of the one key that the old server had in a place. An argument is known by its flag. */
export function idInPlace(
  old: Server | undefined,
  { field, label }: Pick<FoundKey, 'field' | 'label'>,
): string | undefined {
  const same = (old ? valuePlacesOf(old) : []).filter(
    (own) => own.field === field && own.label.toLowerCase() === label.toLowerCase(),
  );
  const [id, second] = same.flatMap(({ text }) => keyIdsIn(text));
  return second ? undefined : id;
}

/** A value that takes a stored key's place is a key, whatever it looks like. */
function withSuccessorsKnown(server: Server, old: Server | undefined): Server {
  const had = old ? valuePlacesOf(old) : [];
  const successors = valuePlacesOf(server).flatMap(({ at, text }) => {
    const was = typeof at === 'string' ? withoutScheme(had.find((own) => own.at === at)?.text ?? '') : '';
    return was === referenceTo(keyIdsIn(was)[0] ?? '') && !isReference(text) ? [withoutScheme(text)] : [];
  });
  return { ...server, secrets: [...(server.secrets ?? []), ...successors] };
}

function serverAfter(change: KeyedChange['change'], old: Server | undefined): Server | undefined {
  if (change.kind === 'put' || change.kind === 'rewrite') return withSuccessorsKnown(change.server, old);
  if (change.kind !== 'patch') return old;
  return old && withSuccessorsKnown(patchedServer(old, withRepeatedKeys(old, change.patch)), old);
}

/** In the order of `changes`, with undefined for one that involves no server. */
export function keyedChanges(
  host: ReadHost,
  inventory: Inventory,
  changes: readonly Change[],
): (KeyedChange | undefined)[] {
  const byName = groupBy([...inventory.servers, ...inventory.privateServers], ({ ref }) => ref.name);
  return changes.map((change) => {
    const { kind } = change;
    if (kind !== 'put' && kind !== 'rewrite' && kind !== 'patch' && kind !== 'keys' && kind !== 'remove')
      return undefined;
    const namesakes: readonly Entry[] = byName.get(change.ref.name) ?? [];
    const old = namesakes.find(({ ref }) => sameEntryRef(ref, change.ref));
    const [file, server] = [listAt(inventory, change.ref), serverAfter(change, old?.server)];
    if (!file || !server) return undefined;
    const isAsked = (kind === 'put' && change.keychain === true) || (kind === 'keys' && change.action === 'move');
    const isInUse = [server, ...namesakes.map((entry) => entry.server)].some((own) => keyIdsOf(own).length > 0);
    // Unasked, a key that the entry has in plain text stays where it is.
    const had = isAsked || !old?.server ? [] : findKeys(old.server);
    const isPlainEntry = !isAsked && had.length > 0 && keyIdsOf(old?.server).length === 0;
    const isNew = ({ key }: FoundKey): boolean => !had.some((own) => own.key === key);
    const found = isPlainEntry ? [] : movableKeys(host, server, old).filter(isNew);
    const name = (kind === 'remove' && change.successor?.name) || change.ref.name;
    return { change, name, file, old, server, isAsked, isInUse, found };
  });
}
