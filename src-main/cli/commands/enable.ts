import type { Command } from 'commander';
import { planTasks } from '../../core/operations/tasks.ts';
import { confirmAndApply, type WriteFlags } from '../confirm-plan.ts';
import { examples, withChangeFlags, withKeyFlag, withServerName } from '../flags.ts';
import { namedAgents, optionsOf, type TargetFlags } from '../targets.ts';
import type { CommandContext } from '../terminal.ts';

export function define(command: Command): void {
  withChangeFlags(withKeyFlag(withServerName(command)), 'every agent that has it')
    .description('switch a server on again')
    .addHelpText('after', examples(command, 'enable notes', 'enable notes --agent cursor --yes'));
}

export async function run(context: CommandContext, name: string, flags: WriteFlags & TargetFlags): Promise<number> {
  const task = { kind: 'switch', name, isOn: true, agents: namedAgents(flags) } as const;
  return confirmAndApply(context, await planTasks(context.host, [task], optionsOf(flags)), flags, { version: 2 });
}
