// Servers that are in the right file, but not under the key that the agent reads.
import type { FileFacts } from '../catalog/mcp-facts.ts';
import {
  type Data,
  type DataPath,
  isMap,
  membersOf,
  sameData,
  scalarText,
  valueAt,
  withEdit,
} from '../formats/data.ts';
import { type Document, inexactNumbers, removeWithParents, withText } from '../formats/document.ts';
import { applySplices } from '../formats/text.ts';
import { readAnyEntry } from '../servers/any-form/entry.ts';
import { addEntries, type Layout, namesIn } from '../servers/entries.ts';
import { isMarkedOff } from '../servers/read-entry.ts';

export interface Stray {
  name: string;
  path: DataPath;
  value: Data;
}

const SERVERS_KEY = /^(mcp[-_ ]?servers?|servers|context[-_]?servers|mcp)$/i;

/** A name that suggests that the user disabled the entry on purpose. */
const DISABLED_NAME = /^[_/#]|disabled|backup|(^|[-_ ])(old|off)$/i;

function serversAt(data: Data, path: readonly string[]): Stray[] {
  const map = valueAt(data, path);
  const servers = membersOf(map).filter(([name, entry]) => readAnyEntry(name, entry));
  return servers.map(([name, value]) => ({ name, path: [...path, name], value }));
}

/** Other settings can have a `url` too, so a `url` alone counts only if it looks like an MCP endpoint. */
function isServerAtTop(name: string, value: Data): boolean {
  if (!isMap(value) || DISABLED_NAME.test(name) || !readAnyEntry(name, value)?.isPlainlyServer) return false;
  return 'command' in value || ('url' in value && ('type' in value || /mcp|\/sse/i.test(scalarText(value.url))));
}

/** Servers under another agent's key, or at the top of the file. A name that is also in the right place is left out. */
export function straysIn(document: Document, layout: Layout): Stray[] {
  const { data } = document.parsed;
  const [ownKey] = layout.container.at;
  if (!isMap(data) || ownKey === undefined) return [];
  const strays = Object.entries(data).flatMap(([key, value]): Stray[] => {
    if (key === ownKey || key === layout.container.othersKey) return [];
    if (SERVERS_KEY.test(key)) return [...serversAt(data, [key]), ...serversAt(data, [key, 'servers'])];
    return layout.format === 'json' && isServerAtTop(key, value) ? [{ name: key, path: [key], value }] : [];
  });
  const own = strays.length > 0 ? namesIn(document, layout) : [];
  return strays.filter(({ name }) => !own.includes(name));
}

/** Whether moving the entry would switch it on, because this agent ignores the key that marks it as off. */
function wouldSwitchOn({ disabled }: FileFacts, value: Data): boolean {
  const isOffForAgent = disabled !== undefined && valueAt(value, [disabled[0]]) === disabled[1];
  return !isOffForAgent && isMarkedOff(value);
}

/** Moving rewrites the entry from its data, which can lose a comment, digits of a number, or its off switch. */
export function wouldChangeInMoving(
  document: Document,
  facts: FileFacts,
  { path, value }: Omit<Stray, 'name'>,
): boolean {
  return wouldSwitchOn(facts, value) || document.parsed.holdsComment(path) || inexactNumbers(document, path).length > 0;
}

/** Renaming the key, unlike moving the entries, keeps their comments and spacing. */
function withKeyRenamed(document: Document, from: string, to: string): Document | undefined {
  const { text, parsed } = document;
  // In TOML the key is the first part of each table's name, so it can occur many times.
  const splices = parsed.tokens().flatMap(({ start, ...token }) => {
    const at = text[start] === '"' ? start + 1 : start;
    const isOwn = token.kind === 'key' && token.path[0] === from && text.startsWith(from, at);
    return isOwn && /\W/.test(text[at + from.length] ?? '') ? [{ start: at, end: at + from.length, text: to }] : [];
  });
  const renamed = withText(document, applySplices(text, splices));
  const wanted = withEdit(withEdit(parsed.data, { path: [from] }), { path: [to], value: valueAt(parsed.data, [from]) });
  return sameData(renamed?.parsed.data, wanted) ? renamed : undefined;
}

/** Undefined when the servers cannot be moved safely, for example because two have the same name. */
export function withStraysMoved(document: Document, layout: FileFacts, strays: readonly Stray[]): Document | undefined {
  const { at, nameAt } = layout.container;
  if (nameAt || new Set(strays.map(({ name }) => name)).size < strays.length) return undefined;
  if (strays.some(({ value }) => wouldSwitchOn(layout, value))) return undefined;
  const [from, second] = new Set(strays.map(({ path }) => (path.length === 2 ? String(path[0]) : '')));
  const [to = ''] = at;
  const isJustMisnamed = from && second === undefined && at.length === 1 && !valueAt(document.parsed.data, at);
  const renamed = isJustMisnamed ? withKeyRenamed(document, from, to) : undefined;
  if (renamed) return renamed;
  if (strays.some((stray) => wouldChangeInMoving(document, layout, stray))) return undefined;
  let moved = addEntries(document, layout, strays);
  for (const { path } of strays) if (moved.ok) moved = removeWithParents(moved.value, path, 0);
  return moved.ok ? moved.value : undefined;
}
