// The ledger has one file for each config file. A later release must keep reading every version of this format.
import * as z from 'zod/mini';
import { hashOf } from '../hash.ts';
import { matches, text, texts, wholeNumber } from './fields.ts';
import { entryKey, type OwnedEntry, ownedEntryFrom, ownedEntrySchema, storedOwnedEntry } from './owned-entry.ts';
import type { ChangeRecord } from './record.ts';
import { storedBytes } from './state-files.ts';

const FORMAT = 'patchbay.ledger-page/v1';

export interface LedgerFile {
  /** Also the ledger file's name. */
  id: string;
  path: string;
  /** The path with links resolved. */
  target: string;
  /** Counts the changes, so that a record that was left pending is never applied twice, or over a later one. */
  revision: number;
  ownedEntries: readonly OwnedEntry[];
  /** The ids of the records in earlier formats that have been migrated into this file. */
  migratedIds: readonly string[];
  /** The config file's permissions before and after we made it owner-only. */
  tightened?: ChangeRecord['modes'];
}

type FilePlace = Pick<LedgerFile, 'path' | 'target'>;

const ledgerFileSchema = z.object({
  format: z.literal(FORMAT),
  path: text,
  target: text,
  revision: wholeNumber,
  holdings: z.array(ownedEntrySchema),
  takenIn: texts,
  tightened: z.optional(z.object({ before: wholeNumber, after: wholeNumber })),
});

export function parseLedgerFile(id: string, data: unknown): LedgerFile | undefined {
  if (!matches(ledgerFileSchema, data)) return undefined;
  const { holdings, takenIn, ...rest } = data;
  return { ...rest, id, ownedEntries: holdings.map(ownedEntryFrom), migratedIds: takenIn };
}

export function ledgerFileBytes({ ownedEntries, migratedIds, ...rest }: LedgerFile): Uint8Array {
  return storedBytes({ format: FORMAT, ...rest, holdings: ownedEntries.map(storedOwnedEntry), takenIn: migratedIds });
}

export function blankLedgerFile(
  { path, target }: FilePlace,
  id = hashOf(`${path}\0${target}`).slice(0, 24),
): LedgerFile {
  return { id, path, target, revision: 0, ownedEntries: [], migratedIds: [] };
}

/** A config file keeps its ledger file when it is moved and a link is left in its place, as dotfile managers do. */
export function ledgerFileOf(ledgerFiles: readonly LedgerFile[], file: FilePlace): LedgerFile {
  const ledgerFile =
    ledgerFiles.find(({ target }) => target === file.target) ?? ledgerFiles.find(({ path }) => path === file.path);
  return ledgerFile ?? blankLedgerFile(file);
}

export function ownedByKey({ ownedEntries }: LedgerFile): Map<string, OwnedEntry> {
  return new Map(ownedEntries.map((owned) => [entryKey(owned.container, owned.name), owned]));
}

function tightenedAfter({ tightened }: LedgerFile, { modes, after }: ChangeRecord): LedgerFile['tightened'] {
  if (!modes) return after === undefined ? undefined : tightened;
  return (modes.after & ~modes.before) === 0 ? modes : undefined;
}

export function withRecord(ledgerFile: LedgerFile, record: ChangeRecord): LedgerFile {
  const { id, path, target, edits, ledgerFile: planned } = record;
  if (planned && planned.revision <= ledgerFile.revision) return ledgerFile;
  const ownedEntries = ownedByKey(ledgerFile);
  for (const { container, name, after } of edits) {
    const key = entryKey(container.at, name);
    if (after.owned) ownedEntries.set(key, { ...after.owned, changedBy: id });
    else ownedEntries.delete(key);
  }
  return {
    ...ledgerFile,
    path,
    target,
    revision: planned?.revision ?? ledgerFile.revision,
    ownedEntries: [...ownedEntries.values()],
    tightened: tightenedAfter(ledgerFile, record),
  };
}
