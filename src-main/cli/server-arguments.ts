// The servers that `add` and `render` are given.

import type { Recipe } from '../core/operations/index.ts';
import {
  checkServer,
  fail,
  orThrow,
  type Problem,
  reference,
  type Server,
  type Value,
  type WantedServer,
} from '../core/operations/index.ts';

export interface ServerFlags {
  url?: string;
  transport?: 'http' | 'sse';
  env: string[];
  envFrom: string[];
  header: string[];
  headerFrom: string[];
  bearerFrom?: string;
  /** The words after `--`. */
  commandLine: string[];
}

export interface SourceFlags extends ServerFlags {
  from?: string;
  input: string[];
  inputsStdin?: boolean;
  asGiven?: boolean;
  pick?: number;
  all?: boolean;
  check?: boolean;
  /** Only for the agents that already have the server. */
  update?: boolean;
  /** Ask every question again, in place of using the saved answers. */
  ask?: boolean;
  /** A vendor's setup asks every question that has no answer yet, and stays with the agents that have it. */
  isWizard?: boolean;
  /** The server is only printed, so answers saved for an agent are not looked up. */
  isForNoAgent?: boolean;
  /** Downloads are allowed. */
  install?: boolean;
  agent: string[];
  project?: string;
  /** Nothing is asked. */
  yes?: boolean;
}

export interface GivenServers {
  servers: WantedServer<Server>[];
  warnings: Problem[];
  /** A setup.json's id. */
  recipe?: string;
  /** What a manifest allows. */
  agents?: readonly string[];
  scopes?: readonly string[];
  skills?: Recipe['skills'];
  /** The agents that have it, for a recipe that keeps its answers. */
  holders?: string[];
}

export function wrongUse(message: string, hint: string): never {
  return orThrow(fail('wrong-use', message, hint));
}

// The message never repeats the argument, which may be a secret.
export function split(text: string, separator: string, flag: string, form: string): [string, string] {
  const at = text.indexOf(separator);
  return at > 0
    ? [text.slice(0, at).trim(), text.slice(at + 1)]
    : wrongUse(`A value of ${flag} lacks its “${separator}”.`, `Write ${flag} ${form}.`);
}

export function envOf({ env, envFrom }: ServerFlags): Record<string, Value> {
  const references = envFrom.map((text): [string, Value] => {
    const [name = '', variable = name] = text.split('=');
    return [name, reference(variable)];
  });
  return Object.fromEntries([...env.map((text) => split(text, '=', '--env', 'NAME=VALUE')), ...references]);
}

export function headersOf({ header, headerFrom, bearerFrom }: ServerFlags): Record<string, Value> {
  const literals = header
    .map((text) => split(text, ':', '--header', '"Name: value"'))
    .map(([name, value]) => [name, value.trim()]);
  const references = headerFrom
    .map((text) => split(text, '=', '--header-from', 'Name=VARIABLE'))
    .map(([name, variable]) => [name, reference(variable)]);
  const bearer = bearerFrom ? [['Authorization', reference(bearerFrom, 'Bearer ')]] : [];
  return Object.fromEntries([...literals, ...references, ...bearer]);
}

export function namedByFlags(flags: ServerFlags): string[] {
  return [...Object.keys(envOf(flags)), ...Object.keys(headersOf(flags))];
}

/** Adds what the flags give, and refuses those that are for the other kind of server. */
export function withFlags(server: Server, flags: ServerFlags): Server {
  const [env, headers] = [envOf(flags), headersOf(flags)];
  if (server.transport !== 'stdio') {
    if (Object.keys(env).length > 0)
      wrongUse('A remote server takes no environment variables.', 'Use --header instead.');
    const transport = flags.transport ?? server.transport;
    return orThrow(checkServer({ ...server, transport, headers: { ...server.headers, ...headers } }));
  }
  if (Object.keys(headers).length > 0 || flags.transport) {
    wrongUse('Headers and --transport are for a remote server.', 'Use --env instead.');
  }
  return orThrow(checkServer({ ...server, env: { ...server.env, ...env } }));
}

export function serverFromArguments(name: string | undefined, flags: ServerFlags): Server {
  if (name === undefined) wrongUse('The server needs a name.', 'Put it first: add NAME …');
  if (flags.url !== undefined) return withFlags({ name, transport: 'http', url: flags.url, headers: {} }, flags);
  const [command = '', ...args] = flags.commandLine;
  return withFlags({ name, transport: 'stdio', command, args, env: {} }, flags);
}
