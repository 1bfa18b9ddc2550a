// Plan, confirm, apply, test. The plan stays here; a window can only say which of its files to write.
import type { AppliedView, LeftOutView, PlanView, TaskRequest } from '../../../../src-preload/views.ts';
import { applyPlan } from '../../../core/operations/apply.ts';
import { groupNextSteps, groupSteps } from '../../../core/operations/grouping.ts';
import {
  cached,
  checkName,
  contestedNames,
  type Diff,
  type History,
  listHistory,
  orThrow,
  type Plan,
  resultsOf,
  revealAddress,
  revealDiff,
  revealSnippet,
  type ServerTest,
  type Step,
} from '../../../core/operations/index.ts';
import type { LeavePlan } from '../../../core/operations/leave.ts';
import { keyActionOf, keychainChoiceOf } from '../../../core/operations/plan-keys.ts';
import { lackInProject } from '../../../core/operations/project-runtime.ts';
import type { Written } from '../../../core/operations/written.ts';
import { consentsView, planWithAnswers } from '../consents.ts';
import {
  type Context,
  forDisplay,
  progressReporter,
  refuse,
  requireConfirmation,
  restartWork,
  startTesting,
} from '../context.ts';
import { createIdCache } from '../id-cache.ts';
import { noteNewTools } from '../new-tools.ts';
import { perMount, request } from '../request.ts';
import { arrayOf, choice, fileConsents, task, text, word } from '../schemas.ts';
import { correctionOf } from './corrections.ts';
import { planTask } from './plan-task.ts';

interface PendingPlan {
  task: TaskRequest;
  plan: Plan & Partial<LeavePlan>;
  secrets?: readonly string[];
  isApplied?: boolean;
  /** The tests that stopped this plan. Their results are still shown if the user saves anyway. */
  failedTests?: ServerTest[];
}

const stateOf = perMount(() => ({
  plans: createIdCache<PendingPlan>(3),
  /** The latest plan that was applied, with the entries whose commands the window has been shown. */
  applied: createIdCache<Written>(1),
  addresses: createIdCache<string>(5000),
  ownHistoryIds: new Set<string>(),
  /**
   * By path. A file keeps its id from one plan to the next, so that the user's choices about it carry over. Ids are
   * random, so that a choice made before an engine crashed cannot fall on another file.
   */
  fileIds: new Map<string, string>(),
}));

function pathOf(context: Context, fileId: string): string {
  return [...stateOf(context).fileIds].find(([, id]) => id === fileId)?.[0] ?? refuse('There is no such file.');
}

function stepOf(context: Context, planId: string, fileId: string): Step | undefined {
  const { plan } = stateOf(context).plans.get(planId);
  return plan.steps.find(({ path }) => path === pathOf(context, fileId));
}

function leftOutOf(context: Context, plan: Plan): LeftOutView[] {
  return plan.leftOut.map((own) => {
    const address = revealAddress(own);
    return { ...own, addressId: address && stateOf(context).addresses.add(address) };
  });
}

function confirmPlan(context: Context, plan: PendingPlan['plan'], paths: readonly string[]): Promise<void> {
  return requireConfirmation(context, 'Change the settings of your AI agents?', async () => {
    const { launches, actions } = (await import('../../../core/operations/plan-summary.ts')).summarizePlan(plan, paths);
    const deleted = (plan.installs ?? []).flatMap(({ folder, data }) => (data.length > 0 ? [] : [`${folder}: delete`]));
    return [
      ...(launches.length > 0 ? ['Your agents will run or reach:', ...launches, ''] : []),
      ...actions,
      ...deleted,
    ];
  });
}

