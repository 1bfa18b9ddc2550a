import { UsageError } from '../../core/operations/index.ts';
import { planTasks, type Task } from '../../core/operations/tasks.ts';
import { confirmAndApply, type WriteFlags } from '../confirm-plan.ts';
import { wrongUse } from '../server-arguments.ts';
import { namedAgents, optionsOf, type TargetFlags } from '../targets.ts';
import type { CommandContext } from '../terminal.ts';

export interface CopyFlags extends WriteFlags, TargetFlags {
  source?: string;
  replace?: boolean;
  align?: boolean;
  allowAllTools?: boolean;
}

function taskOf(name: string, flags: CopyFlags): Task {
  const [agents, source] = [namedAgents(flags), { agent: flags.source }];
  if (!flags.align)
    return { kind: 'copy', name, source, agents: agents ?? wrongUse('Say where to copy it.', 'Add --agent ID.') };
  if (flags.source === undefined) wrongUse('Say which copy the others should be like.', 'Add --source ID.');
  return { kind: 'align', name, source, agents };
}

export async function copy(context: CommandContext, name: string, flags: CopyFlags): Promise<number> {
  const { replace, allowAllTools } = flags;
  const planning = planTasks(context.host, [taskOf(name, flags)], { ...optionsOf(flags), replace, allowAllTools });
  const plan = await planning.catch((error) => {
    if (!(error instanceof UsageError) || !['copies-differ', 'source-has-placeholder'].includes(error.problem.code))
      throw error;
    throw new UsageError({ ...error.problem, hint: `${error.problem.hint} Give it with --source.` });
  });
  return confirmAndApply(context, plan, flags, { version: 2 });
}
