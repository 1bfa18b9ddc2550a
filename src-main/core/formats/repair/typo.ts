// The ordinary typos of a hand edit, and what the formats have in common in mending them.
import { insertion, type Span, type Splice } from '../text.ts';

export type Typo = 'missing-comma' | 'extra-comma' | 'curly-quote' | 'backslash' | 'comment' | 'utf-16' | 'empty';

/** Splices into one text. */
export interface TextRepair {
  splices: Splice[];
  typos: Typo[];
  /** The comments that it takes out. */
  comments?: Span[];
}

export const CURLY_DOUBLE = /[“”„]/;

const WINDOWS_PATH = /^(--?[\w-]+=)?([A-Za-z]:|\.{1,2}|~|%\w+%|\$\{[\w:]+\}|\\)\\/;

/** `content` stands between two quotes. A pattern such as `\d+` is no path, and could be mended in several ways. */
export function isUnescapedPath(content: string): boolean {
  return WINDOWS_PATH.test(content) && !/\\(u[\da-f]{4}|\/)/i.test(content) && /[^\\]\\([^\\]|$)/.test(content);
}

/** Doubles each backslash that stands alone. `at` is where the content starts. */
export function doubledBackslashes(content: string, at: number): Splice[] | undefined {
  const runs = [...content.matchAll(/\\+/g)];
  if (runs.some(([run]) => run.length > 2)) return undefined;
  const single = runs.filter(([run]) => run.length === 1);
  // A share's path really starts with two.
  const isShare = /^(--?[\w-]+=)?\\\\/.test(content) && single.length > 0 && single.length === runs.length - 1;
  return (isShare ? runs : single).map(({ 0: run, index }) => insertion(at + index, run));
}

/** An escape that is valid, but may be a path's backslash, as in `build\new`. */
export function mayHideBackslash(content: string): boolean {
  return /(^|[^\\])\\[bfnrt]/.test(content);
}

/** Where an offset of the spliced text was before. One inside new text goes to where that begins. */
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
