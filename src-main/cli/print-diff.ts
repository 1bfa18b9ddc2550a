import { type Diff, type DiffLine, showOnOneLine } from '../core/operations/index.ts';
import type { Colour } from './terminal.ts';

const SIGNS: Record<DiffLine['kind'], [string, Colour | undefined]> = {
  same: [' ', undefined],
  added: ['+', 'green'],
  removed: ['-', 'red'],
  'comma-added': ['~', 'yellow'],
  'comma-removed': ['~', 'yellow'],
};

export function diffLines(diff: Diff, style: (colour: Colour, text: string) => string = (_, text) => text): string[] {
  const numberOf = (line: DiffLine): string => String(line.after ?? line.before);
  const width = diff.hunks.flat().reduce((widest, line) => Math.max(widest, numberOf(line).length), 0);
  const hunks = diff.hunks.map((hunk) =>
    hunk.map((line) => {
      const [sign, colour] = SIGNS[line.kind];
      const mark = line.parts.some(({ isChanged }) => isChanged) ? '  (a new hidden value)' : '';
      const text = `${sign} ${line.parts.map((part) => part.text).join('')}${mark}`;
      return `${style('dim', numberOf(line).padStart(width))} ${colour ? style(colour, text) : text}`.trimEnd();
    }),
  );
  return [...diff.notes.map(showOnOneLine), ...hunks.flatMap((hunk, index) => (index === 0 ? hunk : ['…', ...hunk]))];
}
