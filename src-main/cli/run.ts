// Runs one command line, for `patchbay`, for the packaged app, and for a vendor's own program.
import { type Command, CommanderError } from 'commander';
import {
  createBlockingHost,
  type Environment,
  type Host,
  maskText,
  orThrow,
  showInvisible,
  systemFailure,
  UsageError,
  workingFolder,
} from '../core/operations/index.ts';
import type { Dispatch } from './flags.ts';
import { finishOutput, writeOutput } from './output.ts';
import { type CommandContext, EXIT, ownName, printProblem, problemText } from './terminal.ts';

const INTERRUPTED = 130;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

export interface CommandLine {
  args: readonly string[];
  env: Environment;
  /** What a person types to start it. */
  command: string;
  /** `commandLine` has the words after `--`. It may give the context its brand. */
  createProgram(dispatch: Dispatch, commandLine: string[], context: CommandContext): Command | Promise<Command>;
}

function terminalHost(env: Environment): Host {
  return {
    // With no working folder, a command is refused before it could use this one.
    ...createBlockingHost({ env, cwd: workingFolder().ok ? undefined : '/' }),

    fetch: async (request) => (await import('./proxy-fetch.ts')).fetchByProxy(env, request),
  };
}

async function parseAndRun(context: CommandContext, { args, createProgram }: CommandLine): Promise<number> {
  // The words after `--` are a server's own, and no flag of ours.
  const cut = args.includes('--') ? args.indexOf('--') : args.length;
  let exitCode: number = EXIT.done;
  const dispatch: Dispatch = async (run) => {
    context.json = program.opts().output === 'json';
    orThrow(workingFolder());
    exitCode = await run(context);
  };
  const program = await createProgram(dispatch, args.slice(cut + 1), context);
  const dashesHint = `Put the server’s command after --, as in: ${context.command} add notes -- npx -y notes-mcp\n`;
  program.configureOutput({
    writeOut: writeOutput,
    outputError: (text, write) =>
      write(showInvisible(maskText(text)) + (/too many arguments for '(add|render|set)'/.test(text) ? dashesHint : '')),
  });
  for (const command of program.commands) command.configureOutput(program.configureOutput());
  await program.parseAsync(args.slice(0, cut), { from: 'user' });
  return exitCode;
}

function exitCodeFor(context: CommandContext, error: unknown): number {
  if (context.signal.aborted || (error as Error).name === 'AbortError') return INTERRUPTED;
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.wrongUse;
  if (error instanceof UsageError) {
    printProblem(context, error.problem);
    return EXIT.wrongUse;
  }
  const trace = maskText(String((error as Error)?.stack ?? error));
  process.stderr.write(`${ownName(context)} has a bug. Please report this:\n${trace}\n`);
  return EXIT.failed;
}

async function runInterruptibly(
  context: CommandContext,
  invocation: CommandLine,
  interrupt: () => void,
): Promise<number> {
  // Started programs have their own process groups, so the terminal's Ctrl-C does not reach them. A write
  // that is under way runs to its end; a second Ctrl-C ends us at once.
  for (const name of SIGNALS) process.once(name, interrupt);
  try {
    return await parseAndRun(context, invocation);
  } catch (error) {
    return exitCodeFor(context, error);
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
    context.keyboard?.destroy();
  }
}

/** Gives the exit code. It never ends the process, and takes its signal handlers away again. */
export async function runCommandLine(invocation: CommandLine): Promise<number> {
  const { env, command } = invocation;
  const interruption = new AbortController();
  const context: CommandContext = { host: terminalHost(env), json: false, command, signal: interruption.signal };

  const exitCode = await runInterruptibly(context, invocation, () => interruption.abort());
  const failure = await finishOutput();
  if (!failure) return exitCode;
  const { problem } = systemFailure(failure, 'The output could not be written', 'standard output');
  process.stderr.write(`${problemText(context, problem)}\n`);
  return exitCode || EXIT.failed;
}
