import type { Command } from 'commander';
import { listProjects } from '../../core/operations/projects.ts';
import { examples } from '../flags.ts';
import type { ProjectsOutput } from '../json/schemas.ts';
import { type CommandContext, EXIT, plain, print, printJson, table } from '../terminal.ts';

export function define(command: Command): void {
  command
    .description('list the projects that agents have been used in, with their servers')
    .addHelpText('after', examples(command, 'projects', 'projects --output json'));
}

export async function run(context: CommandContext): Promise<number> {
  const projects = await listProjects(context.host);
  const rows = projects.map(({ path, state, agents, servers, off }) => {
    const names = state === 'present' ? [...servers, ...off.map((name) => `${name} (off)`)] : ['(cannot be read)'];
    return [plain(context, path), agents.join(', ') || '-', plain(context, names.join(', ') || '-')];
  });
  if (context.json) printJson({ schema: 'patchbay.projects/v1', projects } satisfies ProjectsOutput);
  else if (rows.length === 0) print('No agent has recorded a project.');
  else print(...table(['PROJECT', 'USED WITH', 'SERVERS'], rows));
  return EXIT.done;
}
