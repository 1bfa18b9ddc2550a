// Interprets shell commands line by line. What earlier lines set, such as variables and the folder, applies to later
// ones.
import type { Statement } from '../../formats/command-line.ts';
import { fail, type Outcome, type Problem, succeed } from '../../problem.ts';
import { isWebAddress } from '../../servers/any-form/address.ts';
import { leftOut, type ParsedServer, type Texts } from '../../servers/any-form/parsed-server.ts';
import { parseCommand, withoutVersion } from '../../servers/parse-command.ts';
import { ASSIGNMENT, readMcpAdd } from './mcp-add.ts';
import { doubtAbout, isProse, whyNoServer } from './purpose.ts';

/** What the lines so far have set. */
export interface ShellState {
  variables: Texts;
  hasChangedFolder: boolean;
  hasReadVariables: boolean;
}

export const FRESH_SHELL: ShellState = { variables: {}, hasChangedFolder: false, hasReadVariables: false };

export type StatementMeaning =
  /** An agent's own command that adds a server, with the entry in flags or as JSON. */
  | { kind: 'agent-command'; parsed: Outcome<ParsedServer> }
  | { kind: 'prose' }
  | { kind: 'agent-json'; json: string; name: string }
  /** A standalone program. `isLikely`: a runner starts it, or its name mentions MCP. */
  | { kind: 'program'; parsed: Outcome<ParsedServer>; isLikely: boolean };

/** Older variables are dropped beyond this count, since each is copied into every later command. */
const MAX_VARIABLES = 100;

/** Splits off the `NAME=value` words at the start of a command, also after `env`. */
function splitAssignments(all: readonly string[]): { variables: Texts; words: string[] } {
  const words = all[0] === 'env' ? all.slice(1) : all;
  const end = words.findIndex((word) => !ASSIGNMENT.test(word));
  const assigned = words.slice(0, end === -1 ? undefined : end).map((word) => (ASSIGNMENT.exec(word) ?? []).slice(1));
  return { variables: Object.fromEntries(assigned), words: words.slice(assigned.length) };
}

/** For `export A=b`, `set A=b`, `$env:A = "b"` and `A=b` alone. */
function variablesSetBy(words: readonly string[]): Texts | undefined {
  const [first = '', ...rest] = words;
  const [, name, value] = /^\$\{(\w+)\} ?= ?(.*)$/s.exec(words.join(' ')) ?? [];
  if (name !== undefined) return { [name]: value ?? '' };
  const set = splitAssignments(/^(export|set)$/i.test(first) ? rest : words);
  return set.words.length === 0 ? set.variables : undefined;
}

function expandVariables(word: string, variables: Texts): string {
  return word.replace(/\$\{(\w+)\}/g, (whole, name: string) =>
    Object.hasOwn(variables, name) ? (variables[name] as string) : whole,
  );
}

/** The state after a statement that only changes the shell's state. Undefined for any other statement. */
export function stateAfter(state: ShellState, { words }: Statement): ShellState | undefined {
  if (words[0] === 'cd') return { ...state, hasChangedFolder: true };
  if (/^(source|\.)$/.test(words[0] ?? '') && words.length === 2)
    return /activate/.test(words[1] ?? '')
      ? { ...state, hasChangedFolder: true }
      : { ...state, hasReadVariables: true };
  const set = variablesSetBy(words);
  if (!set) return undefined;
  // PATH belongs to the shell, not to the server.
  const entries = Object.entries({ ...state.variables, ...set }).filter(([name]) => name !== 'PATH');
  return { ...state, variables: Object.fromEntries(entries.slice(-MAX_VARIABLES)) };
}

/** Gives a server the variables that earlier lines exported, except those that only built its command line. */
function withInherited(parsed: ParsedServer, inherited: Texts): ParsedServer {
  const { server } = parsed;
  const names = Object.keys(inherited);
  if (server.transport !== 'stdio') {
    const hint = 'It was set only in a terminal. If the server needs it, set it where the agent starts.';
    return { ...parsed, warnings: [...parsed.warnings, ...names.map((name) => leftOut(`The variable ${name}`, hint))] };
  }
  const own = splitAssignments([server.command, ...server.args]);
  const [command = '', ...args] = own.words;
  return { ...parsed, server: { ...server, command, args, env: { ...inherited, ...server.env, ...own.variables } } };
}

