// Turns tasks into a plan. Everything that changes a config file comes through here.
import { type CatalogOptions, selectAgents } from '../catalog/catalog.ts';
import { sameData } from '../formats/data.ts';
import type { ReadHost } from '../host/host.ts';
import { type Inventory, takeInventory } from '../inventory/inventory.ts';
import { checkProject } from '../inventory/project-folder.ts';
import { changesToAddAll } from '../planning/adding-all.ts';
import { withAgentWarnings } from '../planning/agent-warnings.ts';
import { type ChangeSet, namingServer } from '../planning/change-set.ts';
import { planChanges } from '../planning/plan-changes.ts';
import { withPluginsConsidered } from '../planning/plugins.ts';
import { managedWarnings } from '../planning/policy.ts';
import type { Intent, Plan, PlanConsents, StepOptions } from '../planning/step.ts';
import { fail, orThrow } from '../problem.ts';
import { isForLocal, isForRemote, type Patch, patchAsServer } from '../servers/patch-entry.ts';
import { checkServer } from '../servers/server.ts';
import type { Task } from './task.ts';

export interface TaskOptions extends CatalogOptions, PlanConsents {
  /** A project's folder, for its own settings instead of the user's. */
  project?: string;
  /** Starts each server first, and writes only if it answers. */
  test?: boolean;
}

function namesIn(task: Task): string[] {
  if (task.kind === 'add') return task.servers.map(({ server }) => server.name);
  return task.kind === 'retire' || task.name === undefined ? [] : [task.name];
}

function projectsIn(task: Task): string[] {
  return [task.project ?? [], ('source' in task && task.source?.project) || []].flat();
}

/** Whether the task is for the user's entries, and should name the projects that it leaves as they are. */
function mayLeaveOthers(task: Task, project: string | undefined): boolean {
  const isForUser = task.scope === 'user' || (task.project ?? project) === undefined;
  return isForUser && ['edit', 'remove', 'switch', 'keys'].includes(task.kind);
}

function intentOf(task: Task): Intent {
  if (task.kind === 'switch') return task.isOn ? 'switch-on' : 'switch-off';
  if (task.kind === 'remove' || task.kind === 'retire') return 'remove';
  return task.kind === 'add' || task.kind === 'copy' ? 'add' : 'edit';
}

function checkPatch(patch: Patch): void {
  const [isLocal, isRemote] = [isForLocal(patch), isForRemote(patch)];
  if (isLocal === isRemote) {
    const message = isLocal
      ? 'A server has either a command and variables, or an address and headers.'
      : 'There is nothing to change.';
    orThrow(fail('invalid-server', message, 'Give the new values of one kind.'));
  }
  orThrow(patchAsServer(patch, isLocal ? 'stdio' : 'http'));
}

async function changesOf(
  host: ReadHost,
  inventory: Inventory,
  task: Task,
  all: readonly Task[],
  options: StepOptions,
): Promise<ChangeSet> {
  const { query } = inventory;
  const project = task.scope === 'user' ? undefined : (task.project ?? query.project);
  if (task.scope === 'project' && project === undefined)
    orThrow(fail('invalid-project', 'There is no project for this task.', 'Give the project’s folder.'));
  const agents = selectAgents({ ...query, agents: task.agents });
  if (task.kind === 'add') return changesToAddAll(host, inventory, task, agents, project, options);

  // Adding is the commonest task, so it does not load the code of the others.
  const { changesToRemove, changesToRetire, changesToSwitch } = await import('../planning/switch-and-remove.ts');
  if (task.kind === 'retire') return changesToRetire(inventory, task.recipe, project, task.restore);
  if (task.kind === 'keys') {
    const { changesToMoveKeys } = await import('../planning/keys/moving.ts');
    return changesToMoveKeys(host, inventory, { name: task.name, agents, areNamed: false, project }, task.action);
  }
  const selection = { name: task.name, agents, areNamed: task.agents !== undefined, project };
  switch (task.kind) {
    case 'edit':
      checkPatch(task.patch);
      return (await import('../planning/editing.ts')).changesToEdit(host, inventory, selection, task);
    case 'upgrade':
      return (await import('../planning/upgrading.ts')).changesToUpgrade(host, inventory, selection, task);
    case 'switch':
      return changesToSwitch(inventory, selection, task.isOn);
    case 'tools': {
      const forUser = all
        .filter((other) =>
          sameData({ ...other, agents: [], project: '' }, { ...task, agents: [], project: '', scope: 'user' }),
        )
        .flatMap((other) => selectAgents({ ...query, agents: other.agents }).map(({ id }) => id));
      const { changesToSwitchTools } = await import('../planning/switch-tools.ts');
      return changesToSwitchTools(host, inventory, selection, task, forUser);
    }
    case 'remove':
      return changesToRemove(inventory, selection, {
        server: task.server && orThrow(checkServer(task.server)),
        restores: task.restore,
        recipe: task.recipe,
      });
    case 'copy': {
      const { changesToCopy } = await import('../planning/copying.ts');
      return orThrow(await changesToCopy(host, inventory, selection, task, options));
    }
    case 'align': {
      const { changesToAlign } = await import('../planning/copying.ts');
      return orThrow(await changesToAlign(host, inventory, selection, task.source ?? {}, options));
    }
  }
}

