// Carries out a skill's step. Before any file changes, the ledger marks both its old and its new content as ours, and
// history has its backup. So a run that is killed midway can be finished by the next one, or undone.
import { sameData } from '../formats/data.ts';
import { digest } from '../hash.ts';
import { type Host, isInside, pathsOf } from '../host/host.ts';
import { staleFailure, systemFailure } from '../host/system-failure.ts';
import { createFolders, removeEmptyFolders, writeFlushed } from '../host/write-files.ts';
import type { SkillStep, SkillWrite } from '../planning/step.ts';
import { SKILL_FILE } from '../servers/skill.ts';
import { type OwnedSkill, ownedSkillBytes, ownedSkillPath, readOwnedSkill } from '../store/owned-skill.ts';
import { type SkillRecord, skillBackupBytes, skillRecordBytes } from '../store/skill-record.ts';
import { HISTORY_FOLDER, statePath } from '../store/state-files.ts';
import { clearLeftovers, withLock } from './lock.ts';
import { isUnchanged, replaceFile, replaceOwnFile } from './safe-write.ts';
import type { WriteJob, WriteOutcome } from './write-file.ts';

async function recordOf({ id, batch, position }: WriteJob, step: SkillStep, write: SkillWrite): Promise<SkillRecord> {
  const { target, project, ownedBefore, undoes } = write;
  const { path, agents, action = 'update', skill } = step;
  const files = await Promise.all(
    write.files.map(async ({ name, before, after }) => ({
      name,
      before: await digest(before.bytes),
      after: await digest(after?.bytes),
    })),
  );
  const time = new Date().toISOString();
  return {
    id,
    batch,
    position,
    time,
    action,
    agents,
    project,
    path,
    target,
    skill: skill.name,
    files,
    ownedBefore,
    undoes,
  };
}

async function saveRecord(host: Host, record: SkillRecord, { files }: SkillWrite, owner: string): Promise<void> {
  const earlier = files.flatMap(({ name, before: { bytes, info } }) =>
    bytes && info ? [{ name, bytes, isExecutable: (info.mode & 0o100) !== 0 }] : [],
  );
  await createFolders(host, statePath(host, HISTORY_FOLDER));
  await writeFlushed(host, statePath(host, HISTORY_FOLDER, `${record.id}.backup`), skillBackupBytes(earlier));
  await replaceOwnFile(host, statePath(host, HISTORY_FOLDER, `${record.id}.json`), skillRecordBytes(record), owner);
}

function saveOwnedSkill(host: Host, target: string, owned: OwnedSkill | undefined, owner: string): Promise<void> {
  const path = ownedSkillPath(host, target);
  return owned ? replaceOwnFile(host, path, ownedSkillBytes(owned), owner) : host.writer.remove(path);
}

function withBothContents(before: OwnedSkill | undefined, after: OwnedSkill | undefined): OwnedSkill | undefined {
  if (!before || !after) return before ?? after;
  const pairs = [...Object.entries(before.files), ...Object.entries(after.files)];
  const hashesOf = (name: string): string[] => pairs.flatMap(([own, hashes]) => (own === name ? hashes : []));
  return { ...after, files: Object.fromEntries(pairs.map(([name]) => [name, [...new Set(hashesOf(name))]])) };
}

/** Creates the new files' folders. Gives every folder above or below the skill that we have created. */
async function makeFolders(
  host: Host,
  { madeFolders }: WriteJob,
  { files, target, ownedBefore, former }: SkillWrite,
): Promise<string[]> {
  for (const { before, after } of files) {
    const created = after ? await createFolders(host, pathsOf(host).dirname(before.target)) : [];
    for (const folder of created) madeFolders.add(folder);
  }
  const related = [...madeFolders].filter((folder) => isInside(host, folder, target) || isInside(host, target, folder));
  return [...new Set([...((ownedBefore ?? former)?.folders ?? []), ...related])].sort();
}

/** An agent must never see half a skill, so SKILL.md is written last and deleted first. */
function inWritingOrder({ files }: SkillWrite): SkillWrite['files'] {
  const rank = ({ name, after }: SkillWrite['files'][number]): number => (name !== SKILL_FILE ? 1 : after ? 2 : 0);
  return files.toSorted((a, b) => rank(a) - rank(b));
}

async function writeLocked(
  host: Host,
  job: WriteJob,
  step: SkillStep,
  write: SkillWrite,
  owner: string,
): Promise<WriteOutcome> {
  const { target, files, ownedBefore } = write;
  if (!sameData(await readOwnedSkill(host, ownedSkillPath(host, target)), ownedBefore)) return staleFailure(step.path);
  for (const { before } of files) if (!(await isUnchanged(host, before))) return staleFailure(step.path);

  const folders = await makeFolders(host, job, write);
  try {
    const ownedAfter = write.ownedAfter && { ...write.ownedAfter, folders };
    await saveOwnedSkill(host, target, withBothContents(ownedBefore, ownedAfter), owner);
    await saveRecord(host, await recordOf(job, step, write), write, owner);
    for (const { before, after } of inWritingOrder(write)) {
      await clearLeftovers(host, before.target);
      const mode = after?.isExecutable ? 0o755 : 0o644;
      if (!(await replaceFile(host, { before, after: after?.bytes, owner, mode }))) return staleFailure(step.path);
    }
    await saveOwnedSkill(host, target, ownedAfter, owner);
    if (write.former) await saveOwnedSkill(host, write.former.target, undefined, owner);
    return 'applied';
  } finally {
    await removeEmptyFolders(host, folders);
  }
}

export function writeSkillStep(host: Host, job: WriteJob, step: SkillStep, write: SkillWrite): Promise<WriteOutcome> {
  const target = ownedSkillPath(host, write.target);
  return createFolders(host, statePath(host, 'skills'))
    .then(() => withLock(host, { target }, (owner) => writeLocked(host, job, step, write, owner)))
    .catch((error) => systemFailure(error, 'Not all of the skill’s files could be written', step.path));
}
