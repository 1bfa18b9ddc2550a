import type { Command } from 'commander';
import { type ListedServer, listOf } from '../../core/operations/index.ts';
import { readServers } from '../../core/operations/servers.ts';
import { examples } from '../flags.ts';
import type { ServersOutput } from '../json/schemas.ts';
import { type CommandContext, EXIT, paint, plain, print, printJson, problemText, table } from '../terminal.ts';

function marksOf({ marks, differences, held }: Pick<ListedServer, 'marks' | 'differences' | 'held'>): string {
  const words = marks.map((mark) => (mark === 'differs' ? `differs in ${listOf(differences ?? [])}` : mark));
  if (held && !marks.includes('disabled')) words.push(`held: ${held.code}`);
  return words.length > 0 ? paint('yellow', words.join(', ')) : '-';
}

function installedText({ kind, name, version, original }: NonNullable<ListedServer['installed']>, launch = ''): string {
  const what = {
    package: `installed, ${version}`,
    bridge: `through ${name} ${version}`,
    bundle: `the bundle ${name} ${version}`,
  };
  return `${original ?? launch}  (${what[kind]})`;
}

export function serverTable(context: CommandContext, servers: readonly ListedServer[]): string[] {
  if (servers.length === 0) return ['No agent has a server.'];
  const rows = servers
    .toSorted((a, b) => Number(a.name > b.name) - Number(a.name < b.name))
    .map(({ name, agent, scope, managed, launch, installed, ...rest }) => [
      plain(context, name),
      agent,
      managed ? 'managed' : scope,
      marksOf(rest),
      plain(context, installed ? installedText(installed, launch) : (launch ?? '-')),
    ]);
  return table(['SERVER', 'AGENT', 'SCOPE', 'MARKS', 'STARTS'], rows);
}

export function define(command: Command): void {
  command
    .description('list every configured server, whoever put it there')
    .option('--project <folder>', 'also list that project’s servers')
    .addHelpText('after', examples(command, 'list', 'list --project . --output json'));
}

export async function run(context: CommandContext, flags: { project?: string }): Promise<number> {
  const { servers, problems } = await readServers(context.host, { project: flags.project });
  if (context.json) printJson({ schema: 'patchbay.servers/v1', servers, problems } satisfies ServersOutput);
  else
    print(
      ...serverTable(context, servers),
      ...new Set(servers.flatMap(({ held }) => (held?.code === 'folder-moved' ? [problemText(context, held)] : []))),
      ...problems.map(
        (problem) => `${paint('yellow', plain(context, `${problem.path}:`))} ${problemText(context, problem)}`,
      ),
    );
  return EXIT.done;
}
