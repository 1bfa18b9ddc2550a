// Clears history, and with it the keys that the keychain kept only for an undo.
import { type Cleared, clearRecords } from '../applying/clear-history.ts';
import type { CatalogOptions } from '../catalog/catalog.ts';
import type { Host } from '../host/host.ts';
import { type Outcome, succeed } from '../problem.ts';

export async function clearHistory(host: Host, options: CatalogOptions = {}): Promise<Outcome<Cleared>> {
  const cleared = await clearRecords(host, options);
  if (!cleared.ok) return cleared;
  const keys = await (await import('./unused-keys.ts')).removeUnusedKeys(host, { definitions: options.definitions });
  return keys.ok ? cleared : succeed({ ...cleared.value, kept: [...cleared.value.kept, keys.problem] });
}
