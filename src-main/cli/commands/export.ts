import type { Command } from 'commander';
import { exportSetup } from '../../core/operations/export.ts';
import { examples, withTargetFlags } from '../flags.ts';
import { writeJsonText } from '../output.ts';
import { namedAgents, type TargetFlags } from '../targets.ts';
import { type CommandContext, EXIT, printProblem, problemText } from '../terminal.ts';

export function define(command: Command): void {
  withTargetFlags(command, 'every agent')
    .description('print your servers as a setup.json for another computer, without their secrets')
    .option('--id <id>', 'what later imports know the file by (default: the same for every export from here)')
    .addHelpText('after', examples(command, 'export > setup.json', 'add --from setup.json --check'));
}

/** Standard output holds the file alone, so that it can be saved as it is. */
export async function run(context: CommandContext, flags: TargetFlags & { id?: string }): Promise<number> {
  const exported = await exportSetup(context.host, {
    agents: namedAgents(flags),
    project: flags.project,
    id: flags.id,
  });
  if (!exported.ok) {
    printProblem(context, exported.problem);
    return EXIT.failed;
  }
  const { text, variables, leftOut, warnings } = exported.value;
  writeJsonText(text);
  const lines = [
    ...leftOut.map((problem) => `Left out: ${problemText(context, problem)}`),
    ...warnings.map((warning) => `Note: ${problemText(context, warning)}`),
    ...(variables.length > 0
      ? [`On the other computer, its secrets are asked for, or read from ${variables.join(', ')}.`]
      : []),
  ];
  for (const line of lines) process.stderr.write(`${line}\n`);
  return leftOut.length > 0 ? EXIT.failed : EXIT.done;
}
