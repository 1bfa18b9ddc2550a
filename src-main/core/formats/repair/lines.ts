// Repairs TOML and YAML one error at a time, at the line that the parser reports.
import type { Format } from '../syntax.ts';
import { deletion, insertion, lineEnd, offsetOfLine, type Splice } from '../text.ts';
import {
  CURLY_DOUBLE,
  doubledBackslashes,
  isUnescapedPath,
  mayHideBackslash,
  type TextRepair,
  type Typo,
} from './typo.ts';

interface Quoted {
  start: number;
  end: number;
  content: string;
}

/** The strings in straight or curly double quotes. Skips single-quoted strings and comments. */
function quotedIn(line: string, at: number): Quoted[] {
  const found = line.matchAll(/#.*|'[^']*'|["“”„]([^"“”„]*)["“”]/g);
  return [...found].flatMap(({ 0: whole, 1: content, index }) =>
    content === undefined ? [] : [{ start: at + index, end: at + index + whole.length, content }],
  );
}

function textRepair(typo: Typo, splices: Splice[]): TextRepair[] {
  return splices.length > 0 ? [{ splices, typos: [typo] }] : [];
}

/** Repairs all of the file's Windows paths at once, since `C:\temp` is wrong even though the parser accepts it. */
function pathRepairs(text: string): TextRepair[] {
  const all = [...text.matchAll(/.+/g)].flatMap(({ 0: line, index }) => quotedIn(line, index));
  const doubled = all
    .filter(({ content }) => isUnescapedPath(content))
    .map(({ content, start }) => doubledBackslashes(content, start + 1));
  const isInDoubt =
    doubled.includes(undefined) ||
    /'''|"""/.test(text) ||
    all.some(({ content }) => !isUnescapedPath(content) && mayHideBackslash(content));
  return isInDoubt ? [] : textRepair('backslash', doubled.flat() as Splice[]);
}

function quoteRepairs(text: string, quoted: readonly Quoted[]): TextRepair[] {
  const isWhole = ({ start, end }: Quoted): boolean =>
    /(^|[=[{,.\n])[ \t]*$/.test(text.slice(Math.max(0, start - 80), start)) &&
    /^[ \t]*([=\]},.#\r\n]|$)/.test(text.slice(end, end + 80));
  const ends = quoted.every(isWhole) ? quoted.flatMap(({ start, end }) => [start, end - 1]) : [];
  const curly = ends.filter((offset) => CURLY_DOUBLE.test(text[offset] ?? ''));
  return textRepair(
    'curly-quote',
    curly.map((start) => ({ start, end: start + 1, text: '"' })),
  );
}

function commaRepairs(text: string, at: number): TextRepair[] {
  const before = text.slice(Math.max(0, at - 400), at);
  const gap = /(?<=["'\]}\de])\s+$/.exec(before)?.[0];
  const doubled = [at, at + 1].find((offset) => text.startsWith(',,', offset - 1));
  return [
    ...textRepair('missing-comma', gap && /["'\w]/.test(text[at] ?? '') ? [insertion(at - gap.length, ',')] : []),
    ...textRepair('extra-comma', doubled === undefined ? [] : [deletion(doubled, doubled + 1)]),
  ];
}

/** Candidate repairs for the error at this position. The caller takes the first that gets the parser past it. */
export function repairsAt(text: string, format: Format, line: number, column: number): TextRepair[] {
  const start = offsetOfLine(text, line);
  const quoted = quotedIn(text.slice(start, lineEnd(text, start)), start);
  const paths = quoted.some(({ content }) => isUnescapedPath(content)) ? pathRepairs(text) : [];
  // In YAML a curly quote or a missing comma is just part of a string, not an error.
  if (format !== 'toml') return paths;
  return [...paths, ...quoteRepairs(text, quoted), ...commaRepairs(text, start + column - 1)];
}
