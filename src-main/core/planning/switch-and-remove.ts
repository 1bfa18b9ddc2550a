// Switching and removing, which apply to every entry of that name in the chosen agents.
import type { AgentDefinition } from '../catalog/definition.ts';
import { itemsNamed } from '../group-by.ts';
import type { Entry } from '../inventory/entry.ts';
import { type EntryList, entryRefOf, hasServer, isLive, isShared, mayHideServer } from '../inventory/entry-list.ts';
import { entriesNamed } from '../inventory/entry-ref.ts';
import { originalServerWithFolder } from '../inventory/installed-entries.ts';
import { type Inventory, listsFor } from '../inventory/inventory.ts';
import { scopeOf } from '../inventory/locate.ts';
import { movedProjectProblems } from '../inventory/moved-projects.ts';
import { isSameServer } from '../inventory/same-server.ts';
import { isPerProject, listedName } from '../inventory/switch-list.ts';
import type { Problem } from '../problem.ts';
import type { Server } from '../servers/server.ts';
import { belongsToOtherRecipe } from '../store/owned-entry.ts';
import type { Change, Restore } from './change.ts';
import { type ChangeSet, joinChangeSets } from './change-set.ts';
import { leaveOut } from './plan-agent.ts';
import { changesToSwitchInProject } from './project-switch.ts';

export interface Selection {
  name: string;
  agents: readonly AgentDefinition[];
  /** The user named these agents, so each gets a result even when it does not have the server. */
  areNamed: boolean;
  /** Set for a project's files. */
  project?: string;
}

export function listsOf(inventory: Inventory, agent: AgentDefinition, { name, project }: Selection): EntryList[] {
  return listsFor(inventory, name).filter((list) => list.ref.agent === agent.id && list.project === project);
}

export function noSuchServer(name: string, where = 'No agent has a'): Problem {
  return {
    code: 'no-such-server',
    message: `${where} server named ${name}.`,
    hint: 'The command `list` shows the servers, and where each is.',
  };
}

/** Warns of entries in other projects, which were not changed and may still have an old key. */
export function otherProjects(
  { ledger, query, privateServers, elsewhere = [] }: Inventory,
  name: string,
  reached: boolean | readonly Entry[] = false,
): Problem[] {
  const inPrivate = entriesNamed(privateServers, name);
  const written = ledger.files.flatMap(({ path, ownedEntries }) =>
    inPrivate.some(({ ref }) => ref.path === path)
      ? []
      : itemsNamed(ownedEntries, name).flatMap((owned) => (owned.fingerprint && owned.project) || []),
  );
  const left = [
    ...inPrivate.filter((entry) => reached !== true && !(reached || []).includes(entry)),
    ...entriesNamed(elsewhere, name).filter(({ file }) => isShared(file) && !file.location.plugin),
  ];
  return [...new Set([...written, ...left.flatMap(({ file }) => file.project ?? [])])]
    .filter((project) => project !== query.project && !query.otherProjects?.includes(project))
    .map(
      (path): Problem => ({
        code: 'also-in-project',
        message: `${name} is also set up for the project ${path}, and stays as it is there.`,
        hint: 'Choose that project to change it there too.',
        path,
      }),
    );
}

/** Warns of the projects that have a switch of their own for the user's server, which the change leaves off. */
function offInProjects({ elsewhere = [] }: Inventory, { name, agents }: Selection, isRemoved = false): Problem[] {
  const entries = entriesNamed(elsewhere, name).filter(
    ({ file: { location } }) => agents.includes(location.agent) && !(isRemoved && isPerProject(location.agent)),
  );
  return [...new Set(entries.flatMap(({ offIn = [] }) => offIn))].map((path) => ({
    code: 'also-in-project',
    message: isRemoved
      ? `The project ${path} keeps its switch for ${name}, which would turn off a new server of that name there.`
      : `${name} stays off in the project ${path}.`,
    hint: isRemoved ? 'Remove the server from that project too.' : 'Choose that project to switch it on there too.',
    path,
  }));
}

/** Collects each agent's changes. Reports a named agent that lacks the server, or that no agent has it. */
export async function acrossAgents(
  selection: Selection,
  changesOf: (agent: AgentDefinition) => ChangeSet[] | Promise<ChangeSet[]>,
): Promise<ChangeSet> {
  const { name, agents, areNamed } = selection;
  const each = await Promise.all(agents.map(changesOf));
  const lacking = agents.filter((_, index) => each[index]?.length === 0);
  if (lacking.length === agents.length && !areNamed) return { unreached: [noSuchServer(name)] };
  const unreached = areNamed ? lacking.map((agent) => noSuchServer(name, `${agent.name} has no`)) : [];
  return joinChangeSets([...each.flat(), { unreached }]);
}

export function entryInFile({ servers }: Inventory, file: EntryList, name: string): Entry | undefined {
  return entriesNamed(servers, name).find(
    (entry) =>
      entry.file.target === file.target &&
      entry.ref.agent === file.ref.agent &&
      entry.ref.container.join() === file.ref.container.join(),
  );
}

