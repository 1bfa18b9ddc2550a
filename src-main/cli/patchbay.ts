#!/usr/bin/env node
import { CommanderError } from 'commander';
import { blockingReader, createHost } from '../core/operations/machine.ts';
import { UsageError } from '../core/operations/outcome.ts';
import { maskText } from '../core/operations/safe-text.ts';
import { createProgram } from './program.ts';
import { type Context, EXIT, printProblem } from './terminal.ts';

const INTERRUPTED = 130;
const DASHES_HINT = 'Put the server’s command after --, as in: patchbay add notes -- npx -y notes-mcp\n';

async function main(argv: string[]): Promise<number> {
  // The words after `--` are a server's own, and no flag of ours.
  const cut = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const interruption = new AbortController();
  const context: Context = {
    host: {
      ...createHost({ env: process.env }),
      files: blockingReader,
      fetch: async (request) => (await import('./proxy-fetch.ts')).fetchByProxy(process.env, request),
    },
    json: false,
    signal: interruption.signal,
  };
  // Started programs have their own process groups, so the terminal's Ctrl-C does not reach them. A write
  // that is under way runs to its end; a second Ctrl-C ends us at once.
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => interruption.abort());

  let exitCode: number = EXIT.done;
  const program = createProgram(
    async (run) => {
      context.json = program.opts().output === 'json';
      exitCode = await run(context);
    },
    argv.slice(cut + 1),
  );
  program.configureOutput({
    outputError: (text, write) =>
      write(maskText(text) + (/too many arguments for '(add|render|set)'/.test(text) ? DASHES_HINT : '')),
  });
  for (const command of program.commands) command.configureOutput(program.configureOutput());
  try {
    await program.parseAsync(argv.slice(0, cut), { from: 'user' });
    return exitCode;
  } catch (error) {
    if (interruption.signal.aborted || (error as Error).name === 'AbortError') return INTERRUPTED;
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.wrongUse;
    if (!(error instanceof UsageError)) throw error;
    printProblem(context, error.problem);
    return EXIT.wrongUse;
  } finally {
    context.keyboard?.destroy();
  }
}

// A reader such as `head` may leave early. That is no fault, and must not stop a write halfway.
process.stdout.on('error', () => undefined);
main(process.argv.slice(2)).then(
  (exitCode) => {
    process.exitCode = exitCode;
  },
  (error) => {
    process.stderr.write(`Patchbay has a bug. Please report this:\n${maskText(String(error?.stack ?? error))}\n`);
    process.exitCode = EXIT.failed;
  },
);
