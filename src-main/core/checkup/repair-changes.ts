// Turns a repair into changes. Apart from `repairs.ts`, so that a checkup does not load the planner.
import { launchFactsOf } from '../catalog/launch-facts.ts';
import { isMap } from '../formats/data.ts';
import type { ReadHost } from '../host/host.ts';
import { staleFailure } from '../host/system-failure.ts';
import type { Entry } from '../inventory/entry.ts';
import { isLive } from '../inventory/entry-list.ts';
import { sameEntryRef } from '../inventory/entry-ref.ts';
import { type Inventory, listAt } from '../inventory/inventory.ts';
import { portableEntry } from '../inventory/portable.ts';
import { acceptedName } from '../inventory/refused-name.ts';
import { changesToAdd } from '../planning/adding.ts';
import type { Change } from '../planning/change.ts';
import { type ChangeSet, joinChangeSets } from '../planning/change-set.ts';
import { changesToPatch, patchToLaunch } from '../planning/editing.ts';
import { checkAgainstPolicy } from '../planning/policy.ts';
import { needsLauncher, throughLauncher } from '../planning/render.ts';
import { type EntryFault, repairEntry } from '../planning/repair-entry.ts';
import { noSuchServer } from '../planning/switch-and-remove.ts';
import { withBareCommand } from '../runtimes/bare-command.ts';
import { resolveLaunch } from '../runtimes/launch.ts';
import { hasSpace } from '../runtimes/windows-shell.ts';
import { withoutLauncher } from '../servers/launcher.ts';
import { readLimits } from '../servers/limits.ts';
import { dialectOf, isMarkedOff, readEntry } from '../servers/read-entry.ts';
import { whyRejected } from '../servers/rejection.ts';
import type { Server, StdioServer } from '../servers/server.ts';
import { renameEntry } from '../servers/write-entry.ts';
import { wasAddedByUs } from '../store/owned-entry.ts';

import type { Repair } from './repairs.ts';

async function spellingOut(host: ReadHost, inventory: Inventory, entry: Entry, old: StdioServer): Promise<ChangeSet> {
  const facts = launchFactsOf(entry.file.location.agent.mcp);
  const bare = host.platform === 'win32' && hasSpace(old.command) ? await withBareCommand(host, old) : old;
  const { command, args } = bare as StdioServer;
  const given = { ...old, args, command: command.replace(/^.*[\\/](?=(node|npx)$)/, '') };
  const hasFolder = readLimits(entry.file.location, entry.form, entry.raw.value).folder !== undefined;
  const cwd = entry.file.project ?? host.cwd;
  const { server, note, folder } = await resolveLaunch({ ...host, cwd }, given, facts, hasFolder);
  const changeSet = await changesToPatch(host, inventory, entry, patchToLaunch(old, server), false, { folder });
  return joinChangeSets([changeSet, { notes: note ? [note] : [] }]);
}

async function changesToAddLauncher(
  host: ReadHost,
  inventory: Inventory,
  entry: Entry,
  server: StdioServer,
): Promise<ChangeSet> {
  const launched = throughLauncher(host, server);
  if (!launched.ok) return { unreached: [launched.problem] };
  const { command, args } = launched.value;
  return changesToPatch(host, inventory, entry, { command, args }, false);
}

async function changesToCorrect(
  host: ReadHost,
  inventory: Inventory,
  entry: Entry,
  fault: EntryFault,
): Promise<ChangeSet> {
  const { ref, file, raw } = entry;
  const repaired = readEntry(dialectOf(file.location), ref.name, repairEntry(file, ref.name, raw.value, fault));
  const allowed = await checkAgainstPolicy(host, inventory, file, repaired ? [repaired.server] : []);
  if (!allowed.ok) return { unreached: [allowed.problem] };
  const correction: ChangeSet = { changes: [{ kind: 'repair-entry', ref, fault }] };
  const server = repaired?.server;
  // A path that is written out in full may have gained a space.
  if (server?.transport !== 'stdio' || !needsLauncher(file.location.agent, server)) return correction;
  return joinChangeSets([correction, await changesToAddLauncher(host, inventory, { ...entry, server }, server)]);
}

