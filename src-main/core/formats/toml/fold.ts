// Which tables of a TOML file are folded away. Codex keeps one for each project, and they add up to thousands.
import { parse } from 'smol-toml';
import { type Folded, foldSpans } from '../folds.ts';
import type { Span } from '../text.ts';

const SHORTEST_RUN = 50;
/** This many tables stay unfolded at each end of a run, as context lines for a diff. */
const KEPT_AT_ENDS = 4;

const KEY = String.raw`(?:[\w-]+|"(?:[^"\\\n]|\\[\\"])*"|'[^'\n]*')`;
const HEADER = String.raw`^\[(?<root>[a-z_]+)\.${KEY}\]\r?\n`;
const PLAIN_PAIR = String.raw`[\w-]+ = (?:"[^"\\\n]*"|true|false)\r?\n`;
/** A table as a program writes it. Anything else, such as a comment, ends the run and is left to the parser. */
const PLAIN_TABLE = new RegExp(String.raw`(?<header>${HEADER})(?:${PLAIN_PAIR}){0,20}(?:\r?\n)?`, 'gm');

interface FoldedTable extends Span {
  headerLength: number;
}

function runsOfForeignTables(text: string, ownKey: string): FoldedTable[][] {
  // Before the end of the last multi-line string, what looks like a table may be part of a string.
  const from = Math.max(text.lastIndexOf('"""'), text.lastIndexOf("'''"));
  const runs: FoldedTable[][] = [];
  for (const { 0: table, index: start, groups: { root = '', header = '' } = {} } of text.matchAll(PLAIN_TABLE)) {
    // Never fold tables that may hold servers, even under a misspelt key.
    if (start < from || root === ownKey || /mcp|server/.test(root)) continue;
    const found = { start, end: start + table.length, headerLength: header.trimEnd().length };
    const run = runs.at(-1);
    if (run?.at(-1)?.end === start) run.push(found);
    else runs.push([found]);
  }
  return runs.filter((run) => run.length >= SHORTEST_RUN);
}

/** From inside the first header's bracket to inside the last one's, so that the stand-in parses as a name. */
function middleOf(run: readonly FoldedTable[]): Span[] {
  const [first, last] = [run[KEPT_AT_ENDS], run.at(-1 - KEPT_AT_ENDS)];
  return first && last ? [{ start: first.start + 1, end: last.start + last.headerLength - 1 }] : [];
}

function isValid(text: string): boolean {
  try {
    parse(text, { integersAsBigInt: 'asNeeded' });
    return true;
  } catch {
    return false;
  }
}

/** Invalid text is not folded, so that the parser reports the right position. */
export function foldToml(text: string, ownKey: string): Folded {
  const spans = runsOfForeignTables(text, ownKey).flatMap(middleOf);
  return foldSpans(text, spans.length > 0 && isValid(text) ? spans : []);
}
