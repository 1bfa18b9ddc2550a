// Where the servers stand in a document, whatever the shape of their container.
import type { Container, FileFacts } from '../catalog/mcp-facts.ts';
import { type Data, type DataPath, isEmpty, isMap, valueAt } from '../formats/data.ts';
import { type Document, editDocument, faultIn, removeWithParents, updateValue } from '../formats/document.ts';
import { type Failure, type Outcome, succeed } from '../problem.ts';
import { withName } from './write-entry.ts';

export interface Entry {
  name: string;
  path: DataPath;
  value: Data;
}

/** What is needed to find and edit entries. It is plain data, so history can keep it. */
export type Layout = Pick<FileFacts, 'format' | 'accepts' | 'container' | 'header'> & {
  /** The agent's lock folder counts as held only while there is a file in it. */
  lockHoldsFile?: boolean;
};

function kindOf(value: Data): string {
  if (Array.isArray(value)) return 'a list';
  return isMap(value) ? 'an object' : value === null ? 'null' : 'a single value';
}

function checkContainer(document: Document, { format, container }: Layout): Failure | undefined {
  for (let depth = 0; depth <= container.at.length; depth++) {
    const path = container.at.slice(0, depth);
    const value = valueAt(document.parsed.data, path);
    // In YAML, a key with nothing after it is how people leave a list or map empty.
    if (value === undefined || (value === null && format === 'yaml')) return undefined;
    const wanted = depth === container.at.length && container.nameAt ? 'a list' : 'an object';
    if (kindOf(value) === wanted) continue;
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

function entriesIn(data: Data | undefined, { at, alsoAt, nameAt, groupKey }: Container): Entry[] {
  if (nameAt) {
    const outer = itemsAt(data, at);
    const items = groupKey ? outer.flatMap((group) => itemsAt(data, [...group.path, groupKey])) : outer;
    return items.flatMap((item) => {
      const name = valueAt(item.value, nameAt);
      return typeof name === 'string' ? [{ ...item, name }] : [];
    });
  }
  const mapAt = (path: DataPath): Entry[] => {
    const map = valueAt(data, path);
    return Object.entries(isMap(map) ? map : {}).map(([name, value]) => ({ name, path: [...path, name], value }));
  };
  const nested = alsoAt ? mapAt(alsoAt) : [];
  // A server that merely has the nested map's name has fields that are not maps.
  const isNested = alsoAt !== undefined && isMap(valueAt(data, alsoAt)) && nested.every(({ value }) => isMap(value));
  return isNested ? [...mapAt(at).filter(({ name }) => name !== alsoAt.at(-1)), ...nested] : mapAt(at);
}

export function listEntries(document: Document, layout: Layout): Outcome<Entry[]> {
  return checkContainer(document, layout) ?? succeed(entriesIn(document.parsed.data, layout.container));
}

export function isServerEntry({ container }: Layout, { value }: Entry): boolean {
  return !isMap(value) || (container.isServer?.(value) ?? true);
}

export function findEntry(document: Document, entries: readonly Entry[], name: string): Outcome<Entry | undefined> {
  const [entry, second] = entries.filter((candidate) => candidate.name === name);
  return second
    ? faultIn(document, second.path, 'duplicate-key', 'This server appears twice, and the duplicate is')
    : succeed(entry);
}

function addEntry(document: Document, { container, header }: Layout, name: string, value: Data): Outcome<Document> {
  const { data } = document.parsed;
  const headerEdits =
    data === undefined
      ? Object.entries(withName(header, name)).map(([key, text]) => ({ path: [key], value: text }))
      : [];
  const path = [...container.at, container.nameAt ? itemsAt(data, container.at).length : name];
  return editDocument(document, [
    ...headerEdits,
    { path, value: container.groupKey ? { [container.groupKey]: [value] } : value, anyPlace: true },
  ]);
}

function removeEntry(document: Document, { container }: Layout, entry: Entry): Outcome<Document> {
  const keepDepth = container.required ? container.at.length : 0;
  if (!container.groupKey) return removeWithParents(document, entry.path, keepDepth);
  const removed = removeWithParents(document, entry.path, entry.path.length);
  if (!removed.ok) return removed;
  const { parsed } = removed.value;
  const groupPath = entry.path.slice(0, -2);
  const group = valueAt(parsed.data, groupPath);
  const isBare = isMap(group) && Object.keys(group).length === 1 && isEmpty(group[container.groupKey]);
  return isBare && !parsed.holdsComment(groupPath) ? removeWithParents(removed.value, groupPath, keepDepth) : removed;
}

/** Adds, updates or (without a value) removes one entry, with the fewest edits. */
export function setEntry(
  document: Document,
  layout: Layout,
  name: string,
  entry: Entry | undefined,
  value: Data | undefined,
): Outcome<Document> {
  if (!entry) return value === undefined ? succeed(document) : addEntry(document, layout, name, value);
  if (value === undefined) return removeEntry(document, layout, entry);
  return updateValue(document, entry.path, value);
}
