// Runs one command line, for `patchbay`, for the packaged app, and for a vendor's own program.
import { Command, CommanderError, Option } from 'commander';
import {
  createBlockingHost,
  type Environment,
  type Host,
  maskText,
  orThrow,
  showInvisible,
  systemFailure,
  UsageError,
  VERSION,
  workingFolder,
} from '../core/operations/index.ts';
import { PLAIN_APP } from '../core/operations/wording.ts';
import { examples } from './flags.ts';
import { watchOutput, writeOutput } from './output.ts';
import type { Program } from './program.ts';
import { type CommandContext, EXIT, printProblem, warn } from './terminal.ts';

const INTERRUPTED = 130;
const EXIT_CODES = '\nExit codes: 0 done; 1 a conflict, a failed change or an error finding; 2 wrong use.';
/** `beforeExit` comes when a question can get no answer any more, as after Ctrl-D. */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'beforeExit'];

export interface CommandLine extends Pick<CommandContext, 'openKit'> {
  args: readonly string[];
  env: Environment;
  /** What a person types to start it. */
  command: string;
  /** What `--version` prints, for which no program is loaded. By default, Patchbay's. */
  version?: string;
  /** `named` is the command that was typed, if any. A vendor's program also sets `context.app`. */
  loadProgram(context: CommandContext, named: string): Program | Promise<Program>;
}

function terminalHost(env: Environment): Host {
  return {
    // If the working folder has been deleted, every command is refused before it uses this fallback.
    ...createBlockingHost({ env, cwd: workingFolder().ok ? undefined : '/' }),
    fetch: async (request) => (await import('./proxy-fetch.ts')).fetchByProxy(env, request),
  };
}

function rootCommand(name: string, version: string): Command {
  const dashesHint = `Put the server’s command after --, as in: ${name} add notes -- npx -y notes-mcp\n`;
  return new Command(name)
    .version(version)
    .addOption(new Option('--output <format>', 'how to print the result').choices(['text', 'json']).default('text'))
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: writeOutput,
      outputError: (text, write) =>
        write(
          showInvisible(maskText(text)) + (/too many arguments for '(add|render|set)'/.test(text) ? dashesHint : ''),
        ),
    })
    .exitOverride();
}

async function parseAndRun(
  context: CommandContext,
  { args, version = VERSION, loadProgram }: CommandLine,
): Promise<number> {
  // The words after `--` are a server's command line, not flags of ours.
  const cut = args.includes('--') ? args.indexOf('--') : args.length;
  const [words, commandLine] = [args.slice(0, cut), args.slice(cut + 1)];
  const root = rootCommand(context.command, version);
  const [named = ''] = root.parseOptions(words).operands;
  const program = await loadProgram(context, named);
  root
    .description(program.description)
    .addHelpText('after', examples(root, ...program.examples))
    .addHelpText('after', EXIT_CODES);
  // Only the command that is named is loaded. The help, and the message for an unknown command, need them all.
  const needsAll = !Object.hasOwn(program.commands, named);
  let exitCode: number = EXIT.done;
  for (const [name, load] of Object.entries(program.commands)) {
    if (!needsAll && name !== named) continue;
    const { define, run } = await load();
    const command = root.command(name, { isDefault: name === program.defaultCommand });
    define(command);
    command.action(async () => {
      context.json = root.opts().output === 'json';
      orThrow(workingFolder());
      exitCode = await run(context, ...command.processedArgs, { ...command.opts(), commandLine });
    });
  }
  await root.parseAsync(words, { from: 'user' });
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
  process.stderr.write(`${context.app.name} has a bug. Please report this:\n${trace}\n`);
  return EXIT.failed;
}

async function runInterruptibly(
  context: CommandContext,
  commandLine: CommandLine,
  interrupt: () => void,
): Promise<number> {
  // Started programs have their own process groups, so the terminal's Ctrl-C does not reach them. A write
  // that is under way runs to its end; a second Ctrl-C ends us at once.
  for (const name of SIGNALS) process.once(name, interrupt);
  try {
    return await parseAndRun(context, commandLine);
  } catch (error) {
    return exitCodeFor(context, error);
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
    context.keyboard?.destroy();
  }
}

/** Gives the exit code. It never ends the process, and takes its signal handlers away again. */
export async function runCommandLine(commandLine: CommandLine): Promise<number> {
  const { env, command, openKit } = commandLine;
  const interruption = new AbortController();
  const context: CommandContext = {
    host: terminalHost(env),
    json: false,
    app: PLAIN_APP,
    command,
    openKit,
    signal: interruption.signal,
    inventories: new Map(),
  };
  const finishOutput = watchOutput();
  const exitCode = await runInterruptibly(context, commandLine, () => interruption.abort());
  const failure = await finishOutput();
  if (!failure) return exitCode;
  const { problem } = systemFailure(failure, 'The output could not be written', 'standard output');
  warn(context, problem);
  return exitCode || EXIT.failed;
}
