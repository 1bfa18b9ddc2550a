// Finds the installs that no entry starts any more. When in doubt, an install counts as used.
import type { CatalogOptions } from '../catalog/catalog.ts';
import { installIdsIn, installIdsInData } from '../host/data-folder.ts';
import { errorCode, type ReadHost } from '../host/host.ts';
import { listProcesses } from '../host/process-list.ts';
import { type Install, listInstalls } from '../store/installs.ts';
import { takeInventory } from './inventory.ts';

const MAX_FILE_BYTES = 256 << 20;

/** Searches the raw text, since a file that does not parse now may be repaired. Undefined if it cannot be read. */
async function idsInFile(host: ReadHost, path: string): Promise<string[] | undefined> {
  try {
    const bytes = await host.files.read(path, MAX_FILE_BYTES);
    const text = Buffer.from(bytes ?? []).toString('latin1');
    // Dropping zero bytes lets the same search work on UTF-16.
    return installIdsIn(text.replaceAll('\0', ''));
  } catch (error) {
    return ['EFTYPE', 'EISDIR'].includes(errorCode(error)) ? [] : undefined;
  }
}

/** Searches all user files, and each project file that we have written. Undefined if any is unreadable. */
export async function usedInstallIds(
  host: ReadHost,
  { definitions }: CatalogOptions,
): Promise<Set<string> | undefined> {
  const { files, ledger } = await takeInventory(host, { definitions, skipsPolicy: true });
  const paths = new Set([...files.map(({ ref }) => ref.path), ...ledger.files.map(({ path }) => path)]);
  const inFiles = await Promise.all([...paths].map((path) => idsInFile(host, path)));
  if (inFiles.includes(undefined) || ledger.problems.length > 0) return undefined;
  const kept = ledger.files.flatMap(({ ownedEntries }) =>
    ownedEntries.map(({ disabledEntry, replaced }) => [disabledEntry?.value, replaced]),
  );
  return new Set([...inFiles.flatMap((ids) => ids ?? []), ...installIdsInData(kept)]);
}

/** An install that an agent is still running counts as used, since it may yet write data. */
export async function findUnusedInstalls(host: ReadHost, options: CatalogOptions = {}): Promise<Install[]> {
  const installs = await listInstalls(host);
  const used = installs.length > 0 && (await usedInstallIds(host, options));
  if (!used || installs.every(({ id }) => used.has(id))) return [];
  for (const { installIds } of await listProcesses(host)) for (const id of installIds) used.add(id);
  for (const { id, needs } of installs) if (needs !== undefined && used.has(id)) used.add(needs);
  return installs.filter(({ id }) => !used.has(id));
}
