// Decides where each key of a plan's changes goes: into the keychain, or into the entry. Every kind of change comes
// through here, so that no edit, copy or update puts a moved key back into a file unsaid.
import type { ReadHost } from '../../host/host.ts';
import type { Inventory } from '../../inventory/inventory.ts';
import type { Keys } from '../../keychain/store.ts';
import { withTexts } from '../../masking/find-keys.ts';
import { keysOf } from '../../masking/keys.ts';
import { aboutServer, type Failure, type Outcome, type Problem } from '../../problem.ts';
import { keyIdsOf, referenceTo } from '../../servers/key-reference.ts';
import { patchBetween } from '../../servers/patch-entry.ts';
import type { Server } from '../../servers/server.ts';
import type { MovedKey } from '../../store/keys-in-history.ts';
import type { Change, Equivalent } from '../change.ts';
import { type ChangeSet, joinChangeSets } from '../change-set.ts';
import { moving, restoring, withPlainKeys, withReferences } from './decide-keys.ts';
import { idInPlace, type KeyedChange, keyedChanges, movableKeys } from './key-changes.ts';
import { createKeyIds, type KeyIds, readStoredKeys } from './key-ids.ts';
import { type PlannedLauncher, planLauncher } from './launcher.ts';
import { findNewValues, type NewValue } from './new-values.ts';
import { hasKeyInAddress, IN_ADDRESS, launcherRefuses, noKeyToMove, staysPlain, whyKeptPlain } from './obstacles.ts';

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
  changes: readonly Change[];
  launcher: PlannedLauncher;
  stored: Outcome<Keys>;
  ids: KeyIds;
  /** By id. */
  moved: Map<string, MovedKey>;
}

/** By key, its id. */
type Ids = ReadonlyMap<string, string>;

