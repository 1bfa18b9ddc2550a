// The end of every command that writes: show the diffs, ask, apply, report.
import { changesJson } from '../core/compat/changes-json.ts';
import { applySteps, type ChangePlan, isComplete, resultsOf } from '../core/operations/apply.ts';
import { diffLines, printPlan, printResults } from './print-plan.ts';
import { ask, type Context, canAsk, count, EXIT, print, printJson } from './terminal.ts';

export interface WriteFlags {
  dryRun?: boolean;
  yes?: boolean;
  /** Like a dry run, but anything to change is a failure. */
  check?: boolean;
}

async function isConfirmed(context: Context, ready: number, flags: WriteFlags): Promise<boolean> {
  if (flags.dryRun || flags.check) return false;
  return flags.yes || (ready > 0 && canAsk(context) && ask(context, `Change ${count(ready, 'file')}?`));
}

export function lacksTerminal(): number {
  process.stderr.write('Nothing was written, as there is no terminal to ask on. Add --yes to go ahead.\n');
  return EXIT.wrongUse;
}

function lastLine(ready: number, isDone: boolean, historyId: string | undefined, flags: WriteFlags): string {
  if (historyId) return `\nTo take it back: patchbay undo ${historyId}`;
  if (!flags.check) return 'Nothing was written.';
  return ready === 0 && isDone
    ? 'There is nothing to change.'
    : 'This computer differs from the file. Nothing was written.';
}

/** Gives the exit code. `version` is that of the JSON, where a released command keeps its own. */
export async function confirmAndApply(
  context: Context,
  plan: ChangePlan,
  flags: WriteFlags,
  version: 1 | 2 = 1,
): Promise<number> {
  if (!context.json) printPlan(context, plan);
  const ready = plan.steps.filter(({ state }) => state === 'ready').length;
  const goesAhead = await isConfirmed(context, ready, flags);
  context.signal.throwIfAborted();
  // Even with nothing to write, applying clears what a run that was killed left behind.
  const applied = goesAhead ? await applySteps(context.host, plan, { onStale: 'replan' }) : resultsOf(plan);
  if (context.json) printJson(changesJson(plan, applied, version, (diff) => diffLines(diff).join('\n')));
  else if (goesAhead && ready > 0) printResults(context, applied.results);
  if (ready > 0 && !flags.dryRun && !flags.check && !flags.yes && !canAsk(context)) return lacksTerminal();
  if (!context.json) print(lastLine(ready, isComplete(applied), applied.historyId, flags));
  return isComplete(applied) && !(flags.check && ready > 0) ? EXIT.done : EXIT.failed;
}
