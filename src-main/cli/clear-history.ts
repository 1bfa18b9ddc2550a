import { clearHistory, count, listHistory } from '../core/operations/index.ts';
import { lacksTerminal, type WriteFlags } from './confirm-plan.ts';
import type { ClearedOutput } from './json/schemas.ts';
import { ask, type CommandContext, canAsk, EXIT, print, printJson, printProblem, problemText } from './terminal.ts';

export async function clear(context: CommandContext, flags: WriteFlags): Promise<number> {
  const changes = (await listHistory(context.host)).items.length;
  if (!context.json) {
    print(
      `History has ${count(changes, 'change')}. This deletes its records and backups, with every old key in them.`,
      'Nothing can be undone afterwards, and no entry that was replaced can be put back. No agent’s settings change.',
    );
  }
  const goesAhead =
    !flags.dryRun && (flags.yes === true || (canAsk(context) && (await ask(context, 'Clear history?'))));
  const cleared = goesAhead ? await clearHistory(context.host) : undefined;
  if (cleared && !cleared.ok) {
    printProblem(context, cleared.problem);
    return EXIT.failed;
  }
  for (const problem of cleared?.value.kept ?? []) process.stderr.write(`Kept: ${problemText(context, problem)}\n`);
  if (context.json) printJson({ schema: 'patchbay.cleared/v1', changes, cleared: goesAhead } satisfies ClearedOutput);
  if (!flags.dryRun && !flags.yes && !canAsk(context)) return lacksTerminal();
  if (!context.json) print(goesAhead ? 'History is cleared.' : 'Nothing was deleted.');
  return EXIT.done;
}
