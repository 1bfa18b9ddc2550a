// Changes to the rules for tools that an agent keeps outside its servers' entries.
import { showInvisible } from '../formats/invisible.ts';
import { type EntryList, entryRefOf, isShared, mayHideServer } from '../inventory/entry-list.ts';
import type { EntryRef } from '../inventory/entry-ref.ts';
import { decidingRule, ruleFor, rulesIn, type ToolRule, type ToolRules } from '../inventory/tool-rules.ts';
import { serversNamedBy } from '../inventory/tool-switches.ts';
import { type Failure, fail, type Outcome, type Problem, succeed } from '../problem.ts';
import type { RuleSwitch } from './change.ts';

/** The server whose rules are changed, and where. */
interface RuleTarget {
  toolRules: ToolRules;
  /** The entry, and the list that it is in. */
  ref: EntryRef;
  file: EntryList;
  /** The project whose rules are changed. By default the user's are. */
  project?: string;
  /** The same plan makes the same switch in the user's rules. */
  isAlsoForUser?: boolean;
}

function isChangeable({ project }: Pick<RuleTarget, 'project'>, list: EntryList): boolean {
  return list.project === project && !list.location.isManaged;
}

/** One project's rules have no say in a change for all projects. */
function listsInForce({ toolRules, project }: RuleTarget): EntryList[] {
  return toolRules.lists.filter((list) => list.project === undefined || list.project === project);
}

/** The lists that can take a new rule, best first. A rule is shared with the project's people only if its server is. */
function listsToWrite(target: RuleTarget): EntryList[] {
  const { toolRules, file } = target;
  const { container } = toolRules.facts.lists.at(-1) ?? {};
  const own = toolRules.lists.filter(
    (list) => isChangeable(target, list) && list.location.facts.container === container,
  );
  const best =
    own.find((list) => list.target === file.target) ??
    own.find((list) => list.location.role === 'chosen' && isShared(list) === isShared(file)) ??
    own.find((list) => list.location.role === 'chosen');
  return best ? [best, ...own.filter((list) => list !== best && list.bytes).reverse()] : [];
}

function ruleSwitch({ toolRules, ref }: RuleTarget, list: EntryList, tool: string, isOn: boolean): RuleSwitch {
  const text = ruleFor(toolRules.facts, ref.name, tool);
  return { kind: 'rule-switch', ref: entryRefOf(list, text), of: ref, tool, isOn, action: 'update' };
}

function overruled({ text, list, isOff }: ToolRule, tool: string, ownHint: string): Failure {
  const { agent, path, isManaged } = list.location;
  const message = `In ${agent.name}, the rule “${text}” in ${path} keeps ${tool} ${isOff ? 'off' : 'on'}.`;
  const hint = isManaged ? 'Ask whoever manages this computer to change that rule.' : ownHint;
  return fail('tool-overruled', showInvisible(message), hint, { path });
}

function alsoFits({ toolRules, ref, file }: RuleTarget, text: string): Problem[] {
  return serversNamedBy(toolRules, text)
    .filter((server) => server !== ref.name)
    .map((server) => {
      const tool = text.slice(ruleFor(toolRules.facts, server, '').length);
      const message = `If ${server} has a tool named ${tool}, the rule “${text}” switches that off too.`;
      const hint = `${file.location.agent.name} cannot tell the two apart while the servers have these names.`;
      return { code: 'tool-rule-shared', message: showInvisible(message), hint };
    });
}

export function rulesToSwitchOff(target: RuleTarget, tool: string): Outcome<RuleSwitch[]> {
  const { facts } = target.toolRules;
  const text = ruleFor(facts, target.ref.name, tool);
  const decide = (rules: ToolRule[]): ToolRule | undefined => decidingRule(facts, rules, target.ref.name, tool);
  const lists = listsInForce(target);
  const now = decide(lists.flatMap(rulesIn));
  // A project gets a rule of its own even if the user's has the tool off, since that one may go with the user's entry.
  if (now?.isOff && decide(lists.filter((list) => isChangeable(target, list)).flatMap(rulesIn))?.isOff)
    return succeed([]);
  const outcomes = listsToWrite(target).map((list) => {
    const added = { text, isOff: true, list };
    return { list, rule: decide(lists.flatMap((other) => [...rulesIn(other), ...(other === list ? [added] : [])])) };
  });
  const { list, rule } = outcomes.find((outcome) => outcome.rule?.isOff) ?? outcomes[0] ?? {};
  if (!list || !rule)
    return fail('scope-unsupported', 'There is no file for its rules.', 'Switch it in the agent itself.');
  if (!rule.isOff) return overruled(rule, tool, `The last rule that fits wins, so put “${text}” after it.`);
  return succeed([{ ...ruleSwitch(target, list, tool, false), warnings: alsoFits(target, text) }]);
}

/** Takes away the rules for this tool alone. Any other rule that blocks it also blocks more, and is the user's to change. */
export function rulesToSwitchOn(target: RuleTarget, tool: string): Outcome<RuleSwitch[]> {
  const { name } = target.ref;
  const { facts } = target.toolRules;
  const text = ruleFor(facts, name, tool);
  const lists = listsInForce(target);
  const rules = lists.flatMap(rulesIn);
  const isTaken = (rule: ToolRule): boolean =>
    rule.text === text &&
    rule.isOff &&
    (isChangeable(target, rule.list) || (target.isAlsoForUser === true && isChangeable({}, rule.list))) &&
    (rule.list.ownedEntries.get(text)?.toolRule?.server ?? name) === name;
  const left = rules.flatMap((rule) => {
    if (!isTaken(rule)) return [rule];
    return rule.list.ownedEntries.get(text)?.toolRule?.earlier === undefined ? [] : [{ ...rule, isOff: false }];
  });
  const rule = decidingRule(facts, left, name, tool);
  if (rule?.isOff) {
    const isForAllProjects = rule.text === text && rule.list.project !== target.project;
    return overruled(rule, tool, isForAllProjects ? 'Switch it on for all projects.' : 'Change that rule by hand.');
  }
  const changed = lists.filter(
    (list) => isChangeable(target, list) && (rulesIn(list).some(isTaken) || mayHideServer(list, text)),
  );
  return succeed(changed.map((list) => ruleSwitch(target, list, tool, true)));
}
