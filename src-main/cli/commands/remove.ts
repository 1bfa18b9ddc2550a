import type { Command } from 'commander';
import { findUnusedInstalls, listOf } from '../../core/operations/index.ts';
import type { Task } from '../../core/operations/task.ts';
import { planTasks } from '../../core/operations/tasks.ts';
import { confirmAndApply } from '../confirm-plan.ts';
import { examples, withChangeFlags, withKeyFlag } from '../flags.ts';
import type { LeaveFlags } from '../leave.ts';
import { wrongUse } from '../server-arguments.ts';
import { namedAgents, optionsOf } from '../targets.ts';
import { type CommandContext, plain, print } from '../terminal.ts';

interface RemoveFlags extends LeaveFlags {
  from?: string;
  all?: boolean;
}

function notOneWay(): never {
  wrongUse('Say what to remove in exactly one way.', 'Give the server’s name, --from FILE, or --all.');
}

async function tasksOf(context: CommandContext, name: string | undefined, flags: RemoveFlags): Promise<Task[]> {
  const agents = namedAgents(flags);
  if (name !== undefined && flags.from === undefined) return [{ kind: 'remove', name, agents, restore: flags.restore }];
  if (name !== undefined || flags.from === undefined) notOneWay();
  const { readRecipes } = await import('../choose-recipe.ts');
  const { removalTasks } = await import('../../core/operations/recipes.ts');
  return (await readRecipes(context, flags.from, {})).flatMap((recipe) => removalTasks(recipe, agents, flags.restore));
}

export function define(command: Command): void {
  withChangeFlags(withKeyFlag(command.argument('[name]', 'the server’s name')), 'every agent that has it')
    .description('take a server out, after showing the diff of each file')
    .option('--force', 'also where it was set up by hand, or has been changed since')
    .option('--from <file>', 'every server and skill of this file or plugin, instead of a name')
    .option('--all', 'everything that Patchbay added, in every project: servers, skills, switches and installs')
    .option('--delete-data', 'with --all: also the data that servers have stored in their installs')
    .option('--clear-history', 'with --all: then delete history, which holds old keys')
    .option('--restore', 'put back the entry that it replaced (the default with --from and --all)')
    .option('--no-restore', 'with --from or --all: do not put back what it replaced')
    .addHelpText(
      'after',
      examples(command, 'remove notes', 'remove notes --agent cursor --force --yes', 'remove --all'),
    );
}

export async function run(context: CommandContext, name: string | undefined, flags: RemoveFlags): Promise<number> {
  if (flags.all && (name ?? flags.from) !== undefined) notOneWay();
  if (flags.all) return (await import('../leave.ts')).leave(context, flags);
  if (flags.deleteData || flags.clearHistory)
    wrongUse(
      '--delete-data and --clear-history go with --all.',
      'For one server, run `clean` or `history --clear` afterwards.',
    );
  const plan = await planTasks(context.host, await tasksOf(context, name, flags), {
    ...optionsOf(flags),
    replace: flags.force,
  });
  const what = plan.names.length > 0 ? `a server named ${listOf(plan.names, 'disjunction')}` : 'any of it';
  if (plan.agents.length === 0 && !context.json) print(plain(context, `No agent has ${what}.`));
  const exitCode = await confirmAndApply(context, plan, flags);
  const unused = context.json ? [] : await findUnusedInstalls(context.host);
  const names = unused.map((install) => `${install.name} ${install.version}`.trim()).join(', ');
  if (unused.length > 0)
    print(plain(context, `No entry uses ${names} any more. To remove that too: ${context.command} clean`));
  return exitCode;
}
