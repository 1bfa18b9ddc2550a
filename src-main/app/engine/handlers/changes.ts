// Plan, confirm, apply, test. The plan stays here; a window can only say which of its files to write.
import type { Task } from '../../../../src-preload/contract.ts';
import { applyPlan } from '../../../core/applying/apply.ts';
import { selectAgents } from '../../../core/catalog/catalog.ts';
import type { Consents } from '../../../core/checkup/finding.ts';
import { testConfigured } from '../../../core/checkup/test-servers.ts';
import type { Host } from '../../../core/host/host.ts';
import { type Configured, isLive, takeInventory } from '../../../core/inventory/configured.ts';
import { describeServer } from '../../../core/masking/secrets.ts';
import { type Plan, revealSnippet } from '../../../core/planning/change.ts';
import { planAdd, planRemove } from '../../../core/planning/plan.ts';
import { planUndo } from '../../../core/planning/undo.ts';
import { fail, orThrow } from '../../../core/problem.ts';
import { listHistory } from '../../../core/store/history.ts';
import { type Context, forDisplay, type Handlers, projectFor, refuse, restartTests } from '../context.ts';
import { createHeld } from '../held.ts';

type Own = 'plan' | 'apply' | 'showFile' | 'copySnippet' | 'testApplied' | 'cancelTests' | 'history';

interface HeldPlan {
  plan: Plan;
  secrets?: readonly string[];
  isApplied?: boolean;
}

async function planTask(
  context: Context,
  host: Host,
  task: Task,
  consents: Consents,
  ownBatches: Set<string>,
): Promise<HeldPlan> {
  const { definitions, tools = true } = context.options;
  const common = { ...consents, definitions };
  if (task.kind === 'fix') {
    const planFix =
      context.checkups.get(task.checkupId).diagnoses[task.finding]?.planFix ?? refuse('That finding has no fix.');
    return { plan: await planFix(host, consents) };
  }
  if (task.kind === 'undo') {
    if (!tools && !ownBatches.has(task.historyId)) refuse('Only a change made here can be undone here.');
    return { plan: orThrow(await planUndo(host, { ...common, id: task.historyId })) };
  }
  const where = { agents: task.agents, project: projectFor(context, task.scope) };
  if (task.kind === 'remove') {
    const own = (await context.offer())?.server.name;
    if (!tools && own !== undefined && own !== task.name) refuse('This setup is for one particular server.');
    return { plan: await planRemove(host, task.name, { ...common, ...where }) };
  }
  const { server, recipe } = context.servers.get(task.serverId);
  const offered = selectAgents({ definitions, agents: recipe?.agents }).map(({ id }) => id);
  if (!task.agents.every((id) => offered.includes(id)) || recipe?.scopes?.includes(task.scope) === false)
    refuse('This setup does not offer that.');
  const { resolveCommand, startSeconds = recipe?.startSeconds } = task;
  return {
    plan: await planAdd(host, server, { ...common, ...where, resolveCommand, startSeconds }),
    secrets: server.secrets,
  };
}

