// From what a window asks for, by ids, to the core's plan. What a window may ask for is decided here.
import type { AgentScope, TaskRequest } from '../../../../src-preload/views.ts';
import {
  type Consents,
  groupBy,
  type Host,
  keysOf,
  orThrow,
  type Plan,
  planUndo,
  type Scope,
  selectAgents,
} from '../../../core/operations/index.ts';
import type { LeaveOptions } from '../../../core/operations/leave.ts';
import { checkScope, tasksForRecipe } from '../../../core/operations/recipe-tasks.ts';
import { namesIn } from '../../../core/operations/recipes.ts';
import { formerProjectOf } from '../../../core/operations/servers.ts';
import type { Task } from '../../../core/operations/task.ts';
import { planTasks } from '../../../core/operations/tasks.ts';
import { type Context, refuse } from '../context.ts';
import { liveOverviewOf } from '../live-overview.ts';
import { projectFinder } from '../places.ts';
import { FOR_ONE_SERVER, type Need, NOT_OFFERED, requireNeeds } from '../request.ts';

/** Under a manifest, no window changes what a server runs. */
const TASK_NEEDS: Record<TaskRequest['kind'], readonly Need[]> = {
  add: [],
  remove: [],
  'remove-all': ['tools', 'own-server'],
  'remove-skill': ['tools', 'own-server'],
  undo: [],
  repair: ['tools'],
  arrange: ['tools'],
  tools: ['tools'],
  keys: ['tools'],
  'copy-all': ['tools', 'own-server'],
  upgrade: ['tools', 'own-server'],
  align: ['tools', 'own-server'],
  edit: ['tools', 'own-server'],
};

type TaskOf<K extends TaskRequest['kind']> = Extract<TaskRequest, { kind: K }>;

type Place = Pick<Task, 'scope' | 'project'>;
type PlaceOf = (place: Omit<AgentScope, 'agent'>) => Promise<Place>;

function placeFinder(context: Context): PlaceOf {
  const find = projectFinder(context);
  return async ({ scope, projectId }) => ({ scope, project: await find(scope, projectId) });
}

/**
 * Where a change from a server's page goes. With all places in view, that is the user's own files, and the plan names
 * the projects that it leaves. Only a server that the user's files lack is changed in each project that has it.
 */
async function placesOfPage(context: Context, name: string, scopes: readonly Scope[]): Promise<Place[]> {
  const { query, servers } = scopes.includes('project')
    ? (await liveOverviewOf(context).shown()).examination.inventory
    : {};
  if (!query?.everywhere || !servers) return scopes.map((scope) => ({ scope }));
  if (scopes.includes('user')) return [{ scope: 'user' }];
  const projects = new Set(servers.flatMap(({ ref, file }) => (ref.name === name && file.project) || []));
  return [...projects].map((project) => ({ scope: 'project', project }));
}

/** Whether this is a vendor's window, and the server is not the vendor's. */
export async function isAnotherProduct(context: Context, name: string): Promise<boolean> {
  const offer = await context.offer();
  return offer !== undefined && !namesIn(offer).includes(name);
}

async function additionOf(context: Context, task: TaskOf<'add'>): Promise<Task[]> {
  const { recipe, answering } = context.servers.get(task.serverId);
  const { definitions, installed } = answering;
  const offered = selectAgents({ definitions, agents: recipe.agents }).map(({ id }) => id);
  if (!task.agents.every((id) => offered.includes(id)) || !checkScope(recipe, task.scope).ok) refuse(NOT_OFFERED);
  if (task.names) await requireNeeds(context, ['own-server']);
  // The agents that have it are ticked from the start, so the user has not asked for those.
  const chosenAgents = task.agents.filter((id) => !installed?.agents.some((agent) => agent.id === id));
  return orThrow(await tasksForRecipe(context.machine.launched, recipe, { ...task, ...answering, chosenAgents }));
}

async function removalOf(context: Context, removal: TaskOf<'remove'>): Promise<Task[]> {
  const { name, scopes, agents, restore, isChosen, isInFormerProject } = removal;
  if ((await context.offer()) && context.options.tools === false) refuse(FOR_ONE_SERVER);
  const places =
    isChosen && !isInFormerProject ? await placesOfPage(context, name, scopes) : scopes.map((scope) => ({ scope }));
  return places.map((place) => ({ kind: 'remove', name, agents, restore, ...place }));
}

/** Undefined unless the task removes the product that the window is for. For the user, that reaches every project too. */
async function uninstallOf(context: Context, host: Host, task: TaskRequest): Promise<LeaveOptions | undefined> {
  const recipe = await context.offer();
  if (task.kind !== 'remove' || !recipe || namesIn(recipe).join(', ') !== task.name) return undefined;
  const { name, agents, restore, scopes, isInFormerProject } = task;
  if (scopes.includes('user')) return { recipe, agents, restore };
  const former = isInFormerProject && (await formerProjectOf(host, name, context.options));
  return { recipe, agents, restore, project: former || (await projectFinder(context)('project')) };
}

