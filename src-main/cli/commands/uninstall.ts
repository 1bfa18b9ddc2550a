// A vendor's own `uninstall`: their servers and skills go, and so do the files that were installed for them.
import type { Command } from 'commander';
import type { Recipe } from '../../core/operations/index.ts';
import { titleOf } from '../../core/operations/recipes.ts';
import { examples, withChangeFlags, withKeyFlag } from '../flags.ts';
import type { LeaveFlags } from '../leave.ts';
import type { CommandContext } from '../terminal.ts';

export function define(command: Command, recipe: Recipe): void {
  withChangeFlags(withKeyFlag(command), 'every agent that has it')
    .description(`take ${titleOf(recipe)} out, after showing each change`)
    .option('--force', 'also where it has been changed since')
    .option('--restore', 'put back the entry that it replaced (the default)')
    .option('--no-restore', 'do not put back the entry that it replaced')
    .option('--delete-data', 'also delete the data that it has stored in its own folder')
    .option('--clear-history', 'then delete its part of history, which holds its keys')
    .addHelpText('after', examples(command, 'uninstall', 'uninstall --yes --clear-history'));
}

export async function run(context: CommandContext, recipe: Recipe, flags: LeaveFlags): Promise<number> {
  return (await import('../leave.ts')).leave(context, flags, recipe);
}
