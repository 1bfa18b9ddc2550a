import { type Failure, fail, type Outcome } from '../problem.ts';
import type { ProblemCode } from '../problem-codes.ts';
import type { Data, DataPath } from './data.ts';
import { positionAt, type Span, type Splice } from './text.ts';

export type Format = 'json' | 'toml' | 'yaml';

export const MAX_DEPTH = 256;
export const MAX_BYTES: Record<Format, number> = { json: 64 << 20, toml: 8 << 20, yaml: 8 << 20 };
/** Counts lines and commas outside folded values, since a parser uses kilobytes for each item. */
export const MAX_ITEMS: Record<Format, number> = { json: 2_000_000, toml: 500_000, yaml: 500_000 };

export type Token = Span &
  ({ kind: 'comment' } | { kind: 'key'; path: DataPath } | { kind: 'value'; path: DataPath; value: Data });

/** Ways to make one edit, best first. The caller takes the first that parses back to the right data. */
export type Candidates = Splice[][];

/** What each format knows about one text. */
export interface Parsed {
  /** Undefined when the text holds only comments and white space. */
  data: Data | undefined;
  /** Adds a key or a last item to the map or list at `parent`. */
  insert(parent: DataPath, key: string | number, value: Data): Candidates;
  replace(path: DataPath, value: Data): Candidates;
  remove(path: DataPath): Candidates;
  /** Whether removing the value at this path would take a comment with it. */
  holdsComment(path: DataPath): boolean;
  /** The span of an item, including its key or dash. Undefined in a format where an item need not be contiguous. */
  spanOf(path: DataPath): Span | undefined;
  /** Keys, scalar values and comments, in any order. */
  tokens(): Token[];
}

export type Parse = (text: string) => Outcome<Parsed>;

const FIX_IT = 'Correct it in a text editor, then try again.';

export function faultAt(text: string, offset: number, code: ProblemCode, cause: string, hint = FIX_IT): Failure {
  const { line, column } = positionAt(text, offset);
  return fail(code, `${cause} at line ${line}, column ${column}.`, hint, { line, column });
}

export function tooDeepAt(text: string, offset: number): Failure {
  const cause = `Values are nested more than ${MAX_DEPTH} deep`;
  return faultAt(text, offset, 'too-deep', cause, 'Such a file is not edited. Make the change by hand.');
}

export const CURLY_QUOTE = /[“”„‘’]/;
export const CURLY_CAUSE = 'There is a curly quote where a straight one (") belongs';
export const BACKSLASH_CAUSE = 'A backslash is not doubled (write a Windows path as C:\\\\Users\\\\…)';
export const DUPLICATE_CAUSE = 'A key appears twice, and the duplicate is';
