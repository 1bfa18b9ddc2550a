// The records of 0.1.0, which vendors' older apps still write: one entry each, and no ledger.
import type { Data } from '../formats/data.ts';
import { type ChangeRecord, COMMON_FIELDS } from './record.ts';
import { isText, listOf, oneOf, optional, shaped } from './shape.ts';

interface RecordV1 extends Omit<ChangeRecord, 'edits'> {
  name: string;
  entryBefore?: Data;
  entryAfter?: Data;
  secrets?: readonly string[];
  lockFolder: boolean;
}

const isRecordV1 = shaped({
  ...COMMON_FIELDS,
  format: oneOf('patchbay.change-record/v1'),
  name: isText,
  secrets: optional(listOf(isText)),
});

export function parseRecordV1(id: string, data: unknown): ChangeRecord | undefined {
  if (!isRecordV1(data)) return undefined;
  const { name, entryBefore: before, entryAfter: after, secrets, lockFolder, layout, ...common } = data as RecordV1;
  const edit = { container: layout.container, name, server: name, action: common.action, before, after, secrets };
  // The repair of a file as a whole had an empty name.
  return { ...common, id, page: undefined, layout: { ...layout, lockFolder }, edits: name === '' ? [] : [edit] };
}
