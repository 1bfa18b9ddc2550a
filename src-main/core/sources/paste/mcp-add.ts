// Parses `claude mcp add`, and the same command of other agents.
import { isCommandLine, splitCommand } from '../../formats/command-line.ts';
import { fail, type Outcome, type Problem, succeed } from '../../problem.ts';
import { guessTransport, isWebAddress } from '../../servers/any-form/address.ts';
import { leftOut, type ParsedServer, quotedName, settingLeftOut } from '../../servers/any-form/parsed-server.ts';
import { parseCommand } from '../../servers/parse-command.ts';
import { redirectTo } from '../../servers/sign-in-client.ts';

export const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const HEADER = /^(?!https?:\/\/)([\w-]+)(?::\s*|=)(.*)$/s;

/** The first match wins. */
const FLAGS = {
  env: /^(-e|--env)$/,
  header: /^(-H|--headers?)$/,
  transport: /^(-t|--transport|--type)$/,
  url: /^--(url|serverUrl)$/,
  bearer: /^--bearer-token-env-var$/,
  name: /^(-n|--name)$/,
  command: /^--command$/,
  args: /^--args?$/,
  scope: /^(-s|--scope)$/,
  agent: /^(-a|--agent|--description)$/,
  'client-id': /^--(oauth-)?client-id$/,
  port: /^--callback-port$/,
  valued: /^--(timeout|cwd|auth|(in|ex)clude-tools|tools|oauth-[\w-]+)$/,
  switch: /^--(trust|client-secret|disabled)$/,
  silent: /^(-[gyf]|--(global|yes|force|all|user))$/,
};

/**
 * `valued` and `switch` are flags for one agent's own settings, with and without a value. `silent` flags do not concern
 * the server.
 */
type Flag = keyof typeof FLAGS;
type Option = Exclude<Flag, 'valued' | 'switch' | 'silent'>;

interface ParsedFlags {
  positional: string[];
  /** What follows `--`. */
  rest: string[];
  options: [Option, string][];
  warnings: Problem[];
  unknown?: string;
}

/** After the program's name, flags belong to the program, except for those that only an agent has. */
function isAgentsFlag(flag: Flag | undefined, value: string, positional: readonly string[]): boolean {
  const [, program = ''] = positional;
  if (positional.length < 2 || isWebAddress(program) || /\s/.test(program)) return true;
  if (flag === 'scope') return /^(user|project|local|global)$/.test(value);
  return flag === 'env' && ASSIGNMENT.test(value) && !positional.some((word) => /^(docker|podman)$/.test(word));
}

function parse(words: readonly string[], unknownFlag: 'valued' | 'switch'): ParsedFlags {
  const parsed: ParsedFlags = { positional: [], rest: [], options: [], warnings: [] };
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as string;
    if (word === '--') return { ...parsed, rest: words.slice(at + 1) };
    const [, name = word, joined] = /^(--[\w-]+)=(.*)$/s.exec(word) ?? [];
    const known = (Object.keys(FLAGS) as Flag[]).find((flag) => FLAGS[flag].test(name));
    if (!word.startsWith('-') || !isAgentsFlag(known, joined ?? words[at + 1] ?? '', parsed.positional)) {
      parsed.positional.push(word);
      continue;
    }
    const flag = known ?? unknownFlag;
    if (!known) parsed.unknown = name;
    if (flag === 'valued' || flag === 'switch') parsed.warnings.push(settingLeftOut(name));
    if (flag === 'switch' || flag === 'silent') continue;
    const value = joined ?? words[++at] ?? '';
    if (flag !== 'valued') parsed.options.push([flag, value]);
    // One flag can take several values.
    const takesNext = (next: string): boolean =>
      (flag === 'env' && ASSIGNMENT.test(next)) ||
      (flag === 'header' && HEADER.test(next)) ||
      (name === '--args' && !/^--(args|env|scope|name|command|timeout|force)$/.test(next));
    while (at + 1 < words.length && takesNext(words[at + 1] as string))
      parsed.options.push([flag as Option, words[++at] as string]);
  }
  return parsed;
}

function valuesOf({ options }: ParsedFlags, option: Option): string[] {
  return options.flatMap(([kind, value]) => (kind === option ? [value] : []));
}

