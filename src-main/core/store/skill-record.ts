// The stored form of one change to one skill's folder. A later release must keep reading every version of this format.
import * as z from 'zod/mini';
import { digest } from '../hash.ts';
import type { ReadHost } from '../host/host.ts';
import type { TreeFile } from '../host/read-tree.ts';
import { matches, optionalText, text, wholeNumber } from './fields.ts';
import { fileName, type OwnedSkill, ownedSkillSchema } from './owned-skill.ts';
import { type RecordBase, recordBaseSchema } from './record.ts';
import { HISTORY_FOLDER, readStored, statePath, storedBytes } from './state-files.ts';

const FORMAT = 'patchbay.skill-record/v1';

export interface SkillRecord extends RecordBase {
  skill: string;
  /** The changed files, with their SHA-256 before and after. A hash is absent where there was no file. */
  files: { name: string; before?: string; after?: string }[];
  ownedBefore?: OwnedSkill;
}

const skillRecordSchema = z.object({
  ...recordBaseSchema.shape,
  format: z.literal(FORMAT),
  position: wholeNumber,
  skill: text,
  files: z.array(z.object({ name: fileName, before: optionalText, after: optionalText })),
  heldBefore: z.optional(ownedSkillSchema),
});

export function skillRecordBytes({ ownedBefore, ...rest }: SkillRecord): Uint8Array {
  return storedBytes({ format: FORMAT, ...rest, heldBefore: ownedBefore });
}

export function parseSkillRecord(id: string, data: unknown): SkillRecord | undefined {
  if (!matches(skillRecordSchema, data)) return undefined;
  const { heldBefore, ...rest } = data;
  return { ...rest, id, ownedBefore: heldBefore };
}

type StoredFile = Omit<TreeFile, 'bytes'> & { base64: string };

export function skillBackupBytes(files: readonly TreeFile[]): Uint8Array {
  return storedBytes(
    files.map(({ bytes, ...file }): StoredFile => ({ ...file, base64: Buffer.from(bytes).toString('base64') })),
  );
}

/** The files as they were before the change. Undefined when the backup has been pruned or damaged. */
export async function readSkillBackup(host: ReadHost, record: SkillRecord): Promise<TreeFile[] | undefined> {
  const data = await readStored(host, statePath(host, HISTORY_FOLDER, `${record.id}.backup`));
  const stored = matches(z.array(z.object({ name: text, base64: text })), data) ? (data as StoredFile[]) : [];
  const files: TreeFile[] = [];
  for (const { name, before } of record.files.filter((file) => file.before !== undefined)) {
    const found = stored.find((file) => file.name === name);
    const bytes = found && Buffer.from(found.base64, 'base64');
    if (!bytes || (await digest(bytes)) !== before) return undefined;
    files.push({ name, bytes, isExecutable: found.isExecutable });
  }
  return files;
}
