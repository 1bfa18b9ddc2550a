// Finds and edits the entries in a document, whatever the shape of their container.
import { cached } from '../cached.ts';
import type { Container, FileFacts } from '../catalog/mcp-facts.ts';
import { editInBatches, insertAll, updateValues } from '../formats/batch.ts';
import { type Data, type DataPath, type Edit, isEmpty, isMap, membersOf, sameData, valueAt } from '../formats/data.ts';
import { type Document, editDocument, faultIn, openDocument, removeWithParents } from '../formats/document.ts';
import type { Parsed } from '../formats/syntax.ts';
import { groupBy, itemsNamed } from '../group-by.ts';
import { type Failure, type Outcome, succeed } from '../problem.ts';
import { withName } from './write-entry.ts';

export interface RawEntry {
  name: string;
  path: DataPath;
  value: Data;
}

/** What is needed to find and edit entries. It is plain data, so history can keep it. */
export type Layout = Pick<FileFacts, 'format' | 'accepts' | 'container' | 'header' | 'lockFolder' | 'lockHoldsFile'>;

export function openConfig(
  bytes: Uint8Array | undefined,
  { format, accepts, container }: Layout,
): Promise<Outcome<Document>> {
  return openDocument(bytes ?? new Uint8Array(), { format, accepts, focus: container.at });
}

function kindOf(value: Data): string {
  if (Array.isArray(value)) return 'a list';
  return isMap(value) ? 'an object' : value === null ? 'null' : 'a single value';
}

export function isShorthand({ parsed }: Document, { at, shorthandKey }: Container): boolean {
  return shorthandKey !== undefined && typeof valueAt(parsed.data, at) === 'string';
}

/** Writes a map that has only its `shorthandKey` as a single text again. */
export function asShorthand(document: Document, { at, shorthandKey }: Container): Outcome<Document> {
  const [only, second] = membersOf(valueAt(document.parsed.data, at));
  if (!only || second || only[0] !== shorthandKey || typeof only[1] !== 'string' || document.parsed.holdsComment(at))
    return succeed(document);
  return editDocument(document, [{ path: at, value: only[1] }]);
}

function checkContainer(document: Document, { format, container }: Layout): Failure | undefined {
  for (let depth = 0; depth <= container.at.length; depth++) {
    const path = container.at.slice(0, depth);
    const value = valueAt(document.parsed.data, path);
    // In YAML, a key with nothing after it is how people leave a list or map empty.
    if (value === undefined || (value === null && format === 'yaml')) return undefined;
    const wanted = depth === container.at.length && container.nameAt ? 'a list' : 'an object';
    if (kindOf(value) === wanted || (depth === container.at.length && isShorthand(document, container))) continue;
    const subject = depth === 0 ? 'The file' : `“${path.join('.')}”`;
    return faultIn(
      document,
      path,
      depth === 0 ? 'wrong-root' : 'wrong-container',
      `${subject} must hold ${wanted}, but holds ${kindOf(value)}`,
    );
  }
  return undefined;
}

function itemsAt(data: Data | undefined, path: DataPath): { path: DataPath; value: Data }[] {
  const list = valueAt(data, path);
  return Array.isArray(list) ? list.map((value, index) => ({ path: [...path, index], value })) : [];
}

function rawEntriesIn(data: Data | undefined, { at, alsoAt, nameAt, groupKey, shorthandKey }: Container): RawEntry[] {
  const whole = valueAt(data, at);
  if (shorthandKey !== undefined && typeof whole === 'string') return [{ name: shorthandKey, path: at, value: whole }];
  if (nameAt) {
    const outer = itemsAt(data, at);
    const items = groupKey ? outer.flatMap((group) => itemsAt(data, [...group.path, groupKey])) : outer;
    return items.flatMap((item) => {
      const name = valueAt(item.value, nameAt);
      return typeof name === 'string' ? [{ ...item, name }] : [];
    });
  }
  const mapAt = (path: DataPath): RawEntry[] =>
    membersOf(valueAt(data, path)).map(([name, value]) => ({ name, path: [...path, name], value }));
  const nested = alsoAt ? mapAt(alsoAt) : [];
  // Tell the nested map from a server that has the same name: a server has fields that are not maps.
  const isNested = alsoAt !== undefined && isMap(valueAt(data, alsoAt)) && nested.every(({ value }) => isMap(value));
  return isNested ? [...mapAt(at).filter(({ name }) => name !== alsoAt.at(-1)), ...nested] : mapAt(at);
}

interface Listing {
  entries: readonly RawEntry[];
  byName: ReadonlyMap<string, readonly RawEntry[]>;
}

const listings = new WeakMap<Parsed, Map<string, Listing>>();

/** Cached for each parsed text, since a change to many servers looks up each of them. */
function listingOf({ parsed }: Document, { container }: Layout): Listing {
  const byContainer = cached(listings, parsed, () => new Map<string, Listing>());
  return cached(byContainer, JSON.stringify(container), () => {
    const entries = rawEntriesIn(parsed.data, container);
    return { entries, byName: groupBy(entries, ({ name }) => name) };
  });
}

export function listEntries(document: Document, layout: Layout): Outcome<readonly RawEntry[]> {
  return checkContainer(document, layout) ?? succeed(listingOf(document, layout).entries);
}

export function entryIn(document: Document, layout: Layout, name: string): RawEntry | undefined {
  return listingOf(document, layout).byName.get(name)?.[0];
}

/** For a name that the document is known to have. */
export function entryNamed(document: Document, layout: Layout, name: string): RawEntry {
  const raw = entryIn(document, layout, name);
  if (!raw) throw new Error('The document has no entry of this name.');
  return raw;
}