/** An argument that repeats a variable's key follows it to its new id. */
function withRepeatsFollowing(next: Server, { old, found }: KeyedChange, ids: Ids): Server {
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
function inPlainText({ stored }: Placing, keyed: KeyedChange, why: string): ChangeSet {
  const { change, name, file, server, isAsked, isInUse } = keyed;
  const warnings = isAsked || isInUse ? [staysPlain(file, name, why)] : [];
  if (change.kind === 'keys') return { warnings: keysOf(server).length > 0 ? warnings : [] };
  const plain = withPlainKeys(server, stored);
  if (!plain.ok) return notDone(keyed, plain);
  const filled = (other: Server): Server => {
    const own = withPlainKeys(other, stored);
    return own.ok ? own.value : other;
  };
  return { changes: [keyIdsOf(server).length > 0 ? writing(keyed, plain.value, filled) : change], warnings };
}

/**
 * Moves these keys out of the entry as it is, before anything else is done to it. History then has the entry without
 * them, and can still bring it back.
 */
function movingFirst({ host, launcher }: Placing, { change, file, old }: KeyedChange, keys: Ids): Change[] {
  const had = old?.server ? movableKeys(host, old.server, old) : [];
  const ids = new Map([...keys].filter(([key]) => had.some((own) => own.key === key)));
  const convert = moving({ ids, secrets: old?.server?.secrets, keyLauncher: launcher.keyLauncherFor(file) });
  return ids.size > 0 || change.kind === 'keys' ? [{ kind: 'keys', action: 'move', ref: change.ref, convert }] : [];
}

function addressWarnings({ file, name, server }: KeyedChange): Problem[] {
  return hasKeyInAddress(server) ? [staysPlain(file, name, IN_ADDRESS)] : [];
}

function inKeychain(placing: Placing, keyed: KeyedChange, ids: Ids): ChangeSet {
  const { launcher, moved } = placing;
  const { change, name, file, server, isAsked } = keyed;
  const moveIn = { ids, secrets: server.secrets, keyLauncher: launcher.keyLauncherFor(file) };
  const next = withRepeatsFollowing(withReferences(server, moveIn), keyed, ids);
  const keys = new Map([...placing.ids.of(name)].filter(([, id]) => keyIdsOf(next).includes(id)));
  const first = movingFirst(placing, keyed, keys);
  if (isAsked || first.length > 0) for (const [key, id] of keys) moved.set(id, { id, key, server: name });
  return {
    changes:
      change.kind === 'keys' ? first : [...first, writing(keyed, next, (other) => withReferences(other, moveIn))],
    installs: launcher.installs.map((step) => ({ entry: change.ref, step })),
    warnings: addressWarnings(keyed),
  };
}

/** The declined downloads are listed, so that they can be allowed. */
function withoutDownloads(placing: Placing, keyed: KeyedChange): ChangeSet {
  const steps = keyed.isAsked ? placing.launcher.installs : [];
  return {
    ...inPlainText(placing, keyed, 'the launcher needs a download that was not allowed'),
    installs: steps.map((step) => ({ entry: keyed.change.ref, step: { ...step, state: 'declined' } })),
  };
}

async function placeKeysOf(placing: Placing, keyed: KeyedChange): Promise<ChangeSet> {
  const { host, inventory, changes, launcher, stored } = placing;
  const { change, file, old, server, found, isAsked } = keyed;
  if (change.kind === 'keys' && change.action === 'restore')
    return { changes: [{ ...change, convert: restoring(stored) }] };
  const refers = keyIdsOf(server).length > 0;
  if (found.length === 0 && !refers)
    return { changes: change.kind === 'keys' ? [] : [change], warnings: isAsked ? addressWarnings(keyed) : [] };
  // An entry that has the launcher keeps it, since an edit must not bring its key back into the file.
  const hasLauncher = old?.server?.keyLauncher !== undefined && server.transport === old.server.transport;
  const keyLauncher = launcher.keyLauncherFor(file);
  const refusal = hasLauncher ? await launcherRefuses(host, keyed, keyLauncher) : undefined;
  if (refusal) return notDone(keyed, refusal);
  const why = hasLauncher ? undefined : await whyKeptPlain(host, inventory, keyed, keyLauncher, changes);
  if (why) return inPlainText(placing, keyed, why);
  if (change.kind === 'put' && change.declinesDownloads && launcher.installs.length > 0)
    return withoutDownloads(placing, keyed);
  const ids = placing.ids.assign(keyed);
  if (!ids.ok) return notDone(keyed, ids);
  return ids.value.size > 0 || refers ? inKeychain(placing, keyed, ids.value) : { changes: [change] };
}

/** An entry that gives way to a renamed one may hold a key that is being moved. */
function removalOf(placing: Placing, keyed: KeyedChange): ChangeSet {
  const { change, name, file, server } = keyed;
  const ids = new Map([...placing.ids.of(name)].filter(([, id]) => placing.moved.has(id)));
  const first = movingFirst(placing, keyed, ids);
  const moveIn = { ids, secrets: server.secrets, keyLauncher: placing.launcher.keyLauncherFor(file) };
  return {
    changes: [...first, first.length > 0 ? writing(keyed, server, (other) => withReferences(other, moveIn)) : change],
  };
}

export async function placeKeys(host: ReadHost, inventory: Inventory, given: Required<ChangeSet>): Promise<PlacedKeys> {
  const keyed = keyedChanges(host, inventory, given.changes);
  const all = keyed.filter((own) => own !== undefined);
  const [stored, launcher] = await Promise.all([readStoredKeys(host, all), planLauncher(host)]);
  const newValues = stored.ok ? await findNewValues(host, inventory, all, stored.value) : [];
  const ids = createKeyIds(host, all, stored, newValues);
  const placing: Placing = { host, inventory, changes: given.changes, launcher, stored, ids, moved: new Map() };

  // Removals come last, since they depend on which keys the others move.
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
    added: ids.added,
    newValues: newValues.filter((own) => !isRefused(own)),
    moved: [...placing.moved.values()],
  };
}
