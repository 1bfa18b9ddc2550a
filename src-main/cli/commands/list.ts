import type { Command } from 'commander';
import { readServers } from '../../core/operations/servers.ts';
import { examples } from '../flags.ts';
import type { ServersOutput } from '../json/schemas.ts';
import { serverTable } from '../print-servers.ts';
import { type CommandContext, EXIT, fileProblemLine, print, printJson, problemText } from '../terminal.ts';

export function define(command: Command): void {
  command
    .description('list every configured server, whoever put it there')
    .option('--project <folder>', 'also list that project’s servers')
    .option('--everywhere', 'also list the servers of every project that an agent has been used in')
    .option('--verbose', 'a line for each agent’s entry, not one for each server')
    .addHelpText('after', examples(command, 'list', 'list --everywhere', 'list --project . --output json'));
}

export async function run(
  context: CommandContext,
  flags: { project?: string; everywhere?: boolean; verbose?: boolean },
): Promise<number> {
  const { servers, problems } = await readServers(context.host, {
    project: flags.project,
    everywhere: flags.everywhere,
  });
  if (context.json) printJson({ schema: 'patchbay.servers/v1', servers, problems } satisfies ServersOutput);
  else
    print(
      ...(servers.length === 0 && problems.length > 0
        ? ['No server was found in the files that could be read.']
        : serverTable(context, servers, flags.verbose, flags.everywhere)),
      ...new Set(servers.flatMap(({ held }) => (held?.code === 'folder-moved' ? [problemText(context, held)] : []))),
      ...problems.map((problem) => fileProblemLine(context, problem)),
    );
  return EXIT.done;
}
