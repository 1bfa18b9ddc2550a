// Reads JSON with typos in it, and gives the splices that mend them. At the first thing that is not plainly one of
// those typos it gives up: a guess could change what the file means.
import type { Leniency } from '../document.ts';
import { deletion, insertion, lineEnd, type Span, skipSpaces, startsLine, withoutLines } from '../text.ts';
import {
  CURLY_DOUBLE,
  doubledBackslashes,
  isUnescapedPath,
  mayHideBackslash,
  type TextRepair,
  type Typo,
} from './typo.ts';

interface JsonReading extends Required<TextRepair> {
  text: string;
  accepts: Leniency;
  at: number;
  expecting: 'value' | 'key' | 'colon' | 'comma';
  open: string[];
  /** Where the last value ended, and the comma that followed it. */
  valueEnd: number;
  comma?: number;
  /** Typos that could be hiding in a string that is valid. */
  doubts: Set<Typo>;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids exactly these in a string
const VALID_STRING = /"[^"\\\u0000-\u001f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\u0000-\u001f]*)*"/y;
const ANY_QUOTES = /["“”„][^"“”„\r\n]*["“”]/y;
const AFTER_STRING = /[ \t]*(?:[:,}\]#\r\n]|\/[/*]|$)|[ \t]+["“]/y;
const SCALAR = /(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)(?![\w.+-])/y;
const COMMENT = /(?:\/\/|#)[^\r\n]*|\/\*[\s\S]*?\*\//y;

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

function wholeString(pattern: RegExp, { text, at }: JsonReading): string | undefined {
  const found = matchAt(pattern, text, at);
  return found && matchAt(AFTER_STRING, text, at + found.length) !== undefined ? found : undefined;
}

function note(reading: JsonReading, typo: Typo, ...splices: TextRepair['splices']): void {
  reading.splices.push(...splices);
  if (splices.length > 0) reading.typos.push(typo);
}

function passString(reading: JsonReading): boolean {
  const { at } = reading;
  const valid = wholeString(VALID_STRING, reading);
  const loose = wholeString(ANY_QUOTES, reading);
  const content = loose?.slice(1, -1) ?? '';
  // `C:\temp` is valid JSON, but nobody means a tab there. Leave it alone if other backslashes in it are doubled.
  const isPath = isUnescapedPath(content) && !(valid && /[^\\]\\\\/.test(content));
  if (!isPath && mayHideBackslash(valid ?? content)) reading.doubts.add('backslash');
  if (valid && !isPath) {
    if (/[“”]\s*[:,]\s*[“”]/.test(valid)) reading.doubts.add('curly-quote');
    reading.at += valid.length;
    return true;
  }
  const doubled = isPath ? doubledBackslashes(content, at + 1) : [];
  if (!loose || !doubled) return false;
  const ends = [at, at + loose.length - 1].filter((offset) => CURLY_DOUBLE.test(reading.text[offset] ?? ''));
  note(reading, 'backslash', ...doubled);
  note(reading, 'curly-quote', ...ends.map((start) => ({ start, end: start + 1, text: '"' })));
  reading.at += loose.length;
  return true;
}

function passComment(reading: JsonReading, comment: string): void {
  const { text, at } = reading;
  const span: Span = { start: at, end: at + comment.length };
  reading.at = span.end;
  if (reading.accepts.comments && comment.startsWith('/')) return;
  const next = skipSpaces(text, span.end, 1);
  const endsLine = next === lineEnd(text, next);
  const inLine = endsLine ? deletion(skipSpaces(text, at, -1), next) : deletion(at, next);
  note(reading, 'comment', endsLine && startsLine(text, at) ? withoutLines(text, span) : inLine);
  reading.comments.push(span);
}

function passComma(reading: JsonReading): boolean {
  const { at, comma, expecting, open } = reading;
  reading.at++;
  if (expecting === 'comma' && open.length > 0) {
    reading.comma = at;
    reading.expecting = open.at(-1) === '{' ? 'key' : 'value';
    return true;
  }
  // In a list, a gap between two commas may be a value that was lost.
  const isExtra = expecting === 'key' || expecting === 'comma' || comma === at - 1;
  if (isExtra) note(reading, 'extra-comma', deletion(at, at + 1));
  return isExtra;
}

function endValue(reading: JsonReading): true {
  Object.assign(reading, { expecting: 'comma', valueEnd: reading.at, comma: undefined });
  return true;
}

function passClose(reading: JsonReading, bracket: string): boolean {
  const { comma, expecting, accepts } = reading;
  const opened = reading.open.pop();
  const fits = bracket === '}' ? opened === '{' && (expecting === 'key' || expecting === 'comma') : opened === '[';
  if (comma !== undefined && !accepts.trailingCommas) note(reading, 'extra-comma', deletion(comma, comma + 1));
  reading.at++;
  return fits && endValue(reading);
}

function passItem(reading: JsonReading, character: string): boolean {
  if (reading.expecting === 'comma') {
    if (reading.open.length === 0) return false;
    note(reading, 'missing-comma', insertion(reading.valueEnd, ','));
    reading.expecting = reading.open.at(-1) === '{' ? 'key' : 'value';
  }
  reading.comma = undefined;
  const isString = character === '"' || CURLY_DOUBLE.test(character);
  if (reading.expecting === 'key') {
    reading.expecting = 'colon';
    return isString && passString(reading);
  }
  if (isString) return passString(reading) && endValue(reading);
  if (character === '{' || character === '[') {
    reading.open.push(character);
    reading.expecting = character === '{' ? 'key' : 'value';
    reading.at++;
    return true;
  }
  const scalar = matchAt(SCALAR, reading.text, reading.at);
  reading.at += scalar?.length ?? 0;
  return scalar !== undefined && endValue(reading);
}

function passToken(reading: JsonReading): boolean {
  const character = reading.text[reading.at] ?? '';
  const comment = matchAt(COMMENT, reading.text, reading.at);
  if (comment) passComment(reading, comment);
  else if (/[ \t\r\n]/.test(character)) reading.at++;
  else if (reading.expecting === 'colon') {
    reading.expecting = 'value';
    reading.at++;
    return character === ':';
  } else if (character === ',') return passComma(reading);
  else return character === '}' || character === ']' ? passClose(reading, character) : passItem(reading, character);
  return true;
}

export function repairJson(text: string, accepts: Leniency = {}): TextRepair | undefined {
  const found = { splices: [], typos: [], comments: [], doubts: new Set<Typo>() };
  const reading: JsonReading = { text, accepts, at: 0, expecting: 'value', open: [], valueEnd: 0, ...found };
  while (reading.at < text.length) if (!passToken(reading)) return undefined;
  const { splices, typos, comments, doubts, open } = reading;
  return open.length > 0 || typos.some((typo) => doubts.has(typo)) ? undefined : { splices, typos, comments };
}
