import type { Command } from 'commander';
import { planTasks } from '../../core/operations/tasks.ts';
import { confirmAndApply, type WriteFlags } from '../confirm-plan.ts';
import { examples, repeatable, withChangeFlags, withServerName } from '../flags.ts';
import { namedAgents, optionsOf, type TargetFlags } from '../targets.ts';
import type { CommandContext } from '../terminal.ts';

export interface ToolsFlags extends WriteFlags, TargetFlags {
  off: string[];
  on: string[];
}

export function define(command: Command): void {
  withChangeFlags(withServerName(command), 'every agent that has it')
    .description('switch single tools of a server off and on')
    .addOption(repeatable('--off <tool>', 'a tool to switch off; repeat it for more'))
    .addOption(repeatable('--on <tool>', 'a tool to switch on again; repeat it for more'))
    .addHelpText(
      'after',
      examples(command, 'tools notes --off delete_all', 'tools notes --on delete_all --agent codex'),
    );
}

export async function run(context: CommandContext, name: string, flags: ToolsFlags): Promise<number> {
  const task = { kind: 'tools', name, off: flags.off, on: flags.on, agents: namedAgents(flags) } as const;
  return confirmAndApply(context, await planTasks(context.host, [task], optionsOf(flags)), flags, { version: 2 });
}