/** PowerShell and cmd each want the quotes inside JSON escaped in their own way. */
function jsonCommand(words: readonly string[]): StatementMeaning | undefined {
  const at = words.findIndex((word) => /^\s*\{\s*\\?["“\w]/.test(word) && word.includes(':'));
  const isEditors = words[at - 1] === '--add-mcp';
  const verb = words.findIndex((word, index) => words[index - 1] === 'mcp' && /^(add-json|set|add)$/.test(word));
  const isNamed = verb !== -1 && verb < at && (words[verb] !== 'add' || at === verb + 2);
  if (at === -1 || !(isEditors || isNamed)) return undefined;
  const written = (words[at] as string).trim();
  const json = written.startsWith('{\\"') ? written.replaceAll('\\"', '"') : written.replaceAll('"""', '"');
  const plain = words
    .slice(verb + 1, at)
    .filter((word, index, all) => !/^-/.test(word) && !/^-[^=]*$/.test(all[index - 1] ?? ''));
  return { kind: 'agent-json', json, name: isEditors ? '' : (plain.at(-1) ?? '') };
}

/** The arguments of an `mcp add` or `add-mcp` command. Undefined for any other line. */
function addArguments(words: readonly string[]): string[] | undefined {
  const verb = words.slice(0, 6).findIndex((word, index) => word === 'add' && words[index - 1] === 'mcp');
  if (verb > 1) return words.slice(verb + 1);
  const { subject, ownArgs } = parseCommand(words[0] ?? '', words.slice(1));
  return withoutVersion(subject) === 'add-mcp' && ownArgs.some(isWebAddress) ? [...ownArgs] : undefined;
}

function needsShell(what: string, hint: string): Outcome<never> {
  return fail('needs-shell', `The command ${what}, which needs a shell.`, hint);
}

const HAS_PIPE = needsShell('uses a pipe or a redirection', 'Give one program with its arguments.');
const ENTERS_FOLDER = needsShell(
  'depends on a folder or an environment that is entered first',
  'Give one program with its arguments, and files by their full paths.',
);
const SOURCED = leftOut('The file that is read with “source”', 'Add its variables to the server instead.');

function readProgram(
  statement: Statement,
  words: readonly string[],
  state: ShellState,
  asGiven: boolean,
): StatementMeaning {
  const [command = '', ...args] = words;
  const invocation = parseCommand(command, args);
  const isLikely = invocation.hasRunner || (/mcp/i.test(command) && !/^[A-Z][\w.-]*$/.test(command));
  const refuse = (parsed: Outcome<ParsedServer>): StatementMeaning => ({ kind: 'program', parsed, isLikely });
  if (!asGiven && isProse(words)) return { kind: 'prose' };
  const objection = asGiven ? undefined : whyNoServer(invocation);
  if (objection) return refuse(objection);
  if (statement.needsShell) return refuse(HAS_PIPE);
  if (state.hasChangedFolder && !/^(npx|uvx|bunx|docker)$/.test(command)) return refuse(ENTERS_FOLDER);
  const doubt = asGiven ? undefined : doubtAbout(invocation);
  const warnings: Problem[] = doubt
    ? [{ code: 'may-not-be-server', message: doubt, hint: 'Test the server after setting it up.' }]
    : [];
  const server = { name: '', transport: 'stdio', command, args, env: {} } as const;
  return { kind: 'program', isLikely, parsed: succeed({ server, warnings }) };
}

function isAgentsHome(variable: string, agent: string): boolean {
  return variable.startsWith(`${agent.toUpperCase()}_`) && /_(HOME|DIR)$/.test(variable);
}

export function readStatement(statement: Statement, state: ShellState, asGiven: boolean): StatementMeaning {
  const own = splitAssignments(statement.words);
  const words = own.words.map((word) => expandVariables(word, state.variables));
  const carriesJson = jsonCommand(words);
  if (carriesJson) return carriesJson;

  const added = addArguments(words);
  const meaning: StatementMeaning = added
    ? { kind: 'agent-command', parsed: statement.needsShell ? HAS_PIPE : readMcpAdd(added) }
    : readProgram(statement, words, state, asGiven);
  if (!('parsed' in meaning) || !meaning.parsed.ok) return meaning;
  const line = statement.words.join(' ');
  const inherited = Object.entries(state.variables).filter(([name]) => !line.includes(`\${${name}}`));
  const assigned = Object.entries(own.variables).map(([name, value]) => [
    name,
    expandVariables(value, state.variables),
  ]);
  // A variable that moves the agent's own settings does not concern the server.
  const variables = [...inherited, ...assigned].filter(([name = '']) => !(added && isAgentsHome(name, words[0] ?? '')));
  const parsed = withInherited(meaning.parsed.value, Object.fromEntries(variables));
  const warnings = [...statement.warnings, ...(state.hasReadVariables ? [SOURCED] : []), ...parsed.warnings];
  return { ...meaning, parsed: succeed({ ...parsed, warnings }) };
}
