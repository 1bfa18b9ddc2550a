// Undoes a change to a skill's folder, file by file.
import type { CatalogOptions } from '../catalog/catalog.ts';
import { quietly, type ReadHost } from '../host/host.ts';
import { realTarget } from '../inventory/config-file.ts';
import { fail } from '../problem.ts';
import { readLedger } from '../store/ledger.ts';
import { ownedSkillPath, readOwnedSkill } from '../store/owned-skill.ts';
import { readSkillBackup, type SkillRecord } from '../store/skill-record.ts';
import { bareSkillStep, planSkillStep, refusedSkill } from './skill-step.ts';
import { stillUsed, usersOf } from './skills.ts';
import type { Consents, SkillStep } from './step.ts';
import { folderGone } from './undo-limits.ts';

export async function planSkillUndo(
  host: ReadHost,
  record: SkillRecord,
  given: Consents & CatalogOptions,
): Promise<SkillStep> {
  const { id, path, agents, project, skill: name, files } = record;
  const base = { path, agents, project, about: { name } };
  const gone = await folderGone(host, record);
  if (gone) return refusedSkill(bareSkillStep(base), { ok: false, problem: gone });
  const wanted = await readSkillBackup(host, record);
  if (!wanted) {
    const message = `History no longer has the earlier files of the skill ${name}.`;
    return refusedSkill(bareSkillStep(base), fail('history-incomplete', message, 'Set up its earlier version again.'));
  }
  const target = (await quietly(realTarget(host, path))) ?? path;
  const ours = Object.fromEntries(files.map((file) => [file.name, file.after === undefined ? [] : [file.after]]));
  const ownedBefore = await readOwnedSkill(host, ownedSkillPath(host, target));
  const users =
    ownedBefore && !record.ownedBefore ? await usersOf(host, await readLedger(host, given), ownedBefore, given) : [];
  const later = users.filter((user) => !agents.includes(user.id));
  if (later.length > 0) return stillUsed(bareSkillStep(base), later);
  const ownedAfter = record.ownedBefore && { ...record.ownedBefore, target };
  return planSkillStep(host, { ...base, target, wanted, ours, ownedBefore, ownedAfter, undoes: id }, given);
}
