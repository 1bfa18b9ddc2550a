// One record and one backup per changed file. Each stands alone, so a damaged one hides no other.
// A record is `.pending` from before its write until the ledger has it.

import { sameData } from '../formats/data.ts';
import { digest } from '../hash.ts';
import { pathsOf, quietly, type ReadHost } from '../host/host.ts';
import { entryIn, openConfig } from '../servers/entries.ts';
import { isAbandoned, OWNER_PATTERN } from './owner.ts';
import { type ChangeRecord, parseRecord } from './record.ts';
import { parseRecordV1 } from './record-v1.ts';
import { parseSkillRecord, type SkillRecord } from './skill-record.ts';
import { listState, readEach, readStored, statePath } from './state-files.ts';

const MAX_FILE_BYTES = 128 << 20;
const NAME = new RegExp(`^(?<id>[\\w-]+)\\.(?:(?<ending>json|backup)|(?<owner>${OWNER_PATTERN})\\.pending)$`);

export interface HistoryFile {
  path: string;
  id: string;
  batch: string;
  kind: 'record' | 'backup' | 'pending';
  version: 1 | 2;
  /** Who is writing a pending one. */
  owner?: string;
}

function describeFiles(host: ReadHost, folder: 'history' | 'changes', names: readonly string[]): HistoryFile[] {
  const base = statePath(host, folder) + pathsOf(host).sep;
  const version = folder === 'history' ? 1 : 2;
  const files: HistoryFile[] = [];
  for (const name of names) {
    const parts = NAME.exec(name)?.groups;
    if (!parts?.id) continue;
    const { id, ending, owner } = parts;
    const kind = owner ? 'pending' : ending === 'json' ? 'record' : 'backup';
    files.push({ path: base + name, id, batch: id.replace(/-\d+$/, ''), kind, version, owner });
  }
  return files;
}

async function listFiles(host: ReadHost, isWantedChange: (name: string) => boolean): Promise<HistoryFile[]> {
  const older = describeFiles(host, 'history', await listState(host, 'history'));
  const newer = describeFiles(host, 'changes', (await listState(host, 'changes')).filter(isWantedChange));
  return [...older, ...newer].sort((a, b) => Number(a.id < b.id) - Number(a.id > b.id));
}

/** Newest first. */
export function listHistoryFiles(host: ReadHost): Promise<HistoryFile[]> {
  return listFiles(host, () => true);
}

/** Only those that the ledger may not have yet: what is pending, and what version 1 wrote. */
export function listUnsettledFiles(host: ReadHost): Promise<HistoryFile[]> {
  return listFiles(host, (name) => name.endsWith('.pending'));
}

export async function readRecord(
  host: ReadHost,
  { path, id, version }: HistoryFile,
): Promise<ChangeRecord | undefined> {
  return (version === 1 ? parseRecordV1 : parseRecord)(id, await readStored(host, path));
}

/** Whether a pending record's write happened. If the file has been edited since, its entries decide. */
async function wasWritten(host: ReadHost, record: ChangeRecord): Promise<boolean> {
  if (record.before === record.after) return true;
  const bytes = await quietly(host.files.read(record.target, MAX_FILE_BYTES));
  const now = await digest(bytes);
  if (now === record.before || now === record.after) return now === record.after;
  const edit = record.edits.find(({ before, after }) => !sameData(before, after));
  const layout = { ...record.layout, container: edit?.container ?? record.layout.container };
  const document = await openConfig(bytes, layout);
  return !edit || !document.ok || !sameData(entryIn(document.value, layout, edit.name)?.value, edit.before);
}

export interface Pending {
  file: HistoryFile;
  isAbandoned: boolean;
  /** Absent when its write has not happened. */
  record?: ChangeRecord;
}

/**
 * Reads the pending records. Their writer may be dead, still at work, or alive but unable to finish, as on a full disk.
 */
export async function readPending(host: ReadHost, files: readonly HistoryFile[]): Promise<Pending[]> {
  const pending = files.filter(({ kind }) => kind === 'pending').toReversed();
  const read = pending.map(async (file): Promise<Pending[]> => {
    const info = await quietly(host.files.lstat(file.path));
    if (!info) return [];
    const record = await readRecord(host, file);
    const isWritten = record !== undefined && (await wasWritten(host, record));
    return [
      { file, isAbandoned: isAbandoned(file.owner ?? '', info.modifiedMs), record: isWritten ? record : undefined },
    ];
  });
  return (await Promise.all(read)).flat();
}

/** What was done to one settings file, or to one skill's folder. */
export type AnyRecord = ChangeRecord | SkillRecord;

async function readAnyRecord(host: ReadHost, file: HistoryFile): Promise<AnyRecord | undefined> {
  if (file.version === 1) return readRecord(host, file);
  const data = await readStored(host, file.path);
  return parseRecord(file.id, data) ?? parseSkillRecord(file.id, data);
}

/** Newest first, with the files of those that cannot be read. */
export async function readRecords(host: ReadHost): Promise<{ records: AnyRecord[]; damaged: HistoryFile[] }> {
  const files = await listHistoryFiles(host);
  const finished = files.filter(({ kind }) => kind === 'record');
  const read = await readEach(finished, (file) => readAnyRecord(host, file));
  const rescued = (await readPending(host, files)).map(({ record }) => record);
  return {
    records: [...read, ...rescued].filter((record) => record !== undefined).sort((a, b) => (a.id < b.id ? 1 : -1)),
    damaged: finished.filter((_, index) => !read[index]),
  };
}

export function backupPath(host: ReadHost, { id, page }: ChangeRecord): string {
  return statePath(host, page ? 'changes' : 'history', `${id}.backup`);
}

/** Undefined when it has been pruned or damaged. */
export async function readBackup(host: ReadHost, record: ChangeRecord): Promise<Uint8Array | undefined> {
  const bytes = await quietly(host.files.read(backupPath(host, record), MAX_FILE_BYTES));
  return (await digest(bytes)) === record.before ? bytes : undefined;
}
