// Comma-separated items between brackets: JSON, TOML's inline values and YAML's flow style.
// Each removal is the exact inverse of the matching addition.
import {
  deletion,
  indentAt,
  insertion,
  isBlank,
  lineEnd,
  lineEnding,
  previousLineEnd,
  type Span,
  type Splice,
  skipSpaces,
  startsLine,
} from './text.ts';

export interface Brackets {
  /** The offsets of the two bracket characters. */
  open: number;
  close: number;
  items: readonly Span[];
}

export interface ItemStyle {
  /** What follows a comma on one line. */
  space: string;
  /** One level of indentation. */
  unit: string;
  /** Whether the first item of an empty pair of brackets gets a line of its own. */
  spread: boolean;
  trailingComma: boolean;
}

/** The style of TOML's inline values and YAML's flow collections. */
export const INLINE: ItemStyle = { space: ' ', unit: '  ', spread: false, trailingComma: false };

/** Renders the item at an indentation, or on one line when there is none. */
export type RenderItem = (indent: string | undefined) => string;

interface Mark extends Span {
  kind: 'comma' | 'break' | 'line-comment' | 'block-comment';
}

// The parser has accepted the text, so only commas, comments and white space can be between two items.
function marksBetween(text: string, start: number, end: number): Mark[] {
  const pattern = /(,)|(\r\n|\n|\r)|((?:\/\/|#)[^\r\n]*)|\/\*[\s\S]*?\*\//g;
  return [...text.slice(start, end).matchAll(pattern)].map((match) => ({
    kind: match[1] ? 'comma' : match[2] ? 'break' : match[3] ? 'line-comment' : 'block-comment',
    start: start + match.index,
    end: start + match.index + match[0].length,
  }));
}

function addFirstItem(text: string, { open, close }: Brackets, style: ItemStyle, render: RenderItem): Splice {
  const marks = marksBetween(text, open + 1, close);
  const lastBreak = marks.findLast((mark) => mark.kind === 'break');
  if (!lastBreak && (marks.length > 0 || !style.spread)) {
    return insertion(marks.at(-1)?.end ?? open + 1, render(undefined));
  }
  const eol = lineEnding(text);
  const outer = indentAt(text, open);
  const inner = outer + style.unit;
  const line = eol + inner + render(inner) + (style.trailingComma ? ',' : '');
  return lastBreak ? insertion(lastBreak.start, line) : insertion(open + 1, line + eol + outer);
}

export function addItem(text: string, brackets: Brackets, style: ItemStyle, render: RenderItem): Splice[] {
  const last = brackets.items.at(-1);
  if (!last) return [addFirstItem(text, brackets, style, render)];

  const marks = marksBetween(text, last.end, brackets.close);
  const comma = marks.find((mark) => mark.kind === 'comma');
  const anchor = comma?.end ?? last.end;
  const separator = comma ? [] : [insertion(last.end, ',')];
  const trailer = comma ? ',' : '';
  if (!startsLine(text, last.start)) {
    return [...separator, insertion(anchor, style.space + render(undefined) + trailer)];
  }
  // A comment on the previous item's line belongs to that item, so insert after the comment.
  const rest = marks.filter((mark) => mark.start >= anchor);
  const at = rest.find((mark) => mark.kind === 'break')?.start ?? rest.at(-1)?.end ?? anchor;
  const indent = indentAt(text, last.start);
  return [...separator, insertion(at, lineEnding(text) + indent + render(indent) + trailer)];
}

export function removeItem(text: string, { open, close, items }: Brackets, index: number): Splice[] {
  const item = items[index];
  if (!item) return [];
  const before = marksBetween(text, items[index - 1]?.end ?? open + 1, item.start);
  const after = marksBetween(text, item.end, items[index + 1]?.start ?? close);
  const hasComments = [...before, ...after].some((mark) => mark.kind.endsWith('comment'));
  if (items.length === 1 && !hasComments) return [deletion(open + 1, close)];

  const ownComma = after.find((mark) => mark.kind === 'comma');
  const comma = ownComma ?? before.find((mark) => mark.kind === 'comma');
  const end = ownComma && isBlank(text.slice(item.end, ownComma.start)) ? ownComma.end : item.end;
  const withComma = (splice: Splice): Splice[] => (comma ? [splice, deletion(comma.start, comma.end)] : [splice]);

  const next = skipSpaces(text, end, 1);
  if (!startsLine(text, item.start)) {
    const leadsOthers = index === 0 && items.length > 1;
    if (leadsOthers) return withComma(deletion(item.start, next));
    return withComma(deletion(index === 0 ? item.start : skipSpaces(text, item.start, -1), end));
  }
  const above = previousLineEnd(text, item.start);
  if (next === lineEnd(text, end)) return withComma(deletion(above, next));
  // Joining the closing bracket to the line above would hide it in that line's comment.
  const canJoin = next === close && before.at(-2)?.kind !== 'line-comment';
  return withComma(canJoin ? deletion(above, end) : deletion(item.start, next));
}
