// What Patchbay owns now. Unlike history, it is never pruned.

import { type CatalogOptions, listAgents } from '../catalog/catalog.ts';
import { groupBy } from '../group-by.ts';
import { appNameOf, quietly, type ReadHost } from '../host/host.ts';
import type { Problem } from '../problem.ts';
import { byAge, type HistoryFile, listUnmergedFiles, type Pending, readPending, readRecord } from './history-store.ts';
import { blankLedgerFile, type LedgerFile, ledgerFileOf, parseLedgerFile, withRecord } from './ledger-file.ts';
import { MIGRATIONS } from './migrations.ts';
import { withHomeMoved } from './moved.ts';
import type { OwnedEntry } from './owned-entry.ts';
import { HISTORY_FOLDER, listState, readEach, readStored, statePath } from './state-files.ts';

export interface Ledger {
  files: LedgerFile[];
  /** Ledger files that have changes which are not yet on the disk. */
  unsaved: LedgerFile[];
  /** Ledger files that cannot be read. */
  problems: Problem[];
}

export interface LedgerOptions extends CatalogOptions {
  /** Looks through all of history for deleted ledger files, even with no sign that one is missing. */
  checksHistory?: boolean;
}

export function ledgerFilePath(host: ReadHost, id: string): string {
  return statePath(host, 'ledger', `${id}.json`);
}

export async function readLedgerFile(host: ReadHost, id: string): Promise<LedgerFile | undefined> {
  return parseLedgerFile(id, await readStored(host, ledgerFilePath(host, id)));
}

/** Applies the pending records of a run that was killed between writing the config file and the ledger. */
export function withPending(ledgerFile: LedgerFile, pending: readonly Pending[]): LedgerFile {
  const records = pending.flatMap(({ record }) => (record?.ledgerFile?.id === ledgerFile.id ? [record] : []));
  return records
    .toSorted((a, b) => (a.ledgerFile?.revision ?? 0) - (b.ledgerFile?.revision ?? 0))
    .reduce(withRecord, ledgerFile);
}

function damagedFile(host: ReadHost, path: string): Problem {
  return {
    code: 'ledger-damaged',
    message: `${appNameOf(host)}’s notes about one settings file are damaged: ${path}`,
    hint: 'What history still had of them is back. If a server that was switched off is missing, copy it out of that file. Then delete it.',
    path,
  };
}

/** Merges the records in earlier formats that no ledger file has yet. */
async function migrate(
  host: ReadHost,
  ledgerFiles: Map<string, LedgerFile>,
  files: readonly HistoryFile[],
  pending: readonly Pending[],
  options: CatalogOptions,
): Promise<void> {
  const merged = new Set([...ledgerFiles.values()].flatMap(({ migratedIds }) => migratedIds));
  for (const [folder, load] of MIGRATIONS) {
    const isNew = (file: HistoryFile): boolean => file.folder === folder && !merged.has(file.id);
    const read = await readEach(
      files.filter((file) => file.kind === 'record' && isNew(file)),
      (file) => readRecord(host, file),
    );
    const fromPending = pending.filter(({ file }) => isNew(file)).map(({ record }) => record);
    const found = [...read, ...fromPending].filter((record) => record !== undefined).sort(byAge);
    const agents = found.length > 0 ? listAgents(options) : [];
    // The record of a vendor's own agent is left for a program that knows that agent.
    const known = found.filter((record) => agents.some(({ id }) => record.agents.includes(id)));
    for (const records of groupBy(known, ({ target }) => target).values()) {
      const before = ledgerFileOf([...ledgerFiles.values()], records[0]);
      const after = await (await load()).intoLedger(host, before, records, agents);
      ledgerFiles.set(after.id, { ...after, migratedIds: [...before.migratedIds, ...records.map(({ id }) => id)] });
    }
  }
}

/** Each change ends with a write to history, so a later time on the ledger's folder is another program's. */
async function mayHaveLostFiles(host: ReadHost, ids: readonly string[]): Promise<boolean> {
  const [ledger, history] = await Promise.all(
    (['ledger', HISTORY_FOLDER] as const).map((name) => quietly(host.files.stat(statePath(host, name)))),
  );
  return history !== undefined && (ids.length === 0 || (ledger?.modifiedMs ?? 0) > history.modifiedMs);
}

/**
 * `known` is a listing of history that the caller already has. History is read before the ledger files, so that no
 * write is missed between them.
 */
export async function readLedger(host: ReadHost, options: LedgerOptions, known?: HistoryFile[]): Promise<Ledger> {
  const files = known ?? (await listUnmergedFiles(host));
  const pending = await readPending(host, files);
  const names = await listState(host, 'ledger');
  const ids = names.flatMap((name) => /^(\w+)\.json$/.exec(name)?.[1] ?? []);
  const read = await readEach(ids, (id) => readLedgerFile(host, id));
  const saved = new Map(read.flatMap((ledgerFile) => (ledgerFile ? [[ledgerFile.id, ledgerFile] as const] : [])));

  const ledgerFiles = new Map(saved);
  if (options.checksHistory || saved.size < ids.length || (await mayHaveLostFiles(host, ids)))
    for (const ledgerFile of await (await import('./rebuild.ts')).rebuildLedgerFiles(host, saved))
      ledgerFiles.set(ledgerFile.id, ledgerFile);
  for (const { record } of pending) {
    if (!record?.ledgerFile) continue;
    const { id } = record.ledgerFile;
    ledgerFiles.set(id, withPending(ledgerFiles.get(id) ?? blankLedgerFile(record, id), pending));
  }
  await migrate(host, ledgerFiles, files, pending, options);
  for (const ledgerFile of ledgerFiles.values())
    ledgerFiles.set(ledgerFile.id, await withHomeMoved(host, ledgerFile, [...ledgerFiles.values()]));
  return {
    files: [...ledgerFiles.values()],
    unsaved: [...ledgerFiles.values()].filter((ledgerFile) => ledgerFile !== saved.get(ledgerFile.id)),
    problems: [
      ...ids.filter((id) => !saved.has(id)).map((id) => ledgerFilePath(host, id)),
      ...names.filter((name) => name.endsWith('.damaged')).map((name) => statePath(host, 'ledger', name)),
    ].map((path) => damagedFile(host, path)),
  };
}

export function ownedEntriesOf({ files }: Ledger): OwnedEntry[] {
  return files.flatMap(({ ownedEntries }) => ownedEntries);
}
