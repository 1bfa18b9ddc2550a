// The stored form of one change to one file. A later release must keep reading every version of this format.
import * as z from 'zod/mini';
import type { Data } from '../formats/data.ts';
import { digest } from '../hash.ts';
import { quietly, type ReadHost } from '../host/host.ts';
import type { SecretKeys } from '../masking/secret-keys.ts';
import type { Layout } from '../servers/entries.ts';
import { ENTRY_ACTIONS, type EntryEdit, entryState, KEY_ACTIONS, type KeyAction, valueInFile } from './entry-edit.ts';
import { anyMap, matches, optionalText, text, texts, time, wholeNumber } from './fields.ts';
import { ownedEntryFrom, ownedEntrySchema, storedOwnedEntry } from './owned-entry.ts';
import { HISTORY_FOLDER, type StateFolder, statePath, storedBytes } from './state-files.ts';

const FORMAT = 'patchbay.change-record/v2';

/** How many records history keeps. */
export const MAX_RECORDS = 500;
export const MAX_FILE_BYTES = 128 << 20;

/** What was done to a file as a whole. */
const ACTIONS = ['add', 'update', 'remove', 'repair', 'undo'] as const;
export type Action = (typeof ACTIONS)[number];

/** The fields of every record, whether it is about a file or a skill. */
export const recordBaseSchema = z.object({
  /** Shared by the files that were changed together. */
  batch: text,
  time,
  action: z.enum(ACTIONS),
  agents: texts,
  project: optionalText,
  path: text,
  /** The path with links resolved. */
  target: text,
  /** For an undo, the id of the record that is undone. */
  undoes: optionalText,
});

export interface RecordBase extends z.infer<typeof recordBaseSchema> {
  /** Also the name of the record's files. Ids sort in the order of the changes. */
  id: string;
  /** How many files of the batch were written before this one. */
  position: number;
}

export interface ChangeRecord extends RecordBase {
  /** SHA-256 of the file before and after. Absent where there was no file, and equal when only the ledger changed. */
  before?: string;
  after?: string;
  layout: Layout;
  secretKeys: SecretKeys;
  edits: EntryEdit[];
  createdFolders: readonly string[];
  /** The ledger file that it updates, and its new revision. Absent in records from before the ledger. */
  ledgerFile?: { id: string; revision: number };
  /** The file was repaired first, so its entries are to be taken from `edits` and not from the backup. */
  isRepaired?: boolean;
  /** The change only moved keys into the keychain, or restored them. After a move, `before` is as `after`. */
  keyAction?: KeyAction;
  /** Set when the change altered the file's permissions. */
  modes?: { before: number; after: number };
  /** The state folder that holds the record and its backup. Not stored. */
  folder: StateFolder;
}

const containerSchema = z.object({
  at: texts,
  alsoAt: z.optional(texts),
  nameAt: z.optional(texts),
  groupKey: optionalText,
  shorthandKey: optionalText,
  othersKey: optionalText,
  isServer: z.optional(z.never()),
});

/** The fields that every version has. */
export const COMMON_FIELDS = {
  ...recordBaseSchema.shape,
  createdFolders: texts,
  before: optionalText,
  after: optionalText,
  layout: z.object({
    format: z.enum(['json', 'toml', 'yaml']),
    header: z.optional(anyMap),
    container: containerSchema,
  }),
};

const recordSchema = z.object({
  ...COMMON_FIELDS,
  format: z.literal(FORMAT),
  position: wholeNumber,
  keyAction: z.optional(z.enum(KEY_ACTIONS)),
  isMended: z.optional(z.boolean()),
  page: z.object({ id: text.check(z.regex(/^\w+$/)), revision: wholeNumber }),
  modes: z.optional(z.object({ before: wholeNumber, after: wholeNumber })),
  secretKeys: z.object({ valueMaps: texts, nameHolders: texts }),
  edits: z.array(
    z.object({
      container: containerSchema,
      name: text,
      server: text,
      action: z.enum(ENTRY_ACTIONS),
      isAboutTools: z.optional(z.boolean()),
      before: z.optional(z.unknown()),
      after: z.optional(z.unknown()),
      heldBefore: z.optional(ownedEntrySchema),
      heldAfter: z.optional(ownedEntrySchema),
      secrets: z.optional(texts),
    }),
  ),
});

function storedEdit({ container, name, server, action, isAboutTools, before, after, secrets = [] }: EntryEdit): object {
  return {
    container,
    name,
    server,
    action,
    isAboutTools,
    before: valueInFile(before),
    after: valueInFile(after),
    heldBefore: before.owned && storedOwnedEntry(before.owned),
    heldAfter: after.owned && storedOwnedEntry(after.owned),
    secrets: secrets.length > 0 ? [...new Set(secrets)] : undefined,
  };
}

export function recordBytes({ folder: _, ledgerFile: page, isRepaired, edits, ...record }: ChangeRecord): Uint8Array {
  const { format, accepts, container, header, lockFolder, lockHoldsFile } = record.layout;
  const layout = { format, accepts, container, header, lockFolder, lockHoldsFile };
  return storedBytes({ format: FORMAT, ...record, layout, edits: edits.map(storedEdit), page, isMended: isRepaired });
}

/** Undefined for a record that is damaged, or from a later release. */
export function parseRecord(id: string, data: unknown): ChangeRecord | undefined {
  if (!matches(recordSchema, data)) return undefined;
  const { page, isMended, ...rest } = data;
  const edits = data.edits.map(({ before, after, heldBefore, heldAfter, ...edit }) => ({
    ...edit,
    before: entryState(before as Data | undefined, heldBefore && ownedEntryFrom(heldBefore)),
    after: entryState(after as Data | undefined, heldAfter && ownedEntryFrom(heldAfter)),
  }));
  return { ...rest, id, edits, ledgerFile: page, isRepaired: isMended, folder: HISTORY_FOLDER } as ChangeRecord;
}

export function backupPath(host: ReadHost, { id, folder }: ChangeRecord): string {
  return statePath(host, folder, `${id}.backup`);
}

/** Undefined when the backup has been pruned or damaged. */
export async function readBackup(host: ReadHost, record: ChangeRecord): Promise<Uint8Array | undefined> {
  const bytes = await quietly(host.files.read(backupPath(host, record), MAX_FILE_BYTES));
  return (await digest(bytes)) === record.before ? bytes : undefined;
}

export const TIME_DIGITS = 8;

/** A change's id starts with its time. */
export function timeOfId(id: string): number {
  return Number.parseInt(id.slice(0, TIME_DIGITS), 36);
}
