// Takes an entry out of a file so that it can go back as it was written, with its comments and in its place.
import { type Data, sameData, withoutEmptyParents } from '../formats/data.ts';
import { type Document, withText } from '../formats/document.ts';
import { applySplices, type Span, sharedEnds } from '../formats/text.ts';
import { type Outcome, succeed } from '../problem.ts';
import { addEntry, type Entry, entryIn, type Layout, removeEntry } from './entries.ts';

export interface Aside {
  value: Data;
  /** The entry's own text. */
  source?: string;
  /** `text` was taken out and `left` stayed, so far from each end of the container. */
  cut: { fromStart: number; fromEnd: number; text: string; left: string };
}

/** Measuring from here makes the rest of the file, which agents rewrite all the time, not matter. */
function containerSpan({ text, parsed }: Document, { container }: Layout): Span {
  return parsed.spanOf(container.at) ?? { start: 0, end: text.length };
}

export function putAside(
  document: Document,
  layout: Layout,
  entry: Entry,
): Outcome<{ document: Document; aside: Aside }> {
  const removed = removeEntry(document, layout, entry, layout.container.at.length);
  if (!removed.ok) return removed;
  const [before, after] = [document.text, removed.value.text];
  const [head, tail] = sharedEnds(before, after);
  const container = containerSpan(removed.value, layout);
  const span = document.parsed.spanOf(entry.path);
  const cut = {
    fromStart: head - container.start,
    fromEnd: container.end - head,
    text: before.slice(head, before.length - tail),
    left: after.slice(head, after.length - tail),
  };
  const aside = { value: entry.value, source: span && before.slice(span.start, span.end), cut };
  return succeed({ document: removed.value, aside });
}

/** Whether `candidate` is `document` with this entry and nothing else. */
function onlyGains(document: Document, candidate: Document, layout: Layout, name: string, value: Data): boolean {
  const entry = entryIn(candidate, layout, name);
  // The ledger is JSON, which has no dates or 64-bit integers.
  const asStored = (data: Data): unknown =>
    JSON.parse(JSON.stringify(data, (_, item) => (typeof item === 'bigint' ? Number(item) : item)));
  if (!entry || !sameData(asStored(entry.value), asStored(value))) return false;
  const without = removeEntry(candidate, layout, entry, layout.container.at.length);
  const rest = ({ parsed }: Document): unknown => withoutEmptyParents(parsed.data, entry.path);
  return without.ok && sameData(rest(without.value), rest(document));
}

/** Where its old place cannot be found, it goes at the end. `isRetyped` says that its own text did not fit there. */
export function bringBack(
  document: Document,
  layout: Layout,
  name: string,
  { value, source, cut }: Aside,
): Outcome<{ document: Document; isRetyped: boolean }> {
  function spliced(into: Document, span: Span, text: string): Document | undefined {
    const candidate = withText(into, applySplices(into.text, [{ ...span, text }]));
    return candidate && onlyGains(document, candidate, layout, name, value) ? candidate : undefined;
  }
  const container = containerSpan(document, layout);
  for (const start of new Set([container.start + cut.fromStart, container.end - cut.fromEnd])) {
    const fits = start >= 0 && document.text.startsWith(cut.left, start);
    const inPlace = fits && spliced(document, { start, end: start + cut.left.length }, cut.text);
    if (inPlace) return succeed({ document: inPlace, isRetyped: false });
  }
  const added = addEntry(document, layout, name, value);
  if (!added.ok) return added;
  const span = added.value.parsed.spanOf(entryIn(added.value, layout, name)?.path ?? []);
  const asWritten = span && source !== undefined ? spliced(added.value, span, source) : undefined;
  return succeed({ document: asWritten ?? added.value, isRetyped: !asWritten });
}
