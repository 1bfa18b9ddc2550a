// History has one record and one backup per changed file. Each stands alone, so a damaged one hides no other. A record
// is `.pending` from before its write until the ledger has it.
import { type CatalogOptions, listAgents } from '../catalog/catalog.ts';
import { sameData } from '../formats/data.ts';
import { groupBy } from '../group-by.ts';
import { digest } from '../hash.ts';
import { pathsOf, quietly, type ReadHost } from '../host/host.ts';
import { entryIn, openConfig } from '../servers/entries.ts';
import { valueInFile } from './entry-edit.ts';
import { type KeyRecord, parseKeyRecord } from './key-record.ts';
import { MIGRATIONS } from './migrations.ts';
import { isAbandoned, OWNER_PATTERN } from './owner.ts';
import { type ChangeRecord, MAX_FILE_BYTES, parseRecord } from './record.ts';
import { parseSkillRecord, type SkillRecord } from './skill-record.ts';
import { HISTORY_FOLDER, listState, readEach, readStored, type StateFolder, statePath } from './state-files.ts';

const NAME = new RegExp(`^(?<id>[\\w-]+)\\.(?:(?<ending>json|backup)|(?<owner>${OWNER_PATTERN})\\.pending)$`);

export interface HistoryFile {
  path: string;
  id: string;
  batch: string;
  kind: 'record' | 'backup' | 'pending';
  folder: StateFolder;
  /** For a pending record, the run that is writing it. */
  owner?: string;
}

function describeFiles(host: ReadHost, folder: StateFolder, names: readonly string[]): HistoryFile[] {
  const base = statePath(host, folder) + pathsOf(host).sep;

  const files: HistoryFile[] = [];
  for (const name of names) {
    const parts = NAME.exec(name)?.groups;
    if (!parts?.id) continue;
    const { id, ending, owner } = parts;
    const kind = owner ? 'pending' : ending === 'json' ? 'record' : 'backup';
    files.push({ path: base + name, id, batch: id.replace(/-\d+$/, ''), kind, folder, owner });
  }
  return files;
}

async function listFiles(host: ReadHost, isWantedChange: (name: string) => boolean): Promise<HistoryFile[]> {
  const earlier = [...MIGRATIONS.keys()].map(async (folder) =>
    describeFiles(host, folder, await listState(host, folder)),
  );
  const current = describeFiles(host, HISTORY_FOLDER, (await listState(host, HISTORY_FOLDER)).filter(isWantedChange));
  return [...(await Promise.all(earlier)).flat(), ...current].sort((a, b) => Number(a.id < b.id) - Number(a.id > b.id));
}

/** Newest first. */
export function listHistoryFiles(host: ReadHost): Promise<HistoryFile[]> {
  return listFiles(host, () => true);
}

/** Only the files that the ledger may not have yet: pending records, and those in an earlier format. */
export function listUnmergedFiles(host: ReadHost): Promise<HistoryFile[]> {
  return listFiles(host, (name) => name.endsWith('.pending'));
}

/** What was done to one settings file, to one skill's folder, or to one key in the keychain. */
export type AnyRecord = ChangeRecord | SkillRecord | KeyRecord;

async function readAnyRecord(host: ReadHost, { path, id, folder }: HistoryFile): Promise<AnyRecord | undefined> {
  const data = await readStored(host, path);
  const migration = await MIGRATIONS.get(folder)?.();
  return migration
    ? migration.parse(id, data)
    : (parseRecord(id, data) ?? parseSkillRecord(id, data) ?? parseKeyRecord(id, data));
}

export async function readRecord(host: ReadHost, file: HistoryFile): Promise<ChangeRecord | undefined> {
  const record = await readAnyRecord(host, file);
  return record && 'edits' in record ? record : undefined;
}

/** Whether a pending record's write happened. If the file has been edited since, its entries decide. */
async function wasWritten(host: ReadHost, record: ChangeRecord): Promise<boolean> {
  if (record.before === record.after) return true;
  const bytes = await quietly(host.files.read(record.target, MAX_FILE_BYTES));
  const now = await digest(bytes);
  if (now === record.before || now === record.after) return now === record.after;
  const isMove = record.keyAction === 'move';
  const edit = record.edits.find(({ before, after }) => isMove || !sameData(valueInFile(before), valueInFile(after)));
  const layout = { ...record.layout, container: edit?.container ?? record.layout.container };
  const document = await openConfig(bytes, layout);
  if (!edit || !document.ok) return true;
  // A move's record has only the entry that was written.
  return sameData(entryIn(document.value, layout, edit.name)?.value, valueInFile(edit.before)) === isMove;
}

export interface Pending {
  file: HistoryFile;
  isAbandoned: boolean;
  /** Absent when the record's write has not happened. */
  record?: ChangeRecord;
}

/** Reads the pending records. Their writer may be dead, at work, or unable to finish, as on a full disk. */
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

/** The records, newest first, and the files that cannot be read. */
export async function readRecords(
  host: ReadHost,
  options?: CatalogOptions,
): Promise<{ records: AnyRecord[]; damaged: HistoryFile[] }> {
  const files = await listHistoryFiles(host);
  const finished = files.filter(({ kind }) => kind === 'record');
  const read = await readEach(finished, (file) => readAnyRecord(host, file));
  const fromPending = (await readPending(host, files)).map(({ record }) => record);
  const all = [...read, ...fromPending].filter((record) => record !== undefined).sort(byAge);
  const byFolder = [...groupBy(all, (record) => ('edits' in record ? record.folder : HISTORY_FOLDER))];
  const migrated = byFolder.map(
    async ([folder, records]) =>
      (await MIGRATIONS.get(folder)?.())?.complete(records as ChangeRecord[], listAgents(options)) ?? records,
  );
  return {
    records: (await Promise.all(migrated)).flat().sort(byAge).reverse(),
    damaged: finished.filter((_, index) => !read[index]),
  };
}

/** Oldest first. */
export function byAge(a: AnyRecord, b: AnyRecord): number {
  return a.id < b.id ? -1 : 1;
}
