// Decides where each key of a plan's changes goes: into the keychain, or into the entry. Every kind of change comes
// through here, so that no edit, copy or update puts a moved key back into a file unsaid.
import { cached } from '../../cached.ts';
import type { ReadHost } from '../../host/host.ts';
import type { Inventory } from '../../inventory/inventory.ts';
import { listKeyIds } from '../../keychain/folder.ts';
import { storeOf } from '../../keychain/keychain.ts';
import type { Keys } from '../../keychain/store.ts';
import { type FoundKey, withTexts } from '../../masking/find-keys.ts';
import { keysOf } from '../../masking/keys.ts';
import { aboutServer, type Failure, fail, type Outcome, succeed } from '../../problem.ts';
import { keyIdFor, keyIdsOf, keyOwnerOf, ownerFor, referenceTo } from '../../servers/key-reference.ts';
import { patchBetween } from '../../servers/patch-entry.ts';
import type { Server } from '../../servers/server.ts';
import type { MovedKey } from '../../store/keys-in-history.ts';
import { randomToken } from '../../store/owner.ts';
import type { Change, Equivalent } from '../change.ts';
import { type ChangeSet, joinChangeSets } from '../change-set.ts';
import { type MoveIn, moving, restoring, withPlainKeys, withReferences } from './decide-keys.ts';
import { idInPlace, type KeyedChange, keyedChanges, movableKeys } from './key-changes.ts';
import { type PlannedLauncher, planLauncher } from './launcher.ts';
import { findNewValues, type NewValue } from './new-values.ts';
import { IN_ADDRESS, noKeyToMove, staysPlain, whyKeptPlain } from './obstacles.ts';

export interface PlacedKeys {
  changeSet: Required<ChangeSet>;
  /** The keys that the keychain does not have yet, by id. */
  added: Keys;
  newValues: NewValue[];
  /** The keys to take out of history. */
  moved: MovedKey[];
}

interface Placing {
  host: ReadHost;
  inventory: Inventory;
  launcher: PlannedLauncher;
  stored: Outcome<Keys>;
  /** By the server's part of the id, and then by key: the id that it has, or is to get. */
  ids: Map<string, Map<string, string>>;
  added: Map<string, string>;
  moved: Map<string, MovedKey>;
}

function idsFor({ ids }: Placing, name: string): Map<string, string> {
  return cached(ids, ownerFor(name), () => new Map<string, string>());
}

function tooLong({ host }: Placing, { label, key }: FoundKey): Failure | undefined {
  const { maxBytes } = storeOf(host);
  const bytes = Buffer.byteLength(key);
  if (bytes <= maxBytes) return undefined;
  const message = `${label} is ${bytes} bytes long, and this computer’s keychain takes ${maxBytes} at most.`;
  return fail('key-too-long', message, 'Keep it in the files, or give the server the path of a file that holds it.');
}

/** The ids for the change's plain keys. Unless the user asked, or the server uses the keychain, only for a key that is there already. */
function assignIds(placing: Placing, { name, found, isAsked, isInUse }: KeyedChange): Outcome<Map<string, string>> {
  const { stored, added } = placing;
  const known = idsFor(placing, name);
  const wanted = isAsked || isInUse ? found : found.filter(({ key }) => known.has(key));
  if (wanted.length > 0 && !stored.ok) return stored;
  const refusal = wanted.map((own) => tooLong(placing, own)).find(Boolean);
  if (refusal) return refusal;
  for (const { key, label } of wanted) {
    if (known.has(key)) continue;
    const id = keyIdFor(name, label, randomToken(6));
    known.set(key, id);
    added.set(id, key);
  }
  return succeed(new Map(wanted.map(({ key }) => [key, known.get(key) as string])));
}

/** An argument that repeats a variable's key follows it to its new id. */
function withRepeatsFollowing(next: Server, { old, found }: KeyedChange, { ids }: MoveIn): Server {
  const swaps = found.flatMap((own): [string, string][] => {
    const [was, now] = [own.field !== 'args' && idInPlace(old?.server, own), ids.get(own.key)];
    return was && now ? [[referenceTo(was), referenceTo(now)]] : [];
  });
  return withTexts(next, (text, at) =>
    typeof at === 'string' ? text : swaps.reduce((result, [was, now]) => result.replaceAll(was, now), text),
  );
}

