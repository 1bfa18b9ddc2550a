// A skill's text, for the person to read before they confirm it.

import type { Plan, SkillFileChange, SkillStep } from '../core/operations/index.ts';
import { count } from '../core/operations/index.ts';
import { diffLines } from './print-diff.ts';
import { type CommandContext, paint, plain } from './terminal.ts';

/** For the files beside SKILL.md, which is always shown whole. */
const MOST_LINES = 200;

function fileLines({ name, action, isProgram, diff }: SkillFileChange): string[] {
  const title = paint('bold', `${action} ${name}${isProgram ? ' (a program)' : ''}`);
  const lines = diffLines(diff, paint);
  if (name === 'SKILL.md' || lines.length <= MOST_LINES) return [title, ...lines];
  return [
    title,
    ...lines.slice(0, MOST_LINES),
    `… and ${count(lines.length - MOST_LINES, 'more line')}. --dry-run --output json prints them all.`,
  ];
}

export function skillLines(context: CommandContext, { steps }: Plan, step: SkillStep): string[] {
  const { files, allowedTools } = step.skill;
  if (files.length === 0) return [];
  const text = JSON.stringify(files);
  const first = steps.find((other) => other.kind === 'skill' && JSON.stringify(other.skill.files) === text) ?? step;
  if (first !== step) return [`The same changes as in ${plain(context, first.path)}.`];
  const allowed =
    allowedTools && `${paint('yellow', 'Note:')} It lets an agent use these without asking: ${allowedTools}`;
  return [...(allowed ? [allowed] : []), ...files.flatMap(fileLines)];
}
