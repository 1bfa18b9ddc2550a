import type { Command } from 'commander';
import { planUndo } from '../../core/operations/index.ts';
import { confirmAndApply, type WriteFlags } from '../confirm-plan.ts';
import { examples, followSymlinksFlag, withKeyFlag, withPlanFlags } from '../flags.ts';
import { type CommandContext, printProblem } from '../terminal.ts';

export function define(command: Command): void {
  withPlanFlags(withKeyFlag(command.argument('[id]', 'from `history` (default: the latest change)')))
    .description('take a change back, after showing the diff of each file')
    .option('--force', 'also where the server’s entry has been changed since')
    .addOption(followSymlinksFlag())
    .addHelpText('after', examples(command, 'undo', 'undo --dry-run'));
}

export async function run(
  context: CommandContext,
  id: string | undefined,
  flags: WriteFlags & { force?: boolean; followSymlinks?: boolean; allowSharedKey?: boolean },
): Promise<number> {
  const { force: replace, followSymlinks: followLinks, allowSharedKey } = flags;
  const plan = await planUndo(context.host, { id, replace, followLinks, allowSharedKey });
  return plan.ok ? confirmAndApply(context, plan.value, flags) : printProblem(context, plan.problem);
}