export function changeHandlers(context: Context): Handlers<Own> {
  const { desktop, machine, options } = context;
  const plans = createHeld<HeldPlan>(3);
  // The latest plan that was applied, with the entries whose commands the window has been shown.
  const applied = createHeld<HeldPlan & { written: Configured[] }>(1);
  const ownBatches = new Set<string>();
  // A file keeps its id from one plan to the next, so that the user's choices about it carry over.
  // Ids are random, so that a choice made before an engine crashed cannot fall on another file.
  const fileIds = new Map<string, string>();

  function idOf(path: string): string {
    const id = fileIds.get(path) ?? crypto.randomUUID();
    fileIds.set(path, id);
    return id;
  }

  function pathOf(id: string): string {
    return [...fileIds.keys()].find((path) => fileIds.get(path) === id) ?? refuse('There is no such file.');
  }

  async function entriesOf(host: Host, plan: Plan, files: readonly string[]): Promise<Configured[]> {
    const agents = plan.agents.map(({ id }) => id);
    const { servers } = await takeInventory(host, { definitions: options.definitions, agents, project: plan.project });
    const entries = servers.filter(
      ({ file, entry }) => entry.name === plan.name && isLive(file) && files.includes(file.location.path),
    );
    // A project's plan that reaches the user's own file is about its private part.
    const privatePaths = entries.filter(({ file }) => file.location.isLocal).map(({ file }) => file.location.path);
    return entries.filter(({ file: { location } }) => location.isLocal || !privatePaths.includes(location.path));
  }

  return {
    async plan({ task, replace, followLinks }) {
      const consents = { replace: replace.map(pathOf), followLinks: followLinks.map(pathOf) };
      const held = await planTask(context, await machine.current(), task, consents, ownBatches);
      const files = held.plan.files.map((file) => ({ ...file, id: idOf(file.path) }));
      return forDisplay(context, { ...held.plan, id: plans.add(held), files });
    },
    async apply({ planId, files }) {
      const { plan, secrets, isApplied } = plans.get(planId);
      if (isApplied) refuse('These changes have already been made.');
      plans.set(planId, { plan, isApplied: true });
      const host = await machine.current();
      const { historyId, results } = await applyPlan(host, plan, { only: files.map(pathOf), onStale: 'replan' });
      if (historyId) ownBatches.add(historyId);
      for (const { agent, state, problem } of results)
        desktop.log(`${plan.intent} ${plan.name} in ${agent}: ${state} ${problem?.code ?? ''}`.trimEnd());

      const holding = results
        .flatMap((result) => result.files)
        .filter(({ state }) => state === 'applied' || state === 'noop');
      const isTestable = plan.intent === 'add' || plan.intent === 'repair';
      const written = isTestable
        ? await entriesOf(
            host,
            plan,
            holding.map(({ path }) => path),
          )
        : [];
      const appliedId = applied.add({ plan, secrets, written });
      const launches = [
        ...new Set(
          written.flatMap(({ server }) =>
            server ? [describeServer({ ...server, secrets: secrets ?? server.secrets })] : [],
          ),
        ),
      ];
      return forDisplay(context, { id: appliedId, intent: plan.intent, name: plan.name, historyId, results, launches });
    },
    async testApplied({ appliedId }) {
      const { plan, secrets, written } = applied.get(appliedId);
      const signal = restartTests(context);
      const host = await machine.current();
      // A running agent can overwrite its file, so "working" must not rest on what was there a while ago.
      const now = await entriesOf(
        host,
        plan,
        written.map(({ file }) => file.location.path),
      );
      const isUnchanged = (old: Configured): boolean =>
        now.some(
          ({ file, server }) =>
            file.location.path === old.file.location.path && JSON.stringify(server) === JSON.stringify(old.server),
        );
      const vanished = written
        .filter((old) => !isUnchanged(old))
        .map(({ file: { location } }) => {
          const { problem } = fail(
            'entry-vanished',
            `${location.agent.name}’s file no longer has what was written.`,
            'Quit the agent, then set the server up again.',
          );
          return {
            name: plan.name,
            agent: location.agent.id,
            path: location.path,
            launch: '',
            state: 'failed' as const,
            problem,
            warnings: [],
          };
        });
      const tests = [...vanished, ...(await testConfigured(host, written.filter(isUnchanged), { signal, secrets }))];
      for (const { agent, state, problem } of tests)
        desktop.log(`test ${plan.name} in ${agent}: ${state} ${problem?.code ?? ''}`.trimEnd());
      return forDisplay(context, tests);
    },
    cancelTests: async () => void restartTests(context),
    showFile: async ({ fileId }) => void (await desktop.showInFolder(pathOf(fileId))),
    async copySnippet({ planId, fileId }) {
      const file = plans.get(planId).plan.files.find(({ path }) => path === pathOf(fileId));
      await desktop.copyText((file && revealSnippet(file)) ?? refuse('There is nothing to copy.'));
    },
    history: async () => forDisplay(context, await listHistory(await machine.current(), options)),
  };
}
