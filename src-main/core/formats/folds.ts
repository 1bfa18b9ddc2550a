// A large value that an edit will not touch is swapped for a short stand-in string. Editing, checking
// and diffing then cost the same for a 60 MB file as for a small one, and cannot disturb that value.
import { applySplices, type Span } from './text.ts';

/** Maps each stand-in, including its quotes, to the text that it replaces. */
export type Folds = ReadonlyMap<string, string>;

export interface Folded {
  text: string;
  folds: Folds;
}

// A lone surrogate cannot come out of a UTF-8 file, so no file's own text looks like a stand-in.
const STAND_IN = /"(?<![\ud800-\udbff])\udfff\d+"/g;

export function foldSpans(text: string, spans: readonly Span[]): Folded {
  const splices = spans.map(({ start, end }, index) => ({ start, end, text: `"\udfff${index}"` }));
  const folds = new Map(splices.map((splice) => [splice.text, text.slice(splice.start, splice.end)]));
  return { text: applySplices(text, splices), folds };
}

export function unfold(text: string, folds: Folds): string {
  return folds.size === 0 ? text : text.replace(STAND_IN, (standIn) => folds.get(standIn) ?? standIn);
}

/** The original texts of the stand-ins in a piece of folded text. */
export function foldedIn(text: string, folds: Folds): string[] {
  return folds.size === 0 ? [] : (text.match(STAND_IN) ?? []).flatMap((standIn) => folds.get(standIn) ?? []);
}
