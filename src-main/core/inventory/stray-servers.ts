// Servers that stand in the right file, but not where its agent looks.
import { type Data, type DataPath, isMap, sameData, valueAt, withEdit } from '../formats/data.ts';
import { type Document, removeWithParents, withText } from '../formats/document.ts';
import { applySplices } from '../formats/text.ts';
import { addEntries, type Layout, namesIn } from '../servers/entries.ts';
import { readAnyEntry } from '../sources/paste/entry.ts';

export interface Stray {
  name: string;
  path: DataPath;
  value: Data;
}

const SERVERS_KEY = /^(mcp[-_ ]?servers?|servers|context[-_]?servers|mcp)$/i;

/** Under another agent's key, or at the top of the file. One that the agent also has in its own place is no loss. */
export function straysIn(document: Document, layout: Layout): Stray[] {
  const { data } = document.parsed;
  const [ownKey] = layout.container.at;
  if (!isMap(data) || ownKey === undefined) return [];
  const strays = Object.entries(data).flatMap(([key, value]): Stray[] => {
    if (key === ownKey || !isMap(value)) return [];
    if (!SERVERS_KEY.test(key)) {
      const isServer = ['command', 'url'].some((field) => field in value) && readAnyEntry(key, value)?.isPlainlyServer;
      return isServer && layout.format === 'json' ? [{ name: key, path: [key], value }] : [];
    }
    const servers = Object.entries(value).filter(([name, entry]) => readAnyEntry(name, entry));
    return servers.map(([name, entry]) => ({ name, path: [key, name], value: entry }));
  });
  const own = strays.length > 0 ? namesIn(document, layout) : [];
  return strays.filter(({ name }) => !own.includes(name));
}

/** A new name for the key keeps the entries' own comments and spacing. */
function withKeyRenamed(document: Document, from: string, to: string): Document | undefined {
  const { text, parsed } = document;
  // In TOML it is the first part of each table's name.
  const splices = parsed.tokens().flatMap(({ start, ...token }) => {
    const at = text[start] === '"' ? start + 1 : start;
    const isOwn = token.kind === 'key' && token.path[0] === from && text.startsWith(from, at);
    return isOwn && /\W/.test(text[at + from.length] ?? '') ? [{ start: at, end: at + from.length, text: to }] : [];
  });
  const renamed = withText(document, applySplices(text, splices));
  const wanted = withEdit(withEdit(parsed.data, { path: [from] }), { path: [to], value: valueAt(parsed.data, [from]) });
  return sameData(renamed?.parsed.data, wanted) ? renamed : undefined;
}

/** Undefined when they cannot be moved safely, as when two have one name. */
export function withStraysMoved(document: Document, layout: Layout, strays: readonly Stray[]): Document | undefined {
  const { at, nameAt } = layout.container;
  if (nameAt || new Set(strays.map(({ name }) => name)).size < strays.length) return undefined;
  const [from, second] = new Set(strays.map(({ path }) => (path.length === 2 ? String(path[0]) : '')));
  const [to = ''] = at;
  const isJustMisnamed = from && second === undefined && at.length === 1 && !valueAt(document.parsed.data, at);
  const renamed = isJustMisnamed ? withKeyRenamed(document, from, to) : undefined;
  if (renamed) return renamed;
  if (strays.some(({ path }) => document.parsed.holdsComment(path))) return undefined;
  let moved = addEntries(document, layout, strays);
  for (const { path } of strays) if (moved.ok) moved = removeWithParents(moved.value, path, 0);
  return moved.ok ? moved.value : undefined;
}
