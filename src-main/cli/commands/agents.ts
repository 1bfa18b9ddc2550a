import type { Command } from 'commander';
import { type Detection, type DetectOptions, detectAgents, listStatusCommands } from '../../core/operations/index.ts';
import { examples, withProbeFlags } from '../flags.ts';
import type { AgentsOutput } from '../json/schemas.ts';
import {
  type Colour,
  type CommandContext,
  EXIT,
  paint,
  plain,
  print,
  printJson,
  problemText,
  table,
  withProgress,
} from '../terminal.ts';

export interface ProbeFlags {
  versionProbe: boolean;
  authProbe?: 'files' | 'commands';
  timeout?: number;
}

const STATUS_COLOURS: Record<Detection['status'], Colour> = {
  runnable: 'green',
  found: 'bold',
  missing: 'dim',
  unknown: 'yellow',
};

export function detectOptions(
  { signal }: CommandContext,
  flags: ProbeFlags,
  say: (text: string) => void,
): DetectOptions {
  if (flags.versionProbe && flags.authProbe === 'commands') {
    const lines = listStatusCommands().map(({ command, sideEffects }) => `  ${command}: ${sideEffects.join(' ')}`);
    process.stderr.write(`Where the agent is installed, this runs:\n${lines.join('\n')}\n\n`);
  }
  const onProgress = (agents: Detection[]): void => {
    const waiting = agents.filter((agent) => agent.pending).map((agent) => agent.name);
    if (waiting.length > 0) say(`Asking ${waiting.join(', ')}…`);
  };
  return { versionProbe: flags.versionProbe, authProbe: flags.authProbe, timeoutMs: flags.timeout, signal, onProgress };
}

function toJson(agents: readonly Detection[]): AgentsOutput {
  return {
    schema: 'patchbay.agents/v1',
    agents: agents.map(({ id, name, status, detectedBy, version, evidence, auth, problems }) => ({
      id,
      name,
      status,
      detected_by: detectedBy,
      version,
      evidence: evidence.map(({ onPath, ...rest }) => ({ ...rest, on_path: onPath })),
      auth,
      problems,
    })),
  };
}

export function agentTable(context: CommandContext, agents: readonly Detection[]): string[] {
  const rows = agents.flatMap(({ id, status, version, auth, evidence }) => {
    const [first = ['-', '-'], ...more] = evidence.map(({ heuristic, path }) => [heuristic, plain(context, path)]);
    const facts = [id, paint(STATUS_COLOURS[status], status), version ?? '-', evidence.length > 0 ? auth.state : '-'];
    return [[...facts, ...first], ...more.map((item) => ['', '', '', '', ...item])];
  });
  return table(['AGENT', 'STATUS', 'VERSION', 'LOGIN', 'DETECTION', 'EVIDENCE'], rows);
}

/** Lines of at most 100 characters, broken between words. */
function wrapped(text: string): string[] {
  return text.match(/\S.{0,99}(?= |$)/g) ?? [];
}

export function define(command: Command): void {
  withProbeFlags(command.description('show which agents are here, and the evidence')).addHelpText(
    'after',
    examples(command, 'agents', 'agents --no-version-probe --output json'),
  );
}

export async function run(context: CommandContext, flags: ProbeFlags): Promise<number> {
  const found = await withProgress((say) => detectAgents(context.host, detectOptions(context, flags, say)));
  if (context.json) {
    printJson(toJson(found));
    return EXIT.done;
  }
  const present = found.filter(({ status }) => status !== 'missing');
  const missing = found.filter(({ status }) => status === 'missing').map(({ id }) => id);
  const problems = found.flatMap(({ id, problems }) =>
    problems.map((problem) => `${paint('yellow', `${id}:`)} ${problemText(context, problem)}`),
  );
  print(...(present.length > 0 ? agentTable(context, present) : ['No agent was found.']));
  if (problems.length > 0) print('', ...problems);
  if (missing.length > 0) print('', ...wrapped(`Not found: ${missing.join(', ')}.`).map((line) => paint('dim', line)));
  return EXIT.done;
}
