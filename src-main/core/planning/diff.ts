import { diffArrays } from 'diff';
import type { Data } from '../formats/data.ts';
import type { Document } from '../formats/document.ts';
import { foldedIn } from '../formats/folds.ts';
import { showInvisible } from '../formats/invisible.ts';
import { countLineBreaks, type Span, sharedEnds } from '../formats/text.ts';
import { groupBy } from '../group-by.ts';
import { createMasker, type MaskOptions, type TextPart } from '../masking/mask-lines.ts';

export interface DiffLine {
  /** `comma-added` and `comma-removed` mark a neighbouring line in which only the comma changes. */
  kind: 'same' | 'added' | 'removed' | 'comma-added' | 'comma-removed';
  /** Line numbers in the old and the new file. */
  before?: number;
  after?: number;
  /** The line's text, masked. */
  parts: TextPart[];
}

export interface Diff {
  hunks: DiffLine[][];
  added: number;
  removed: number;
  /** Changes that lines cannot show. */
  notes: string[];
}

interface Line extends Span {
  text: string;
  number: number;
}

interface DiffRow {
  kind: DiffLine['kind'];
  before?: Line;
  after?: Line;
}

/** Lines in a row that were added, were removed, or have stayed. */
interface Run {
  added?: boolean;
  removed?: boolean;
  count: number;
}

const QUICK_EDITS = 400;
const MAX_EDITS = 4000;
const CONTEXT_LINES = 3;
const LONG_LINE = 400;
const CONTEXT_CHARACTERS = 60;

function linesOf({ text, folds = new Map() }: Pick<Document, 'text'> & Partial<Document>): Line[] {
  let number = 1;
  return [...text.matchAll(/([^\r\n]*)(?:\r\n|\n|\r)|([^\r\n]+)$/g)].map((match) => {
    const content = match[1] ?? match[2] ?? '';
    const line = { text: content, start: match.index, end: match.index + content.length, number };
    number += foldedIn(content, folds).reduce((sum, folded) => sum + countLineBreaks(folded), 1);
    return line;
  });
}

