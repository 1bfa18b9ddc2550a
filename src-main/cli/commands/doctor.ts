import { writeFile } from 'node:fs/promises';
import {
  anonymize,
  type Checkup,
  checkMachine,
  type Finding,
  reportJson,
  reportMarkdown,
  type ServerTest,
} from '../../core/operations/checkup.ts';
import { systemFailure } from '../../core/operations/machine.ts';
import { wrongUse } from '../server-arguments.ts';
import {
  type Colour,
  type Context,
  count,
  EXIT,
  paint,
  plain,
  print,
  problemText,
  table,
  withProgress,
} from '../terminal.ts';
import { agentTable, detectOptions, type ProbeFlags } from './agents.ts';
import { serverTable } from './list.ts';

export interface DoctorFlags extends ProbeFlags {
  project?: string;
  startServers?: boolean;
  server?: string;
  startTimeout?: number;
  report?: string;
  verbose?: boolean;
}

const COLOURS: Record<Finding['severity'], Colour> = { error: 'red', warning: 'yellow', info: 'dim' };

function findingLines(context: Context, finding: Finding): string[] {
  const where = [finding.agent, finding.server, finding.path, finding.local && '(private)'].filter(Boolean).join('  ');
  return [
    `${paint(COLOURS[finding.severity], finding.severity)} ${paint('bold', finding.code)}  ${plain(context, where)}`,
    `  ${problemText(context, finding)}`,
  ];
}

function testLines(
  context: Context,
  { name, agent, state, title, version, tools, startMs, problem, output }: ServerTest,
): string[] {
  const about = tools
    ? `${[title, version].filter(Boolean).join(' ')}, ${count(tools.length, 'tool')}, ${startMs} ms`
    : (problem?.message ?? '');
  const said = (output?.split('\n') ?? []).map((line) => paint('dim', `  │ ${plain(context, line)}`));
  return [
    `${paint(state === 'working' ? 'green' : 'yellow', state)}  ${plain(context, `${name} in ${agent}: ${about}`)}`,
    ...said,
  ];
}

function printCheckup(
  context: Context,
  { agents, files, servers, tests, findings }: Checkup,
  flags: DoctorFlags,
): void {
  const { verbose } = flags;
  const shown = agents.filter(
    ({ id, status }) => verbose || status !== 'missing' || files.some((file) => file.agent === id && file.exists),
  );
  const inUse = files.filter(({ agent, role }) => role === 'chosen' && shown.some(({ id }) => id === agent));
  const sections: Record<string, string[]> = {
    Agents: shown.length > 0 ? agentTable(context, shown) : ['No agent was found.'],
    'Looked for in vain': verbose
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
    'Servers started': tests.flatMap((test) => testLines(context, test)),
    Findings:
      findings.length > 0
        ? findings.flatMap((finding) => findingLines(context, finding))
        : ['Nothing wrong was found.'],
  };
  for (const [title, lines] of Object.entries(sections))
    if (lines.length > 0) print(paint('bold', title), lines.join('\n'), '');
  if (tests.length === 0 && servers.length > 0 && !flags.startServers)
    print('No server was started. To test them, add --start-servers.');
}

export async function doctor(context: Context, flags: DoctorFlags): Promise<number> {
  const { host } = context;
  if (flags.server !== undefined && !flags.startServers)
    wrongUse('--server chooses which server to start.', 'Add --start-servers.');
  const checkup = await withProgress((say) =>
    checkMachine(host, {
      ...detectOptions(context, flags, say),
      project: flags.project,
      startServers: flags.startServers,
      server: flags.server,
      startTimeoutMs: flags.startTimeout && flags.startTimeout * 1000,
      onStart(launch) {
        say('');
        process.stderr.write(`Starting ${plain(context, launch)}\n`);
      },
    }),
  );
  context.signal.throwIfAborted();
  if (flags.server !== undefined && checkup.tests.length === 0)
    wrongUse('No server of that name can be started.', 'See its name and its marks in `patchbay list`.');
  const anonymous = anonymize(host, checkup);
  if (context.json) process.stdout.write(reportJson(anonymous));
  else printCheckup(context, checkup, flags);

  if (flags.report !== undefined) {
    try {
      await writeFile(flags.report, /\.md$/i.test(flags.report) ? reportMarkdown(anonymous) : reportJson(anonymous), {
        mode: 0o600,
      });
      process.stderr.write(`The report is saved as ${plain(context, flags.report)}.\n`);
    } catch (error) {
      process.stderr.write(
        `${problemText(context, systemFailure(error, 'The report could not be saved', flags.report).problem)}\n`,
      );
      return EXIT.failed;
    }
  }
  return checkup.findings.some(({ severity }) => severity === 'error') ? EXIT.failed : EXIT.done;
}
