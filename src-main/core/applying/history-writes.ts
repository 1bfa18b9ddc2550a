// Keeps a record and a backup of each write, and prunes history to its limits.
import { groupBy } from '../group-by.ts';
import { type Host, quietly } from '../host/host.ts';
import { createFolders, writeFlushed } from '../host/write-files.ts';
import { type HistoryFile, listHistoryFiles } from '../store/history-store.ts';
import { randomToken } from '../store/owner.ts';
import { type ChangeRecord, MAX_RECORDS, recordBytes, TIME_DIGITS, timeOfId } from '../store/record.ts';
import { HISTORY_FOLDER, statePath } from '../store/state-files.ts';

export const MAX_BACKUP_BYTES = 256 << 20;

/** The id sorts after every change in `files`, which are newest first, even when the clock has been set back. */
export function newBatchId(files: readonly HistoryFile[]): string {
  const latest = files.find(({ batch }) => /^[a-z\d]{11}$/.test(batch))?.batch;
  const time = Math.max(Date.now(), latest ? timeOfId(latest) + 1 : 0);
  return time.toString(36).padStart(TIME_DIGITS, '0') + randomToken(3);
}

export function pendingPath(host: Host, id: string, owner: string): string {
  return statePath(host, HISTORY_FOLDER, `${id}.${owner}.pending`);
}

/** Stores a record as pending, and its backup. */
export async function beginRecord(host: Host, record: ChangeRecord, owner: string, backup?: Uint8Array): Promise<void> {
  await createFolders(host, statePath(host, HISTORY_FOLDER));
  await writeFlushed(host, pendingPath(host, record.id, owner), recordBytes(record));
  if (backup) await writeFlushed(host, statePath(host, HISTORY_FOLDER, `${record.id}.backup`), backup);
}

export async function endRecord(host: Host, pending: string, wasWritten: boolean): Promise<void> {
  const stem = pending.replace(/\.[^.]+\.pending$/, '');
  if (wasWritten) return quietly(host.writer.rename(pending, `${stem}.json`));
  await quietly(host.writer.remove(`${stem}.backup`));
  await quietly(host.writer.remove(pending));
}

/**
 * Deletes oldest first, so that after a kill the remaining records show that their change is incomplete. Gives the
 * paths that could not be deleted.
 */
export async function removeHistoryFiles(host: Host, newestFirst: readonly HistoryFile[]): Promise<string[]> {
  const left: string[] = [];
  for (const { path } of newestFirst.toReversed()) {
    const isGone = await quietly(host.writer.remove(path).then(() => true));
    if (!isGone) left.push(path);
  }
  return left;
}

/** Drops the oldest whole changes beyond `MAX_RECORDS`, and the oldest backups beyond `MAX_BACKUP_BYTES`. */
export async function pruneHistory(host: Host, keep: string): Promise<void> {
  const files = (await listHistoryFiles(host)).filter(({ kind }) => kind !== 'pending');
  const surplus = new Set<HistoryFile>();
  let records = 0;
  for (const [batch, own] of groupBy(files, (file) => file.batch)) {
    records += own.filter(({ kind }) => kind === 'record').length;
    if (records > MAX_RECORDS && batch !== keep) for (const file of own) surplus.add(file);
  }
  const backups = files.filter((file) => file.kind === 'backup' && !surplus.has(file));
  const sizes = await Promise.all(backups.map(({ path }) => quietly(host.files.lstat(path))));
  let bytes = 0;
  const oversize = backups.filter(({ batch }, index) => {
    bytes += sizes[index]?.size ?? 0;
    return bytes > MAX_BACKUP_BYTES && batch !== keep;
  });
  await removeHistoryFiles(host, [...oversize, ...surplus]);
}