/** Spaces separate words, unless the whole value looks like one path. */
function isSeveralWords(value: string): boolean {
  const isOnePath = /^([\\/~.]|[A-Za-z]:)/.test(value) && !/\s([-/~]|[A-Za-z]:)/.test(value);
  return /^[^,[{\s]+\s+\S/.test(value) && !isOnePath;
}

/** Amazon Q's and Kiro's `--args` take a list, with commas or as JSON. Auggie's takes a command line. */
function listedArguments(value: string, isOnlyValue: boolean): string[] {
  const words = isOnlyValue && isSeveralWords(value) && splitCommand(value);
  if (words) return words;
  const items = /^\[.*\]$/s.test(value) ? value.match(/(?<=[[,]\s*")[^"]*(?=")/g) : undefined;
  return items ?? value.split(/(?<!\\),/).map((item) => item.replaceAll('\\,', ','));
}

/** The name, and the command line or address after it. */
function launchOf(parsed: ParsedFlags): { name: string; line: string[] } {
  const [flagged] = valuesOf(parsed, 'name');
  const hasOwnName = flagged === undefined && !isWebAddress(parsed.positional[0] ?? '');
  const args = valuesOf(parsed, 'args');
  const given = [
    ...valuesOf(parsed, 'url'),
    ...valuesOf(parsed, 'command'),
    ...args.flatMap((value) => listedArguments(value, args.length === 1)),
  ];
  const line = [...given, ...parsed.positional.slice(hasOwnName ? 1 : 0), ...parsed.rest];
  return { name: flagged ?? (hasOwnName ? (parsed.positional[0] ?? '') : ''), line };
}

/** Whether the name is followed by something that clearly starts a server, and by nothing else. */
function isWellFormed(parsed: ParsedFlags): boolean {
  const [first = '', ...args] = launchOf(parsed).line;
  if (isWebAddress(first)) return args.length === 0;
  return (parsed.rest.length > 0 && parsed.positional.length === 1) || parseCommand(first, args).hasRunner;
}

/** An unknown flag may or may not take a value. Try both, and accept only a result that is well formed. */
function parseEitherWay(words: readonly string[]): Outcome<ParsedFlags> {
  const asSwitch = parse(words, 'switch');
  if (asSwitch.unknown === undefined) return succeed(asSwitch);
  const wellFormed = [asSwitch, parse(words, 'valued')].filter(isWellFormed);
  const best = wellFormed.find((parsed) => launchOf(parsed).name !== '') ?? wellFormed[0];
  if (best) return succeed(best);
  const message = `The flag ${quotedName(asSwitch.unknown)} is unknown, so it is not clear where the server’s name is.`;
  return fail('unknown-flag', message, 'Take that flag and its value out, then try again.');
}

function pairsOf(parsed: ParsedFlags, option: 'env' | 'header'): Outcome<[string, string][]> {
  const pairs = valuesOf(parsed, option).map((text): [string, string] | undefined => {
    const [, name, value = ''] = (option === 'env' ? ASSIGNMENT : HEADER).exec(text) ?? [];
    if (name !== undefined) return [name, value];
    return option === 'env' && /^\w+$/.test(text) ? [text, `\${env:${text}}`] : undefined;
  });
  if (pairs.every((pair) => pair !== undefined)) return succeed(pairs);
  const form = option === 'env' ? 'NAME=value' : '"Name: value"';
  return fail('invalid-server', `A value of --${option} cannot be read.`, `Write it as ${form}.`);
}

const FOR_PROJECT = leftOut('The choice of one project (--scope)', 'Choose the project here, if you want that.');

/** `words` are those after `mcp add`. */
export function readMcpAdd(words: readonly string[]): Outcome<ParsedServer> {
  const parsed = parseEitherWay(words);
  if (!parsed.ok) return parsed;
  const env = pairsOf(parsed.value, 'env');
  if (!env.ok) return env;
  const headers = pairsOf(parsed.value, 'header');
  if (!headers.ok) return headers;
  const { name, line } = launchOf(parsed.value);
  const [first, ...more] = line;
  if (first === undefined)
    return fail('no-command', 'The line names no command and no address.', 'Check that all of it was pasted.');
  const isForProject = valuesOf(parsed.value, 'scope').some((scope) => /project|workspace/.test(scope));
  const warnings = [...parsed.value.warnings, ...(isForProject ? [FOR_PROJECT] : [])];
  const [given] = valuesOf(parsed.value, 'transport');

  if (!isWebAddress(first) && !/http|sse/.test(given ?? '')) {
    // Some agents take the whole command in one pair of quotes.
    const [command = '', ...args] = [...((isCommandLine(first) && splitCommand(first)) || [first]), ...more];
    if (headers.value.length > 0) warnings.push(leftOut('Each header', 'Only a remote server takes headers.'));
    const server = { name, transport: 'stdio', command, args, env: Object.fromEntries(env.value) } as const;
    return succeed({ server, warnings });
  }
  if (more.length > 0)
    return fail('invalid-server', 'There are more words after the address.', 'Put a value that has spaces in quotes.');
  if (env.value.length > 0) warnings.push(leftOut('Each variable', 'A remote server takes headers, and no variables.'));
  const bearers = valuesOf(parsed.value, 'bearer').map((variable) => ['Authorization', `Bearer \${env:${variable}}`]);
  const [[clientId], [port]] = [valuesOf(parsed.value, 'client-id'), valuesOf(parsed.value, 'port')];
  if (port && !clientId) warnings.push(settingLeftOut('--callback-port'));
  const transport = given === undefined ? guessTransport(first) : given === 'sse' ? 'sse' : 'http';
  return succeed({
    server: { name, transport, url: first, headers: Object.fromEntries([...headers.value, ...bearers]) },
    warnings,
    oauth: clientId ? { clientId, ...(port && { redirectUri: redirectTo(port) }) } : undefined,
  });
}
