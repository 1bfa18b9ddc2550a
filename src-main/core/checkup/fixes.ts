// A fix is plain data that comes to ordinary changes, so it is reviewed, applied and undone like any other.
import type { ReadHost } from '../host/host.ts';
import type { Configured } from '../inventory/configured.ts';
import { type EntryRef, type FileRef, sameEntryRef } from '../inventory/entry-ref.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { hasOwnSyntax } from '../inventory/portable.ts';
import { wishesToAdd } from '../planning/adding.ts';
import { noSuchServer } from '../planning/managing.ts';
import type { Wishes } from '../planning/wishes.ts';
import { type Outcome, succeed } from '../problem.ts';
import { resolveLaunch } from '../runtimes/launch.ts';
import type { Limits } from '../servers/limits.ts';
import { checkServer, type Server } from '../servers/server.ts';

export type Fix =
  | { kind: 'remove-mark'; at: FileRef }
  /** Writes the entry again where it stands, in its agent's own form. */
  | { kind: 'rewrite'; at: EntryRef; server: Server }
  | { kind: 'spell-out-command'; at: EntryRef }
  /** Adds it to the file that the agent uses in that scope. */
  | { kind: 'add'; at: EntryRef; server: Server; limits?: Limits };

export function canSpellOut(copy: Configured): boolean {
  const { server, file } = copy;
  // A project's file is shared, and a path from this computer would break it for others.
  const isShared = file.project !== undefined && !file.location.isLocal;
  return server?.transport === 'stdio' && !isShared && !hasOwnSyntax(copy, server);
}

/** An entry that is rewritten where it stands keeps its name, even one that we would not give. */
export function checkValues(server: Server): Outcome<Server> {
  const checked = checkServer({ ...server, name: 'any' });
  return checked.ok ? succeed(server) : checked;
}

function rewriting({ ref }: Configured, server: Server, notes: string[] = []): Wishes {
  return { changes: [{ kind: 'put', entry: ref, server, limits: {}, equivalents: [], isEdit: true }], notes };
}

export async function wishesToFix(host: ReadHost, inventory: Inventory, fix: Fix): Promise<Wishes> {
  if (fix.kind === 'remove-mark') return { changes: [{ kind: 'repair', file: fix.at, fault: 'byte-order-mark' }] };
  const { agents, extent } = inventory;
  if (fix.kind === 'add')
    return wishesToAdd(host, inventory, { server: fix.server, limits: fix.limits, agents, project: extent.project });
  const copy = inventory.servers.find(({ ref }) => sameEntryRef(ref, fix.at));
  if (copy && fix.kind === 'rewrite') return rewriting(copy, fix.server);
  if (copy?.server?.transport !== 'stdio')
    return { changes: [], unreached: [noSuchServer(fix.at.name, 'The file no longer has a')] };
  const command = copy.server.command.replace(/^.*[\\/](?=(node|npx)$)/, '');
  const { server, note } = await resolveLaunch(
    { ...host, cwd: copy.file.project ?? host.cwd },
    { ...copy.server, command },
  );
  return rewriting(copy, server, note ? [note] : []);
}
