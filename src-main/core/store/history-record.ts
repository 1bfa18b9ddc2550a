// The stored form of one change to one file. A later release must keep reading every version of it.
import { type Data, isMap, sameData, valueAt } from '../formats/data.ts';
import type { Action } from '../planning/change.ts';
import type { Layout } from '../servers/entries.ts';

export const RECORD_FORMAT = 'patchbay.change-record/v1';

export interface HistoryRecord {
  format: typeof RECORD_FORMAT;
  /** Also the name of its files. */
  id: string;
  /** Shared by the files that were changed together. */
  batch: string;
  time: string;
  action: Action;
  name: string;
  agents: string[];
  project?: string;
  path: string;
  /** The path with links resolved. */
  target: string;
  /** SHA-256 of the file. Absent where there was no file. */
  before?: string;
  after?: string;
  entryBefore?: Data;
  entryAfter?: Data;
  /** Texts to mask that do not look secret. */
  secrets?: readonly string[];
  layout: Layout;
  lockFolder: boolean;
  createdFolders: string[];
  /** For an undo, the id of the record that it takes back. */
  undoes?: string;
}

export function serializeRecord(record: HistoryRecord): Uint8Array {
  const { format, accepts, container, header, lockHoldsFile } = record.layout;
  const stored = { ...record, layout: { format, accepts, container, header, lockHoldsFile } };
  return Buffer.from(
    `${JSON.stringify(stored, (_, value) => (typeof value === 'bigint' ? Number(value) : value), 2)}\n`,
  );
}

const isText = (value: unknown): boolean => typeof value === 'string';
const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const optional =
  (check: (value: unknown) => boolean) =>
  (value: unknown): boolean =>
    value === undefined || check(value);
const oneOf =
  (...allowed: unknown[]) =>
  (value: unknown): boolean =>
    allowed.includes(value);

const FIELDS: Record<string, (value: unknown) => boolean> = {
  format: oneOf(RECORD_FORMAT),
  action: oneOf('add', 'update', 'remove', 'repair', 'undo'),
  time: (value) => typeof value === 'string' && !Number.isNaN(Date.parse(value)),
  batch: isText,
  name: isText,
  path: isText,
  target: isText,
  agents: isTexts,
  createdFolders: isTexts,
  project: optional(isText),
  before: optional(isText),
  after: optional(isText),
  undoes: optional(isText),
  secrets: optional(isTexts),
  'layout.format': oneOf('json', 'toml', 'yaml'),
  'layout.header': optional(isMap),
  'layout.container.at': isTexts,
  'layout.container.alsoAt': optional(isTexts),
  'layout.container.nameAt': optional(isTexts),
  'layout.container.groupKey': optional(isText),
  'layout.container.isServer': oneOf(undefined),
};

/** Undefined for a record that is damaged, or from a later release. */
export function parseRecord(id: string, text: string): HistoryRecord | undefined {
  try {
    const data = JSON.parse(text);
    const isWhole = Object.entries(FIELDS).every(([path, check]) => check(valueAt(data, path.split('.'))));
    return isWhole ? { ...data, id } : undefined;
  } catch {
    return undefined;
  }
}

/** One file can hold several lists of servers, with a name in each. */
export function isOfList(record: HistoryRecord, { container }: Layout): boolean {
  return sameData(record.layout.container.at, container.at);
}

/** A manifest can put a secret where nothing marks it as one. Only history still knows it afterwards. */
export function recordedSecrets(records: readonly HistoryRecord[], name: string): string[] {
  return [...new Set(records.flatMap((record) => (record.name === name ? (record.secrets ?? []) : [])))];
}