async function changesToMove(host: ReadHost, inventory: Inventory, entry: Entry): Promise<ChangeSet> {
  const isTaken = inventory.servers.some(
    ({ ref, file }) => ref.agent === entry.ref.agent && ref.name === entry.ref.name && isLive(file),
  );
  if (isTaken) return { unreached: [staleFailure(entry.ref.path).problem] };
  const portable = portableEntry(entry);
  if (!portable.ok) return { unreached: [portable.problem] };
  const { location, project } = entry.file;
  const { server, limits } = portable.value;
  const isInUsualForm = location.facts.forms === location.agent.mcp?.file.forms;
  const base = isInUsualForm && !whyRejected(location, server.name, entry.raw.value) ? entry.raw.value : undefined;
  const added = await changesToAdd(host, inventory, { server, limits, agents: [location.agent], project, base });
  const isAdopted = !wasAddedByUs(entry.owned);
  const changes = (added.changes ?? []).map((change) => (change.kind === 'put' ? { ...change, isAdopted } : change));
  const [put] = changes;
  if (put?.kind !== 'put' || location.role !== 'ignored' || location.isReadElsewhere) return { ...added, changes };
  const equivalents = [{ server: entry.server ?? server }];
  const removal: Change = { kind: 'remove', ref: entry.ref, equivalents, needs: put.ref.path };
  return { ...added, changes: [...changes, removal] };
}

/** The entry's data is kept whole, and stays in its file. */
function changesToRename(entry: Entry, old: Server): ChangeSet {
  const { ref, raw, file } = entry;
  const name = acceptedName(entry);
  if (name === undefined || !isMap(raw.value)) return { unreached: [staleFailure(ref.path).problem] };
  const successor = { ...ref, name };
  const isAdopted = !wasAddedByUs(entry.owned);
  const base = renameEntry(file.location.facts, raw.value, name);
  return {
    changes: [
      { kind: 'put', ref: successor, server: { ...old, name }, limits: {}, equivalents: [], base, isAdopted },
      { kind: 'remove', ref, equivalents: [{ server: withoutLauncher(old) }], successor },
    ],
  };
}

async function changesToBridge(host: ReadHost, inventory: Inventory, entry: Entry): Promise<ChangeSet> {
  const portable = portableEntry(entry);
  if (!portable.ok) return { unreached: [portable.problem] };
  const { server, limits } = portable.value;
  if (server.transport === 'stdio') return { unreached: [staleFailure(entry.ref.path).problem] };
  return changesToAdd(host, inventory, {
    server: { ...server, transport: 'sse' },
    limits,
    agents: [entry.file.location.agent],
    predecessors: [entry],
    bridge: true,
    getRuntime: true,
    resolveCommand: true,
  });
}

/** An entry may be marked off in a way that its agent ignores. Once it is repaired, it would start. */
function keptOff({ ref, raw, disabled }: Entry, changeSet: ChangeSet): ChangeSet {
  if (disabled || !isMarkedOff(raw.value) || !changeSet.changes?.length) return changeSet;
  return joinChangeSets([changeSet, { changes: [{ kind: 'switch', ref, isOn: false }] }]);
}

export async function changesToRepair(host: ReadHost, inventory: Inventory, repair: Repair): Promise<ChangeSet> {
  if (repair.kind === 'repair-file') return { changes: [{ kind: 'repair', ref: repair.at }] };
  if (repair.kind === 'put-back') {
    const agents = inventory.agents.filter(({ id }) => id === repair.at.agent);
    const project = listAt(inventory, repair.at)?.project;
    return changesToAdd(host, inventory, { server: repair.server, limits: repair.limits, agents, project });
  }
  const entry = inventory.servers.find(({ ref }) => sameEntryRef(ref, repair.at));
  if (entry && repair.kind === 'repair-entry')
    return keptOff(entry, await changesToCorrect(host, inventory, entry, repair.fault));
  if (entry && repair.kind === 'key-launcher') return { changes: [{ kind: 'patch', ref: entry.ref, patch: {} }] };
  if (entry && repair.kind === 'move') return changesToMove(host, inventory, entry);
  if (entry?.server && repair.kind === 'rename') return changesToRename(entry, entry.server);
  if (entry && repair.kind === 'bridge') return changesToBridge(host, inventory, entry);
  if (entry && repair.kind === 'get-runtime')
    return keptOff(
      entry,
      await (await import('../planning/get-runtime.ts')).changesToGetRuntime(host, inventory, entry),
    );
  if (entry && repair.kind === 'older-sdk')
    return (await import('../planning/upgrading.ts')).changesForOlderSdk(host, inventory, entry);
  if (entry?.server?.transport === 'stdio') {
    const changesFor = repair.kind === 'add-launcher' ? changesToAddLauncher : spellingOut;
    return keptOff(entry, await changesFor(host, inventory, entry, withoutLauncher(entry.server)));
  }
  return { unreached: [noSuchServer(repair.at.name, 'The file no longer has a')] };
}
