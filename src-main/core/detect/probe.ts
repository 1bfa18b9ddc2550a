// Runs agents' own commands: a few at a time, each at most once per scan.
import pLimit from 'p-limit';
import { cached } from '../cached.ts';
import type { VersionProbe } from '../catalog/definition.ts';
import { type CommandFinder, type CommandMatch, firstExecutable, searchPathOf } from '../host/find-command.ts';
import {
  type CommandOutput,
  exists,
  type Invocation,
  pathsOf,
  type ReadHost,
  type RunFault,
  withVariables,
} from '../host/host.ts';
import { programFor } from '../host/windows-shim.ts';
import type { Problem } from '../problem.ts';

export type ProbeFault = RunFault | 'not-executable' | 'shim-not-run' | 'unrecognized';
export type ProbeResult = CommandOutput | { fault: ProbeFault };
export type Probe = (match: CommandMatch, call: Pick<VersionProbe, 'args' | 'env'>) => Promise<ProbeResult>;

const CONCURRENCY = 8;

export async function agentInvocation(
  host: ReadHost,
  finder: CommandFinder,
  match: CommandMatch,
  args: readonly string[],
): Promise<Invocation | { fault: ProbeFault }> {
  const paths = pathsOf(host);
  if (!match.executable) return { fault: 'not-executable' };
  const program = await programFor(host, finder, match.path);
  if (!program) return { fault: 'shim-not-run' };
  // A command installed by npm needs `node`: preferably the one in its folder, or else any.
  const node = await firstExecutable(finder, 'node');
  const folders = [paths.dirname(match.path), ...searchPathOf(host), ...(node ? [paths.dirname(node.path)] : [])];
  const ordered = match.onPath ? folders.slice(1) : folders;
  const env = withVariables(host, { PATH: [...new Set(ordered)].join(paths.delimiter) });
  const cwd = (await exists(host, host.home)) ? host.home : paths.dirname(match.path);
  return { file: program.file, args: [...program.args, ...args], env, cwd };
}

export function createProbe(
  host: ReadHost,
  finder: CommandFinder,
  limits: { timeoutMs: number; signal?: AbortSignal },
): Probe {
  const results = new Map<string, Promise<ProbeResult>>();
  const limit = pLimit(CONCURRENCY);

  const run: Probe = async (match, { args, env = {} }) => {
    const invocation = await agentInvocation({ ...host, env: withVariables(host, env) }, finder, match, args);
    return 'fault' in invocation ? invocation : limit(() => host.run(invocation, limits));
  };

  return (match, call) => {
    const key = JSON.stringify([match.path, call.args]);
    return cached(results, key, () => run(match, call));
  };
}

const FAULTS: Record<ProbeFault, [what: string, hint: string]> = {
  'start-failed': ['could not be started', 'Reinstall it; the program that runs it may be gone.'],
  'timed-out': ['did not answer in time', 'Scan again, or allow it more time.'],
  'output-too-large': ['printed far too much', 'Run it in a terminal to see what it is doing.'],
  cancelled: ['was stopped', 'Scan again.'],
  'not-executable': ['is not marked as a program', 'Reinstall it, or give it permission to execute.'],
  'shim-not-run': [
    'is a script that needs a shell, so it was not run',
    'Nothing needs doing if it works in a terminal.',
  ],
  unrecognized: ['gave an unexpected answer', 'Run it in a terminal to see the answer.'],
};

export function probeProblem(purpose: 'version' | 'login', path: string, result: ProbeResult): Problem {
  const subject = `Asked for its ${purpose}, ${path}`;
  if (!('fault' in result) && result.exitCode !== 0) {
    const hint =
      result.exitCode === 127
        ? 'It may need Node.js. Install that, or reinstall the agent.'
        : 'Run it in a terminal to see why.';
    const how = result.exitCode === null ? 'crashed' : `failed with exit code ${result.exitCode}`;
    return { code: `${purpose}-probe-exited`, message: `${subject} ${how}.`, hint, path };
  }
  const fault = 'fault' in result ? result.fault : 'unrecognized';
  const [what, hint] = FAULTS[fault];
  return { code: `${purpose}-probe-${fault}`, message: `${subject} ${what}.`, hint, path };
}
