// An entry's lists of blocked and allowed tools.
import { type Data, valueAt, withEdit } from '../formats/data.ts';
import { limitPath, namesIn } from './limits.ts';
import type { AgentFile } from './read-entry.ts';

const LISTS = ['blockedTools', 'allowedTools'] as const;

/** A list is absent when the entry does not have its key. */
export type ToolLists = { [list in (typeof LISTS)[number]]?: string[] };

export function readToolLists(file: AgentFile, entry: Data | undefined): ToolLists {
  const lists = LISTS.flatMap((list) => {
    const path = limitPath(file, undefined, list);
    const names = path && namesIn(valueAt(entry, path));
    return names ? [[list, names]] : [];
  });
  return Object.fromEntries(lists);
}

export function withToolLists(file: AgentFile, entry: Data | undefined, lists: ToolLists): Data | undefined {
  const own = readToolLists(file, entry);
  return LISTS.reduce((result, list) => {
    const path = limitPath(file, undefined, list);
    return path && (lists[list] ?? own[list]) ? withEdit(result, { path, value: lists[list] }) : result;
  }, entry);
}

/** Undefined when all tools are allowed. */
function allowedIn({ agent }: AgentFile, { allowedTools }: ToolLists): string[] | undefined {
  return allowedTools?.length || agent.mcp?.limitKeys?.emptyAllowsNone ? allowedTools : undefined;
}

function usesBlockedList(file: AgentFile, lists: ToolLists): boolean {
  const isIgnored = file.agent.mcp?.limitKeys?.allowedWins && allowedIn(file, lists);
  return !isIgnored && limitPath(file, undefined, 'blockedTools') !== undefined;
}

export function isOffInLists(file: AgentFile, lists: ToolLists, tool: string): boolean {
  const isBlocked = usesBlockedList(file, lists) && lists.blockedTools?.includes(tool);
  return isBlocked || allowedIn(file, lists)?.includes(tool) === false;
}

export function canSwitchInLists(file: AgentFile, lists: ToolLists): boolean {
  return usesBlockedList(file, lists) || allowedIn(file, lists) !== undefined;
}

/** Whether both allow the same tools. */
export function allowSameTools(file: AgentFile, one: ToolLists, other: ToolLists): boolean {
  const named = [one, other].flatMap((lists) => Object.values(lists).flat());
  // The empty name stands for every tool that no list names.
  return [...named, ''].every((tool) => isOffInLists(file, one, tool) === isOffInLists(file, other, tool));
}

/** Undefined when the list of allowed tools would be emptied, and the agent would then allow them all. */
export function switchedLists(
  file: AgentFile,
  lists: ToolLists,
  off: readonly string[],
  on: readonly string[],
): ToolLists | undefined {
  const allowed = allowedIn(file, lists);
  const allowing = allowed && [...allowed, ...on.filter((tool) => !allowed.includes(tool))];
  const blocked = lists.blockedTools?.filter((tool) => !on.includes(tool));
  const toBlock = off.filter((tool) => !isOffInLists(file, lists, tool));
  const blocks = usesBlockedList(file, lists);
  const blockedTools = blocks && toBlock.length > 0 ? [...(blocked ?? []), ...toBlock] : blocked;
  const allowedTools = allowing?.filter((tool) => blocks || !off.includes(tool)) ?? lists.allowedTools;
  const result = { ...(blockedTools && { blockedTools }), ...(allowedTools && { allowedTools }) };
  return allowed && !allowedIn(file, result) ? undefined : result;
}
