// Scans JSON with typos in it, and returns the splices that repair them. Gives up at the first fault that is not
// clearly one of those typos, because a guess could change what the file means.
import type { Leniency } from '../document.ts';
import { SCALAR } from '../json/skim.ts';
import { deletion, insertion, lineEnd, matchAt, type Span, skipSpaces, startsLine, withoutLines } from '../text.ts';
import {
  CURLY_DOUBLE,
  doubledBackslashes,
  isUnescapedPath,
  mayHideBackslash,
  type TextRepair,
  type Typo,
} from './typo.ts';

interface Scanner extends Required<TextRepair> {
  text: string;
  accepts: Leniency;
  at: number;
  expecting: 'value' | 'key' | 'colon' | 'comma';
  open: string[];
  /** Where the last value ended, and the comma that followed it. */
  valueEnd: number;
  comma?: number;
  /** Typos that may be hidden inside a valid string. Repairing the same typo elsewhere is then unsafe. */
  doubts: Set<Typo>;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids exactly these in a string
const VALID_STRING = /"[^"\\\u0000-\u001f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\u0000-\u001f]*)*"/y;
const ANY_QUOTES = /["“”„][^"“”„\r\n]*["“”]/y;
const AFTER_STRING = /[ \t]*(?:[:,}\]#\r\n]|\/[/*]|$)|[ \t]+["“]/y;
const COMMENT = /(?:\/\/|#)[^\r\n]*|\/\*[\s\S]*?\*\//y;

function wholeString(pattern: RegExp, { text, at }: Scanner): string | undefined {
  const found = matchAt(pattern, text, at)?.[0];
  return found && matchAt(AFTER_STRING, text, at + found.length) ? found : undefined;
}

function addRepair(scanner: Scanner, typo: Typo, ...splices: TextRepair['splices']): void {
  scanner.splices.push(...splices);
  if (splices.length > 0) scanner.typos.push(typo);
}

function scanString(scanner: Scanner): boolean {
  const { at } = scanner;
  const valid = wholeString(VALID_STRING, scanner);
  const loose = wholeString(ANY_QUOTES, scanner);
  const content = loose?.slice(1, -1) ?? '';
  // `C:\temp` is valid JSON, but nobody means a tab there. Leave it alone if other backslashes in it are doubled.
  const isPath = isUnescapedPath(content) && !(valid && /[^\\]\\\\/.test(content));
  if (!isPath && mayHideBackslash(valid ?? content)) scanner.doubts.add('backslash');
  if (valid && !isPath) {
    if (/[“”]\s*[:,]\s*[“”]/.test(valid)) scanner.doubts.add('curly-quote');
    scanner.at += valid.length;
    return true;
  }
  const doubled = isPath ? doubledBackslashes(content, at + 1) : [];
  if (!loose || !doubled) return false;
  const ends = [at, at + loose.length - 1].filter((offset) => CURLY_DOUBLE.test(scanner.text[offset] ?? ''));
  addRepair(scanner, 'backslash', ...doubled);
  addRepair(scanner, 'curly-quote', ...ends.map((start) => ({ start, end: start + 1, text: '"' })));
  scanner.at += loose.length;
  return true;
}

function scanComment(scanner: Scanner, comment: string): void {
  const { text, at } = scanner;
  const span: Span = { start: at, end: at + comment.length };
  scanner.at = span.end;
  if (scanner.accepts.comments && comment.startsWith('/')) return;
  const next = skipSpaces(text, span.end, 1);
  const endsLine = next === lineEnd(text, next);
  const inLine = endsLine ? deletion(skipSpaces(text, at, -1), next) : deletion(at, next);
  addRepair(scanner, 'comment', endsLine && startsLine(text, at) ? withoutLines(text, span) : inLine);
  scanner.comments.push(span);
}

function scanComma(scanner: Scanner): boolean {
  const { at, comma, expecting, open } = scanner;
  scanner.at++;
  if (expecting === 'comma' && open.length > 0) {
    scanner.comma = at;
    scanner.expecting = open.at(-1) === '{' ? 'key' : 'value';
    return true;
  }
  // In a list, a gap between two commas may be a value that was lost.
  const isExtra = expecting === 'key' || expecting === 'comma' || comma === at - 1;
  if (isExtra) addRepair(scanner, 'extra-comma', deletion(at, at + 1));
  return isExtra;
}

function endValue(scanner: Scanner): true {
  Object.assign(scanner, { expecting: 'comma', valueEnd: scanner.at, comma: undefined });
  return true;
}

function scanClose(scanner: Scanner, bracket: string): boolean {
  const { comma, expecting, accepts } = scanner;
  const opened = scanner.open.pop();
  const fits = bracket === '}' ? opened === '{' && (expecting === 'key' || expecting === 'comma') : opened === '[';
  if (comma !== undefined && !accepts.trailingCommas) addRepair(scanner, 'extra-comma', deletion(comma, comma + 1));
  scanner.at++;
  return fits && endValue(scanner);
}

function scanItem(scanner: Scanner, character: string): boolean {
  if (scanner.expecting === 'comma') {
    if (scanner.open.length === 0) return false;
    addRepair(scanner, 'missing-comma', insertion(scanner.valueEnd, ','));
    scanner.expecting = scanner.open.at(-1) === '{' ? 'key' : 'value';
  }
  scanner.comma = undefined;
  const isString = character === '"' || CURLY_DOUBLE.test(character);
  if (scanner.expecting === 'key') {
    scanner.expecting = 'colon';
    return isString && scanString(scanner);
  }
  if (isString) return scanString(scanner) && endValue(scanner);
  if (character === '{' || character === '[') {
    scanner.open.push(character);
    scanner.expecting = character === '{' ? 'key' : 'value';
    scanner.at++;
    return true;
  }
  const scalar = matchAt(SCALAR, scanner.text, scanner.at)?.[0];
  scanner.at += scalar?.length ?? 0;
  return scalar !== undefined && endValue(scanner);
}

function scanToken(scanner: Scanner): boolean {
  const character = scanner.text[scanner.at] ?? '';
  const comment = matchAt(COMMENT, scanner.text, scanner.at)?.[0];
  if (comment) scanComment(scanner, comment);
  else if (/[ \t\r\n]/.test(character)) scanner.at++;
  else if (scanner.expecting === 'colon') {
    scanner.expecting = 'value';
    scanner.at++;
    return character === ':';
  } else if (character === ',') return scanComma(scanner);
  else return character === '}' || character === ']' ? scanClose(scanner, character) : scanItem(scanner, character);
  return true;
}

export function repairJson(text: string, accepts: Leniency = {}): TextRepair | undefined {
  const found = { splices: [], typos: [], comments: [], doubts: new Set<Typo>() };
  const scanner: Scanner = { text, accepts, at: 0, expecting: 'value', open: [], valueEnd: 0, ...found };
  while (scanner.at < text.length) if (!scanToken(scanner)) return undefined;
  const { splices, typos, comments, doubts, open } = scanner;
  return open.length > 0 || typos.some((typo) => doubts.has(typo)) ? undefined : { splices, typos, comments };
}
