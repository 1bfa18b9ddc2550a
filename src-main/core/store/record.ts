// The stored form of one change to one file. A later release must keep reading every version of it.

import * as v from 'valibot';
import type { Container } from '../catalog/mcp-facts.ts';
import type { Data } from '../formats/data.ts';
import type { SecretKeys } from '../masking/secret-keys.ts';
import type { Layout } from '../servers/entries.ts';
import { anyMap, text, texts, time, wholeNumber } from './fields.ts';
import { type OwnedEntry, ownedEntrySchema } from './owned-entry.ts';

const RECORD_FORMAT = 'patchbay.change-record/v2';

/** How many records history keeps. */
export const MAX_RECORDS = 500;

const ENTRY_ACTIONS = ['add', 'update', 'remove', 'switch-on', 'switch-off', 'repair', 'undo'] as const;
export type EntryAction = (typeof ENTRY_ACTIONS)[number];

/** What was done to a file as a whole. */
export const ACTIONS = ['add', 'update', 'remove', 'repair', 'undo'] as const;
export type Action = (typeof ACTIONS)[number];

export interface EntryEdit {
  container: Container;
  name: string;
  /** The server that it is about. A list of switches may spell the name otherwise. */
  server: string;
  action: EntryAction;
  /** The entry as it stood in the file. */
  before?: Data;
  after?: Data;
  /** What the ledger had for it. */
  heldBefore?: OwnedEntry;
  heldAfter?: OwnedEntry;
  /** Texts to mask that do not look secret. */
  secrets?: readonly string[];
}

export interface ChangeRecord {
  /** Also the name of its files. Ids sort in the order of the changes. */
  id: string;
  /** Shared by the files that were changed together. */
  batch: string;
  /** How many files of its batch were written before it. Version 1 does not say. */
  position?: number;
  time: string;
  action: Action;
  agents: string[];
  project?: string;
  path: string;
  /** The path with links resolved. */
  target: string;
  /** SHA-256 of the file before and after. Absent where there was no file, and equal when only the ledger changed. */
  before?: string;
  after?: string;
  layout: Layout;
  secretKeys?: SecretKeys;
  edits: EntryEdit[];
  createdFolders: readonly string[];
  /** The ledger's page for the file, and the revision that this change makes of it. Version 1 knew no ledger. */
  page?: { id: string; revision: number };
  /** For an undo, the id of the record that it takes back. */
  undoes?: string;
  /** The file was repaired first, so its entries are to be taken from `edits` and not from the backup. */
  isMended?: boolean;
  /** Set when the change altered the file's permissions. */
  modes?: { before: number; after: number };
}

const containerSchema = v.object({
  at: texts,
  alsoAt: v.optional(texts),
  nameAt: v.optional(texts),
  groupKey: v.optional(text),
  othersKey: v.optional(text),
  isServer: v.optional(v.never()),
});

/** The fields that every version has. */
export const COMMON_FIELDS = {
  action: v.picklist(ACTIONS),
  time,
  batch: text,
  path: text,
  target: text,
  agents: texts,
  createdFolders: texts,
  project: v.optional(text),
  before: v.optional(text),
  after: v.optional(text),
  undoes: v.optional(text),
  layout: v.object({
    format: v.picklist(['json', 'toml', 'yaml']),
    header: v.optional(anyMap),
    container: containerSchema,
  }),
};

const recordSchema = v.object({
  ...COMMON_FIELDS,
  format: v.literal(RECORD_FORMAT),
  position: wholeNumber,
  page: v.object({ id: v.pipe(text, v.regex(/^\w+$/)), revision: wholeNumber }),
  modes: v.optional(v.object({ before: wholeNumber, after: wholeNumber })),
  secretKeys: v.object({ valueMaps: texts, nameHolders: texts }),
  edits: v.array(
    v.object({
      container: containerSchema,
      name: text,
      server: text,
      action: v.picklist(ENTRY_ACTIONS),
      heldBefore: v.optional(ownedEntrySchema),
      heldAfter: v.optional(ownedEntrySchema),
      secrets: v.optional(texts),
    }),
  ),
});

export function storedRecord(record: ChangeRecord): object {
  const { format, accepts, container, header, lockFolder, lockHoldsFile } = record.layout;
  return {
    format: RECORD_FORMAT,
    ...record,
    layout: { format, accepts, container, header, lockFolder, lockHoldsFile },
  };
}

/** Undefined for a record that is damaged, or from a later release. */
export function parseRecord(id: string, data: unknown): ChangeRecord | undefined {
  return v.is(recordSchema, data) ? ({ ...data, id } as ChangeRecord) : undefined;
}

export const TIME_DIGITS = 8;

/** A change's id starts with its time. */
export function timeOfId(id: string): number {
  return Number.parseInt(id.slice(0, TIME_DIGITS), 36);
}
