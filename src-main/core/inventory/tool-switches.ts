// Which tools of an entry are switched off, by its own lists or by its agent's rules.
import type { Limits } from '../servers/limits.ts';
import { canSwitchInLists, isOffInLists, readToolLists } from '../servers/tool-lists.ts';
import { type Entry, nameInTools } from './entry.ts';
import { asLoaded } from './layers.ts';
import { decidingRule, isForWholeServer, ruleFor, rulesIn, type ToolRule, type ToolRules } from './tool-rules.ts';

/** `tool` is the name that the server gives it. */
export function isToolOff(entry: Entry, tool: string): boolean {
  const { file, raw, toolRules } = asLoaded(entry);
  if (isOffInLists(file.location, readToolLists(file.location, raw.value), tool)) return true;
  const name = nameInTools(entry);
  return Boolean(toolRules && decidingRule(toolRules.facts, toolRules.lists.flatMap(rulesIn), name, tool)?.isOff);
}

/** What the user must do to switch one of the entry's tools. Undefined when Patchbay can do it. */
export function toolStepOf(entry: Entry): string | undefined {
  const { file, raw } = asLoaded(entry);
  const { agent, isManaged, plugin } = file.location;
  if (plugin) return agent.mcp?.toolStep ?? `Deny the tool in ${agent.name}’s own permissions.`;
  if (agent.mcp?.toolRules) return undefined;
  if (isManaged) return 'Ask whoever manages this computer to switch the tool.';
  if (canSwitchInLists(file.location, readToolLists(file.location, raw.value))) return undefined;
  return agent.mcp?.toolStep ?? `Look for a switch for each tool in ${agent.name}’s own settings.`;
}

/** The servers whose tools a rule may name, the longest name first. */
export function serversNamedBy({ facts, servers }: ToolRules, text: string): string[] {
  const named = servers.filter((server) => text.startsWith(ruleFor(facts, server, '')));
  return named.sort((a, b) => b.length - a.length);
}

/** `notes_x_y` fits both `notes` and `notes_x`. The ledger knows which was meant, and else the longer name is likelier. */
function isAbout(toolRules: ToolRules, server: string, { text, list }: ToolRule): boolean {
  if (isForWholeServer(toolRules.facts, server, text)) return true;
  if (!text.startsWith(ruleFor(toolRules.facts, server, ''))) return false;
  return (list.ownedEntries.get(text)?.toolRule?.server ?? serversNamedBy(toolRules, text)[0]) === server;
}

export interface RuledTools extends Pick<Limits, 'blockedTools' | 'allowedTools'> {
  /** The rules that block tools by a wildcard, which no list of names can stand for. */
  patterns: string[];
}

/** The agent's rules for the entry's tools, as lists of names that another agent can be given. */
export function ruledTools(entry: Entry): RuledTools {
  if (!entry.toolRules) return { patterns: [] };
  const name = nameInTools(entry);
  const toolRules = { ...entry.toolRules, servers: [...entry.toolRules.servers, name] };
  const { facts, lists } = toolRules;
  const rules = lists.flatMap(rulesIn);
  const own = rules.filter((rule) => isAbout(toolRules, name, rule));
  const isPattern = ({ text }: ToolRule): boolean =>
    isForWholeServer(facts, name, text) || text.replace(facts.replaced, '_') !== text;
  // A rule has lost the odd characters of its tool's name, but the ledger has them.
  const toolOf = ({ text, list }: ToolRule): string =>
    list.ownedEntries.get(text)?.toolRule?.tool ?? text.slice(ruleFor(facts, name, '').length);
  const tools = [...new Set(own.filter((rule) => !isPattern(rule)).map(toolOf))];
  const isOff = (tool: string): boolean => decidingRule(facts, rules, name, tool)?.isOff === true;
  const blockedTools = tools.filter(isOff);
  // The empty name stands for every tool that no rule names.
  const allowedTools = isOff('') ? tools.filter((tool) => !isOff(tool)) : [];
  if (allowedTools.length > 0) return { allowedTools, patterns: [] };
  const patterns = own.filter((rule) => rule.isOff && isPattern(rule)).map(({ text }) => text);
  return { ...(blockedTools.length > 0 && { blockedTools }), patterns };
}
