import type { Command } from 'commander';
import { count } from '../../core/operations/index.ts';
import { keptForUnreadProjects, listUnused, removeUnused } from '../../core/operations/unused.ts';
import { isConfirmed, lacksTerminal, reportNoTerminal, type WriteFlags } from '../confirm-plan.ts';
import { examples, withWriteFlags } from '../flags.ts';
import type { UnusedOutput } from '../json/schemas.ts';
import { type CommandContext, EXIT, plain, print, printJson, printProblem, warn, withProgress } from '../terminal.ts';
import { dataToDelete, installLines, titleOf } from '../unused-installs.ts';

export interface CleanFlags extends WriteFlags {
  deleteData?: boolean;
  ignoreUnreadable?: boolean;
}

export function define(command: Command): void {
  withWriteFlags(command)
    .description('remove the runtimes, packages and bundles that no entry uses any more')
    .option('--delete-data', 'also those that have the only copy of a server’s data')
    .option('--ignore-unreadable', 'take it that the projects which cannot be read use none of them')
    .addHelpText('after', examples(command, 'clean', 'clean --dry-run'));
}

export async function run(context: CommandContext, flags: CleanFlags): Promise<number> {
  const { host, json, signal } = context;
  const { ignoreUnreadable: ignoresUnreadProjects } = flags;
  const unused = await listUnused(host, { recipe: context.recipe, ignoresUnreadProjects });
  const obstacles = unused.length === 0 && !ignoresUnreadProjects ? await keptForUnreadProjects(host) : [];
  for (const problem of obstacles)
    warn(context, { ...problem, hint: `${problem.hint} If it uses nothing, add --ignore-unreadable.` }, 'Note: ');
  if (!json && unused.length === 0)
    print(obstacles.length > 0 ? 'Everything is kept.' : 'There is nothing to clean up.');
  else if (!json)
    print(
      'No entry uses these:',
      ...installLines(context, unused),
      'Afterwards, a change cannot be undone where that would go back to one of them.',
    );
  const goesAhead = await isConfirmed(context, flags, unused.length > 0 ? 'Remove them?' : undefined);
  const all = unused.map(({ id }) => id);
  const deleteData = goesAhead ? await dataToDelete(context, unused, flags) : [];
  const removed =
    goesAhead &&
    (await withProgress((say) =>
      removeUnused(host, all, { deleteData, ignoresUnreadProjects, signal, onProgress: ({ text }) => say(`${text}…`) }),
    ));
  if (removed && !removed.ok) return printProblem(context, removed.problem);
  const ids = removed ? removed.value : [];
  const installs = unused.map((install) => ({ ...install, removed: ids.includes(install.id) }));
  if (json) printJson({ schema: 'patchbay.unused/v1', installs } satisfies UnusedOutput);
  if (unused.length > 0 && lacksTerminal(context, flags)) return reportNoTerminal();
  if (json || unused.length === 0) return EXIT.done;
  print(ids.length > 0 ? `Removed ${count(ids.length, 'folder')}.` : 'Nothing was removed.');
  const kept = installs.filter(({ removed, data }) => goesAhead && !removed && data.length > 0).map(titleOf);
  if (kept.length > 0)
    print(plain(context, `Kept for its data: ${kept.join(', ')}. To delete that too, add --delete-data.`));
  return EXIT.done;
}
