// Deletes every record and backup, and with them every key that is no longer in use. Entries stay owned.
import type { CatalogOptions } from '../catalog/catalog.ts';
import type { Host } from '../host/host.ts';
import { takeInventory } from '../inventory/inventory.ts';
import { type Failure, fail, type Outcome, type Problem, succeed } from '../problem.ts';
import { type HistoryFile, listHistoryFiles, readPending } from '../store/history-store.ts';
import { type Ledger, ownedEntriesOf } from '../store/ledger.ts';
import type { LedgerFile } from '../store/ledger-file.ts';
import { entryKey } from '../store/owned-entry.ts';
import { stateFolder } from '../store/state-files.ts';
import { removeHistoryFiles } from './history-writes.ts';
import { recoverLedger, updateLedgerFile } from './ledger-writes.ts';

export interface Cleared {
  /** How many changes can no longer be undone. */
  changes: number;
  /** What is kept and may hold a key: a damaged ledger file, or a keychain that cannot be reached. */
  kept: Problem[];
}

/** Disabled entries in the ledger whose name has since been written into the file again by hand. */
async function allSupersededDisabled(host: Host, options: CatalogOptions, ledger: Ledger): Promise<Set<string>> {
  const projects = new Set(
    ownedEntriesOf(ledger).flatMap(({ disabledEntry, project }) => (disabledEntry ? [project] : [])),
  );
  const inventories = await Promise.all([...projects].map((project) => takeInventory(host, { ...options, project })));
  const entries = inventories
    .flatMap(({ servers }) => servers)
    .filter(({ owned, isInLedger }) => owned?.disabledEntry && !isInLedger);
  return new Set(entries.map(({ file, ref }) => file.ledgerFile.id + entryKey(ref.container, ref.name)));
}

/** Drops the old entries that a ledger file keeps, since they may hold a key that is no longer in use. */
function withoutOldEntries(ledgerFile: LedgerFile, superseded: ReadonlySet<string>): LedgerFile {
  const ownedEntries = ledgerFile.ownedEntries.map(({ replaced: _, replacedLines: __, ...owned }) =>
    superseded.has(ledgerFile.id + entryKey(owned.container, owned.name))
      ? { ...owned, disabledEntry: undefined }
      : owned,
  );
  return { ...ledgerFile, ownedEntries };
}

function notCleared(host: Host, message: string, path?: string): Failure {
  return fail('history-not-cleared', message, `Check that you may write to ${stateFolder(host)}, then try again.`, {
    path,
  });
}

export function ledgerNotSaved(host: Host): Failure {
  return notCleared(host, 'History was not cleared, because the ledger could not be saved.');
}

/** Gives the files that were deleted. The records that another run is still writing are kept. */
export async function deleteHistory(host: Host, files: readonly HistoryFile[]): Promise<Outcome<HistoryFile[]>> {
  const busy = new Set((await readPending(host, files)).flatMap(({ file, record }) => (record ? [] : [file.id])));
  const finished = files.filter(({ id }) => !busy.has(id));
  const left = await removeHistoryFiles(host, finished);
  return left.length > 0
    ? notCleared(host, `${left.length} files in history could not be deleted.`, left[0])
    : succeed(finished);
}

export async function clearRecords(host: Host, options: CatalogOptions = {}): Promise<Outcome<Cleared>> {
  const ledger = await recoverLedger(host, options, await listHistoryFiles(host));
  const superseded = await allSupersededDisabled(host, options, ledger);
  let isSaved = ledger.unsaved.length === 0;
  for (const { id } of ledger.files)
    isSaved &&= await updateLedgerFile(host, id, (saved) => saved && withoutOldEntries(saved, superseded));
  if (!isSaved) return ledgerNotSaved(host);
  const deleted = await deleteHistory(host, await listHistoryFiles(host));
  if (!deleted.ok) return deleted;
  return succeed({ changes: new Set(deleted.value.map(({ batch }) => batch)).size, kept: ledger.problems });
}
