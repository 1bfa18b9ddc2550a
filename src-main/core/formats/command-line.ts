// Splits a command line into words, whichever shell it was written for. Nothing is run.
import { fail, type Outcome, type Problem, succeed } from '../problem.ts';
import { matchAt } from './text.ts';

/** One program with its arguments. A variable is spelled `${NAME}`, and the home folder `${home}`. */
export interface Statement {
  words: string[];
  warnings: Problem[];
  /** The statement has a pipe or a redirection, which needs a shell. */
  needsShell: boolean;
}

export const LONGEST_COMMAND = 32_000;

const VARIABLE = /\$(?:\{(?:env:)?([A-Za-z_]\w*)\}|env:(\w+)|([A-Z_][A-Z\d_]*)(?![a-z\d_A-Z]))|%([A-Z_][A-Z\d_]{2,})%/y;
/** A placeholder or a command substitution is one word, even with spaces in it. */
const UNSPLIT =
  /<[\p{L}\d$][^<>\n]{0,100}(?<! )>|\[\p{L}[\p{L} _-]{0,60}\]|\{\p{L}[\p{L} _-]{0,60}\}|\$\([^()\n]{1,100}\)/uy;
/** Optional parts in the style of a usage line: `[--flag]`, `[options]`, `[more ...]`. */
const OPTIONAL = /\[(?:-[^[\]]{1,100}|[^[\]"]{0,100}\.{3}|options|flags|args)\](?!\S)/iy;
const BACKTICKS = /`([^`\n]{1,100})`/y;
const NEXT_STATEMENT = /&&|;|&(?=\s|$)/y;
const ERROR_OUTPUT = /2>>?(?:&1| ?\S+)/y;
const PIPE_OR_REDIRECT = /\|\|?|&?\d?>>?|<{1,3}/y;
const CLOSERS: Record<string, string> = { '"': '"', "'": "'", '“': '”', '‘': '’' };

const DASH_REPAIRED: Problem = {
  code: 'text-mended',
  message: 'A long dash at the start of an argument was read as the hyphens of a flag.',
  hint: 'Word processors change them. Check the command.',
};

const REDIRECTION: Problem = {
  code: 'setting-left-out',
  message: 'The redirection of errors (2>) is left out.',
  hint: 'Agents keep a server’s errors themselves.',
};
const OPTIONAL_PART: Problem = {
  code: 'setting-left-out',
  message: 'The part in square brackets is left out.',
  hint: 'Square brackets mark optional arguments.',
};

/** A backslash is an escape only where it cannot be part of a Windows path. */
function escapes(next: string | undefined, quote: string | undefined, word: string): boolean {
  if (next === undefined || quote === "'" || quote === '’') return false;
  const isPath = /^([\w-]{0,60}=)?([A-Za-z]:|\\|\.{1,2}$)/.test(word.slice(0, 70));
  return !isPath && (quote ? /["$`\\]/ : /[ "'$`&;|()<>?=]/).test(next) && !(next === '\\' && word === '');
}

/** The text that the input at `at` adds to the word, and how many characters it consumes. */
function readPiece(line: string, at: number, quote: string | undefined, word: string): [text: string, length: number] {
  const character = line[at] as string;
  if (quote === "'" || quote === '’') return [character, 1];
  const variable = matchAt(VARIABLE, line, at);
  if (variable) return [`\${${variable.slice(1).find(Boolean)}}`, variable[0].length];
  const inner = matchAt(BACKTICKS, line, at);
  if (inner) return [`$(${inner[1]})`, inner[0].length];
  const whole = matchAt(UNSPLIT, line, at);
  if (whole) return [whole[0], whole[0].length];
  if (character === '\\' && escapes(line[at + 1], quote, word)) return [line[at + 1] as string, 2];
  const startsInHome =
    !quote && character === '~' && /^(\w+=)?$/.test(word.slice(0, 70)) && /^[/\s]?$/.test(line[at + 1] ?? '');
  return [startsInHome ? '${home}' : character, 1];
}

function readWord(line: string, start: number): { word: string; end: number } | undefined {
  let word = '';
  let quote: string | undefined;
  let at = start;
  while (at < line.length) {
    const character = line[at] as string;
    const endsStatement = /^(;(\s|$)|&&)/.test(line.slice(at, at + 2));
    if (!quote && (/\s/.test(character) || endsStatement)) break;
    if (character === quote || (!quote && CLOSERS[character])) {
      quote = quote ? undefined : CLOSERS[character];
      at++;
      continue;
    }
    const [text, length] = readPiece(line, at, quote, word);
    word += text;
    at += length;
  }
  return quote ? undefined : { word, end: at };
}

function withHyphens(word: string): string {
  return word.replace(/^-?[‐‑‒–—−][-‐‑‒–—−]?(?=[A-Za-z]|$)/, /^.[A-Za-z]$/.test(word) ? '-' : '--');
}

/** Line continuations in `line` must be joined already. */
export function splitStatements(line: string): Outcome<Statement[]> {
  if (line.length > LONGEST_COMMAND)
    return fail('too-large', 'This is too long for a command.', 'Paste only the server’s part.');
  const start = (): Statement => ({ words: [], warnings: [], needsShell: false });
  let current = start();
  const statements = [current];
  for (let at = 0; at < line.length && line[at] !== '#'; ) {
    const next = matchAt(NEXT_STATEMENT, line, at);
    const optional = matchAt(OPTIONAL, line, at);
    const errorOutput = matchAt(ERROR_OUTPUT, line, at);
    const pipeOrRedirect =
      !matchAt(UNSPLIT, line, at) &&
      !/^(<<\w+>>|<>)/.test(line.slice(at, at + 100)) &&
      matchAt(PIPE_OR_REDIRECT, line, at);
    if (/\s/.test(line[at] as string)) at++;
    else if (next) {
      current = start();
      statements.push(current);
      at += next[0].length;
    } else if (errorOutput) {
      current.warnings = [REDIRECTION];
      at += errorOutput[0].length;
    } else if (optional) {
      current.warnings = [...current.warnings.filter((warning) => warning !== OPTIONAL_PART), OPTIONAL_PART];
      at += optional[0].length;
    } else if (pipeOrRedirect) {
      current.needsShell = true;
      at += pipeOrRedirect[0].length;
    } else {
      const read = readWord(line, at);
      if (!read)
        return fail(
          'unclosed-quote',
          'The command has a quote that is never closed.',
          'Check that all of it was pasted.',
        );
      const word = line[at] === read.word[0] ? withHyphens(read.word) : read.word;
      if (word !== read.word && !current.warnings.includes(DASH_REPAIRED)) current.warnings.push(DASH_REPAIRED);
      current.words.push(word);
      at = read.end;
    }
  }
  return succeed(statements.filter(({ words }) => words.length > 0));
}

/** Whether a `command` value is a whole line. A path with spaces is not, unless a flag follows it. */
export function isCommandLine(text: string): boolean {
  return /^"[^"]+"(\s|$)|^[\w.-]+\s|\s-{1,2}\w/.test(text);
}

/** The words of a line that is one plain command. Undefined for anything else. */
export function splitCommand(line: string): string[] | undefined {
  const split = splitStatements(line);
  const [only, ...more] = split.ok ? split.value : [];
  return only && more.length === 0 && !only.needsShell ? only.words : undefined;
}
