import { type CatalogOptions, listAgents } from '../catalog/catalog.ts';
import { groupBy, sole } from '../group-by.ts';
import { appNameOf, type ReadHost } from '../host/host.ts';
import type { Problem } from '../problem.ts';
import type { EntryAction, EntryEdit, KeyAction } from './entry-edit.ts';
import { type AnyRecord, type HistoryFile, readRecords } from './history-store.ts';
import type { Action } from './record.ts';

/** What a change does to one server. */
export interface ServerAction {
  name: string;
  action: EntryAction;
}

/** The files that were changed together. */
export interface HistoryItem {
  id: string;
  time: string;
  /** The server's name, or several joined by commas. For a change to skills alone, the skills' names. */
  name: string;
  action: Action;
  servers: ServerAction[];
  /** It only switched tools off or on. */
  isAboutTools?: boolean;
  /** It only moved keys into the keychain, restored them to the files, or changed one in the keychain. */
  keyAction?: KeyAction | 'change';
  /** Set when every file was changed for this one project. */
  project?: string;
  files: { path: string; action: Action; agents: { id: string; name: string }[]; undone: boolean }[];
  /** Every file of the change has been undone. */
  undone: boolean;
}

export interface History {
  /** Newest first. */
  items: HistoryItem[];
  /** Records that cannot be read. */
  problems: Problem[];
}

/** The ids of the records that are undone, by an undo that is not itself undone. `records` is newest first. */
export function undoneIds(records: readonly AnyRecord[]): Set<string> {
  const undone = new Set<string>();
  for (const record of records) if (record.undoes && !undone.has(record.id)) undone.add(record.undoes);
  return undone;
}

/** Each pair of server and action once, in the order given. */
export function serverActions(edits: readonly { server: string; action: EntryAction }[]): ServerAction[] {
  const groups = groupBy(edits, ({ server, action }) => `${action} ${server}`);
  return [...groups.values()].map(([{ server, action }]) => ({ name: server, action }));
}

export function editsIn(records: readonly AnyRecord[]): EntryEdit[] {
  return records.flatMap((record) => ('edits' in record ? record.edits : []));
}

function serverEditsIn(records: readonly AnyRecord[]): Pick<EntryEdit, 'server' | 'action'>[] {
  return [...records.filter((record) => 'keyId' in record), ...editsIn(records)];
}

/** What a change did in the keychain, if that was all. */
function keyActionOf(records: readonly AnyRecord[]): HistoryItem['keyAction'] {
  return sole(
    records.map((record) => ('keyId' in record ? 'change' : 'edits' in record ? record.keyAction : undefined)),
  );
}

/** The names of the servers that were changed. For a change to skills alone, the skills' names. */
export function namesOf(records: readonly AnyRecord[]): string[] {
  const servers = serverEditsIn(records).map(({ server }) => server);
  const skills = records.flatMap((record) => ('skill' in record ? [record.skill] : []));
  return [...new Set(servers.length > 0 ? servers : skills)];
}

/** Undefined if some of the records are for all projects, or for another. */
export function soleProjectOf(records: readonly AnyRecord[]): string | undefined {
  return sole(records.map(({ project }) => project));
}

export function damagedRecord(host: ReadHost, { path }: HistoryFile): Problem {
  return {
    code: 'history-damaged',
    message: `The record ${path} is damaged, or from a later version of ${appNameOf(host)}.`,
    hint: 'That one change cannot be undone here. Its backup, if there is one, stands beside it.',
    path,
  };
}

export async function listHistory(host: ReadHost, options?: CatalogOptions): Promise<History> {
  const { records, damaged } = await readRecords(host);
  const names = new Map(listAgents(options).map(({ id, name }) => [id, name]));
  const undone = undoneIds(records);
  const items = [...groupBy(records, ({ batch }) => batch)].map(([id, newestFirst]): HistoryItem => {
    const [{ time, action: lastAction }] = newestFirst;
    const batch = newestFirst.toReversed();
    const files = batch.map(({ id: recordId, path, action, agents }) => ({
      path,
      action,
      agents: agents.map((agent) => ({ id: agent, name: names.get(agent) ?? agent })),
      undone: undone.has(recordId),
    }));
    const edits = editsIn(batch);
    return {
      id,
      time,
      name: namesOf(batch).join(', '),
      action: files.some(({ action }) => action === 'add') ? 'add' : lastAction,
      servers: serverActions(serverEditsIn(batch)),
      keyAction: keyActionOf(batch),
      ...(edits.length > 0 && edits.every(({ isAboutTools }) => isAboutTools) && { isAboutTools: true }),
      project: soleProjectOf(batch),
      files,
      undone: files.every((file) => file.undone),
    };
  });
  return { items, problems: damaged.map((file) => damagedRecord(host, file)) };
}