/** The same task for the user reaches other projects' private entries, so only that one knows which projects are left. */
function withoutProjectsLeft(task: Task, all: readonly Task[], changeSet: ChangeSet): ChangeSet {
  const hasTwin = task.scope === 'project' && all.some((other) => sameData(other, { ...task, scope: 'user' }));
  return hasTwin
    ? { ...changeSet, warnings: changeSet.warnings?.filter(({ code }) => code !== 'also-in-project') }
    : changeSet;
}

/** The servers to look for in the agents' private settings for other projects. */
function privateNamesOf(tasks: readonly Task[]): string[] | 'all' {
  if (tasks.some((task) => task.kind === 'keys' && task.name === undefined)) return 'all';
  return tasks.flatMap((task) =>
    ['edit', 'switch', 'tools', 'remove', 'keys'].includes(task.kind) ? namesIn(task) : [],
  );
}

/** Undefined when a task has to look at every agent. */
function agentsToRead(tasks: readonly Task[]): string[] | undefined {
  // Copying and aligning compare the server's entries in all agents. A move of keys names those that keep a copy.
  const each = tasks.map(({ kind, agents }) =>
    kind === 'copy' || kind === 'align' || kind === 'keys' ? undefined : agents,
  );
  return each.every((agents) => agents !== undefined) ? each.flat() : undefined;
}

/** `project` is a folder that has been checked. */
export async function planCheckedTasks(
  host: ReadHost,
  tasks: readonly Task[],
  options: TaskOptions & StepOptions,
): Promise<Plan> {
  const { definitions, project, writesAsGiven } = options;
  const asked = tasks.flatMap(namesIn);
  const withSwitchLists = tasks.some(
    (task) =>
      task.kind !== 'add' ||
      task.recipe !== undefined ||
      task.servers.some(({ isOff, limits }) => (isOff ?? limits?.blockedTools) !== undefined),
  );
  const whole = await takeInventory(host, {
    definitions,
    project,
    otherProjects: [...new Set(tasks.flatMap(projectsIn))],
    agents: agentsToRead(tasks),
    names: asked,
    withSwitchLists,
    skipsPolicy: !withSwitchLists,
    repair: options.repair,
    // A private registry's key is needed for an install, and a project's file takes no reference.
    readsKeys: tasks.some(
      (task) => task.kind === 'upgrade' || (task.kind === 'copy' && (task.project ?? project) !== undefined),
    ),
    privateNames: writesAsGiven ? undefined : privateNamesOf(tasks),
    looksElsewhere: !writesAsGiven && tasks.some((task) => mayLeaveOthers(task, project)),
    switchingOn: tasks.flatMap((task) => (task.kind === 'switch' && task.isOn ? [task.name] : [])),
  });
  const named = tasks.flatMap((task) => selectAgents({ definitions, agents: task.agents ?? [] }).map(({ id }) => id));
  const inventory = tasks.every(({ agents }) => agents)
    ? whole
    : await (await import('../inventory/absent-readers.ts')).withoutAbsentReaders(host, whole, named);
  const hasSeveral = new Set(asked).size > 1;
  const changeSets = await Promise.all(
    tasks.map(async (task) => {
      const own = withoutProjectsLeft(task, tasks, await changesOf(host, inventory, task, tasks, options));
      const changeSet = withPluginsConsidered(inventory, task, own);
      return 'name' in task && task.name !== undefined && hasSeveral ? namingServer(task.name, changeSet) : changeSet;
    }),
  );
  changeSets.push({ warnings: managedWarnings(inventory, asked) });
  const touched = new Set(
    changeSets
      .flatMap(({ changes = [] }) => changes)
      .flatMap((change) => (change.kind === 'repair' || change.kind === 'rule-switch' ? [] : [change.ref.name])),
  );
  const isForOthers = (name: string): boolean =>
    touched.size > 0 && !touched.has(name) && tasks.every(({ kind }) => kind === 'add');
  const [intent = 'edit', another] = new Set(tasks.map(intentOf));
  const plan = await planChanges(host, inventory, changeSets, {
    ...options,
    intent: another ? 'edit' : intent,
    names: [...asked.filter((name) => !isForOthers(name)), ...touched],
  });
  const mayHaveSkills = tasks.some((task) => task.kind !== 'add' || task.recipe !== undefined || task.skills?.length);
  const complete = mayHaveSkills
    ? await (await import('./task-skills.ts')).withSkillsOf(host, plan, inventory, tasks, options)
    : plan;
  return withAgentWarnings(host, complete, inventory);
}

/**
 * Plans several tasks as one change: one step for each file, and one undo. Each task sees the servers as they are now.
 * Throws a `UsageError` for a caller's mistake, such as an unknown agent. Every other failure is in the plan.
 */
export async function planTasks(host: ReadHost, tasks: readonly Task[], options: TaskOptions = {}): Promise<Plan> {
  // The ledger and an agent's private settings still have a project's servers after its folder has gone.
  const isRemoval = tasks.every(({ kind }) => kind === 'remove');
  const project = await checkProject(host, options.project, isRemoval);
  const plan = await planCheckedTasks(host, tasks, { ...options, project });
  if (isRemoval && plan.steps.every(({ state }) => state === 'noop')) await checkProject(host, project);
  return plan;
}
