// From what a window asks for, by ids, to the core's plan. What a window may ask for is decided here.
import type { TaskRequest } from '../../../../src-preload/views.ts';
import {
  type Consents,
  groupBy,
  type Host,
  orThrow,
  type Plan,
  planUndo,
  type Scope,
  selectAgents,
} from '../../../core/operations/index.ts';
import { checkScope, tasksForRecipe } from '../../../core/operations/recipe-tasks.ts';
import { namesIn, removalTasks } from '../../../core/operations/recipes.ts';
import { formerProjectOf } from '../../../core/operations/servers.ts';
import type { Task } from '../../../core/operations/task.ts';
import { planTasks } from '../../../core/operations/tasks.ts';
import { type Context, projectFor, refuse } from '../context.ts';
import { liveOverviewOf } from '../live-overview.ts';
import { type Need, requireNeeds } from '../request.ts';

/** Under a manifest, no window changes what a server runs. */
const TASK_NEEDS: Record<TaskRequest['kind'], readonly Need[]> = {
  add: [],
  remove: [],
  undo: [],
  repair: ['tools'],
  arrange: ['tools'],
  tools: ['tools'],
  'copy-all': ['tools', 'own-server'],
  upgrade: ['tools', 'own-server'],
  align: ['tools', 'own-server'],
  edit: ['tools', 'own-server'],
};

type TaskOf<K extends TaskRequest['kind']> = Extract<TaskRequest, { kind: K }>;

async function additionOf(context: Context, task: TaskOf<'add'>): Promise<Task[]> {
  const { recipe, answering } = context.servers.get(task.serverId);
  const { definitions, installed } = answering;
  const offered = selectAgents({ definitions, agents: recipe.agents }).map(({ id }) => id);
  if (!task.agents.every((id) => offered.includes(id)) || !checkScope(recipe, task.scope).ok)
    refuse('This setup does not offer that.');
  if (task.names) await requireNeeds(context, ['own-server']);
  // The agents that have it are ticked from the start, so the user has not asked for those.
  const chosenAgents = task.agents.filter((id) => !installed?.agents.some((agent) => agent.id === id));
  return orThrow(await tasksForRecipe(context.machine.launched, recipe, { ...task, ...answering, chosenAgents }));
}

async function removalOf(context: Context, { name, scopes, agents, restore }: TaskOf<'remove'>): Promise<Task[]> {
  const offer = await context.offer();
  const isOffer = offer !== undefined && namesIn(offer).join(', ') === name;
  if (offer && !isOffer && context.options.tools === false) refuse('This setup is for one particular server.');
  const tasks: Task[] = isOffer ? removalTasks(offer, agents, restore) : [{ kind: 'remove', name, agents, restore }];
  return scopes.flatMap((scope) => tasks.map((task) => ({ ...task, scope })));
}

function arrangementOf({ name, switches, copyTo, scope, source }: TaskOf<'arrange'>): Task[] {
  const switching = switches.map(({ agent, ...rest }): Task => ({ kind: 'switch', name, agents: [agent], ...rest }));
  return copyTo.length > 0
    ? [...switching, { kind: 'copy', name, agents: copyTo, scope, source: { ...source, includeMatchingCopies: true } }]
    : switching;
}

async function coreTasksOf(
  context: Context,
  task: Exclude<TaskRequest, { kind: 'repair' | 'undo' | 'copy-all' }>,
): Promise<Task[]> {
  if (task.kind === 'add') return additionOf(context, task);
  if (task.kind === 'remove') return removalOf(context, task);
  if (task.kind === 'arrange') return arrangementOf(task);
  if (task.kind === 'upgrade') {
    const { servers, allowScripts, olderSdk } = task;
    return servers.map((server) => ({
      kind: 'upgrade',
      ...server,
      allowScripts,
      olderSdk: olderSdk?.includes(server.name),
    }));
  }

  const { name } = task;
  if (task.kind === 'tools') {
    const { off, on, targets } = task;
    return [...groupBy(targets, ({ scope }) => scope)].map(([scope, own]) => ({
      kind: 'tools',
      name,
      off,
      on,
      scope,
      agents: own.map(({ agent }) => agent),
    }));
  }
  if (task.kind === 'align') {
    const { source, targets } = task;
    return targets.map(({ agent, scope }) => ({ kind: 'align', name, source, agents: [agent], scope }));
  }
  return task.scopes.map((scope) => ({
    kind: 'edit',
    name,
    ...context.edits.get(task.editId),
    scope,
    resolveCommand: true,
  }));
}

/** `ownChanges` are the history ids of what this window has written. */
export async function planTask(
  context: Context,
  task: TaskRequest,
  consents: Consents,
  ownChanges: ReadonlySet<string>,
): Promise<Plan> {
  const { definitions, tools = true } = context.options;
  const host: Host = { ...(await context.machine.current()), appName: context.app.name };
  await requireNeeds(context, TASK_NEEDS[task.kind]);
  if (task.kind === 'repair') {
    const { planRepairOf, planRepairAll } = await import('../../../core/operations/checkup.ts');
    const { examination } = await liveOverviewOf(context).readNow();
    if (task.findings === undefined) return planRepairAll(host, examination, consents);
    return orThrow(await planRepairOf(host, examination, task.findings, consents));
  }
  if (task.kind === 'undo') {
    if (!tools && !ownChanges.has(task.historyId)) refuse('Only a change made here can be undone here.');
    return orThrow(await planUndo(host, { ...consents, definitions, id: task.historyId }));
  }
  if (task.kind === 'copy-all') {
    const { planCopyAll } = await import('../../../core/operations/copy-all.ts');
    return planCopyAll(host, { ...consents, definitions, agents: [task.agent] });
  }
  const tasks = await coreTasksOf(context, task);
  const scopes = tasks.flatMap((own) => [own.scope, 'source' in own ? own.source?.scope : undefined]);
  const scope: Scope = scopes.includes('project') ? 'project' : 'user';
  const isChosen = task.kind === 'remove' && task.isChosen === true && !(await context.offer());
  const former =
    task.kind === 'remove' && task.isInFormerProject && (await formerProjectOf(host, task.name, { definitions }));
  return planTasks(host, tasks, {
    ...consents,
    replace: isChosen || consents.replace,
    definitions,
    test: 'test' in task ? task.test : undefined,
    project: former || projectFor(context, scope),
  });
}
