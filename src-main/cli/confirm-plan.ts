// The end of every command that writes: show the diffs, ask, apply, report.

import { type Applied, applyPlan, isComplete } from '../core/operations/apply.ts';
import { count, type Plan, resultsOf, type ToolChanges } from '../core/operations/index.ts';
import { withAdviceFor } from '../core/operations/wording.ts';
import { changesJson } from './json/changes.ts';
import type { ChangesV2Output } from './json/schemas.ts';
import { printPlan, printResults } from './print-plan.ts';
import { ask, type CommandContext, canAsk, EXIT, print, printJson, withProgress } from './terminal.ts';

export interface WriteFlags {
  dryRun?: boolean;
  yes?: boolean;
  verbose?: boolean;
  /** Like a dry run, but the command fails if there is anything to change. */
  check?: boolean;
  allowScripts?: boolean;
  olderSdk?: string[];
}

/** Asks, unless the flags give the answer. With nothing to do there is no `question`, and only `--yes` goes ahead. */
export async function isConfirmed(context: CommandContext, flags: WriteFlags, question?: string): Promise<boolean> {
  if (flags.dryRun || flags.check) return false;
  return flags.yes || (question !== undefined && canAsk(context) && ask(context, question));
}

/** Whether the flags leave the question open, and there is no terminal to ask it on. */
export function lacksTerminal(context: CommandContext, flags: WriteFlags): boolean {
  return !flags.dryRun && !flags.check && !flags.yes && !canAsk(context);
}

export function reportNoTerminal(): number {
  process.stderr.write('Nothing was written, as there is no terminal to ask on. Add --yes to go ahead.\n');
  return EXIT.wrongUse;
}

/** The command goes on with this plan instead, which is yet to be confirmed. */
interface Replanned {
  next: Plan;
}

async function acceptsToolChanges(
  context: CommandContext,
  changes: ToolChanges[],
  flags: WriteFlags,
): Promise<boolean> {
  const { printToolChanges } = await import('./print-tool-changes.ts');
  for (const own of context.json ? [] : changes) printToolChanges(context, own);
  return isConfirmed(context, flags, 'Switch to this version?');
}

/** After a failure, the command may have another plan. Otherwise a user on a terminal can write the files anyway. */
async function apply(
  context: CommandContext,
  plan: Plan,
  flags: WriteFlags,
  ending: Ending,
): Promise<Applied | Replanned> {
  const options = { onStale: 'replan', signal: context.signal } as const;
  if (plan.preparations.length === 0) return applyPlan(context.host, plan, options);
  const { printPrepared, progressLine } = await import('./print-preparations.ts');
  const applied = await withProgress((say) =>
    applyPlan(context.host, plan, {
      ...options,
      onProgress: (progress) => say(progressLine(plan, progress)),
      confirmToolChanges(changes) {
        say('');
        return acceptsToolChanges(context, changes, flags);
      },
    }),
  );
  if (applied.stopped) context.signal.throwIfAborted();
  if (!context.json) printPrepared(context, applied);
  if (!applied.stopped || applied.stopped.toolChanges) return applied;
  const next = await ending.planAgain?.(plan, applied);
  if (next) return { next };
  if (flags.yes || !canAsk(context)) return applied;
  return applied.stopped.step === 'test' && (await ask(context, 'Save it anyway?'))
    ? applyPlan(context.host, plan, { ...options, skipsTest: true })
    : applied;
}

function verdictLine(toDo: number, applied: Applied, flags: WriteFlags): string {
  if (!flags.check) return 'Nothing was written.';
  return toDo === 0 && isComplete(applied)
    ? 'There is nothing to change.'
    : 'This computer differs from the file. Nothing was written.';
}

export interface Ending {
  /** The version of the JSON output. By default, 1. */
  version?: 1 | 2;
  /** On by default. Asked at the very end. */
  offersUndo?(): boolean;
  /** What the command does besides the plan: more lines for the review, and a question that covers them. */
  more?: { review: readonly string[]; question?: string };
  /** Does that, once the results are shown. Gives more fields for the JSON output. */
  finish?(applied: Applied): Promise<Ending['json']>;
  onApplied?(applied: Applied): void;
  /** Gives the plan to go on with after this one was stopped, if there is one. */
  planAgain?(plan: Plan, applied: Applied): Promise<Plan | undefined>;
  /** More fields for the JSON output. */
  json?: Pick<ChangesV2Output, 'versions' | 'installs' | 'history_cleared'>;
}

/** Gives the exit code. */
export async function confirmAndApply(
  context: CommandContext,
  plan: Plan,
  flags: WriteFlags,
  ending: Ending = {},
): Promise<number> {
  const { version = 1, more } = ending;
  const shown = withAdviceFor(context.app, plan);
  const ready = plan.steps.filter(({ state }) => state === 'ready').length;
  const preparations = plan.preparations.filter(({ state }) => state === 'ready');
  const toDo = ready + preparations.filter(({ kind }) => kind !== 'test' && kind !== 'check').length;
  if (!context.json) printPlan(context, plan, flags.verbose);
  if (!context.json && plan.preparations.length > 0)
    (await import('./print-preparations.ts')).printPreparations(context, shown);
  if (!context.json && more?.review.length) print(...more.review);
  const question = preparations.length > 0 ? 'Go ahead with all of this?' : `Change ${count(ready, 'file')}?`;
  const goesAhead = await isConfirmed(
    context,
    flags,
    more?.question ?? (ready + preparations.length > 0 ? question : undefined),
  );
  context.signal.throwIfAborted();
  // Apply even when there is nothing to write, since that clears up after a run that was killed.
  const applied: Applied | Replanned = goesAhead ? await apply(context, plan, flags, ending) : resultsOf(plan);
  if ('next' in applied) return confirmAndApply(context, applied.next, flags, ending);
  if (goesAhead) ending.onApplied?.(applied);
  if (!context.json && goesAhead && ready > 0 && !applied.stopped) printResults(context, applied.results);
  const json = { ...ending.json, ...(goesAhead && (await ending.finish?.(applied))) };
  if (context.json) printJson({ ...changesJson(shown, withAdviceFor(context.app, applied), version), ...json });
  if ((toDo > 0 || more?.question) && lacksTerminal(context, flags)) return reportNoTerminal();
  const hasInstalled = goesAhead && !applied.stopped && toDo > ready;
  const isForKeys = plan.preparations.some(({ kind }) => kind === 'keychain');
  const hasDoneMore = goesAhead && more?.question !== undefined;
  if (!context.json && !applied.historyId && !hasDoneMore)
    print(
      hasInstalled
        ? `${isForKeys ? 'That is done' : 'What was missing has been installed'}. No settings file was changed.`
        : verdictLine(toDo, applied, flags),
    );
  else if (!context.json && applied.historyId && (ending.offersUndo?.() ?? true))
    print('', `To take it back: ${context.command} undo ${applied.historyId}`);
  return isComplete(applied) && !(flags.check && toDo > 0) ? EXIT.done : EXIT.failed;
}