export async function changesToSwitch(inventory: Inventory, selection: Selection, isOn: boolean): Promise<ChangeSet> {
  const { name, project } = selection;
  const mayHave = (file: EntryList): boolean => isLive(file) && (hasServer(file, name) || mayHideServer(file, name));
  const changeSet = await acrossAgents(selection, (agent) => {
    const ofUser = listsOf(inventory, agent, { ...selection, project: undefined }).filter(mayHave);
    // In the home folder, a project's file can be the user's own, whose switch is for all projects.
    const isOfProject = (file: EntryList): boolean =>
      !isShared(file) || !ofUser.some(({ target }) => target === file.target);
    const files = listsOf(inventory, agent, selection).filter(mayHave).filter(isOfProject);
    if (files.length === 0 && project !== undefined) {
      return ofUser.slice(0, 1).map((file) => changesToSwitchInProject(inventory, file, { name, project, isOn }));
    }
    return files.map((file) => {
      const block = isOn ? entryInFile(inventory, file, name)?.block : undefined;
      // A switch in the agent's own database cannot be changed, since we never write there.
      const unreached = block?.kind === 'switch' && !block.isAssumed ? [block.problem] : [];
      return { changes: [{ kind: 'switch', ref: entryRefOf(file, name), isOn }], unreached };
    });
  });
  const stranded = isOn && !changeSet.changes?.length ? movedProjectProblems(inventory, name) : [];
  if (stranded.length > 0) return { unreached: stranded };
  const left =
    project === undefined
      ? [...otherProjects(inventory, name), ...(isOn ? offInProjects(inventory, selection) : [])]
      : [];
  // An agent that was not asked for by name, and has no switch for one project, is no failure of the whole change.
  const { changes = [], unreached = [] } = changeSet;
  const isNote = ({ code }: Problem): boolean =>
    code === 'no-project-switch' && !selection.areNamed && changes.length > 0;
  const rest = { ...changeSet, unreached: unreached.filter((problem) => !isNote(problem)) };
  return joinChangeSets([rest, { warnings: [...unreached.filter(isNote), ...left] }]);
}

export interface RemovalChoices {
  /** An entry that starts this server counts as ours. */
  server?: Server;
  restores?: Restore;
  recipe?: string;
}

/** A removal reports every file that the agent reads and we cannot parse, since it may hold the server. */
function isUnreadable(file: EntryList, name: string): boolean {
  const { read, location } = file;
  if (read.ok || !isLive(file) || (location.isLocal && read.problem.code === 'wrong-container')) return false;
  return !location.isOwnFile || mayHideServer(file, name);
}

/** The private entries for single projects that a removal for the user also takes. Another program's stays. */
function privateEntriesToRemove(
  { servers, privateServers }: Inventory,
  selection: Selection,
  choices: RemovalChoices,
): Entry[] {
  const { name, agents, project } = selection;
  const own = entriesNamed(servers, name).filter(({ ref, file }) => ref.scope === 'user' && !file.location.isManaged);
  const isMeant = (entry: Entry): boolean =>
    choices.server
      ? entry.owned?.fingerprint !== undefined
      : own.length === 0 || isSameServer(entry, own.map(originalServerWithFolder));
  return entriesNamed(privateServers, name).filter(
    (entry) =>
      project === undefined &&
      agents.includes(entry.file.location.agent) &&
      !belongsToOtherRecipe(entry.owned, choices.recipe) &&
      isMeant(entry),
  );
}

export function changesToRemove(inventory: Inventory, selection: Selection, choices: RemovalChoices): ChangeSet {
  const { name, agents, areNamed, project } = selection;
  const { server, restores, recipe } = choices;
  const inPrivate = privateEntriesToRemove(inventory, selection, choices);
  const perAgent = agents.map((agent): ChangeSet => {
    const scope = scopeOf(agent, project);
    if (!scope.ok) return { leftOut: areNamed ? [leaveOut(agent, scope.problem)] : [] };
    // In a project's private settings, a vendor's removal takes only entries that we wrote.
    const lists = listsOf(inventory, agent, selection).filter(
      (file) =>
        file.location.role !== 'ignored' &&
        !(server && file.location.isLocal && !file.ownedEntries.has(name)) &&
        !belongsToOtherRecipe(file.ownedEntries.get(name), recipe),
    );
    // Our item in the list of switches may remain after the entry was deleted by hand.
    const isSwitchLeft = inventory.switchLists.some(
      (list) =>
        list.ref.agent === agent.id &&
        [undefined, project].includes(list.project) &&
        list.ownedEntries.has(listedName(agent, name)),
    );
    const isRuleLeft = inventory.ruleLists.some(
      ({ ref, ownedEntries }) =>
        ref.agent === agent.id && [...ownedEntries.values()].some(({ toolRule }) => toolRule?.server === name),
    );
    const relevant = [
      ...lists.filter((file) => hasServer(file, name) || isUnreadable(file, name)),
      ...inPrivate.flatMap(({ ref, file }) => (ref.agent === agent.id ? [file] : [])),
    ];
    const files = relevant.length === 0 && (areNamed || isSwitchLeft || isRuleLeft) ? lists.slice(0, 1) : relevant;
    const equivalents = server ? [{ server }] : [];
    return {
      changes: files.map((file): Change => ({ kind: 'remove', ref: entryRefOf(file, name), equivalents, restores })),
    };
  });
  const warnings = [...otherProjects(inventory, name, inPrivate), ...offInProjects(inventory, selection, true)];
  return joinChangeSets([...perAgent, { warnings }]);
}

/** Removes everything that a recipe set up. */
export function changesToRetire(
  { servers }: Inventory,
  recipe: string,
  project: string | undefined,
  restore = true,
): ChangeSet {
  const restores = restore && 'if-any';
  const retired = servers.filter(({ owned, file }) => owned?.recipe === recipe && file.project === project);
  return { changes: retired.map(({ ref }) => ({ kind: 'remove', ref, equivalents: [], restores })) };
}
