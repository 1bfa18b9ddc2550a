// Validates JSON with comments in one pass, without building its values. jsonc-parser takes about 180 ms per MB and
// Claude Code's file reaches tens of MB, so it gets only what is left once large values are folded.
import { type Failure, type Outcome, succeed } from '../../problem.ts';
import { showInvisible } from '../invisible.ts';
import {
  BACKSLASH_CAUSE,
  CURLY_CAUSE,
  CURLY_QUOTE,
  DUPLICATE_CAUSE,
  faultAt,
  MAX_DEPTH,
  tooDeepAt,
} from '../syntax.ts';
import type { Span } from '../text.ts';

export interface Outline {
  firstComment?: number;
  firstTrailingComma?: number;
  /** For the root and each object on the focus path: the spans of the values that are off that path. */
  offFocus: Span[][];
  /** The span between the brackets, when the root is a list. */
  listItems?: Span;
}

type Expecting = 'value' | 'key' | 'colon' | 'comma' | 'end';

interface Skim extends Outline {
  text: string;
  at: number;
  expecting: Expecting;
  /** One item per open bracket: the keys seen in an object, or null for a list. */
  open: (Set<string> | null)[];
  /** The offset of the last token when that was a comma, and -1 otherwise. */
  comma: number;
  focus: readonly string[];
  /** How many of the open brackets are objects on the focus path. */
  focusDepth: number;
  /** Whether the member being read is off the focus path, and where its value starts. */
  isOffFocus: boolean;
  valueStart: number;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids exactly these in a string
const PLAIN_RUN = /[^"\\\u0000-\u001f]*/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/y;
export const SCALAR = /(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)(?![\w.+-])/y;
const COMMENT = /\/\/[^\r\n]*|\/\*[\s\S]*?\*\//y;

function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

function fault(skim: Skim, cause: string, at = skim.at): Failure {
  return faultAt(skim.text, at, 'syntax', cause);
}

function unexpected(skim: Skim): Failure {
  const character = skim.text[skim.at] ?? '';
  if (CURLY_QUOTE.test(character)) return fault(skim, CURLY_CAUSE);
  if (character === "'") return fault(skim, 'There is a single quote where a double one (") belongs');
  if (character === '#') return fault(skim, 'There is a # comment, which JSON does not allow,');
  if (character === '/') return fault(skim, 'A comment is not closed, or a slash is out of place,');
  if (/\s/.test(character) || showInvisible(character) !== character)
    return fault(skim, 'There is an invisible character');
  if (skim.expecting === 'end') return fault(skim, 'More text follows the end of the settings');
  if (skim.expecting === 'colon') return fault(skim, 'A colon is missing');
  if (skim.expecting === 'value') return fault(skim, 'A value is missing or lacks its quotes');
  if (character === '}' || character === ']') return fault(skim, 'A bracket does not match the one it closes');
  if (character === ',') return fault(skim, 'There is one comma too many');
  return fault(skim, skim.expecting === 'comma' ? 'A comma is missing' : 'A key is missing or lacks its quotes');
}

function skipString(skim: Skim): Failure | undefined {
  const { text } = skim;
  for (let at = endOf(PLAIN_RUN, text, skim.at + 1); ; ) {
    const code = text.charCodeAt(at);
    if (code === 0x22) {
      skim.at = at + 1;
      return undefined;
    }
    if (code === 0x09) return fault(skim, 'There is a tab inside quotes (write \\t)', at);
    if (code !== 0x5c) {
      const curly = text.slice(skim.at, at).search(CURLY_QUOTE);
      if (curly !== -1) return fault(skim, CURLY_CAUSE, skim.at + curly);
      return fault(skim, at < text.length ? 'A closing quote is missing' : 'The file is cut short', at);
    }
    const afterEscape = endOf(ESCAPE, text, at);
    if (afterEscape === -1) return fault(skim, BACKSLASH_CAUSE, at);
    at = endOf(PLAIN_RUN, text, afterEscape);
  }
}

function skipKey(skim: Skim, keys: Set<string>): Failure | undefined {
  const start = skim.at;
  const failure = skipString(skim);
  if (failure) return failure;
  const raw = skim.text.slice(start + 1, skim.at - 1);
  const key: string = raw.includes('\\') ? JSON.parse(`"${raw}"`) : raw;
  if (keys.size === keys.add(key).size) return faultAt(skim.text, start, 'duplicate-key', DUPLICATE_CAUSE);
  if (skim.open.length === skim.focusDepth) skim.isOffFocus = key !== skim.focus[skim.focusDepth - 1];
  skim.expecting = 'colon';
  return undefined;
}

function endValue(skim: Skim): void {
  const depth = skim.open.length;
  if (depth < skim.focusDepth) {
    skim.focusDepth = depth;
    skim.isOffFocus = false;
  } else if (depth === skim.focusDepth && skim.isOffFocus) {
    skim.offFocus[depth - 1]?.push({ start: skim.valueStart, end: skim.at });
  }
  skim.expecting = depth === 0 ? 'end' : 'comma';
}

function skipValue(skim: Skim, code: number): Failure | undefined {
  if (skim.open.length === skim.focusDepth) {
    skim.valueStart = skim.at;
    if (code === 0x7b && !skim.isOffFocus && skim.focusDepth < skim.offFocus.length) skim.focusDepth++;
  }
  if (code === 0x7b || code === 0x5b) {
    if (skim.open.length === MAX_DEPTH) return tooDeepAt(skim.text, skim.at);
    if (code === 0x5b && skim.open.length === 0) skim.listItems = { start: skim.at + 1, end: skim.at + 1 };
    skim.open.push(code === 0x7b ? new Set() : null);
    skim.expecting = code === 0x7b ? 'key' : 'value';
    skim.at++;
    return undefined;
  }
  if (code === 0x22) {
    const failure = skipString(skim);
    if (failure) return failure;
  } else {
    const end = endOf(SCALAR, skim.text, skim.at);
    if (end === -1) return unexpected(skim);
    skim.at = end;
  }
  endValue(skim);
  return undefined;
}

function skipToken(skim: Skim, code: number): Failure | undefined {
  const { expecting, comma } = skim;
  const keys = skim.open[skim.open.length - 1];
  skim.comma = -1;
  const closes = keys
    ? code === 0x7d && (expecting === 'key' || expecting === 'comma')
    : keys === null && code === 0x5d;
  if (closes) {
    if (comma !== -1) skim.firstTrailingComma ??= comma;
    skim.open.pop();
    if (skim.listItems) skim.listItems.end = skim.at;
    skim.at++;
    endValue(skim);
  } else if (expecting === 'value') {
    return skipValue(skim, code);
  } else if (expecting === 'key' && keys && code === 0x22) {
    return skipKey(skim, keys);
  } else if (expecting === 'colon' && code === 0x3a) {
    skim.expecting = 'value';
    skim.at++;
  } else if (expecting === 'comma' && code === 0x2c) {
    skim.expecting = keys ? 'key' : 'value';
    skim.comma = skim.at++;
  } else {
    return unexpected(skim);
  }
  return undefined;
}

function advance(skim: Skim, until: number): Failure | undefined {
  const { text } = skim;
  while (skim.at < until) {
    const code = text.charCodeAt(skim.at);
    if (code === 0x20 || code === 0x0a || code === 0x0d || code === 0x09) {
      skim.at++;
    } else if (code === 0x2f) {
      const end = endOf(COMMENT, text, skim.at);
      if (end === -1) return unexpected(skim);
      skim.firstComment ??= skim.at;
      skim.at = end;
    } else {
      const failure = skipToken(skim, code);
      if (failure) return failure;
    }
  }
  return undefined;
}

const SLICE = 1 << 20;

/** Yields to the event loop after each MB, so that a window in the same process stays responsive. */
export async function skimJson(text: string, focus: readonly string[] = []): Promise<Outcome<Outline>> {
  const offFocus = Array.from({ length: Math.max(1, focus.length) }, (): Span[] => []);
  const focusState = { focus, offFocus, focusDepth: 0, isOffFocus: false, valueStart: 0 };
  const skim: Skim = { text, at: 0, expecting: 'value', open: [], comma: -1, ...focusState };
  while (skim.at < text.length) {
    if (skim.at > 0) await new Promise((resume) => setImmediate(resume));
    const failure = advance(skim, Math.min(text.length, skim.at + SLICE));
    if (failure) return failure;
  }
  if (skim.open.length > 0) {
    return fault(skim, 'A closing bracket is missing, or the file is cut short,', text.trimEnd().length);
  }
  const { firstComment, firstTrailingComma, listItems } = skim;
  return succeed({ firstComment, firstTrailingComma, offFocus, listItems });
}
