import { exists, type ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { isLive } from '../inventory/entry-list.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { rankOf } from '../inventory/layers.ts';
import { toolStepOf } from '../inventory/tool-switches.ts';
import { fail, orThrow, type Problem } from '../problem.ts';
import { readToolLists, switchedLists, type ToolLists } from '../servers/tool-lists.ts';
import type { ToolListSwitch } from './change.ts';
import { type ChangeSet, joinChangeSets } from './change-set.ts';
import { changesForUnread } from './editing.ts';
import { acrossAgents, listsOf, otherProjects, type Selection } from './switch-and-remove.ts';
import { rulesToSwitchOff, rulesToSwitchOn } from './tool-rules.ts';

/** Tools by the names that their server gives them. */
export interface ToolSwitches {
  off?: readonly string[];
  on?: readonly string[];
}

/** One entry's part of the task. */
interface EntrySwitches extends Required<ToolSwitches> {
  project?: string;
  isAlsoForUser?: boolean;
}

function checkSwitches({ off = [], on = [] }: ToolSwitches): Required<ToolSwitches> {
  const all = [...off, ...on];
  if (all.length === 0 || all.some((tool) => tool.trim() === ''))
    orThrow(fail('invalid-tool', 'A tool’s name is missing.', 'Name each tool to switch off or on.'));
  const both = off.find((tool) => on.includes(tool));
  if (both !== undefined)
    orThrow(fail('invalid-tool', `${both} is to be switched both off and on.`, 'Give only one of the two.'));
  return { off: [...new Set(off)], on: [...new Set(on)] };
}

/** In an agent that merges its files, an entry without a list of its own has that of the entry below it. */
function inheritedLists(
  { servers }: Inventory,
  { ref, file }: Entry,
  { off, on, isAlsoForUser }: EntrySwitches,
): ToolLists {
  if (!file.location.agent.mcp?.mergesLayers) return {};
  const below = servers
    .filter((other) => other.ref.agent === ref.agent && other.ref.name === ref.name && !other.isInLedger)
    .filter((other) => isLive(other.file) && rankOf(other.file) < rankOf(file))
    .sort((a, b) => rankOf(a.file) - rankOf(b.file));
  return Object.assign(
    {},
    ...below.map(({ file: { location, project }, raw }) => {
      const lists = readToolLists(location, raw.value);
      const isSwitchedToo = !location.isManaged && (isAlsoForUser || project === file.project);
      return isSwitchedToo ? switchedLists(location, lists, off, on) : lists;
    }),
  );
}

function changesForEntry(inventory: Inventory, entry: Entry, switches: EntrySwitches): ChangeSet {
  const { off, on, project, isAlsoForUser } = switches;
  const { ref, file, toolRules } = entry;
  const step = toolStepOf(entry);
  if (step !== undefined) {
    const message = `${inventory.appName} cannot switch single tools of ${ref.name} in ${file.location.agent.name}.`;
    const problem: Problem = { code: 'tool-switch-unsupported', message, hint: step };
    return { leftOut: [{ agent: ref.agent, state: 'skipped', problem }] };
  }
  const inLists: ToolListSwitch = {
    kind: 'tool-lists',
    ref,
    off,
    on,
    inherited: inheritedLists(inventory, entry, switches),
  };
  if (!toolRules) return { changes: [inLists] };
  const target = { toolRules, ref, file, project, isAlsoForUser };
  const outcomes = [
    ...off.map((tool) => rulesToSwitchOff(target, tool)),
    ...on.map((tool) => rulesToSwitchOn(target, tool)),
  ];
  const changes = outcomes.flatMap((outcome) => (outcome.ok ? outcome.value : []));
  const problems = outcomes.flatMap((outcome) => (outcome.ok ? [] : [outcome.problem]));
  // An empty change lets the plan say that this agent needs none.
  if (changes.length + problems.length === 0) return { changes: [{ ...inLists, off: [], on: [] }] };
  return { changes, leftOut: problems.map((problem) => ({ agent: ref.agent, state: 'refused', problem })) };
}

/** The user's entry also serves the project, but its lists are for all projects. */
function onlyForAllProjects({ appName }: Inventory, { ref, file }: Entry): ChangeSet {
  const message = `${file.location.agent.name} has ${ref.name} for all projects, and ${appName} cannot switch its tools there for one alone.`;
  const hint = 'Switch the tool for all projects, or copy the server into this project first.';
  return { leftOut: [{ agent: ref.agent, state: 'skipped', problem: { code: 'no-project-switch', message, hint } }] };
}

/** `forUser` are the ids of the agents in which another task of the plan makes these switches for all projects. */
export async function changesToSwitchTools(
  host: ReadHost,
  inventory: Inventory,
  selection: Selection,
  asked: ToolSwitches,
  forUser: readonly string[],
): Promise<ChangeSet> {
  const { name, project } = selection;
  const switches = checkSwitches(asked);
  const changeSet = await acrossAgents(selection, async (agent) => {
    const isNamed = ({ ref, file }: Entry): boolean => ref.agent === agent.id && ref.name === name && isLive(file);
    const named = inventory.servers.filter(isNamed);
    const inScope = named.filter(({ file }) => file.project === project);
    // Rules name a server wherever it is set up, so a project's rules can switch the tools of the user's server.
    const entries = inScope.length === 0 && project !== undefined && agent.mcp?.toolRules ? named : inScope;
    const [ofUser] = named.filter(({ file }) => file.project === undefined && !file.location.plugin);
    if (ofUser && entries.length === 0 && !forUser.includes(agent.id)) return [onlyForAllProjects(inventory, ofUser)];
    // For the same reason, a new rule of the user's covers the private entries too.
    const isCovered = entries.length > 0;
    const forPrivate = isCovered ? { ...switches, off: [] } : switches;
    const inPrivate = (project === undefined ? inventory.privateServers.filter(isNamed) : []).map(async (entry) => {
      const folder = entry.file.project as string;
      if (!(await exists(host, folder))) return [];
      const own = changesForEntry(inventory, entry, { ...forPrivate, project: folder, isAlsoForUser: isCovered });
      return [isCovered ? { changes: own.changes?.filter(({ kind }) => kind === 'rule-switch') } : own];
    });
    return [
      ...entries.map((entry) =>
        changesForEntry(inventory, entry, { ...switches, project, isAlsoForUser: forUser.includes(agent.id) }),
      ),
      ...(await Promise.all(inPrivate)).flat(),
      ...listsOf(inventory, agent, selection).flatMap((file) => changesForUnread(file, name)),
    ];
  });
  // If no agent can be switched, the task has failed.
  const leftOut = changeSet.changes?.length
    ? changeSet.leftOut
    : changeSet.leftOut?.map((item) => ({ ...item, state: 'refused' as const }));
  return joinChangeSets([
    { ...changeSet, leftOut },
    { warnings: otherProjects(inventory, name, project === undefined) },
  ]);
}