export function namesIn(document: Document, layout: Layout): string[] {
  return listingOf(document, layout).entries.map(({ name }) => name);
}

export function hasEntries(document: Document, layout: Layout): boolean {
  return listingOf(document, layout).entries.length > 0;
}

export function isServerEntry({ container }: Layout, { value }: RawEntry): boolean {
  return !isMap(value) || (container.isServer?.(value) ?? true);
}

export function findEntry(
  document: Document,
  entries: readonly RawEntry[],
  name: string,
): Outcome<RawEntry | undefined> {
  const [raw, second] = itemsNamed(entries, name);
  return second
    ? faultIn(document, second.path, 'duplicate-key', 'This server appears twice, and the duplicate is')
    : succeed(raw);
}

/** `earlier` is how many entries are added just before this one. */
function additionOf({ parsed }: Document, { container }: Layout, name: string, value: Data, earlier = 0): Edit {
  const key = container.nameAt ? itemsAt(parsed.data, container.at).length + earlier : name;
  const item = container.groupKey ? { [container.groupKey]: [value] } : value;
  return { path: [...container.at, key], value: item, anyPlace: true };
}

/** Adds the empty key that another program needs. The key is added with the first entry and removed with the last. */
function othersKeyEdits(document: Document, layout: Layout): Edit[] {
  const { othersKey } = layout.container;
  if (othersKey === undefined || hasEntries(document, layout)) return [];
  return valueAt(document.parsed.data, [othersKey]) === undefined ? [{ path: [othersKey], value: {} }] : [];
}

export function addEntry(document: Document, layout: Layout, name: string, value: Data): Outcome<Document> {
  if (isShorthand(document, layout.container)) {
    const members = listingOf(document, layout).entries.map((entry) => [entry.name, entry.value]);
    return editDocument(document, [
      { path: layout.container.at, value: Object.fromEntries([...members, [name, value]]) },
    ]);
  }
  const header = document.parsed.data === undefined ? withName(layout.header, name) : {};
  const headerEdits = Object.entries(header).map(([key, text]) => ({ path: [key], value: text }));
  return editDocument(document, [
    ...headerEdits,
    additionOf(document, layout, name, value),
    ...othersKeyEdits(document, layout),
  ]);
}

export function addEntries(
  document: Document,
  layout: Layout,
  entries: readonly Omit<RawEntry, 'path'>[],
): Outcome<Document> {
  const [first, ...others] = entries;
  if (!first) return succeed(document);
  const started = addEntry(document, layout, first.name, first.value);
  if (!started.ok || others.length === 0) return started;
  const edits = others.map(({ name, value }, index) => additionOf(started.value, layout, name, value, index));
  return insertAll(started.value, edits);
}

/** The path to delete: the entry, or its group if the group holds nothing else. */
function outerPath({ parsed }: Document, { groupKey }: Container, { path, value }: RawEntry): DataPath {
  const groupPath = path.slice(0, -2);
  const isAlone = groupKey && sameData(valueAt(parsed.data, groupPath), { [groupKey]: [value] });
  return isAlone && !parsed.holdsComment(groupPath) ? groupPath : path;
}

/** Removes an entry, and the parents that it leaves empty, except for the outermost `keep` of them. */
export function removeEntry(document: Document, { container }: Layout, raw: RawEntry, keep = 0): Outcome<Document> {
  const keepDepth = container.required ? container.at.length : keep;
  const path = outerPath(document, container, raw);
  if (!container.groupKey || path !== raw.path) return removeWithParents(document, path, keepDepth);
  // If the group's only comments were inside the entry, the group can now be removed too.
  const removed = removeWithParents(document, raw.path, raw.path.length);
  if (!removed.ok) return removed;
  const { parsed } = removed.value;
  const groupPath = raw.path.slice(0, -2);
  const group = valueAt(parsed.data, groupPath);
  const isBare = isMap(group) && Object.keys(group).length === 1 && isEmpty(group[container.groupKey]);
  return isBare && !parsed.holdsComment(groupPath) ? removeWithParents(removed.value, groupPath, keepDepth) : removed;
}

/** Removes the named entries, but never their container. */
export function removeEntries(document: Document, layout: Layout, names: readonly string[]): Outcome<Document> {
  const { container } = layout;
  return editInBatches(document, names, {
    editsOf(current, some) {
      const paths = some.map((name) => outerPath(current, container, entryNamed(current, layout, name)));
      const byParent = [...groupBy(paths, (path) => path.slice(0, -1).join('\0')).values()];
      // A removal that empties its parent may have to delete the parent too, so it is not batched.
      const emptying = new Set(
        byParent.flatMap(([first, ...others]) => {
          const siblings = Object.keys(valueAt(current.parsed.data, first.slice(0, -1)) ?? {});
          return siblings.length === others.length + 1 ? [first] : [];
        }),
      );
      return paths.map((path) => (emptying.has(path) ? undefined : { path }));
    },
    editAlone: (current, name) => removeEntry(current, layout, entryNamed(current, layout, name), container.at.length),
  });
}

export function updateEntries(
  document: Document,
  layout: Layout,
  entries: readonly Omit<RawEntry, 'path'>[],
): Outcome<Document> {
  const updates = entries.map(({ name, value }) => ({ path: entryNamed(document, layout, name).path, value }));
  return updateValues(document, updates);
}

/** Adds, updates or (without a value) removes one entry, with the fewest edits. */
export function setEntry(document: Document, layout: Layout, name: string, value: Data | undefined): Outcome<Document> {
  const raw = entryIn(document, layout, name);
  if (!raw) return value === undefined ? succeed(document) : addEntry(document, layout, name, value);
  return value === undefined ? removeEntry(document, layout, raw) : updateValues(document, [{ path: raw.path, value }]);
}
