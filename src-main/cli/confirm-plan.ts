// The end of every command that writes: show the diffs, ask, apply, report.
import { type Applied, applyPlan, resultsByAgent } from '../core/applying/apply.ts';
import type { Plan } from '../core/planning/change.ts';
import type { ChangesOutput } from './output-schemas.ts';
import { diffLines, printPlan, printResults } from './print-plan.ts';
import { ask, type Context, canAsk, count, EXIT, print, printJson } from './terminal.ts';

export interface WriteFlags {
  dryRun?: boolean;
  yes?: boolean;
}

function toJson(plan: Plan, { historyId, results }: Applied): ChangesOutput {
  const { intent, name, project, warnings, notes } = plan;
  return {
    schema: 'patchbay.changes/v1',
    intent,
    name,
    project,
    history_id: historyId,
    files: plan.files.map(({ path, agents, why, state, action, diff, problem, warnings, snippet }) => {
      return { path, agents, why, state, action, diff: diff && diffLines(diff).join('\n'), problem, warnings, snippet };
    }),
    results: results.map(({ agent, name, state, action, problem, nextStep }) => ({
      agent,
      name,
      state,
      action,
      problem,
      next_step: nextStep,
    })),
    warnings,
    notes,
  };
}

async function isConfirmed(context: Context, ready: number, flags: WriteFlags): Promise<boolean> {
  if (flags.dryRun) return false;
  return flags.yes || (ready > 0 && canAsk(context) && ask(context, `Change ${count(ready, 'file')}?`));
}

/** Gives the exit code. */
export async function confirmAndApply(context: Context, plan: Plan, flags: WriteFlags): Promise<number> {
  if (!context.json) printPlan(context, plan);
  const ready = plan.files.filter(({ state }) => state === 'ready').length;
  const goesAhead = await isConfirmed(context, ready, flags);
  context.signal.throwIfAborted();
  // Even with nothing to write, applying clears what a run that was killed left behind.
  const applied: Applied = goesAhead
    ? await applyPlan(context.host, plan, { onStale: 'replan' })
    : { results: resultsByAgent(plan) };
  const lacksConsent = ready > 0 && !flags.dryRun && !flags.yes && !canAsk(context);

  if (context.json) printJson(toJson(plan, applied));
  else if (goesAhead && ready > 0) printResults(context, applied.results);
  if (lacksConsent) {
    process.stderr.write('Nothing was written, as there is no terminal to ask on. Add --yes to go ahead.\n');
    return EXIT.wrongUse;
  }
  const { historyId } = applied;
  if (!context.json) print(historyId ? `\nTo take it back: patchbay undo ${historyId}` : 'Nothing was written.');
  return applied.results.some(({ state }) => state === 'failed' || state === 'conflict') ? EXIT.failed : EXIT.done;
}
