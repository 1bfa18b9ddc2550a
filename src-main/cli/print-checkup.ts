import type { Checkup, Finding, ServerTest } from '../core/operations/index.ts';
import { count } from '../core/operations/index.ts';
import { agentTable } from './commands/agents.ts';
import { serverTable } from './commands/list.ts';
import { type Colour, type CommandContext, paint, plain, print, problemText, table } from './terminal.ts';

const COLOURS: Record<Finding['severity'], Colour> = { error: 'red', warning: 'yellow', info: 'dim' };

/** By `doctor --fix`. */
export function isFixable({ fix, isFixOptional }: Finding): boolean {
  return fix !== undefined && !isFixOptional;
}

export function findingLines(context: CommandContext, finding: Finding): string[] {
  const where = [finding.agent, finding.server, finding.path, finding.local && '(private)'].filter(Boolean).join('  ');
  return [
    `${paint(COLOURS[finding.severity], finding.severity)} ${paint('bold', finding.code)}  ${plain(context, where)}`,
    ...(finding.cause ? [`  ${paint('bold', plain(context, finding.cause))}`] : []),
    `  ${problemText(context, finding)}`,
    ...(isFixable(finding) ? [paint('dim', `  --fix: ${plain(context, finding.fix ?? '')}`)] : []),
  ];
}

function testLines(
  context: CommandContext,
  { name, agent, state, title, version, tools, startMs, problem, cause, output }: ServerTest,
  verbose: boolean | undefined,
): string[] {
  const about = tools
    ? `${[title, version].filter(Boolean).join(' ')}, ${count(tools.length, 'tool')}, ${startMs} ms`
    : (problem?.message ?? '');
  const said = ((verbose ? (output ?? cause) : (cause ?? output))?.split('\n') ?? []).map((line) =>
    paint('dim', `  │ ${plain(context, line)}`),
  );
  return [
    `${paint(state === 'working' ? 'green' : 'yellow', state)}  ${plain(context, `${name} in ${agent}: ${about}`)}`,
    ...said,
  ];
}

export function printCheckup(
  context: CommandContext,
  { agents, running = [], files, servers, tests, findings }: Checkup,
  flags: { verbose?: boolean; startServers?: boolean },
): void {
  const { verbose } = flags;
  const shown = agents.filter(
    ({ id, status }) => verbose || status !== 'missing' || files.some((file) => file.agent === id && file.exists),
  );
  const inUse = files.filter(({ agent, role }) => role === 'chosen' && shown.some(({ id }) => id === agent));
  const sections: Record<string, string[]> = {
    Agents: shown.length > 0 ? agentTable(context, shown) : ['No agent was found.'],
    'Running now': running.length > 0 ? [running.join(', ')] : [],
    'Not found in': verbose
      ? agents.flatMap(({ id, searched }) => [id, ...searched.map((place) => `  ${plain(context, place)}`)])
      : [],
    'Settings files in use': table(
      [],
      inUse.map(({ agent, path, why, exists }) => [
        agent,
        plain(context, path),
        plain(context, exists ? why : 'Not there yet.'),
      ]),
    ),
    Servers: serverTable(context, servers),
    'In the agents’ own logs': table(
      [],
      servers.flatMap(({ name, agent, lastSeen }) =>
        lastSeen
          ? [[plain(context, name), agent, lastSeen.state, lastSeen.time, plain(context, lastSeen.detail ?? '')]]
          : [],
      ),
    ),
    'Servers started': tests.flatMap((test) => testLines(context, test, verbose)),
    Findings:
      findings.length > 0
        ? findings.flatMap((finding) => findingLines(context, finding))
        : ['Nothing wrong was found.'],
  };
  for (const [title, lines] of Object.entries(sections))
    if (lines.length > 0) print(paint('bold', title), lines.join('\n'), '');
  if (tests.length === 0 && servers.length > 0 && !flags.startServers)
    print('No server was started. To test them, add --start-servers.');
  if (!verbose && tests.some(({ output }) => output?.includes('\n')))
    print('For all that the servers printed, add --verbose.');
  const fixable = findings.filter(isFixable).length;
  if (fixable > 0) print(`\`${context.command} doctor --fix\` offers to mend ${count(fixable, 'finding')}.`);
}
