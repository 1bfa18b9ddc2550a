import { clearHistory, count, listHistory, listKeyIds } from '../core/operations/index.ts';
import { namesOutside } from '../core/operations/recipes.ts';
import { isConfirmed, lacksTerminal, reportNoTerminal, type WriteFlags } from './confirm-plan.ts';
import type { ClearedOutput } from './json/schemas.ts';
import { wrongUse } from './server-arguments.ts';
import { type CommandContext, EXIT, plain, print, printJson, printProblem, warn } from './terminal.ts';

export async function clear(context: CommandContext, flags: WriteFlags): Promise<number> {
  const { items } = await listHistory(context.host);
  const changes = items.length;
  // A vendor's user has no reason to think that their installer shares its history.
  const others = context.recipe
    ? namesOutside(
        context.recipe,
        items.flatMap(({ servers }) => servers.map(({ name }) => name)),
      )
    : [];
  const shared =
    others.length > 0 ? `History also has the changes to ${others.join(', ')}, which would go too.` : undefined;
  if (shared && flags.yes && !flags.dryRun) wrongUse(shared, 'To agree to that, run this on a terminal without --yes.');
  if (!context.json) {
    print(
      `History has ${count(changes, 'change')}. This deletes its records and backups, with every old key in them.`,
      'Nothing can be undone afterwards, and no entry that was replaced can be put back. No agent’s settings change.',
      ...((await listKeyIds(context.host)).length > 0
        ? ['The keychain loses the keys that no server uses any more: earlier ones, and those of removed servers.']
        : []),
      ...(shared ? [plain(context, shared)] : []),
    );
  }
  const goesAhead = await isConfirmed(context, flags, 'Clear history?');
  const cleared = goesAhead ? await clearHistory(context.host) : undefined;
  if (cleared && !cleared.ok) return printProblem(context, cleared.problem);
  for (const problem of cleared?.value.kept ?? []) warn(context, problem, 'Kept: ');
  if (context.json) printJson({ schema: 'patchbay.cleared/v1', changes, cleared: goesAhead } satisfies ClearedOutput);
  if (lacksTerminal(context, flags)) return reportNoTerminal();
  if (!context.json) print(goesAhead ? 'History is cleared.' : 'Nothing was deleted.');
  return EXIT.done;
}
