// Plans the step for one skill's folder. Only files that we wrote change without the user's consent.
import { isUtf8 } from 'node:buffer';
import { showInvisible } from '../formats/invisible.ts';
import { digest } from '../hash.ts';
import { isInside, pathsOf, type ReadHost } from '../host/host.ts';
import { KEY_FILE, type TreeFile } from '../host/read-tree.ts';
import { systemFailure } from '../host/system-failure.ts';
import { leavesProject, realTarget, type Snapshot } from '../inventory/config-file.ts';
import { consents } from '../inventory/entry-list.ts';
import { maskText } from '../masking/mask-text.ts';
import { type Failure, fail, type Problem } from '../problem.ts';
import { MAX_SKILL_BYTES, SKILL_FILE, type Skill } from '../servers/skill.ts';
import { isChosenLink } from '../store/chosen-links.ts';
import type { OwnedSkill } from '../store/owned-skill.ts';
import type { Action } from '../store/record.ts';
import { type Diff, diffTexts } from './diff.ts';
import {
  type Consents,
  type SkillFileChange,
  type SkillStep,
  type SkillWrite,
  stepOf,
  withPrivateData,
} from './step.ts';

export interface SkillChange extends Omit<SkillWrite, 'files'> {
  /** The skill's folder. */
  path: string;
  agents: string[];
  about: Pick<Skill, 'name'> & Partial<Skill>;
  /** The files that the folder should have. */
  wanted: readonly TreeFile[];
  /** By name, the hashes of the files that may be replaced or removed. */
  ours: OwnedSkill['files'];
  /** The skill goes, and `wanted` are the user's files that it replaced. */
  isRemoval?: boolean;
}

type PlannedFile = SkillWrite['files'][number] & { isOurs: boolean };

/** Undefined when a link or a folder is at the file's path. */
async function snapshotOf(host: ReadHost, folder: string, name: string): Promise<Snapshot | undefined> {
  const target = pathsOf(host).join(folder, name);
  const info = await host.files.lstat(target);
  if ((info && info.kind !== 'file') || !isInside(host, folder, await realTarget(host, target))) return undefined;
  const bytes = info && (await host.files.read(target, MAX_SKILL_BYTES));
  return { target, info, bytes, isLink: false, isReadOnly: info !== undefined && (info.mode & 0o222) === 0 };
}

/** SKILL.md comes first. */
async function changedFiles(host: ReadHost, { target, wanted, ours }: SkillChange): Promise<PlannedFile[] | Failure> {
  const names = [...new Set([...wanted.map(({ name }) => name), ...Object.keys(ours)])];
  const files: PlannedFile[] = [];
  for (const name of names.sort((a, b) => Number(b === SKILL_FILE) - Number(a === SKILL_FILE))) {
    const before = await snapshotOf(host, target, name);
    if (!before)
      return fail(
        'not-a-file',
        `There is a link or a folder where the skill’s ${name} should be.`,
        'Move it away, then try again.',
      );
    const after = wanted.find((file) => file.name === name);
    const hash = await digest(before.bytes);
    if (hash === (await digest(after?.bytes))) continue;
    if (before.isReadOnly)
      return fail('read-only', `The skill’s ${name} is read-only.`, 'Make it writable, then try again.');
    const isOurs = hash === undefined || (Object.hasOwn(ours, name) && ours[name]?.includes(hash) === true);
    files.push({ name, before, after, isOurs });
  }
  return files;
}

/** Old lines of a file that the user edited are masked. The publisher's text is shown as it is. */
function diffOf({ name, before, after, isOurs }: PlannedFile): Diff {
  if (KEY_FILE.test(name)) return { hunks: [], added: 0, removed: 0, notes: ['It may hold keys, so it is not shown.'] };
  const [old, fresh] = [Buffer.from(before.bytes ?? []), Buffer.from(after?.bytes ?? [])];
  if ([old, fresh].every((bytes) => isUtf8(bytes) && !bytes.includes(0)))
    return diffTexts(old.toString(), fresh.toString(), isOurs ? String : (line) => maskText(line));
  const size = after ? fresh.length : old.length;
  return { hunks: [], added: 0, removed: 0, notes: [`It is not text, so its ${size} bytes cannot be shown.`] };
}

