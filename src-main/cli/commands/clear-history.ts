import type { ClearedOutput } from '../../core/compat/output-schemas.ts';
import { clearHistory, listHistory } from '../../core/operations/history.ts';
import { lacksTerminal, type WriteFlags } from '../confirm-plan.ts';
import { ask, type Context, canAsk, count, EXIT, print, printJson, printProblem } from '../terminal.ts';

export async function clear(context: Context, flags: WriteFlags): Promise<number> {
  const changes = (await listHistory(context.host)).items.length;
  if (!context.json) {
    print(
      `This deletes the record of ${count(changes, 'change')}, with the backups and every old key in them.`,
      'They can no longer be undone. No agent’s settings change.',
    );
  }
  const goesAhead =
    !flags.dryRun && (flags.yes === true || (canAsk(context) && (await ask(context, 'Clear history?'))));
  const cleared = goesAhead ? await clearHistory(context.host) : undefined;
  if (cleared && !cleared.ok) {
    printProblem(context, cleared.problem);
    return EXIT.failed;
  }
  if (context.json) printJson({ schema: 'patchbay.cleared/v1', changes, cleared: goesAhead } satisfies ClearedOutput);
  if (!flags.dryRun && !flags.yes && !canAsk(context)) return lacksTerminal();
  if (!context.json) print(goesAhead ? 'History is cleared.' : 'Nothing was deleted.');
  return EXIT.done;
}
