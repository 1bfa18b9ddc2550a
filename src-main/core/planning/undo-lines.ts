// Undoes a change as a text patch, in a file that has been edited since. Unlike an edit of the data, that restores an
// entry's comments, spelling and position, and an empty container that we filled.
import { applyPatch, structuredPatch } from 'diff';
import { type Data, sameData } from '../formats/data.ts';
import type { Document } from '../formats/document.ts';
import { entryIn, type Layout, setEntry } from '../servers/entries.ts';

/** History holds an entry as JSON, which has no dates or 64-bit integers. The backup holds it exactly. */
export function entryValueIn(document: Document, layout: Layout, name: string): Data | undefined {
  return entryIn(document, layout, name)?.value;
}

interface LineChange {
  layout: Layout;
  name: string;
  backup: Document;
  entryAfter?: Data;
}

/** Undefined unless the patch still applies, and gives the same data as `wanted`, which is the undo as a data edit. */
export function undoLines(now: Document, wanted: Document, change: LineChange): Document | undefined {
  const { layout, name, backup, entryAfter } = change;
  const ours = setEntry(backup, layout, name, entryAfter);
  if (!ours.ok) return undefined;
  const entry = entryValueIn(wanted, layout, name);
  // Compares the documents without the entry, so that its position and an empty container make no difference.
  const rest = (document: Document): unknown => {
    const withEntry = setEntry(document, layout, name, entryAfter ?? entry);
    const without = withEntry.ok ? setEntry(withEntry.value, layout, name, undefined) : withEntry;
    return without.ok ? without.value.parsed.data : document;
  };
  for (const context of [3, 1]) {
    const patch = structuredPatch('', '', ours.value.text, backup.text, '', '', { context, maxEditLength: 4000 });
    const text = patch && applyPatch(now.text, patch, { autoConvertLineEndings: false });
    const parsed = text ? now.parse(text) : undefined;
    if (!text || !parsed?.ok) continue;
    const patched = { ...now, text, parsed: parsed.value };
    if (sameData(entryValueIn(patched, layout, name), entry) && sameData(rest(patched), rest(wanted))) return patched;
  }
  return undefined;
}
