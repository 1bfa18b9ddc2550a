import { type Failure, fail, type Outcome, succeed } from '../problem.ts';

/** A value that the agent takes from its own environment, so that it is never stored in the file. */
export interface EnvReference {
  fromEnv: string;
  /** Literal text around the variable, such as `Bearer `. */
  prefix?: string;
  suffix?: string;
}

/** A string always reaches the server exactly as it is. */
export type Value = string | EnvReference;
export type Values = Readonly<Record<string, Value>>;

/** What pasted instructions imply about a server's values, beyond their text. */
export interface Pasted {
  /** Variables such as `${workspaceFolder}` that the editor must expand. An agent that cannot is skipped. */
  editorVariables?: readonly string[];
  /** Names in `env` that the server itself expands, where its arguments say `${NAME}`. */
  ownVariables?: readonly string[];
  /** Variables that need no masking, even when their values are inlined in an argument. */
  plainValues?: Readonly<Record<string, string>>;
}

/** The program and the script that fill in keys from the keychain. */
export interface KeyLauncher {
  program: string;
  script: string;
}

export interface ServerBase {
  name: string;
  /** Set on a server that is read from an entry, or written to one, which has its keys filled in by this launcher. */
  keyLauncher?: KeyLauncher;
  /** Values to mask wherever they appear, besides those that look secret. */
  secrets?: readonly string[];
  pasted?: Pasted;
}

export interface StdioServer extends ServerBase {
  transport: 'stdio';
  command: string;
  args: readonly Value[];
  env: Values;
}

export interface RemoteServer extends ServerBase {
  transport: 'http' | 'sse';
  url: string;
  headers: Values;
}

export type Server = StdioServer | RemoteServer;

/** A server as a caller writes it: the transport and empty fields can be left out. */
export type ServerInput =
  | (Pick<StdioServer, 'name' | 'command'> & Partial<StdioServer>)
  | (Pick<RemoteServer, 'name' | 'url'> & Partial<RemoteServer>);

export const SERVER_NAME = /^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$/;
export const RESERVED_NAMES: readonly string[] = ['__proto__', 'constructor', 'toString'];
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

function invalid(message: string, hint: string): Failure {
  return fail('invalid-server', message, hint);
}

export function checkName(name: string): Outcome<string> {
  if (SERVER_NAME.test(name) && !RESERVED_NAMES.includes(name)) return succeed(name);
  const rule = 'Use up to 64 letters, digits, dots, hyphens and underscores, starting with a letter or digit.';
  return invalid(name === '' ? 'The server has no name.' : 'The server’s name cannot be used.', rule);
}

/** A local server's variables, or a remote server's headers. */
export function namedValuesOf(server: Server): Values {
  return server.transport === 'stdio' ? server.env : server.headers;
}

export function withNamedValues(server: Server, values: Values): Server {
  return server.transport === 'stdio' ? { ...server, env: values } : { ...server, headers: values };
}

/** The command and its arguments, or the address. */
export function lineOf(server: Server): Value[] {
  return server.transport === 'stdio' ? [server.command, ...server.args] : [server.url];
}

export function valuesOf(server: Server): Value[] {
  return [...lineOf(server), ...Object.values(namedValuesOf(server))];
}

export function literalParts(value: Value): string[] {
  return typeof value === 'string' ? [value] : [value.prefix ?? '', value.suffix ?? ''];
}

function checkStdio({ command, env }: StdioServer): Failure | undefined {
  if (command.trim() === '') return invalid('The server has no command.', 'Give the program that starts it.');
  if (Object.keys(env).some((name) => !/^[^=\0]+$/.test(name))) {
    return invalid('An environment variable has an empty name, or a name with “=” in it.', 'Correct its name.');
  }
  return undefined;
}

function checkRemote({ url, headers }: RemoteServer): Failure | undefined {
  if (!/^https?:\/\/\S+$/i.test(url) || !URL.canParse(url)) {
    return invalid('The server’s address is not a web address.', 'Give one that starts with https:// or http://.');
  }
  if (Object.keys(headers).some((name) => !HEADER_NAME.test(name))) {
    return invalid('A header’s name is empty, or has a space or colon in it.', 'Write it like Authorization.');
  }
  const texts = Object.values(headers).flatMap(literalParts);
  if (texts.some((text) => /[^\t\x20-\x7e\xa0-\xff]/.test(text))) {
    return invalid('A header’s value has a line break or a character that HTTP cannot carry.', 'Paste it again.');
  }
  return undefined;
}

export function checkServer(input: ServerInput): Outcome<Server> {
  const name = checkName(input.name);
  if (!name.ok) return name;
  const base = {
    name: input.name,
    ...(input.secrets && { secrets: input.secrets }),
    ...(input.pasted && { pasted: input.pasted }),
  };
  const server: Server =
    'url' in input
      ? { ...base, transport: input.transport ?? 'http', url: input.url, headers: input.headers ?? {} }
      : { ...base, transport: 'stdio', command: input.command, args: input.args ?? [], env: input.env ?? {} };
  const failure = server.transport === 'stdio' ? checkStdio(server) : checkRemote(server);
  if (failure) return failure;

  const values = valuesOf(server);
  const keys = server.transport === 'stdio' ? Object.keys(server.env) : [];
  if ([...keys, ...values.flatMap(literalParts)].some((text) => text.includes('\0') || !text.isWellFormed())) {
    return invalid('A value has a character that cannot be stored or passed to a program.', 'Type it again.');
  }
  if (values.some((value) => typeof value !== 'string' && !/^[A-Za-z_]\w*$/.test(value.fromEnv))) {
    return invalid('A value refers to a variable whose name cannot be used.', 'Use letters, digits and underscores.');
  }
  return succeed(server);
}

/** `cmd /c npx …` and `npx …` are one server, written for different agents. */
export function withoutCmdWrapper(server: Server): Server {
  if (server.transport !== 'stdio' || !/^(.*[\\/])?cmd(\.exe)?$/i.test(server.command)) return server;
  const [flag, command, ...args] = server.args;
  const isWrapped = typeof flag === 'string' && flag.toLowerCase() === '/c' && typeof command === 'string';
  return isWrapped ? { ...server, command, args } : server;
}

/** `node …/bin/npx` and `node.exe …\npx-cli.js` are `npx`, written for an agent that would not start it otherwise. */
export function withoutNodeInFront(server: StdioServer): StdioServer {
  const [script, ...args] = server.args;
  if (typeof script !== 'string' || !/[\\/]node(\.exe)?$/i.test(server.command)) return server;
  const [, npm, other] = /[\\/]bin[\\/](?:(npx|npm)-cli\.js|([\w-]+))$/i.exec(script) ?? [];
  if (npm) return { ...server, command: npm, args };
  return other ? { ...server, command: script, args } : server;
}