/** Whether `longer` is `shorter` with a comma after its value, before any comment. */
function gainsComma(shorter: string, longer: string): boolean {
  if (longer.length !== shorter.length + 1) return false;
  let at = 0;
  while (at < shorter.length && shorter[at] === longer[at]) at++;
  const rest = shorter.slice(at);
  return longer[at] === ',' && longer.slice(at + 1) === rest && /^\s*($|\/[/*]|#)/.test(rest);
}

function kindOfPair(before: Line, after: Line): DiffRow['kind'] | undefined {
  if (before.text === after.text) return 'same';
  if (gainsComma(before.text, after.text)) return 'comma-added';
  return gainsComma(after.text, before.text) ? 'comma-removed' : undefined;
}

/** The two positions of the middle one of the lines that each side has exactly once. */
function middleAnchor(before: Line[], after: Line[]): [number, number] | undefined {
  const byText = (lines: Line[]): Map<string, number[]> => groupBy([...lines.keys()], (at) => lines[at]?.text ?? '');
  const inAfter = byText(after);
  const anchors = [...byText(before)].flatMap(([text, [old, oldAgain]]): [number, number][] => {
    const [fresh, freshAgain] = inAfter.get(text) ?? [];
    return old === undefined || fresh === undefined || (oldAgain ?? freshAgain) !== undefined ? [] : [[old, fresh]];
  });
  return anchors[anchors.length >> 1];
}

/** The shortest diff takes time quadratic in its length, so a long one is halved at a line that has stayed. */
function runsOf(before: Line[], after: Line[]): Run[] {
  const comparator = (left: Line, right: Line): boolean => kindOfPair(left, right) !== undefined;
  const shortest = (maxEditLength: number): Run[] | undefined =>
    diffArrays(before, after, { comparator, maxEditLength });
  // A short side keeps the search narrow, however long the other is.
  const quick = shortest(Math.min(before.length, after.length) < QUICK_EDITS / 4 ? Infinity : QUICK_EDITS);
  if (quick) return quick;
  const anchor = middleAnchor(before, after);
  if (!anchor)
    return (
      shortest(MAX_EDITS) ?? [
        { removed: true, count: before.length },
        { added: true, count: after.length },
      ]
    );
  const [old, fresh] = anchor;
  return [
    ...runsOf(before.slice(0, old), after.slice(0, fresh)),
    { count: 1 },
    ...runsOf(before.slice(old + 1), after.slice(fresh + 1)),
  ];
}

function rowsOf(before: Line[], after: Line[]): DiffRow[] {
  let [oldAt, newAt] = [0, 0];
  return runsOf(before, after).flatMap(({ added, removed, count }) =>
    Array.from({ length: count }, (): DiffRow => {
      const old = added ? undefined : before[oldAt++];
      const fresh = removed ? undefined : after[newAt++];
      const kind = old && fresh ? (kindOfPair(old, fresh) ?? 'same') : added ? 'added' : 'removed';
      return { kind, before: old, after: fresh };
    }),
  );
}

function hunksOf(rows: DiffRow[]): DiffRow[][] {
  const hunks: Span[] = [];
  for (const [index, row] of rows.entries()) {
    if (row.kind === 'same') continue;
    const last = hunks.at(-1);
    const span = { start: Math.max(0, index - CONTEXT_LINES), end: index + CONTEXT_LINES + 1 };
    if (last && span.start <= last.end) last.end = span.end;
    else hunks.push(span);
  }
  return hunks.map(({ start, end }) => rows.slice(start, end));
}

function diffLines(before: Line[], after: Line[], partsOf: (row: DiffRow) => TextPart[]): Omit<Diff, 'notes'> {
  const rows = rowsOf(before, after);
  const hunks = hunksOf(rows).map((hunk) =>
    hunk.map((row) => ({ kind: row.kind, before: row.before?.number, after: row.after?.number, parts: partsOf(row) })),
  );
  const count = (kind: DiffRow['kind']): number => rows.filter((row) => row.kind === kind).length;
  return { hunks, added: count('added'), removed: count('removed') };
}

/** Cuts a long line down to the part around the change, for files that are all on one line. */
function visiblePart(line: Line, changed: Span): Span {
  if (line.text.length <= LONG_LINE) return line;
  if (changed.start > line.end || changed.end < line.start)
    return { start: line.start, end: line.start + LONG_LINE / 2 };
  return {
    start: Math.max(line.start, changed.start - CONTEXT_CHARACTERS),
    end: Math.min(line.end, changed.end + CONTEXT_CHARACTERS),
  };
}

export function diffDocuments(before: Document, after: Document, options: MaskOptions): Diff {
  const [head, tail] = sharedEnds(before.text, after.text);
  const viewOf = (document: Document, earlier?: Data): ((line: Line) => TextPart[]) => {
    const mask = createMasker(document, { ...options, earlier });
    return (line) => {
      const span = visiblePart(line, { start: head, end: document.text.length - tail });
      const dots = (isCut: boolean): TextPart[] => (isCut ? [{ text: '…', kind: 'comment' }] : []);
      return [...dots(span.start > line.start), ...mask(span), ...dots(span.end < line.end)];
    };
  };
  const [viewOld, viewNew] = [viewOf(before), viewOf(after, before.parsed.data)];
  const diff = diffLines(linesOf(before), linesOf(after), ({ kind, before: old, after: fresh }) => {
    const parts = fresh ? viewNew(fresh) : old ? viewOld(old) : [];
    // Highlight only added lines: an item that merely moved within a list has not changed.
    return kind === 'added' ? parts : parts.map(({ isChanged: _, ...part }) => part);
  });
  const bomNote = after.bom
    ? 'An invisible mark (a byte order mark) goes back at the start of the file.'
    : 'An invisible mark (a byte order mark) is removed from the start of the file, because this agent cannot read past it.';
  return { ...diff, notes: before.bom === after.bom ? [] : [bomNote] };
}

/** Diffs a plain text, such as a skill. No line is cut, so that all can be read. `showOld` masks old lines. */
export function diffTexts(before: string, after: string, showOld: (line: string) => string): Diff {
  const diff = diffLines(linesOf({ text: before }), linesOf({ text: after }), (row) => [
    { text: showInvisible(row.after ? row.after.text : showOld(row.before?.text ?? '')) },
  ]);
  return { ...diff, notes: diff.hunks.length === 0 && before !== after ? ['Only its line endings change.'] : [] };
}

export function textOfParts(parts: readonly TextPart[]): string {
  return parts.map(({ text }) => text).join('');
}

/** A whole document, masked. */
export function maskDocument(document: Document, options: MaskOptions): string {
  const mask = createMasker(document, options);
  return linesOf(document)
    .map((line) => `${textOfParts(mask(line))}\n`)
    .join('');
}
