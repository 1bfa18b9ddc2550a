// Several agents read a project's `.mcp.json`, and most computers have only one of them.
import { detectAgents } from '../detect/detect.ts';
import { groupBy } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import type { EntryList } from './entry-list.ts';
import type { Inventory } from './inventory.ts';

/** Drops the absent agents among a shared file's readers, unless they are `named` or its only reader. */
export async function withoutAbsentReaders(
  host: ReadHost,
  inventory: Inventory,
  named: readonly string[] = [],
): Promise<Inventory> {
  const existing = inventory.lists.filter(
    ({ bytes, ledgerFile }) => bytes !== undefined || ledgerFile.ownedEntries.length > 0,
  );
  const groups = [...groupBy(existing, ({ target }) => target).values()];
  const shared = groups.filter((same) => same.some(({ ref }) => ref.agent !== same[0].ref.agent));
  if (shared.length === 0) return inventory;
  const agents = [...new Set(shared.flat().map(({ ref }) => ref.agent))];
  const found = await detectAgents(host, { definitions: inventory.query.definitions, agents, versionProbe: false });
  const isRealReader = ({ ref, ledgerFile }: EntryList): boolean =>
    named.includes(ref.agent) ||
    found.some(({ id, status }) => id === ref.agent && status !== 'missing') ||
    ledgerFile.ownedEntries.some((owned) => owned.agents.includes(ref.agent));
  const dropped = new Set(
    shared.flatMap((same) => (same.some(isRealReader) ? same.filter((file) => !isRealReader(file)) : same.slice(1))),
  );
  const isKept = (file: EntryList): boolean => !dropped.has(file);
  return {
    ...inventory,
    lists: inventory.lists.filter(isKept),
    files: inventory.files.filter(isKept),
    servers: inventory.servers.filter(({ file }) => isKept(file)),
  };
}
