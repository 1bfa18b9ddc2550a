// One record and one backup per changed file, in the platform's state folder. Each stands alone, so a
// damaged one hides no other. A record is `.pending` from before its write until after it.

import { createFolders, writeFlushed } from '../applying/safe-write.ts';
import { type Host, pathsOf, quietly, type ReadHost, readText } from '../host/host.ts';
import { resolvePath } from '../host/path-template.ts';
import { type HistoryRecord, parseRecord, serializeRecord } from './history-record.ts';
import { isAbandoned, OWNER_PATTERN, randomToken } from './owner.ts';

export const MAX_RECORDS = 500;
export const MAX_BACKUP_BYTES = 256 << 20;
const MAX_RECORD_BYTES = 16 << 20;
const PENDING = new RegExp(`^([\\w-]+)\\.(${OWNER_PATTERN})\\.pending$`);

export function stateFolder(host: ReadHost): string {
  return resolvePath(host, { linux: '{state}/patchbay', otherwise: '{state}/Patchbay' })?.path ?? host.home;
}

function inHistory(host: ReadHost, name = ''): string {
  return pathsOf(host).join(stateFolder(host), 'history', name);
}

async function listNames(host: ReadHost): Promise<string[]> {
  return ((await quietly(host.files.list(inHistory(host)))) ?? []).sort().reverse();
}

let lastTime = 0;

/** Sorts by time. */
export function newBatchId(): string {
  lastTime = Math.max(Date.now(), lastTime + 1);
  return lastTime.toString(36) + randomToken(3);
}

export async function digest(bytes: Uint8Array | undefined): Promise<string | undefined> {
  return bytes && Buffer.from(await crypto.subtle.digest('SHA-256', bytes as BufferSource)).toString('hex');
}

async function readRecord(host: ReadHost, name: string): Promise<HistoryRecord | undefined> {
  const text = await quietly(readText(host, inHistory(host, name), MAX_RECORD_BYTES));
  return text === undefined ? undefined : parseRecord(name.slice(0, name.indexOf('.')), text);
}

interface Pending {
  name: string;
  id: string;
  isAbandoned: boolean;
}

/** A pending record, if its write went through. A living writer may have been unable to finish its record. */
async function recordIfWritten(host: ReadHost, pending: Pending): Promise<HistoryRecord | undefined> {
  const record = await readRecord(host, pending.name);
  const now = record && (await digest(await quietly(host.files.read(record.target, 128 << 20))));
  return (pending.isAbandoned ? now !== record?.before : now === record?.after) ? record : undefined;
}

async function pendingIn(host: ReadHost, names: readonly string[]): Promise<Pending[]> {
  const found = names.map(async (name) => {
    const [, id, owner] = PENDING.exec(name) ?? [];
    const info = id ? await quietly(host.files.lstat(inHistory(host, name))) : undefined;
    return id && owner && info ? [{ name, id, isAbandoned: isAbandoned(owner, info.modifiedMs) }] : [];
  });
  return (await Promise.all(found)).flat();
}

/** Newest first, with the paths of those that cannot be read. */
export async function readRecords(host: ReadHost): Promise<{ records: HistoryRecord[]; damaged: string[] }> {
  const names = await listNames(host);
  const finished = names.filter((name) => name.endsWith('.json'));
  const read: (HistoryRecord | undefined)[] = [];
  // In groups, to stay under a low limit on open files.
  for (let start = 0; start < finished.length; start += 50) {
    read.push(...(await Promise.all(finished.slice(start, start + 50).map((name) => readRecord(host, name)))));
  }
  const rescued = await Promise.all((await pendingIn(host, names)).map((pending) => recordIfWritten(host, pending)));
  return {
    records: [...read, ...rescued].filter((record) => record !== undefined).sort((a, b) => (a.id < b.id ? 1 : -1)),
    damaged: finished.filter((_, index) => !read[index]).map((name) => inHistory(host, name)),
  };
}

/** Undefined when it has been pruned or damaged. */
export async function readBackup(host: ReadHost, record: HistoryRecord): Promise<Uint8Array | undefined> {
  const bytes = await quietly(host.files.read(inHistory(host, `${record.id}.backup`), 128 << 20));
  return (await digest(bytes)) === record.before ? bytes : undefined;
}

/** Stores a record as pending, and its backup. */
export async function beginRecord(
  host: Host,
  record: HistoryRecord,
  owner: string,
  backup?: Uint8Array,
): Promise<void> {
  await createFolders(host, inHistory(host));
  await writeFlushed(host, inHistory(host, `${record.id}.${owner}.pending`), serializeRecord(record));
  if (backup) await writeFlushed(host, inHistory(host, `${record.id}.backup`), backup);
}

async function settle(host: Host, id: string, pendingName: string, wasWritten: boolean): Promise<void> {
  const pending = inHistory(host, pendingName);
  if (wasWritten) return quietly(host.writer.rename(pending, inHistory(host, `${id}.json`)));
  await quietly(host.writer.remove(inHistory(host, `${id}.backup`)));
  await quietly(host.writer.remove(pending));
}

export function endRecord(host: Host, id: string, owner: string, wasWritten: boolean): Promise<void> {
  return settle(host, id, `${id}.${owner}.pending`, wasWritten);
}

export async function settleAbandoned(host: Host): Promise<void> {
  for (const pending of await pendingIn(host, await listNames(host))) {
    if (!pending.isAbandoned) continue;
    await settle(host, pending.id, pending.name, (await recordIfWritten(host, pending)) !== undefined);
  }
}

/** Drops the oldest records past the count, and the oldest backups past the size. `keep` is a batch to spare. */
export async function pruneHistory(host: Host, keep: string): Promise<void> {
  const names = await listNames(host);
  const surplus = names.filter((name) => name.endsWith('.json')).slice(MAX_RECORDS);
  const backups = names.filter((name) => name.endsWith('.backup'));
  const sizes = await Promise.all(backups.map((name) => quietly(host.files.lstat(inHistory(host, name)))));
  let total = 0;
  const oversize = backups.filter((_, index) => {
    total += sizes[index]?.size ?? 0;
    return total > MAX_BACKUP_BYTES;
  });
  for (const name of [...oversize, ...surplus.flatMap((record) => [record.replace(/json$/, 'backup'), record])]) {
    if (!name.startsWith(keep)) await quietly(host.writer.remove(inHistory(host, name)));
  }
}
