// The stored form of one change to one skill's folder. A later release must keep reading every version of it.

import * as v from 'valibot';
import { digest } from '../hash.ts';
import type { ReadHost } from '../host/host.ts';
import type { TreeFile } from '../host/read-tree.ts';
import { text, texts, time, wholeNumber } from './fields.ts';
import { fileName, type OwnedSkill, ownedSkillSchema } from './owned-skill.ts';
import { ACTIONS, type ChangeRecord } from './record.ts';
import { readStored, statePath, storedBytes } from './state-files.ts';

const FORMAT = 'patchbay.skill-record/v1';

type Common = 'id' | 'batch' | 'position' | 'time' | 'action' | 'agents' | 'project' | 'path' | 'target' | 'undoes';

export interface SkillRecord extends Pick<ChangeRecord, Common> {
  skill: string;
  /** The files that it changed, with their SHA-256. That is absent where there was no file. */
  files: { name: string; before?: string; after?: string }[];
  heldBefore?: OwnedSkill;
}

const skillRecordSchema = v.object({
  format: v.literal(FORMAT),
  batch: text,
  position: wholeNumber,
  time,
  action: v.picklist(ACTIONS),
  agents: texts,
  project: v.optional(text),
  path: text,
  target: text,
  undoes: v.optional(text),
  skill: text,
  files: v.array(v.object({ name: fileName, before: v.optional(text), after: v.optional(text) })),
  heldBefore: v.optional(ownedSkillSchema),
});

export function storedSkillRecord(record: SkillRecord): object {
  return { format: FORMAT, ...record };
}

export function parseSkillRecord(id: string, data: unknown): SkillRecord | undefined {
  return v.is(skillRecordSchema, data) ? ({ ...data, id } as SkillRecord) : undefined;
}

type StoredFile = Omit<TreeFile, 'bytes'> & { base64: string };

export function skillBackupBytes(files: readonly TreeFile[]): Uint8Array {
  return storedBytes(
    files.map(({ bytes, ...file }): StoredFile => ({ ...file, base64: Buffer.from(bytes).toString('base64') })),
  );
}

/** The files as they were before the change. Undefined when the backup has been pruned or damaged. */
export async function readSkillBackup(host: ReadHost, record: SkillRecord): Promise<TreeFile[] | undefined> {
  const data = await readStored(host, statePath(host, 'changes', `${record.id}.backup`));
  const stored = v.is(v.array(v.object({ name: text, base64: text })), data) ? (data as StoredFile[]) : [];
  const files: TreeFile[] = [];
  for (const { name, before } of record.files.filter((file) => file.before !== undefined)) {
    const found = stored.find((file) => file.name === name);
    const bytes = found && Buffer.from(found.base64, 'base64');
    if (!bytes || (await digest(bytes)) !== before) return undefined;
    files.push({ name, bytes, isExecutable: found.isExecutable });
  }
  return files;
}