function describeChange(file: PlannedFile): SkillFileChange {
  const { name, before, after } = file;
  const action = !after ? 'remove' : before.bytes ? 'update' : 'add';
  return { name: showInvisible(name), action, isProgram: after?.isExecutable === true, diff: diffOf(file) };
}

function actionOf({ undoes, wanted, isRemoval }: SkillChange, files: readonly PlannedFile[]): Action {
  if (undoes !== undefined) return 'undo';
  if (isRemoval || wanted.length === 0) return 'remove';
  return files.length === wanted.length && files.every(({ before }) => !before.bytes) ? 'add' : 'update';
}

function conflictOf({ about, path, ownedBefore }: SkillChange, action: Action): Problem {
  const message =
    ownedBefore || action === 'undo' || action === 'remove'
      ? `The skill ${about.name} has been edited since it was set up.`
      : `There is already a different skill named ${about.name}.`;
  const verb = action === 'remove' ? 'remove it anyway' : action === 'undo' ? 'undo anyway' : 'replace it';
  return { code: 'conflict', message, hint: `Keep it, or ${verb}.`, path };
}

/** A step for the skill's folder, with no file changes yet. */
export function bareSkillStep({ path, agents, about }: Pick<SkillChange, 'path' | 'agents' | 'about'>): SkillStep {
  const { name, description, allowedTools } = about;
  const skill = {
    name,
    description: description && showInvisible(description),
    allowedTools: allowedTools && showInvisible(allowedTools),
    files: [],
  };
  const why = 'A skill is a set of instructions that an agent reads when it needs them.';
  return { ...stepOf({ path, agents, why, servers: [] }, 'noop'), kind: 'skill', skill };
}

export function refusedSkill(step: SkillStep, { problem }: Failure): SkillStep {
  return { ...step, state: 'refused', problem: { ...problem, path: step.path } };
}

function keyFilesLeftOut({ about: { name, keyFiles = [] } }: SkillChange): Problem[] {
  const message = `The skill ${name} comes with ${showInvisible(keyFiles.join(', '))}, which may hold keys and is not copied.`;
  return keyFiles.length > 0
    ? [{ code: 'key-file-left-out', message, hint: 'If the skill needs it, put your own there.' }]
    : [];
}

async function compareWithFolder(host: ReadHost, change: SkillChange, given: Consents): Promise<SkillStep> {
  const { path, target, project, ownedBefore, ownedAfter, undoes, former } = change;
  const warnings = keyFilesLeftOut(change);
  const bare = bareSkillStep(change);
  const files = await changedFiles(host, change);
  if (!Array.isArray(files)) return refusedSkill(bare, files);
  // A skill that was deleted by hand must still be removed from the ledger.
  if (files.length === 0 && (ownedAfter || !(ownedBefore ?? former))) return bare;
  const isLink = (await host.files.lstat(path))?.kind === 'link' || (await leavesProject(host, project, change));
  const linkTarget = isLink ? target : undefined;
  const isAllowed = ownedBefore?.target === target || consents(given.followLinks, path);
  if (isLink && !isAllowed && !(await isChosenLink(host, path, target))) {
    const hint = 'Choose to edit the folder that it points to. The link stays a link.';
    return refusedSkill(
      { ...bare, linkTarget },
      fail('symbolic-link', `The skill’s folder leads through a symbolic link to ${target}.`, hint),
    );
  }
  const action = actionOf(change, files);
  const step = { ...bare, action, linkTarget, warnings, skill: { ...bare.skill, files: files.map(describeChange) } };
  const foreign = files.filter(({ isOurs }) => !isOurs);
  if (foreign.length > 0 && !consents(given.replace, path)) {
    const overwritten = await Promise.all(foreign.map(async ({ name, before }) => [name, await digest(before.bytes)]));
    return withPrivateData({ ...step, state: 'conflict', problem: conflictOf(change, action) }, { overwritten });
  }
  return withPrivateData(
    { ...step, state: 'ready' },
    { skillWrite: { target, files, project, ownedBefore, ownedAfter, undoes, former } },
  );
}

export function planSkillStep(host: ReadHost, change: SkillChange, given: Consents): Promise<SkillStep> {
  return compareWithFolder(host, change, given).catch((error) =>
    refusedSkill(bareSkillStep(change), systemFailure(error, 'The skill’s folder could not be read', change.path)),
  );
}
