// A fix is plain data that comes to ordinary changes, so it is reviewed, applied and undone like any other.
// It names a fault and no values: those are taken from the files as they are when the plan is made.

import { launchFactsOf } from '../catalog/launch-facts.ts';
import { sameData } from '../formats/data.ts';
import type { ReadHost } from '../host/host.ts';
import { staleFailure } from '../host/system-failure.ts';
import type { Configured } from '../inventory/configured.ts';
import { type EntryRef, type FileRef, sameEntryRef } from '../inventory/entry-ref.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { hasOwnSyntax, portableCopy } from '../inventory/portable.ts';
import { isLive, isShared } from '../inventory/seen-file.ts';
import { wishesToAdd } from '../planning/adding.ts';
import type { Change } from '../planning/change.ts';
import { wishesToPatch } from '../planning/editing.ts';
import { noSuchServer } from '../planning/managing.ts';
import { type EntryFault, mendEntry } from '../planning/mend-entry.ts';
import { judgeByPolicy } from '../planning/policy.ts';
import { joinWishes, type Wishes } from '../planning/wishes.ts';
import { resolveLaunch } from '../runtimes/launch.ts';
import { withBareCommand } from '../runtimes/unfit.ts';
import { hasSpace } from '../runtimes/windows-shell.ts';
import { type Limits, readLimits } from '../servers/limits.ts';
import type { Patch } from '../servers/patch-entry.ts';
import { dialectOf, isMarkedOff, readEntry } from '../servers/read-entry.ts';
import { whyRejected } from '../servers/rejection.ts';
import type { Server, StdioServer } from '../servers/server.ts';

export type Fix =
  | { kind: 'repair-file'; at: FileRef }
  | { kind: 'mend'; at: EntryRef; fault: EntryFault }
  | { kind: 'spell-out-command'; at: EntryRef }
  /** From a file that the agent does not read, to the one that it uses in that scope. */
  | { kind: 'move'; at: EntryRef }
  /** An entry that only history still has. */
  | { kind: 'put-back'; at: EntryRef; server: Server; limits?: Limits };

export interface Offer {
  label: string;
  fix: Fix;
  /** Left out of “Fix all”, since the present state may be intended. */
  isOptional?: boolean;
}

export function canSpellOut(copy: Configured): boolean {
  const { server } = copy;
  return server?.transport === 'stdio' && !isShared(copy.file) && !hasOwnSyntax(copy, { ...server, env: {} });
}

async function spellingOut(host: ReadHost, inventory: Inventory, copy: Configured, old: StdioServer): Promise<Wishes> {
  const facts = launchFactsOf(copy.file.location.agent.mcp);
  const bare = host.platform === 'win32' && hasSpace(old.command) ? await withBareCommand(host, old) : old;
  const { command, args } = bare as StdioServer;
  const given = { ...old, args, command: command.replace(/^.*[\\/](?=(node|npx)$)/, '') };
  const hasFolder = readLimits(copy.file.location, copy.form, copy.entry.value).folder !== undefined;
  const cwd = copy.file.project ?? host.cwd;
  const { server, note, folder } = await resolveLaunch({ ...host, cwd }, given, facts, hasFolder);
  const { PATH } = server.env;
  const patch: Patch = {
    command: server.command,
    args: server.args,
    env: PATH && !sameData(PATH, old.env.PATH) ? { PATH } : {},
  };
  const wishes = await wishesToPatch(host, inventory, copy, patch, false, { folder });
  return joinWishes([wishes, { changes: [], notes: note ? [note] : [] }]);
}

async function wishesToMend(
  host: ReadHost,
  inventory: Inventory,
  { ref, file, entry }: Configured,
  fault: EntryFault,
): Promise<Wishes> {
  const mended = readEntry(dialectOf(file.location), ref.name, mendEntry(file, ref.name, entry.value, fault));
  const allowed = await judgeByPolicy(host, inventory, file, mended ? [mended.server] : []);
  return allowed.ok
    ? { changes: [{ kind: 'mend', entry: ref, fault }] }
    : { changes: [], unreached: [allowed.problem] };
}

async function wishesToMove(host: ReadHost, inventory: Inventory, copy: Configured): Promise<Wishes> {
  const isTaken = inventory.servers.some(
    ({ ref, file }) => ref.agent === copy.ref.agent && ref.name === copy.ref.name && isLive(file),
  );
  if (isTaken) return { changes: [], unreached: [staleFailure(copy.ref.path).problem] };
  const portable = portableCopy(copy);
  if (!portable.ok) return { changes: [], unreached: [portable.problem] };
  const { location, project } = copy.file;
  const { server, limits } = portable.value;
  const isInUsualForm = location.facts.forms === location.agent.mcp?.file.forms;
  const base = isInUsualForm && !whyRejected(location, server.name, copy.entry.value) ? copy.entry.value : undefined;
  const added = await wishesToAdd(host, inventory, { server, limits, agents: [location.agent], project, base });
  const [put] = added.changes;
  if (put?.kind !== 'put' || location.role !== 'ignored' || location.isReadElsewhere) return added;
  const equivalents = [{ server: copy.server ?? server }];
  const removal: Change = { kind: 'remove', entry: copy.ref, equivalents, movedTo: put.entry.path };
  return { ...added, changes: [...added.changes, removal] };
}

/** An entry may be marked off in a way that its agent ignores. Once it is repaired, it would start. */
function keptOff({ ref, entry, disabled }: Configured, wishes: Wishes): Wishes {
  if (disabled || !isMarkedOff(entry.value) || wishes.changes.length === 0) return wishes;
  return joinWishes([wishes, { changes: [{ kind: 'switch', entry: ref, isOn: false }] }]);
}

export async function wishesToFix(host: ReadHost, inventory: Inventory, fix: Fix): Promise<Wishes> {
  if (fix.kind === 'repair-file') return { changes: [{ kind: 'repair', file: fix.at }] };
  if (fix.kind === 'put-back') {
    const agents = inventory.agents.filter(({ id }) => id === fix.at.agent);
    const project = fix.at.scope === 'project' ? inventory.extent.project : undefined;
    return wishesToAdd(host, inventory, { server: fix.server, limits: fix.limits, agents, project });
  }
  const copy = inventory.servers.find(({ ref }) => sameEntryRef(ref, fix.at));
  if (copy && fix.kind === 'mend') return keptOff(copy, await wishesToMend(host, inventory, copy, fix.fault));
  if (copy && fix.kind === 'move') return wishesToMove(host, inventory, copy);
  if (copy?.server?.transport === 'stdio') return keptOff(copy, await spellingOut(host, inventory, copy, copy.server));
  return { changes: [], unreached: [noSuchServer(fix.at.name, 'The file no longer has a')] };
}