export const CHANGE_REQUESTS = {
  /** Gives the name back if a server can have it. */
  checkName: request({
    given: { name: text },
    needs: ['own-server'],
    handle: async (_context, { name }): Promise<string> => orThrow(checkName(name)),
  }),

  plan: request({
    given: { task, ...fileConsents.shape },
    needs: [],
    async handle(context, { task, ...answered }): Promise<PlanView> {
      const { plans, fileIds, ownHistoryIds } = stateOf(context);
      const idOf = (path: string): string => cached(fileIds, path, () => crypto.randomUUID());
      const { plan, consents } = await planWithAnswers(context, answered, (given) =>
        planTask(context, task, given, ownHistoryIds),
      );
      const added = task.kind === 'add' ? context.servers.get(task.serverId) : undefined;
      const id = plans.add({ task, plan, secrets: added?.secrets });
      const { steps, ...rest } = plan;
      // An offer has no page for its warnings, so the one that the user can act on is shown with the plan.
      const twice = added
        ? ((await context.offer())?.warnings.filter(({ code }) => code === 'plugin-installed') ?? [])
        : [];
      const lack = task.kind === 'add' && !task.isPrivate ? lackInProject(plan, context.options) : undefined;
      return forDisplay(context, {
        ...rest,
        lack,
        keychain:
          task.kind === 'add'
            ? keychainChoiceOf(context.machine.launched, plan, task.keychain ?? added?.recipe.keychain ?? false)
            : undefined,
        id,
        warnings: [...twice, ...plan.warnings.filter((warning) => warning !== lack?.problem)],
        files: steps.map((step) => ({
          ...step,
          id: idOf(step.path),
          keyAction: keyActionOf([step]),
          ...consentsView(context, step, consents),
        })),
        // A file that the user has answered a question about keeps its own card.
        groups: groupSteps(plan, Object.values(consents).flat()),
        contested: contestedNames(plan),
        leftOut: leftOutOf(context, plan),
        unwritten: resultsOf(plan).results,
      });
    },
  }),

  /** A file's diff with nothing hidden. */
  revealDiff: request({
    given: { planId: word, fileId: word },
    needs: ['own-server'],
    async handle(context, { planId, fileId }): Promise<Diff> {
      const file = stepOf(context, planId, fileId);
      const diff = (file && revealDiff(file)) ?? refuse('There is nothing to show.');
      await requireConfirmation(context, 'Show these lines with their keys?');
      return forDisplay(context, diff);
    },
  }),

  apply: request({
    given: { planId: word, files: arrayOf(word), skipsTest: choice, acceptsToolChanges: choice },
    needs: [],
    writes: true,
    async handle(context, { planId, files, skipsTest, acceptsToolChanges = false }): Promise<AppliedView> {
      const { plans, applied, ownHistoryIds } = stateOf(context);
      const pending = plans.get(planId);
      const { plan, secrets } = pending;
      if (pending.isApplied) refuse('These changes have already been made.');
      const only = files.map((id) => pathOf(context, id));
      pending.isApplied = true;
      await confirmPlan(context, plan, only).catch((error) => {
        pending.isApplied = false;
        throw error;
      });
      // Started before anything else is awaited, so that an immediate Cancel finds a signal to abort.
      const testing = await startTesting(context);
      const host = await context.machine.current();
      const { definitions } = context.options;
      const how = { ...testing, definitions, only, skipsTest, onProgress: progressReporter(context) };
      const result = await applyPlan(
        host,
        plan,
        { ...how, onStale: 'replan', confirmToolChanges: () => acceptsToolChanges },
        context.tests,
      );
      const { intent, names } = plan;
      const subject = `${intent} ${names.join(', ')}`;
      if (result.stopped) {
        pending.isApplied = false;
        pending.failedTests = result.tests;
        context.desktop.log(`${subject} stopped at ${result.stopped.step}: ${result.stopped.problem.code}`);
        const secondTry = await (await import('../../../core/operations/second-try.ts')).secondTryFor(
          host,
          plan,
          result,
        );
        return forDisplay(context, {
          ...result,
          id: '',
          intent,
          names,
          nextSteps: [],
          launches: [],
          remotes: [],
          secondTry,
          correction: await correctionOf(context, pending.task, result, secondTry),
        });
      }
      if (result.historyId) ownHistoryIds.add(result.historyId);
      const { installs, keys = [] } = plan;
      const left =
        installs &&
        (await (
          await import('../../../core/operations/leave.ts')
        ).removeLeftovers(host, { installs, keys }, { definitions, signal: testing.signal }));
      for (const { agent, state, problem } of result.results)
        context.desktop.log(`${subject} in ${agent}: ${state} ${problem?.code ?? ''}`.trimEnd());
      const { findWritten, knownLoss } = await import('../../../core/operations/written.ts');
      const written = await findWritten(host, plan, result, { definitions, secrets });
      const { launches, calls, remotes } = written;
      noteNewTools(context, result, written);
      const known = (skipsTest ? pending.failedTests : result.tests) ?? (await knownLoss(host, written, context.tests));
      // A file that could not be written must not be called working.
      const tests = known?.filter((test) =>
        written.entries.some(({ ref }) => ref.agent === test.agent && ref.path === test.path),
      );
      const missing = plan.warnings.filter(({ code }) => code === 'command-not-found');
      const leftInProjects = plan.warnings.filter(({ code }) => code === 'also-in-project');
      const id = applied.add(written);
      const byHand = plan.agents
        .filter(({ id: own }) => plan.leftOut.some(({ agent, address }) => agent === own && address))
        .map((agent) => ({ agents: [agent.id], text: `Add it in ${agent.name} yourself, with the address below.` }));
      const nextSteps = [...groupNextSteps(result.results), ...byHand];
      return forDisplay(context, {
        ...result,
        id,
        intent,
        names,
        nextSteps,
        launches,
        calls,
        remotes,
        tests,
        missing,
        hasDeclinedRuntime: plan.preparations.some(({ kind, state }) => kind === 'runtime' && state === 'declined'),
        leftInProjects,
        unreached: [...result.unreached, ...(left?.keys ? [left.keys] : [])],
        installsLeft: left?.installs,
        keyAction: keyActionOf(plan.steps.filter(({ path }) => only.includes(path))),
        plainCopies: plan.warnings.filter(({ code }) => code === 'key-stays-plain' && intent !== 'repair'),
        leftOut: leftOutOf(context, plan),
      });
    },
  }),

  testApplied: request({
    given: { appliedId: word },
    needs: [],
    async handle(context, { appliedId }): Promise<ServerTest[]> {
      const written = stateOf(context).applied.get(appliedId);
      await requireConfirmation(context, 'Start this once, to test it?', async () =>
        (await import('../../../core/operations/plan-summary.ts')).launchLines(written.entries, written.secrets),
      );
      const testing = await startTesting(context);
      const { testWritten } = await import('../../../core/operations/written.ts');
      const tests = await testWritten(await context.machine.current(), written, testing, context.tests);
      for (const { name, agent, state, problem } of tests)
        context.desktop.log(`test ${name} in ${agent}: ${state} ${problem?.code ?? ''}`.trimEnd());
      return forDisplay(context, tests);
    },
  }),

  /** Ends the download, install or test that is under way. */
  cancelWork: request({
    needs: [],
    async handle(context): Promise<void> {
      restartWork(context);
    },
  }),

  showFile: request({
    given: { fileId: word },
    needs: [],
    handle: async (context, { fileId }): Promise<void> => context.desktop.showInFolder(pathOf(context, fileId)),
  }),

  copySnippet: request({
    given: { planId: word, fileId: word },
    needs: [],
    async handle(context, { planId, fileId }): Promise<void> {
      const file = stepOf(context, planId, fileId);
      const snippet = (file && revealSnippet(file)) ?? refuse('There is nothing to copy.');
      await requireConfirmation(context, 'Put this entry on the clipboard, with its keys?');
      await context.desktop.copyText(snippet);
    },
  }),

  copyAddress: request({
    given: { addressId: word },
    needs: [],
    async handle(context, { addressId }): Promise<void> {
      const address = stateOf(context).addresses.get(addressId);
      await requireConfirmation(context, 'Put this server’s address on the clipboard, with any key in it?');
      await context.desktop.copyText(address);
    },
  }),

  history: request({
    needs: ['tools'],
    handle: async (context): Promise<History> =>
      forDisplay(context, await listHistory(await context.machine.current(), context.options)),
  }),
};
