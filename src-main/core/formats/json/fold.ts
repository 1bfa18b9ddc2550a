// Which values of a JSON file are folded away.
import { type Folded, foldSpans } from '../folds.ts';
import type { Span } from '../text.ts';
import type { Outline } from './skim.ts';

const FOLD_FROM = 16 << 10;
const LEFT_PER_OBJECT = 256 << 10;
const NEVER_FOLD_BELOW = 64;

function largeValues(values: readonly Span[], depth: number): Span[] {
  // Below the root, thousands of small values add up: Claude Code keeps one for each project.
  const share = depth === 0 ? FOLD_FROM : Math.max(NEVER_FOLD_BELOW, LEFT_PER_OBJECT / values.length);
  return values.filter(({ start, end }) => end - start > Math.min(FOLD_FROM, share));
}

export function fold(text: string, outline: Outline, focus: readonly string[]): Folded {
  // If an object is expected, a list at the root will be refused whatever it holds, so fold its items.
  const foreign = focus.length > 0 && outline.listItems ? [[outline.listItems]] : outline.offFocus;
  return foldSpans(text, foreign.flatMap(largeValues));
}
