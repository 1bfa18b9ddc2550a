// The common typos of a hand edit, and the repair helpers that all formats share.
import { insertion, type Span, type Splice } from '../text.ts';

export type Typo = 'missing-comma' | 'extra-comma' | 'curly-quote' | 'backslash' | 'comment' | 'utf-16' | 'empty';

/** Splices into one text. */
export interface TextRepair {
  splices: Splice[];
  typos: Typo[];
  /** The comments that the splices remove. */
  comments?: Span[];
}

export const CURLY_DOUBLE = /[“”„]/;

const WINDOWS_PATH = /^(--?[\w-]+=)?([A-Za-z]:|\.{1,2}|~|%\w+%|\$\{[\w:]+\}|\\)\\/;

/** `content` is the text between two quotes. A pattern such as `\d+` is not a path, and has no single right repair. */
export function isUnescapedPath(content: string): boolean {
  return WINDOWS_PATH.test(content) && !/\\(u[\da-f]{4}|\/)/i.test(content) && /[^\\]\\([^\\]|$)/.test(content);
}

/** Doubles each single backslash. `at` is the offset of `content`. */
export function doubledBackslashes(content: string, at: number): Splice[] | undefined {
  const runs = [...content.matchAll(/\\+/g)];
  if (runs.some(([run]) => run.length > 2)) return undefined;
  const single = runs.filter(([run]) => run.length === 1);
  // A UNC path really starts with two backslashes, so double those too.
  const isShare = /^(--?[\w-]+=)?\\\\/.test(content) && single.length > 0 && single.length === runs.length - 1;
  return (isShare ? runs : single).map(({ 0: run, index }) => insertion(at + index, run));
}

/** An escape that is valid, but may be a path's backslash, as in `build\new`. */
export function mayHideBackslash(content: string): boolean {
  return /(^|[^\\])\\[bfnrt]/.test(content);
}

/** Maps an offset in the spliced text back to the original. An offset inside new text maps to that splice's start. */
export function offsetBefore(splices: readonly Splice[], offset: number, isEnd: boolean): number {
  let [shift, copied] = [0, 0];
  for (const { start, end, text } of splices) {
    const from = Math.max(start, copied);
    if (offset < from + shift || (isEnd && offset === from + shift)) break;
    if (offset < from + shift + text.length) return from;
    copied = Math.max(from, end);
    shift += text.length - (copied - from);
  }
  return offset - shift;
}
