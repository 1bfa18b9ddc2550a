// Plans the removal of a skill wherever its folder is now, and brings back the user's skill that it replaced.
import { exists, type ReadHost } from '../host/host.ts';
import type { TreeFile } from '../host/read-tree.ts';
import type { ProjectMoves } from '../inventory/project-moves.ts';
import type { AnyRecord } from '../store/history-store.ts';
import { type FolderMove, findHomeMove, folderMove } from '../store/moved.ts';
import type { OwnedSkill } from '../store/owned-skill.ts';
import { readSkillBackup } from '../store/skill-record.ts';
import { planSkillStep } from './skill-step.ts';
import type { Consents, SkillStep } from './step.ts';

/** The files that the skill's first setup wrote over. `records` is newest first. */
async function replacedFiles(
  host: ReadHost,
  { target }: OwnedSkill,
  records: readonly AnyRecord[],
): Promise<TreeFile[]> {
  const first = records.find(
    (record) => 'skill' in record && record.target === target && !record.ownedBefore && !record.undoes,
  );
  return (first && 'skill' in first && (await readSkillBackup(host, first))) || [];
}

async function moveOf(
  host: ReadHost,
  { path, project }: OwnedSkill,
  { moved }: ProjectMoves,
): Promise<FolderMove | undefined> {
  const to = moved.get(project ?? '');
  if (project === undefined || to === undefined)
    return (await exists(host, path)) ? undefined : findHomeMove(host, path, project);
  return folderMove(host, project, to);
}

export async function planSkillRemoval(
  host: ReadHost,
  owned: OwnedSkill,
  { moves, records, given }: { moves: ProjectMoves; records: readonly AnyRecord[]; given: Consents },
): Promise<SkillStep> {
  const { name, path, target, agents, project, files, folders } = owned;
  const wanted = await replacedFiles(host, owned, records);
  const change = { path, target, agents, project, about: { name }, wanted, ours: files, isRemoval: true };
  const move = await moveOf(host, owned, moves);
  if (!move) return planSkillStep(host, { ...change, ownedBefore: owned }, given);
  const place = { path: move(path), target: move(target), project: project && move(project) };
  return planSkillStep(host, { ...change, ...place, former: { target, folders: folders.map(move) } }, given);
}
