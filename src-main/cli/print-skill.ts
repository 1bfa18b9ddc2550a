// A skill's text, for the person to read before they confirm it.
import { count, type SkillFileChange, type SkillStep } from '../core/operations/index.ts';
import { diffLines } from './print-diff.ts';
import { paint } from './terminal.ts';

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

export function skillLines({ skill: { files, allowedTools } }: SkillStep): string[] {
  if (files.length === 0) return [];
  const allowed =
    allowedTools && `${paint('yellow', 'Note:')} It lets an agent use these without asking: ${allowedTools}`;
  return [...(allowed ? [allowed] : []), ...files.flatMap(fileLines)];
}
