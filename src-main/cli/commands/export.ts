import type { Command } from 'commander';
import { exportSetup } from '../../core/operations/export.ts';
import { examples, withTargetFlags } from '../flags.ts';
import { writeJsonText } from '../output.ts';
import { namedAgents, type TargetFlags } from '../targets.ts';
import { type CommandContext, EXIT, printProblem, warn } from '../terminal.ts';

export function define(command: Command): void {
  withTargetFlags(command, 'every agent')
    .description('print your servers as a setup.json for another computer, without their secrets')
    .option('--id <id>', 'what later imports know the file by (default: the same for every export from here)')
    .addHelpText('after', examples(command, 'export > setup.json', 'add --from setup.json --check'));
}

/** Standard output holds the file alone, so that it can be saved as it is. */
export async function run(context: CommandContext, flags: TargetFlags & { id?: string }): Promise<number> {
  const { project, id } = flags;
  const exported = await exportSetup(context.host, { agents: namedAgents(flags), project, id });
  if (!exported.ok) return printProblem(context, exported.problem);
  const { text, variables, leftOut, warnings } = exported.value;
  writeJsonText(text);
  for (const problem of leftOut) warn(context, problem, 'Left out: ');
  for (const warning of warnings) warn(context, warning, 'Note: ');
  if (variables.length > 0)
    process.stderr.write(`On the other computer, its secrets are asked for, or read from ${variables.join(', ')}.\n`);
  return leftOut.length > 0 ? EXIT.failed : EXIT.done;
}
