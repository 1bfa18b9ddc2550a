// The stored form of a change of one key in the keychain. It holds ids alone. A later release must keep reading every
// version of this format.
import * as z from 'zod/mini';
import { matches, optionalText, text, wholeNumber } from './fields.ts';
import { type RecordBase, recordBaseSchema } from './record.ts';
import { storedBytes } from './state-files.ts';

const FORMAT = 'patchbay.key-record/v1';

export interface KeyRecord extends RecordBase {
  server: string;
  keyId: string;
  /** The id under which the keychain keeps the earlier key, for an undo. Absent when there was none. */
  earlierId?: string;
}

const keyRecordSchema = z.object({
  ...recordBaseSchema.shape,
  format: z.literal(FORMAT),
  position: wholeNumber,
  server: text,
  keyId: text.check(z.regex(/^[\w.-]+$/)),
  earlierId: optionalText,
});

export function keyRecordBytes(record: KeyRecord): Uint8Array {
  return storedBytes({ format: FORMAT, ...record });
}

export function parseKeyRecord(id: string, data: unknown): KeyRecord | undefined {
  return matches(keyRecordSchema, data) ? { ...data, id } : undefined;
}