/** The change, made to write `next`. `convert` does to another form of the server what was done to this one. */
function writing({ change, old }: KeyedChange, next: Server, convert: (server: Server) => Server): Change {
  const converted = (equivalents: readonly Equivalent[]): Equivalent[] => [
    ...equivalents.map((own) => ({ ...own, server: convert(own.server) })),
    ...equivalents.map(({ server }) => ({ server })),
  ];
  if (change.kind === 'put')
    return { ...change, server: next, equivalents: [...converted(change.equivalents), { server: change.server }] };
  if (change.kind === 'remove') return { ...change, equivalents: converted(change.equivalents) };
  if (change.kind === 'rewrite') return { ...change, server: next };
  return change.kind === 'patch' && old?.server ? { ...change, patch: patchBetween(old.server, next) } : change;
}

function notDone({ change, name }: KeyedChange, { problem }: Failure): ChangeSet {
  if (change.kind !== 'keys') return { leftOut: [{ agent: change.ref.agent, state: 'refused', problem }] };
  return { unreached: [problem.code === 'key-too-long' ? aboutServer(name, problem) : problem] };
}

/** For an agent that cannot use the launcher. A key that is in the keychain is copied out for it. */
function inPlainText(placing: Placing, keyed: KeyedChange, why: string): ChangeSet {
  const { change, name, file, server, isAsked, isInUse } = keyed;
  const warnings = isAsked || isInUse ? [staysPlain(file, name, why)] : [];
  if (change.kind === 'keys') return { warnings: keysOf(server).length > 0 ? warnings : [] };
  const plain = withPlainKeys(server, placing.stored);
  if (!plain.ok) return notDone(keyed, plain);
  const filled = (other: Server): Server => {
    const own = withPlainKeys(other, placing.stored);
    return own.ok ? own.value : other;
  };
  return { changes: [keyIdsOf(server).length > 0 ? writing(keyed, plain.value, filled) : change], warnings };
}

/** Moves the plain keys of the entry as it is, first. History then has the entry without them, and can still bring it back. */
function movingFirst(placing: Placing, { change, name, file, old }: KeyedChange, more: readonly string[]): Change[] {
  const known = idsFor(placing, name);
  const keys = old?.server ? movableKeys(placing.host, old.server, old).map(({ key }) => key) : [];
  const ids = new Map(
    keys.flatMap((key) => (more.includes(key) && known.has(key) ? [[key, known.get(key) as string]] : [])),
  );
  const keyLauncher = placing.launcher.keyLauncherFor(file);
  const convert = moving({ ids, secrets: old?.server?.secrets, keyLauncher });
  return ids.size > 0 || change.kind === 'keys' ? [{ kind: 'keys', action: 'move', ref: change.ref, convert }] : [];
}

async function placeKeysOf(placing: Placing, keyed: KeyedChange): Promise<ChangeSet> {
  const { host, inventory, launcher, stored } = placing;
  const { change, name, file, old, server, found, isAsked } = keyed;
  const keyLauncher = launcher.keyLauncherFor(file);
  if (change.kind === 'keys' && change.action === 'restore')
    return { changes: [{ ...change, convert: restoring(stored) }] };
  const refers = keyIdsOf(server).length > 0;
  if (found.length === 0 && !refers) {
    const isInAddress =
      isAsked && server.transport !== 'stdio' && keysOf(server).some((key) => server.url.includes(key));
    return {
      changes: change.kind === 'keys' ? [] : [change],
      warnings: isInAddress ? [staysPlain(file, name, IN_ADDRESS)] : [],
    };
  }
  // An entry that has the launcher keeps it, since an edit must not bring its key back into the file.
  const why =
    old?.server?.keyLauncher && server.transport === old.server.transport
      ? undefined
      : await whyKeptPlain(host, inventory, keyed, keyLauncher);
  if (why) return inPlainText(placing, keyed, why);
  const ids = assignIds(placing, keyed);
  if (!ids.ok) return notDone(keyed, ids);
  if (ids.value.size === 0 && !refers) return { changes: [change] };

  const moveIn = { ids: ids.value, keyLauncher };
  const next = withRepeatsFollowing(withReferences(server, moveIn), keyed, moveIn);
  const inKeychain = [
    ...ids.value.keys(),
    ...keyIdsOf(server).flatMap((id) => (stored.ok && stored.value.get(id)) || []),
  ];
  const first = movingFirst(placing, keyed, inKeychain);
  for (const key of isAsked || first.length > 0 ? inKeychain : [])
    placing.moved.set(`${name} ${key}`, { key, server: name });
  const isInAddress =
    next.transport !== 'stdio' && keysOf({ ...next, secrets: inKeychain }).some((key) => next.url.includes(key));
  return {
    changes:
      change.kind === 'keys'
        ? first
        : [...first, writing(keyed, next, (other) => withReferences(other, { ...moveIn, secrets: server.secrets }))],
    installs: launcher.installs.map((step) => ({ entry: change.ref, step })),
    warnings: isInAddress ? [staysPlain(file, name, IN_ADDRESS)] : [],
  };
}

