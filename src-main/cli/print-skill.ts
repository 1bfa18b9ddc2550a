// A skill's text, for the person to read before they confirm it.
import { count, firstFew, listOf, type Plan, type SkillFileChange, type SkillStep } from '../core/operations/index.ts';
import { diffLines } from './print-diff.ts';
import { paint } from './terminal.ts';

/** Past these, a terminal would scroll away what matters, so the rest is only named. */
const MOST_SKILLS = 5;
const MOST_LINES_BESIDE = 200;
const MOST_NAMES = 10;

function fileLines({ name, action, isProgram, diff }: SkillFileChange): string[] {
  return [paint('bold', `${action} ${name}${isProgram ? ' (a program)' : ''}`), ...diffLines(diff, paint)];
}

function namesText(files: readonly SkillFileChange[]): string {
  const programsFirst = files.toSorted((a, b) => Number(b.isProgram) - Number(a.isProgram));
  const names = programsFirst.map(({ name, isProgram }) => (isProgram ? `${name} (a program)` : name));
  return `${count(files.length, 'file')} that --verbose shows: ${listOf(firstFew(names, MOST_NAMES))}`;
}

export function skillLines(
  plan: Plan,
  { skill: { files, description, allowedTools } }: SkillStep,
  verbose: boolean,
): string[] {
  if (files.length === 0) return [];
  const allowed = allowedTools
    ? [`${paint('yellow', 'Note:')} It lets an agent use these without asking: ${allowedTools}`]
    : [];
  const changed = new Set(
    plan.steps.flatMap((step) => (step.kind === 'skill' && step.state !== 'noop' ? [step.skill.name] : [])),
  );
  if (!verbose && changed.size > MOST_SKILLS)
    return [...(description ? [description.replace(/\s+/g, ' ')] : []), ...allowed, namesText(files)];
  const beside = files.filter(({ name }) => name !== 'SKILL.md');
  const length = beside.reduce((sum, { diff }) => sum + 1 + diff.added + diff.removed, 0);
  if (verbose || length <= MOST_LINES_BESIDE) return [...allowed, ...files.flatMap(fileLines)];
  return [...allowed, ...files.filter(({ name }) => name === 'SKILL.md').flatMap(fileLines), namesText(beside)];
}
