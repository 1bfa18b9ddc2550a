import { isLive, takeInventory } from '../../core/inventory/configured.ts';
import { describeConfigured, type ListedServer } from '../../core/inventory/server-list.ts';
import { checkProject } from '../../core/planning/plan.ts';
import type { ServersOutput } from '../output-schemas.ts';
import { checkProjectExists } from '../targets.ts';
import { type Context, EXIT, paint, plain, print, printJson, problemText, table } from '../terminal.ts';

export function serverTable(context: Context, servers: readonly ListedServer[]): string[] {
  if (servers.length === 0) return ['No agent has a server.'];
  const rows = servers
    .toSorted((a, b) => Number(a.name > b.name) - Number(a.name < b.name))
    .map(({ name, agent, scope, marks, launch }) => [
      name,
      agent,
      scope,
      marks.length > 0 ? paint('yellow', marks.join(', ')) : '-',
      plain(context, launch ?? '-'),
    ]);
  return table(['SERVER', 'AGENT', 'SCOPE', 'MARKS', 'STARTS'], rows);
}

export async function list(context: Context, flags: { project?: string }): Promise<number> {
  const { host } = context;
  await checkProjectExists(context, flags.project);
  const inventory = await takeInventory(host, { project: await checkProject(host, flags.project) });
  const servers = describeConfigured(host, inventory.servers);
  const problems = inventory.files.filter(isLive).flatMap(({ read }) => (read.ok ? [] : [read.problem]));
  if (context.json) printJson({ schema: 'patchbay.servers/v1', servers, problems } satisfies ServersOutput);
  else
    print(
      ...serverTable(context, servers),
      ...problems.map(
        (problem) => `${paint('yellow', plain(context, `${problem.path}:`))} ${problemText(context, problem)}`,
      ),
    );
  return EXIT.done;
}
