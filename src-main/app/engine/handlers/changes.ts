// Plan, confirm, apply, test. The plan stays here; a window can only say which of its files to write.

import { applyPlan } from '../../../core/operations/apply.ts';
import type { ServerTest } from '../../../core/operations/index.ts';
import {
  checkName,
  contestedNames,
  listHistory,
  orThrow,
  type Plan,
  revealDiff,
  revealSnippet,
} from '../../../core/operations/index.ts';
import type { Written } from '../../../core/operations/written.ts';
import {
  type Context,
  forDisplay,
  type Handlers,
  progressReporter,
  refuse,
  requireConfirmation,
  restartWork,
  startTesting,
} from '../context.ts';
import { createIdCache } from '../id-cache.ts';
import { planTask } from './plan-task.ts';

type Own =
  'checkName' | 'plan' | 'revealDiff' | 'apply' | 'showFile' | 'copySnippet' | 'testApplied' | 'cancelWork' | 'history';

interface PendingPlan {
  plan: Plan;
  secrets?: readonly string[];
  isApplied?: boolean;
  /** The tests that stopped this plan. Their results are still shown if the user saves anyway. */
  failedTests?: ServerTest[];
}

export function changeHandlers(context: Context): Handlers<Own> {
  const { desktop, machine, options } = context;
  const plans = createIdCache<PendingPlan>(3);
  // The latest plan that was applied, with the entries whose commands the window has been shown.
  const applied = createIdCache<Written>(1);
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

  function confirmPlan(plan: Plan, paths: readonly string[]): Promise<void> {
    return requireConfirmation(context, 'Change the settings of your AI agents?', async () => {
      const { launches, actions } = (await import('../../../core/operations/plan-summary.ts')).summarizePlan(
        plan,
        paths,
      );
      return [...(launches.length > 0 ? ['Your agents will run or reach:', ...launches, ''] : []), ...actions];
    });
  }

  return {
    async checkName({ name }) {
      return orThrow(checkName(name));
    },

    async plan({ task, replace, followLinks, repair = [], allowSharedKey = [], allowAllTools = [] }) {
      const consents = {
        replace: replace.map(pathOf),
        followLinks: followLinks.map(pathOf),
        repair: repair.map(pathOf),
        allowSharedKey: allowSharedKey.map(pathOf),
        allowAllTools: allowAllTools.map(pathOf),
      };
      const plan = await planTask(context, await machine.current(), task, consents, ownBatches);
      const added = task.kind === 'add' ? context.servers.get(task.serverId).servers : undefined;
      const id = plans.add({ plan, secrets: added?.flatMap(({ server }) => server.secrets ?? []) });
      const { steps, ...rest } = plan;
      // An offer has no page for its warnings, so the one that the user can act on is shown with the plan.
      const twice = added
        ? ((await context.offer())?.warnings.filter(({ code }) => code === 'plugin-installed') ?? [])
        : [];
      return forDisplay(context, {
        ...rest,
        id,
        warnings: [...twice, ...plan.warnings],
        files: steps.map((step) => ({ ...step, id: idOf(step.path) })),
        contested: contestedNames(plan),
      });
    },

    async revealDiff({ planId, fileId }) {
      const file = plans.get(planId).plan.steps.find(({ path }) => path === pathOf(fileId));
      const diff = (file && revealDiff(file)) ?? refuse('There is nothing to show.');
      await requireConfirmation(context, 'Show these lines with their keys?');
      return forDisplay(context, diff);
    },

    async apply({ planId, files, skipsTest }) {
      const pending = plans.get(planId);
      const { plan, secrets } = pending;
      if (pending.isApplied) refuse('These changes have already been made.');
      const only = files.map(pathOf);
      plans.set(planId, { plan, isApplied: true });
      await confirmPlan(plan, only).catch((error) => {
        plans.set(planId, pending);
        throw error;
      });
      // Started before anything else is awaited, so that an immediate Cancel finds a signal to abort.
      const testing = await startTesting(context);
      const host = await machine.current();
      const { definitions } = options;
      const how = { ...testing, definitions, only, skipsTest, onProgress: progressReporter(context) };
      const result = await applyPlan(host, plan, { ...how, onStale: 'replan' }, context.tests);
      const { intent, names } = plan;
      if (result.stopped) {
        plans.set(planId, { ...pending, failedTests: result.tests });
        desktop.log(`${intent} ${names.join(', ')} stopped at ${result.stopped.step}: ${result.stopped.problem.code}`);
        return forDisplay(context, { ...result, id: '', intent, names, launches: [], remotes: [] });
      }
      if (result.historyId) ownBatches.add(result.historyId);
      for (const { agent, state, problem } of result.results)
        desktop.log(`${intent} ${names.join(', ')} in ${agent}: ${state} ${problem?.code ?? ''}`.trimEnd());
      const { findWritten } = await import('../../../core/operations/written.ts');
      const written = await findWritten(host, plan, result, { definitions, secrets });
      const { launches, remotes } = written;
      // A file that could not be written must not be called working.
      const tests = (skipsTest ? pending.failedTests : result.tests)?.filter((test) =>
        written.entries.some(({ ref }) => ref.agent === test.agent && ref.path === test.path),
      );
      const missing = plan.warnings.filter(({ code }) => code === 'command-not-found');
      const id = applied.add(written);
      return forDisplay(context, { ...result, id, intent, names, launches, remotes, tests, missing });
    },

    async testApplied({ appliedId }) {
      const written = applied.get(appliedId);
      await requireConfirmation(context, 'Start this once, to test it?', async () =>
        (await import('../../../core/operations/plan-summary.ts')).launchLines(written.entries, written.secrets),
      );
      const testing = await startTesting(context);
      const { testWritten } = await import('../../../core/operations/written.ts');
      const tests = await testWritten(await machine.current(), written, testing, context.tests);
      for (const { name, agent, state, problem } of tests)
        desktop.log(`test ${name} in ${agent}: ${state} ${problem?.code ?? ''}`.trimEnd());
      return forDisplay(context, tests);
    },

    cancelWork: async () => void restartWork(context),
    showFile: async ({ fileId }) => void (await desktop.showInFolder(pathOf(fileId))),
    async copySnippet({ planId, fileId }) {
      const file = plans.get(planId).plan.steps.find(({ path }) => path === pathOf(fileId));
      const snippet = (file && revealSnippet(file)) ?? refuse('There is nothing to copy.');
      await requireConfirmation(context, 'Put this entry on the clipboard, with its keys?');
      await desktop.copyText(snippet);
    },
    history: async () => forDisplay(context, await listHistory(await machine.current(), options)),
  };
}
