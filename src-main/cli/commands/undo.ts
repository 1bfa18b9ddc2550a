import { planUndo } from '../../core/operations/index.ts';
import { confirmAndApply, type WriteFlags } from '../confirm-plan.ts';
import { type CommandContext, EXIT, printProblem } from '../terminal.ts';

export async function undo(
  context: CommandContext,
  id: string | undefined,
  flags: WriteFlags & { force?: boolean; followSymlinks?: boolean; allowSharedKey?: boolean },
): Promise<number> {
  const { force: replace, followSymlinks: followLinks, allowSharedKey } = flags;
  const plan = await planUndo(context.host, { id, replace, followLinks, allowSharedKey });
  if (plan.ok) return confirmAndApply(context, plan.value, flags);
  printProblem(context, plan.problem);
  return EXIT.failed;
}
