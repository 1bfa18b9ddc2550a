import type { Command } from 'commander';
import { count } from '../../core/operations/index.ts';
import { keptForUnreadProjects, listUnused, removeUnused, type UnusedInstall } from '../../core/operations/unused.ts';
import { isConfirmed, lacksTerminal, reportNoTerminal, type WriteFlags } from '../confirm-plan.ts';
import { examples, withWriteFlags } from '../flags.ts';
import type { UnusedOutput } from '../json/schemas.ts';
import {
  ask,
  type CommandContext,
  EXIT,
  plain,
  print,
  printJson,
  printProblem,
  table,
  warn,
  withProgress,
} from '../terminal.ts';

export interface CleanFlags extends WriteFlags {
  deleteData?: boolean;
  ignoreUnreadable?: boolean;
}

function titleOf({ name, version }: UnusedInstall): string {
  return `${name} ${version}`.trim();
}

function dataLines(context: CommandContext, install: UnusedInstall): string[] {
  const heading = `${titleOf(install)} has the only copy of this data:`;
  return ['', plain(context, heading), ...install.data.map((path) => `  ${plain(context, path)}`)];
}

function printUnused(context: CommandContext, unused: readonly UnusedInstall[]): void {
  const rows = unused.map(({ name, version, bytes, folder }) => [
    name,
    version,
    `${Math.ceil(bytes / 1e6)} MB`,
    plain(context, folder),
  ]);
  print(
    'No entry uses these:',
    ...table([], rows),
    'Afterwards, a change cannot be undone where that would go back to one of them.',
    ...unused.flatMap((install) => (install.data.length > 0 ? dataLines(context, install) : [])),
  );
}

/** `--yes` alone deletes no data. On a terminal, the user is asked about each server's data. */
async function dataToDelete(
  context: CommandContext,
  unused: readonly UnusedInstall[],
  flags: CleanFlags,
): Promise<string[]> {
  const agreed: string[] = [];
  for (const install of unused.filter(({ data }) => data.length > 0)) {
    const question = plain(context, `Delete the data of ${titleOf(install)} too? That cannot be undone.`);
    if (flags.deleteData || (!flags.yes && (await ask(context, question)))) agreed.push(...install.data);
  }
  return agreed;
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
  else if (!json) printUnused(context, unused);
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
