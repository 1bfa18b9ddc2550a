// What an agent's rules for tools mean: how they spell a tool, and which of them decides.
import type { ToolRuleFacts } from '../catalog/mcp-facts.ts';
import { type Data, isMap, sameData } from '../formats/data.ts';
import { literalPattern } from '../pattern.ts';
import type { EntryList } from './entry-list.ts';

export interface ToolRule {
  /** As the file has it. */
  text: string;
  isOff: boolean;
  list: EntryList;
}

/** The rules that apply to an agent's servers, in one project or in none. */
export interface ToolRules {
  facts: ToolRuleFacts;
  /** In the order in which the agent merges them. */
  lists: readonly EntryList[];
  /** The names of the agent's servers, since one rule can fit two of them. */
  servers: readonly string[];
}

/** Which of the catalog's `lists` this is, by its index. */
export function kindOf({ location }: EntryList): number {
  return location.agent.mcp?.toolRules?.lists.findIndex(({ container }) => container === location.facts.container) ?? 0;
}

/** The value with which a rule in this list switches its tool off. */
export function offValue(list: EntryList, text: string): Data {
  return list.location.agent.mcp?.toolRules?.lists[kindOf(list)]?.off ?? text;
}

/** A value can be a map of patterns for the call. The tool is then off only if the last pattern blocks every call. */
export function switchesOff(list: EntryList, text: string, value: Data | undefined): boolean {
  const off = offValue(list, text);
  return isMap(value) ? sameData(Object.entries(value).at(-1), ['*', off]) : value === off;
}

export function rulesIn(list: EntryList): ToolRule[] {
  const entries = list.read.ok ? list.read.value.entries : [];
  return entries.map(({ name, value }) => ({ text: name, isOff: switchesOff(list, name, value), list }));
}

/** The rule for one tool. With an empty `tool`, what the rules for all tools of the server start with. */
export function ruleFor({ prefix, replaced }: ToolRuleFacts, server: string, tool: string): string {
  return prefix.replace('{name}', server.replace(replaced, '_')) + tool.replace(replaced, '_');
}

export function isForWholeServer({ wholeServer, replaced }: ToolRuleFacts, server: string, text: string): boolean {
  return text === wholeServer?.replace('{name}', server.replace(replaced, '_'));
}

function matches({ wildcards }: ToolRuleFacts, text: string, name: string): boolean {
  if (!wildcards.some((wildcard) => text.includes(wildcard))) return text === name;
  const parts = [...text].map((character) => {
    if (!wildcards.some((wildcard) => wildcard === character)) return literalPattern(character);
    return character === '*' ? '.*' : '.';
  });
  return new RegExp(`^${parts.join('')}$`).test(name);
}

/** `rules` are in the order of their lists. */
export function decidingRule(
  facts: ToolRuleFacts,
  rules: readonly ToolRule[],
  server: string,
  tool: string,
): ToolRule | undefined {
  const name = ruleFor(facts, server, tool);
  const merged = new Map(rules.map((rule) => [rule.text, rule]));
  return [...merged.values()].findLast(
    ({ text }) => matches(facts, text, name) || isForWholeServer(facts, server, text),
  );
}
