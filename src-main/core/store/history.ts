import { type CatalogOptions, listAgents } from '../catalog/catalog.ts';
import type { ReadHost } from '../host/host.ts';
import type { Action } from '../planning/change.ts';
import type { Problem } from '../problem.ts';
import type { HistoryRecord } from './history-record.ts';
import { readRecords } from './history-store.ts';

/** The files that were changed together. */
export interface HistoryItem {
  id: string;
  time: string;
  name: string;
  action: Action;
  project?: string;
  files: { path: string; action: Action; agents: { id: string; name: string }[]; undone: boolean }[];
  /** Every file of it has been taken back. */
  undone: boolean;
}

export interface History {
  /** Newest first. */
  items: HistoryItem[];
  /** Records that cannot be read. */
  problems: Problem[];
}

/** The ids of the records that an undo, itself still in force, took back. `records` is newest first. */
export function undoneIds(records: readonly HistoryRecord[]): Set<string> {
  const undone = new Set<string>();
  for (const record of records) if (record.undoes && !undone.has(record.id)) undone.add(record.undoes);
  return undone;
}

export async function listHistory(host: ReadHost, options?: CatalogOptions): Promise<History> {
  const { records, damaged } = await readRecords(host);
  const names = new Map(listAgents(options).map(({ id, name }) => [id, name]));
  const undone = undoneIds(records);
  const items = new Map<string, HistoryItem>();
  for (const { id, batch, time, name, action, project, path, agents } of records) {
    const item = items.get(batch) ?? { id: batch, time, name, action, project, files: [], undone: true };
    const named = agents.map((agent) => ({ id: agent, name: names.get(agent) ?? agent }));
    item.files.unshift({ path, action, agents: named, undone: undone.has(id) });
    items.set(batch, {
      ...item,
      action: action === 'add' ? action : item.action,
      undone: item.undone && undone.has(id),
    });
  }
  const problems = damaged.map((path) => ({
    code: 'history-damaged',
    message: `The record ${path} is damaged, or from a later version of Patchbay.`,
    hint: 'That one change cannot be undone here. Its backup, if there is one, stands beside it.',
    path,
  }));
  return { items: [...items.values()], problems };
}
