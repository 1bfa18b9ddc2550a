import type { Command } from 'commander';
import { planTasks } from '../../core/operations/tasks.ts';
import { confirmAndApply, type WriteFlags } from '../confirm-plan.ts';
import { examples, withChangeFlags, withServerName } from '../flags.ts';
import { namedAgents, optionsOf, type TargetFlags } from '../targets.ts';
import type { CommandContext } from '../terminal.ts';

export function define(command: Command): void {
  withChangeFlags(withServerName(command), 'every agent that has it')
    .description('switch a server off, and keep its settings')
    .addHelpText('after', examples(command, 'disable notes', 'disable notes --agent cursor --yes'));
}

export async function run(context: CommandContext, name: string, flags: WriteFlags & TargetFlags): Promise<number> {
  const task = { kind: 'switch', name, isOn: false, agents: namedAgents(flags) } as const;
  return confirmAndApply(context, await planTasks(context.host, [task], optionsOf(flags)), flags, { version: 2 });
}
