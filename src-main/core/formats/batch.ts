// Applies many edits to one document. Parsing after each would take quadratic time, so edits that do not overlap are
// spliced in together and checked by one parse. The rest are applied one by one, with the same result.
import { type Outcome, succeed } from '../problem.ts';
import { type Data, type DataPath, type Edit, editsBetween, sameData, valueAt, withEdits } from './data.ts';
import { candidatesFor, type Document, editDocument, editWithin, withText } from './document.ts';
import { applySplices, isBreak, type Splice } from './text.ts';

interface Spliced {
  edit: Edit;
  splices: Splice[];
}

export interface Batch<T> {
  /** Each item's edit to the current document, or undefined if it cannot be batched. No edit may empty its parent. */
  editsOf(document: Document, items: readonly T[]): (Edit | undefined)[];
  editAlone(document: Document, item: T): Outcome<Document>;
}

function spliced(document: Document, edit: Edit): Spliced {
  return { edit, splices: candidatesFor(document, edit)[0] ?? [] };
}

/** Undefined unless the result parses to exactly the data that the edits ask for. */
function spliceAll(document: Document, all: readonly Spliced[]): Document | undefined {
  const splices = all.flatMap((each) => each.splices);
  const edits = all.map(({ edit }) => edit);
  const result = withText(document, applySplices(document.text, splices));
  return result && sameData(result.parsed.data, withEdits(document.parsed.data, edits)) ? result : undefined;
}

/**
 * Drops each edit that overlaps the one before it, such as two removals that both take the comma between them. Only
 * deletions of whole lines may be adjacent.
 */
function withoutOverlaps<T extends Spliced>(text: string, all: readonly T[]): T[] {
  const spans = all.flatMap((own) => {
    const start = Math.min(...own.splices.map((splice) => splice.start));
    const end = Math.max(...own.splices.map((splice) => splice.end));
    return own.splices.length > 0 ? [{ own, start, end, deletes: own.edit.value === undefined }] : [];
  });
  const kept: typeof spans = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = kept.at(-1);
    const mayTouch = last?.deletes && span.deletes && (isBreak(text[span.start]) || isBreak(text[span.start - 1]));
    if (!last || span.start > last.end || (span.start === last.end && mayTouch)) kept.push(span);
  }
  return kept.map(({ own }) => own);
}

/** A batch that fails its check is halved, so that one awkward item does not slow down all the others. */
export function editInBatches<T>(document: Document, items: readonly T[], batch: Batch<T>): Outcome<Document> {
  const [first, second] = items;
  if (first === undefined) return succeed(document);
  if (second === undefined) return batch.editAlone(document, first);
  const all = batch.editsOf(document, items).flatMap((edit, at) => (edit ? [{ ...spliced(document, edit), at }] : []));
  const apart = withoutOverlaps(document.text, all);
  const together = apart.length > 1 ? spliceAll(document, apart) : undefined;
  if (together) {
    const done = new Set(apart.map(({ at }) => at));
    const left = items.filter((_, at) => !done.has(at));
    return editInBatches(together, left, batch);
  }
  const middle = items.length >> 1;
  const half = editInBatches(document, items.slice(0, middle), batch);
  return half.ok ? editInBatches(half.value, items.slice(middle), batch) : half;
}

/** Appends several items, in order, to a map or list that is not empty. */
export function insertAll(document: Document, edits: readonly Edit[]): Outcome<Document> {
  const all = edits.map((edit) => spliced(document, edit));
  const onlyInserts = all.every(({ splices }) => splices.every(({ start, end }) => start === end));
  const together = onlyInserts ? spliceAll(document, all) : undefined;
  return together ? succeed(together) : editDocument(document, edits);
}

/** Changes values with the fewest edits. Edits to one value depend on each other, so each round takes one per value. */
export function updateValues(
  document: Document,
  updates: readonly { path: DataPath; value: Data }[],
): Outcome<Document> {
  const rounds: { within: DataPath; edit: Edit }[][] = [];
  for (const { path, value } of updates) {
    for (const [round, edit] of editsBetween(path, valueAt(document.parsed.data, path), value).entries()) {
      rounds[round] ??= [];
      rounds[round].push({ within: path, edit });
    }
  }
  let result = succeed(document);
  for (const steps of rounds) {
    if (!result.ok) break;
    result = editInBatches(result.value, steps, {
      editsOf: (_, some) => some.map(({ edit }) => edit),
      editAlone: (current, { within, edit }) => editWithin(current, within, edit),
    });
  }
  return result;
}
