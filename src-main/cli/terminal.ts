import { stripVTControlCharacters, styleText } from 'node:util';
import { type Host, type Problem, type Recipe, showOnOneLine, withTilde } from '../core/operations/index.ts';
import type { SetupQuery } from '../core/operations/setup-query.ts';
import { type App, withAdviceFor } from '../core/operations/wording.ts';
import type { ErrorOutput } from './json/schemas.ts';
import { writeJsonText, writeOutput } from './output.ts';

export type Colour = 'bold' | 'dim' | 'red' | 'green' | 'yellow';

/** What every command gets. */
export interface CommandContext {
  host: Host;
  json: boolean;
  /** What a person types to start this program. */
  command: string;
  app: App;
  /** A vendor's program leaves other products' changes and data alone. */
  recipe?: Recipe;
  /** Aborts on Ctrl-C. */
  signal: AbortSignal;
  /** Gives the folder of Patchbay's built files, in a program that has them. */
  openKit?(): string | Promise<string>;
  /** The agents' files, read once for all the questions that come before a plan. */
  inventories: SetupQuery['inventories'];
  /** The terminal itself, once standard input has been used for something else. */
  keyboard?: NodeJS.ReadStream;
}

export const EXIT = { done: 0, failed: 1, wrongUse: 2 } as const;

export function paint(colour: Colour, text: string): string {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isOn = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : TERM !== 'dumb' && process.stdout.isTTY);
  return isOn ? styleText(colour, text, { validateStream: false }) : text;
}

export function print(...lines: string[]): void {
  writeOutput(`${lines.join('\n')}\n`);
}

export function printJson(value: unknown): void {
  writeJsonText(`${JSON.stringify(value, null, 2)}\n`);
}

/** Makes text from a file or a path safe to print: the home as `~`, and control characters spelled out. */
export function plain({ host }: CommandContext, text: string): string {
  return showOnOneLine(withTilde(host, text));
}

/** For a file that could not be read. */
export function fileProblemLine(context: CommandContext, problem: Problem): string {
  return `${paint('yellow', plain(context, `${problem.path}:`))} ${problemText(context, problem)}`;
}

export function problemText(context: CommandContext, problem: Problem): string {
  const { message, hint } = withAdviceFor(context.app, problem);
  // Only a message that is a list has several lines, and then it ends with a line break.
  const lines = message.endsWith('\n') ? `${message}${hint}`.split('\n') : [`${message} ${hint}`];
  return lines.map((line) => plain(context, line)).join('\n');
}

/** Prints a problem on standard error, which leaves standard output to the result. */
export function warn(context: CommandContext, problem: Problem, label = ''): void {
  process.stderr.write(`${label}${problemText(context, problem)}\n`);
}

/** For a problem that ends the command. Gives the exit code of a failure. */
export function printProblem(context: CommandContext, problem: Problem): number {
  if (context.json)
    printJson({ schema: 'patchbay.error/v1', problem: withAdviceFor(context.app, problem) } satisfies ErrorOutput);
  else warn(context, problem);
  return EXIT.failed;
}

/** Columns are as wide as their content. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string[] {
  const widthOf = (cell = ''): number => [...stripVTControlCharacters(cell)].length;
  const all = header.length > 0 ? [header.map((title) => paint('dim', title)), ...rows] : rows;
  const widths = (all[0] ?? []).map((_, column) =>
    all.reduce((widest, row) => Math.max(widest, widthOf(row[column])), 0),
  );
  return all.map((row) =>
    row
      .map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell)))
      .join('  ')
      .trimEnd(),
  );
}

/** Keeps one line of progress on a terminal while `work` runs. A pipe gets none. */
export async function withProgress<T>(work: (say: (text: string) => void) => Promise<T>): Promise<T> {
  let shown: string | undefined;
  try {
    return await work((text) => {
      // Each of an archive's thousands of files reports, and a Windows console is slow to draw.
      if (!process.stderr.isTTY || process.env.TERM === 'dumb' || text === shown) return;
      shown = text;
      process.stderr.write(`\r\x1b[K${showOnOneLine(text).slice(0, (process.stderr.columns || 80) - 1)}`);
    });
  } finally {
    if (shown !== undefined) process.stderr.write('\r\x1b[K');
  }
}

export function keyboardOf({ keyboard }: CommandContext): NodeJS.ReadStream {
  return keyboard ?? process.stdin;
}

export function canAsk(context: CommandContext): boolean {
  return !context.json && process.stdout.isTTY === true && keyboardOf(context).isTTY === true;
}

export async function ask(context: CommandContext, question: string): Promise<boolean> {
  const { signal } = context;
  const { createInterface } = await import('node:readline/promises');
  // Without its own line editing, Ctrl-C and Ctrl-D reach us as they would any program.
  const lines = createInterface({ input: keyboardOf(context), output: process.stdout, terminal: false });
  const closed = new Promise<string>((resolve) => lines.once('close', () => resolve('')));
  try {
    return /^y(es)?$/i.test((await Promise.race([lines.question(`${question} [y/N] `, { signal }), closed])).trim());
  } finally {
    lines.close();
  }
}
