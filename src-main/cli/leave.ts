// `remove --all` and a vendor's `uninstall`: one review, then the installs, then the offer to delete history.
import { isComplete } from '../core/operations/apply.ts';
import { findHistoryPart, forgetHistory, type HistoryPart } from '../core/operations/forget.ts';
import { count, exists, type Problem, type Recipe } from '../core/operations/index.ts';
import { type LeavePlan, planLeave, removeLeftovers } from '../core/operations/leave.ts';
import { titleOf } from '../core/operations/recipes.ts';
import { confirmAndApply, type WriteFlags } from './confirm-plan.ts';
import type { ChangesOutput } from './json/schemas.ts';
import { namedAgents, optionsOf, type TargetFlags } from './targets.ts';
import { ask, type CommandContext, canAsk, EXIT, plain, print, warn, withProgress } from './terminal.ts';
import { dataToDelete, installLines } from './unused-installs.ts';

const HISTORY_KEPT: Problem = {
  code: 'history-not-cleared',
  message: 'History is kept, with its old keys, since not everything was removed.',
  hint: 'Run this again once the rest can go, or use `history --clear`.',
};

export interface LeaveFlags extends WriteFlags, TargetFlags {
  force?: boolean;
  restore?: boolean;
  deleteData?: boolean;
  clearHistory?: boolean;
}

/** The agents no longer have the servers, so files that stay are no failure. A key that stays is one. */
async function cleanUp(
  context: CommandContext,
  plan: LeavePlan,
  flags: LeaveFlags,
): Promise<{ installs: ChangesOutput['installs']; keysLeft?: Problem }> {
  const { host, signal, command } = context;
  const deleteData = await dataToDelete(context, plan.installs, flags);
  const left = await withProgress((say) =>
    removeLeftovers(host, plan, {
      deleteData,
      signal,
      onProgress: ({ text }) => say(`${text}… Ctrl-C leaves the files.`),
    }),
  );
  if (left.keys) warn(context, left.keys, 'Not done: ');
  if (left.installs)
    warn(
      context,
      { ...left.installs, hint: `To remove them later: ${command} clean` },
      'Note: some of its files are left. ',
    );
  const installs = await Promise.all(
    plan.installs.map(async (own) => ({ ...own, removed: !(await exists(host, own.folder)) })),
  );
  const kept = installs.flatMap(({ removed, data }) => (removed ? [] : data));
  const removed = installs.filter((own) => own.removed).length;
  if (!context.json && removed > 0) print(`Removed ${count(removed, 'installed folder')}.`);
  if (!context.json && kept.length > 0)
    print(
      `${context.recipe ? 'Its' : 'This'} data is kept, and a new setup finds it again:`,
      ...kept.map((path) => `  ${plain(context, path)}`),
      `To delete it: ${command} clean --delete-data`,
    );
  if (!context.json && !left.keys && plan.keys.length > 0)
    print('The keys that no entry uses are out of the keychain.');
  return { installs, keysLeft: left.keys };
}

function historyLines({ changes, backups }: HistoryPart, recipe: Recipe | undefined): string[] {
  const subject = recipe ? ` to ${titleOf(recipe)}` : '';
  const shared = `The backups of ${count(backups, 'other change')} are copies of the same files, and would go too. Those changes can still be undone entry by entry.`;
  return [
    `History still has ${count(changes, 'change')}${subject}, with every key that was ever in them. Once that is deleted, they cannot be undone.`,
    ...(backups > 0 ? [shared] : []),
  ];
}

/** `--yes` alone deletes no history. Undefined when deleting failed. */
async function offerToForget(
  context: CommandContext,
  flags: LeaveFlags,
  recipe: Recipe | undefined,
): Promise<boolean | undefined> {
  const { host, json, command } = context;
  const part = await findHistoryPart(host, { recipe });
  const hasAny = part.changes + part.backups > 0;
  if (hasAny && !json && !flags.clearHistory)
    print('', ...historyLines(part, recipe).map((line) => plain(context, line)));
  const isAgreed =
    flags.clearHistory || (hasAny && !flags.yes && canAsk(context) && (await ask(context, 'Delete it?')));
  if (!isAgreed) {
    if (hasAny && !json) print(`To delete it: ${command} ${recipe ? 'uninstall' : 'remove --all'} --clear-history`);
    return false;
  }
  const forgotten = await forgetHistory(host, { recipe });
  if (!forgotten.ok) return void warn(context, forgotten.problem, 'Not done: ');
  const rest = forgotten.value.isAllGone ? ` ${context.app.name} has no records left on this computer.` : '';
  if (!json) print(plain(context, `${recipe ? 'Its part of history' : 'History'} is deleted.${rest}`));
  return true;
}

export async function leave(context: CommandContext, flags: LeaveFlags, recipe?: Recipe): Promise<number> {
  const { host, json, app } = context;
  const agents = namedAgents(flags);
  const plan = await planLeave(host, {
    ...optionsOf(flags),
    agents,
    recipe,
    restore: flags.restore,
    replace: flags.force,
  });
  const { steps, installs, keys, unreached, warnings } = plan;
  const leftovers = installs.length + keys.length;
  const isPart = agents !== undefined || flags.project !== undefined;
  if (steps.length + leftovers + unreached.length + warnings.length === 0 && !json)
    print(
      plain(
        context,
        recipe
          ? `${titleOf(recipe)} is not set up in any agent.`
          : `Nothing that ${app.name} added is left${isPart ? ' there' : ''}.`,
      ),
    );
  const question = flags.clearHistory
    ? 'Go ahead, and delete history?'
    : leftovers > 0
      ? 'Go ahead with all of this?'
      : undefined;
  const review = [
    ...(installs.length > 0
      ? [
          'These installs go too. One that has data stays, unless you agree to lose that.',
          ...installLines(context, installs),
          '',
        ]
      : []),
    ...(flags.clearHistory
      ? [`${recipe ? 'Its part of history' : 'History'} is deleted at the end, so nothing of this can be undone.`, '']
      : []),
  ];
  let isCleared: boolean | undefined = false;
  let areKeysLeft = false;
  let hasFinished = false;
  const exitCode = await confirmAndApply(context, plan, flags, {
    more: { review, question },
    json: { installs: installs.map((own) => ({ ...own, removed: false })) },
    offersUndo: () => !isCleared,
    async finish(applied) {
      hasFinished = true;
      const { installs: removed, keysLeft } = await cleanUp(context, plan, flags);
      areKeysLeft = keysLeft !== undefined;
      // History helps to finish the job: it has replaced skills, and tells where a project has moved.
      if (!recipe && !isComplete(applied)) warn(context, HISTORY_KEPT, 'Note: ');
      // Whoever takes out only a part goes on using the rest.
      else if (!isPart || flags.clearHistory) isCleared = await offerToForget(context, flags, recipe);
      return { installs: removed, history_cleared: isCleared === true };
    },
  });
  // With nothing to remove there was nothing to confirm, and history may still be there.
  if (!hasFinished && steps.length === 0 && !question && !isPart && !flags.dryRun)
    isCleared = await offerToForget(context, flags, recipe);
  return isCleared === undefined || areKeysLeft ? EXIT.failed : exitCode;
}
