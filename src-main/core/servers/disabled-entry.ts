// Removes an entry from a file so that it can be restored exactly, with its comments and in its position.
import { type Data, sameData, withoutEmptyParents } from '../formats/data.ts';
import { type Document, withText } from '../formats/document.ts';
import { applySplices, type Span, sharedEnds } from '../formats/text.ts';
import { type Outcome, succeed } from '../problem.ts';
import { addEntry, entryIn, entryNamed, type Layout, namesIn, type RawEntry, removeEntry } from './entries.ts';

export interface DisabledEntry {
  value: Data;
  /** The entry's source text. */
  source?: string;
  /** The removal: `text` was replaced by `left`, at these offsets from the container's start and end. */
  cut: { fromStart: number; fromEnd: number; text: string; left: string };
  /** The names of the entries before and after this one, nearest first. */
  previous?: readonly string[];
  next?: readonly string[];
  /** The cut's distance from the end of the previous entry, and from the start of the next one. */
  fromPrevious?: number;
  fromNext?: number;
}

/** How many names to store on each side: enough to restore the order after others are added or removed. */
const NEIGHBOURS = 20;

function spanOfEntry(document: Document, layout: Layout, name: string | undefined): Span | undefined {
  const raw = name === undefined ? undefined : entryIn(document, layout, name);
  return raw && document.parsed.spanOf(raw.path);
}

/** The names before and after an entry. `others` are disabled, and each records which side this one was on. */
function neighboursOf(names: readonly string[], name: string, others: ReadonlyMap<string, DisabledEntry>): string[][] {
  const at = names.indexOf(name);
  const disabledWith = (side: 'previous' | 'next'): string[] =>
    [...others].flatMap(([other, disabled]) => (disabled[side]?.includes(name) ? [other] : []));
  return [
    [...names.slice(0, at).reverse().slice(0, NEIGHBOURS), ...disabledWith('next')],
    [...names.slice(at + 1, at + 1 + NEIGHBOURS), ...disabledWith('previous')],
  ];
}

function keepsOrder(names: readonly string[], name: string, { previous = [], next = [] }: DisabledEntry): boolean {
  const at = names.indexOf(name);
  return names.every((other, index) => !(index < at ? next : previous).includes(other));
}

/** Offsets are relative to the container, so that they stay valid when an agent rewrites the rest of the file. */
function containerSpan({ text, parsed }: Document, { container }: Layout): Span {
  return parsed.spanOf(container.at) ?? { start: 0, end: text.length };
}

export function takeOut(
  document: Document,
  layout: Layout,
  raw: RawEntry,
  others: ReadonlyMap<string, DisabledEntry>,
): Outcome<{ document: Document; disabledEntry: DisabledEntry }> {
  const removed = removeEntry(document, layout, raw, layout.container.at.length);
  if (!removed.ok) return removed;
  const [before, after] = [document.text, removed.value.text];
  const [head, tail] = sharedEnds(before, after);
  const container = containerSpan(removed.value, layout);
  const span = document.parsed.spanOf(raw.path);
  const cut = {
    fromStart: head - container.start,
    fromEnd: container.end - head,
    text: before.slice(head, before.length - tail),
    left: after.slice(head, after.length - tail),
  };
  const [previous = [], next = []] = neighboursOf(namesIn(document, layout), raw.name, others);
  const [earlier, later] = [previous[0], next[0]].map((name) => spanOfEntry(removed.value, layout, name));
  const disabledEntry: DisabledEntry = {
    value: raw.value,
    source: span && before.slice(span.start, span.end),
    cut,
    previous,
    next,
    fromPrevious: earlier && head - earlier.end,
    fromNext: later && head - later.start,
  };
  return succeed({ document: removed.value, disabledEntry });
}

/** Whether `candidate` differs from `document` only by having this entry. */
function onlyGains(document: Document, candidate: Document, layout: Layout, name: string, value: Data): boolean {
  const raw = entryIn(candidate, layout, name);
  // The ledger is JSON, which has no dates or 64-bit integers.
  const asStored = (data: Data): unknown =>
    JSON.parse(JSON.stringify(data, (_, item) => (typeof item === 'bigint' ? Number(item) : item)));
  if (!raw || !sameData(asStored(raw.value), asStored(value))) return false;
  const without = removeEntry(candidate, layout, raw, layout.container.at.length);
  const rest = ({ parsed }: Document): unknown => withoutEmptyParents(parsed.data, raw.path);
  return without.ok && sameData(rest(without.value), rest(document));
}

/** Writes an entry as `takeOut` found it, in place of the one that has its name now. Undefined if the lines do not fit. */
export function withEarlierLines(
  document: Document,
  layout: Layout,
  name: string,
  earlier: DisabledEntry,
): Document | undefined {
  const raw = entryNamed(document, layout, name);
  const without = removeEntry(document, layout, raw, layout.container.at.length);
  if (!without.ok) return undefined;
  const span = document.parsed.spanOf(raw.path);
  if (span && earlier.source !== undefined) {
    const spliced = withText(document, applySplices(document.text, [{ ...span, text: earlier.source }]));
    return spliced && onlyGains(without.value, spliced, layout, name, earlier.value) ? spliced : undefined;
  }
  const back = putBack(without.value, layout, name, earlier);
  return back.ok && !back.value.isRetyped ? back.value.document : undefined;
}

/** Appends the entry if its old position is gone. `isRetyped` means that its source text could not be reused. */
export function putBack(
  document: Document,
  layout: Layout,
  name: string,
  disabled: DisabledEntry,
): Outcome<{ document: Document; isRetyped: boolean }> {
  const { value, source, cut, previous, next, fromPrevious, fromNext } = disabled;
  function spliced(into: Document, span: Span, text: string): Document | undefined {
    const candidate = withText(into, applySplices(into.text, [{ ...span, text }]));
    return candidate && onlyGains(document, candidate, layout, name, value) ? candidate : undefined;
  }
  const container = containerSpan(document, layout);
  const [earlier, later] = [previous?.[0], next?.[0]].map((other) => spanOfEntry(document, layout, other));
  const starts = [
    ...(earlier && fromPrevious !== undefined ? [earlier.end + fromPrevious] : []),
    ...(later && fromNext !== undefined ? [later.start + fromNext] : []),
    container.start + cut.fromStart,
    container.end - cut.fromEnd,
  ];
  for (const start of new Set(starts)) {
    const fits = start >= 0 && document.text.startsWith(cut.left, start);
    const inPlace = fits && spliced(document, { start, end: start + cut.left.length }, cut.text);
    if (inPlace && keepsOrder(namesIn(inPlace, layout), name, disabled))
      return succeed({ document: inPlace, isRetyped: false });
  }
  const added = addEntry(document, layout, name, value);
  if (!added.ok) return added;
  const span = added.value.parsed.spanOf(entryIn(added.value, layout, name)?.path ?? []);
  const asWritten = span && source !== undefined ? spliced(added.value, span, source) : undefined;
  return succeed({ document: asWritten ?? added.value, isRetyped: !asWritten });
}