/** An entry that gives way to a renamed one may hold a key that is being moved. */
function removalOf(placing: Placing, keyed: KeyedChange): ChangeSet {
  const moved = [...idsFor(placing, keyed.name).keys()].filter((key) => placing.moved.has(`${keyed.name} ${key}`));
  const first = movingFirst(placing, keyed, moved);
  const moveIn = {
    ids: idsFor(placing, keyed.name),
    secrets: keyed.server.secrets,
    keyLauncher: placing.launcher.keyLauncherFor(keyed.file),
  };
  return {
    changes: [
      ...first,
      first.length > 0 ? writing(keyed, keyed.server, (other) => withReferences(other, moveIn)) : keyed.change,
    ],
  };
}

function needsStore(
  { change, name, server, old, found, isAsked, isInUse }: KeyedChange,
  owners: ReadonlySet<string>,
): boolean {
  if (change.kind === 'remove') return false;
  // An entry that comes back in place of a removed one may be the only one with a reference.
  if (change.kind === 'keys') return isAsked || isInUse || owners.has(ownerFor(name));
  const isNewReference = keyIdsOf(server).some((id) => !keyIdsOf(old?.server).includes(id));
  return isNewReference || (found.length > 0 && (isAsked || isInUse || owners.has(ownerFor(name))));
}

/** The keys of these servers. The keychain is not asked for a change that can do without it. */
async function readStored(host: ReadHost, all: readonly KeyedChange[]): Promise<Outcome<Keys>> {
  const noted = await listKeyIds(host);
  const owners = new Set(noted.map(keyOwnerOf));
  const needing = all.filter((keyed) => needsStore(keyed, owners));
  if (needing.length === 0) return succeed(new Map());
  const names = new Set(needing.map(({ name }) => ownerFor(name)));
  const referred = needing.flatMap(({ server, old }) => [...keyIdsOf(server), ...keyIdsOf(old?.server)]);
  return storeOf(host).read(host, [...new Set([...noted.filter((id) => names.has(keyOwnerOf(id))), ...referred])]);
}

export async function placeKeys(host: ReadHost, inventory: Inventory, given: Required<ChangeSet>): Promise<PlacedKeys> {
  const keyed = keyedChanges(host, inventory, given.changes);
  const all = keyed.filter((own) => own !== undefined);
  const [stored, launcher] = await Promise.all([readStored(host, all), planLauncher(host)]);
  const placing: Placing = {
    host,
    inventory,
    launcher,
    stored,
    ids: new Map(),
    added: new Map(),
    moved: new Map(),
  };
  const keys = stored.ok ? stored.value : new Map<string, string>();
  const newValues = stored.ok ? await findNewValues(host, inventory, all, keys) : [];
  const fresh = new Set(newValues.map(({ keyId }) => keyId));
  for (const [id, key] of keys)
    if (!fresh.has(id)) cached(placing.ids, keyOwnerOf(id), () => new Map<string, string>()).set(key, id);
  // An id that an entry refers to goes before an equal key that is kept for an undo, or under a former name.
  for (const { name, old, server } of all)
    for (const id of [...keyIdsOf(server), ...keyIdsOf(old?.server)])
      if (keys.has(id) && !fresh.has(id)) idsFor(placing, name).set(keys.get(id) as string, id);
  for (const { server, key, keyId } of newValues) idsFor(placing, server).set(key, keyId);

  const placed: (ChangeSet | undefined)[] = [];
  for (const own of keyed)
    placed.push(own && own.change.kind !== 'remove' ? await placeKeysOf(placing, own) : undefined);
  const each = given.changes.map((change, index): ChangeSet => {
    const own = keyed[index];
    return placed[index] ?? (own ? removalOf(placing, own) : { changes: [change] });
  });
  const changeSet = joinChangeSets([{ ...given, changes: [] }, ...each]);
  const isMove = ({ kind }: Change): boolean => kind === 'keys';
  if (given.changes.some(isMove) && !changeSet.changes.some(isMove) && changeSet.unreached.length === 0)
    changeSet.unreached.push(noKeyToMove('There is no key'));
  const isRefused = ({ agents }: NewValue): boolean => changeSet.leftOut.some(({ agent }) => agents.includes(agent));
  return {
    changeSet,
    added: placing.added,
    newValues: newValues.filter((own) => !isRefused(own)),
    moved: [...placing.moved.values()],
  };
}
