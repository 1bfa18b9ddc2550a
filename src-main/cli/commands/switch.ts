import { planTasks } from '../../core/operations/tasks.ts';
import { confirmAndApply, type WriteFlags } from '../confirm-plan.ts';
import { namedAgents, optionsOf, type TargetFlags } from '../targets.ts';
import type { CommandContext } from '../terminal.ts';

export async function switchServer(
  context: CommandContext,
  name: string,
  isOn: boolean,
  flags: WriteFlags & TargetFlags,
): Promise<number> {
  const task = { kind: 'switch', name, isOn, agents: namedAgents(flags) } as const;
  return confirmAndApply(context, await planTasks(context.host, [task], optionsOf(flags)), flags, { version: 2 });
}