async function arrangementOf(placeOf: PlaceOf, arrangement: TaskOf<'arrange'>): Promise<Task[]> {
  const { name, switches, copyTo, bridge } = arrangement;
  const switching = await Promise.all(
    switches.map(
      async (one): Promise<Task> => ({
        kind: 'switch',
        name,
        agents: [one.agent],
        isOn: one.isOn,
        ...(await placeOf(one)),
      }),
    ),
  );
  if (copyTo.length === 0) return switching;
  const source = {
    agent: arrangement.source.agent,
    ...(await placeOf(arrangement.source)),
    includeMatchingCopies: true,
  };
  return [{ kind: 'copy', name, agents: copyTo, ...(await placeOf(arrangement)), source, bridge }, ...switching];
}

async function keyTasksOf(context: Context, { action, name, projectId }: TaskOf<'keys'>): Promise<Task[]> {
  if (name !== undefined && (await isAnotherProduct(context, name))) refuse(FOR_ONE_SERVER);
  const place = await placeFinder(context)({ scope: projectId === undefined ? 'user' : 'project', projectId });
  const offer = await context.offer();
  if (name !== undefined || !offer) return [{ kind: 'keys', action, name, ...place }];
  const { entries } = (await liveOverviewOf(context).shown()).examination;
  const withKeys = namesIn(offer).filter((own) =>
    entries.some(({ ref, server }) => ref.name === own && server && keysOf(server).length > 0),
  );
  return withKeys.map((own) => ({ kind: 'keys', action, name: own, ...place }));
}

async function coreTasksOf(
  context: Context,
  task: Exclude<TaskRequest, { kind: 'repair' | 'undo' | 'copy-all' | 'remove-all' | 'remove-skill' }>,
): Promise<Task[]> {
  if (task.kind === 'add') return additionOf(context, task);
  if (task.kind === 'remove') return removalOf(context, task);
  if (task.kind === 'keys') return keyTasksOf(context, task);
  const placeOf = placeFinder(context);
  if (task.kind === 'arrange') return arrangementOf(placeOf, task);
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
    if (await isAnotherProduct(context, name)) refuse(FOR_ONE_SERVER);
    const each = [...groupBy(targets, ({ scope, projectId }) => `${scope} ${projectId}`).values()].map(
      async (own): Promise<Task> => ({
        kind: 'tools',
        name,
        off,
        on,
        ...(await placeOf(own[0])),
        agents: own.map(({ agent }) => agent),
      }),
    );
    return Promise.all(each);
  }
  if (task.kind === 'align') {
    const source = { agent: task.source.agent, ...(await placeOf(task.source)) };
    return Promise.all(
      task.targets.map(
        async (target): Promise<Task> => ({
          kind: 'align',
          name,
          source,
          agents: [target.agent],
          ...(await placeOf(target)),
        }),
      ),
    );
  }
  return (await placesOfPage(context, name, task.scopes)).map((place) => ({
    kind: 'edit',
    name,
    ...context.edits.get(task.editId),
    ...place,
    resolveCommand: true,
  }));
}

/** `ownChanges` are the history ids of what this window has written. */
export async function planTask(
  context: Context,
  task: TaskRequest,
  allowed: Consents,
  ownChanges: ReadonlySet<string>,
): Promise<Plan> {
  const { definitions, tools = true } = context.options;
  const host: Host = { ...(await context.machine.current()), appName: context.app.name };
  await requireNeeds(context, TASK_NEEDS[task.kind]);
  const consents = { ...allowed, malwareCheck: 'malwareCheck' in task ? task.malwareCheck : undefined };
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
    return planCopyAll(host, { ...consents, definitions, agents: [task.agent], test: task.test, bridge: task.bridge });
  }
  const planLeave = async (part: LeaveOptions): Promise<Plan> =>
    (await import('../../../core/operations/leave.ts')).planLeave(host, { ...consents, definitions, ...part });
  if (task.kind === 'remove-all') return planLeave({});
  if (task.kind === 'remove-skill') return planLeave({ skill: task.name });
  const uninstall = await uninstallOf(context, host, task);
  if (uninstall) return planLeave(uninstall);
  const tasks = await coreTasksOf(context, task);
  const inProject = tasks
    .flatMap((own): Place[] => [own, ('source' in own && own.source) || {}])
    .find(({ scope }) => scope === 'project');
  const isChosen = task.kind === 'remove' && task.isChosen === true && !(await context.offer());
  const former =
    task.kind === 'remove' && task.isInFormerProject && (await formerProjectOf(host, task.name, { definitions }));
  return planTasks(host, tasks, {
    ...consents,
    replace: isChosen || consents.replace,
    definitions,
    // A copy from or in a project could start a command that nobody has approved.
    test: 'test' in task && !(task.kind === 'arrange' && inProject) ? task.test : undefined,
    project: former || (inProject && (inProject.project ?? (await projectFinder(context)('project')))),
  });
}
