export interface Span {
  start: number;
  end: number;
}

/** Replaces a span of text. An insertion has an empty span, a deletion an empty text. */
export interface Splice extends Span {
  text: string;
}

export function insertion(at: number, text: string): Splice {
  return { start: at, end: at, text };
}

export function deletion(start: number, end: number): Splice {
  return { start, end, text: '' };
}

/** Insertions at one offset keep their order. Deletions may overlap. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  let result = '';
  let copied = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    if (splice.start < copied && splice.text !== '') throw new Error('A splice writes into a replaced span.');
    result += text.slice(copied, Math.max(copied, splice.start)) + splice.text;
    copied = Math.max(copied, splice.end);
  }
  return result + text.slice(copied);
}

/** How many characters the two texts share at the start, and at the end. */
export function sharedEnds(left: string, right: string): [number, number] {
  const most = Math.min(left.length, right.length);
  let [head, tail] = [0, 0];
  while (head < most && left[head] === right[head]) head++;
  while (tail < most - head && left.at(-1 - tail) === right.at(-1 - tail)) tail++;
  return [head, tail];
}

export function lineEnding(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? '\n';
}

export function isBreak(character: string | undefined): boolean {
  return character === '\n' || character === '\r';
}

export function lineStart(text: string, offset: number): number {
  let at = offset;
  while (at > 0 && !isBreak(text[at - 1])) at--;
  return at;
}

/** The offset of the line's break, or of the end of the text. */
export function lineEnd(text: string, offset: number): number {
  let at = offset;
  while (at < text.length && !isBreak(text[at])) at++;
  return at;
}

export function lineAt(text: string, offset: number): string {
  return text.slice(lineStart(text, offset), lineEnd(text, offset));
}

export function nextLineStart(text: string, offset: number): number {
  const end = lineEnd(text, offset);
  return Math.min(text.length, end + (text.startsWith('\r\n', end) ? 2 : 1));
}

/** `line` counts from 1. */
export function offsetOfLine(text: string, line: number): number {
  let start = 0;
  for (let number = 1; number < line; number++) start = nextLineStart(text, start);
  return start;
}

export function previousLineEnd(text: string, offset: number): number {
  const start = lineStart(text, offset);
  return Math.max(0, start - (start >= 2 && text.startsWith('\r\n', start - 2) ? 2 : 1));
}

export function isBlank(text: string): boolean {
  return /^[ \t]*$/.test(text);
}

export function startsLine(text: string, offset: number): boolean {
  return isBlank(text.slice(lineStart(text, offset), offset));
}

export function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? '';
}

export function skipSpaces(text: string, offset: number, direction: 1 | -1): number {
  let at = offset;
  while (/[ \t]/.test(text[direction === 1 ? at : at - 1] ?? '')) at += direction;
  return at;
}

/** Adds whole lines below the line at `offset`. A file without a last line break stays without one. */
export function linesBelow(text: string, offset: number, lines: readonly string[]): Splice {
  const end = lineEnd(text, offset);
  // Where line ends are mixed, the line above must keep its own.
  const eol = text.slice(end, nextLineStart(text, end)) || lineEnding(text);
  return insertion(end, eol + lines.join(eol));
}

export function linesAbove(text: string, offset: number, lines: readonly string[]): Splice {
  const eol = lineEnding(text);
  return insertion(lineStart(text, offset), lines.join(eol) + eol);
}

/** Adds whole lines at the end of the text. */
export function linesAtEnd(text: string, lines: readonly string[]): Splice {
  if (text !== '' && !isBreak(text.at(-1))) return linesBelow(text, text.length, lines);
  const eol = lineEnding(text);
  return insertion(text.length, lines.join(eol) + eol);
}

/** Deletes the lines that a span touches: the inverse of `linesBelow` and `linesAtEnd`. */
export function withoutLines(text: string, { start, end }: Span): Splice {
  if (lineEnd(text, end) === text.length) return deletion(previousLineEnd(text, start), text.length);
  return deletion(lineStart(text, start), nextLineStart(text, end));
}

/** Deletes a span with its lines, but leaves a comment that follows it on its last line. */
export function withoutStatement(text: string, span: Span): Splice {
  const next = skipSpaces(text, span.end, 1);
  return next === lineEnd(text, next) ? withoutLines(text, span) : deletion(span.start, next);
}

export function countLineBreaks(text: string): number {
  const lineBreak = text.includes('\n') ? '\n' : '\r';
  let count = 0;
  for (let at = text.indexOf(lineBreak); at !== -1; at = text.indexOf(lineBreak, at + 1)) count++;
  return count;
}

export function positionAt(text: string, offset: number): { line: number; column: number } {
  return { line: countLineBreaks(text.slice(0, offset)) + 1, column: offset - lineStart(text, offset) + 1 };
}

/** A double-quoted string that JSON, TOML and YAML all read alike, with invisible characters spelled out. */
export function quote(value: string): string {
  return JSON.stringify(value).replace(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function spanOf({ index, 0: text }: RegExpExecArray): Span {
  return { start: index, end: index + text.length };
}

/** Matches a sticky pattern at an offset. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
