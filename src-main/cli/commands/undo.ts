import { planUndoing } from '../../core/operations/history.ts';
import { confirmAndApply, type WriteFlags } from '../confirm-plan.ts';
import { type Context, EXIT, printProblem } from '../terminal.ts';

export async function undo(
  context: Context,
  id: string | undefined,
  flags: WriteFlags & { force?: boolean; followSymlinks?: boolean },
): Promise<number> {
  const plan = await planUndoing(context.host, { id, replace: flags.force, followLinks: flags.followSymlinks });
  if (plan.ok) return confirmAndApply(context, plan.value, flags);
  printProblem(context, plan.problem);
  return EXIT.failed;
}
