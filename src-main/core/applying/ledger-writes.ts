// Every write to the ledger goes through here, one ledger file at a time and under that file's lock.
import { exists, type Host, quietly } from '../host/host.ts';
import { createFolders } from '../host/write-files.ts';
import { type HistoryFile, readPending } from '../store/history-store.ts';
import { type Ledger, type LedgerOptions, ledgerFilePath, readLedger, readLedgerFile } from '../store/ledger.ts';
import { type LedgerFile, ledgerFileBytes } from '../store/ledger-file.ts';
import { statePath } from '../store/state-files.ts';
import { endRecord } from './history-writes.ts';
import { clearLeftovers, withLock } from './lock.ts';
import { replaceOwnFile } from './safe-write.ts';

/** `change` gets the ledger file as it is on the disk. Gives false when the result could not be saved. */
export async function updateLedgerFile(
  host: Host,
  id: string,
  change: (saved: LedgerFile | undefined) => LedgerFile | undefined,
): Promise<boolean> {
  const target = ledgerFilePath(host, id);
  async function update(owner: string): Promise<true> {
    const saved = await readLedgerFile(host, id);
    const ledgerFile = change(saved);
    if (!ledgerFile || ledgerFile === saved) return true;
    // Keep a damaged ledger file, which may be the only place that still has an entry.
    if (!saved && (await exists(host, target))) await host.writer.rename(target, `${target}.${owner}.damaged`);
    await replaceOwnFile(host, target, ledgerFileBytes(ledgerFile), owner);
    return true;
  }
  const saving = createFolders(host, statePath(host, 'ledger')).then(() => withLock(host, { target }, update));
  return (await quietly(saving)) === true;
}

/** Saves what the ledger recovered from killed runs and older releases, and finishes their pending records. */
export async function recoverLedger(host: Host, options: LedgerOptions, files: HistoryFile[]): Promise<Ledger> {
  const ledger = await readLedger(host, options, files);
  const unsaved: LedgerFile[] = [];
  for (const ledgerFile of ledger.unsaved) {
    const isNewer = (saved: LedgerFile | undefined): boolean => !saved || saved.revision <= ledgerFile.revision;
    if (!(await updateLedgerFile(host, ledgerFile.id, (saved) => (isNewer(saved) ? ledgerFile : saved))))
      unsaved.push(ledgerFile);
  }
  if (unsaved.length > 0) return { ...ledger, unsaved };
  for (const { file, isAbandoned, record } of await readPending(host, files)) {
    if (!isAbandoned) continue;
    if (record?.ledgerFile) await clearLeftovers(host, ledgerFilePath(host, record.ledgerFile.id));
    await endRecord(host, file.path, record !== undefined);
  }
  return { ...ledger, unsaved };
}
