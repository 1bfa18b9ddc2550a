// Bridges a remote server to an agent that accepts only commands: mcp-remote runs locally and relays to the server.
import { scalarText, valueAt } from '../formats/data.ts';
import { jsonIn } from '../formats/json-in-text.ts';
import type { RemoteServer, StdioServer, Value } from '../servers/server.ts';
import { type OAuthClient, portOf } from '../servers/sign-in-client.ts';

const BRIDGE_COMMAND = ['-y', 'mcp-remote@0.15.1'];

function clientArguments({ clientId, scopes, redirectUri = '' }: OAuthClient): string[] {
  const redirect = URL.canParse(redirectUri) ? new URL(redirectUri) : undefined;
  return [
    ...['--static-oauth-client-info', JSON.stringify({ client_id: clientId })],
    ...(scopes ? ['--static-oauth-client-metadata', JSON.stringify({ scope: scopes.join(' ') })] : []),
    ...(redirect ? ['--host', redirect.hostname, '--callback-path', redirect.pathname] : []),
  ];
}

/** Header values go into variables, because other users can see arguments, and Windows may split them. */
export function bridged(server: RemoteServer, client?: OAuthClient): StdioServer {
  const { name, url, transport, secrets } = server;
  const headers = Object.entries(server.headers);
  const variableFor = (index: number): string => `HEADER_${index + 1}`;
  const port = client && portOf(client);
  const args = [
    ...BRIDGE_COMMAND,
    url,
    ...(port ? [String(port)] : []),
    ...['--transport', `${transport}-only`],
    ...(url.startsWith('http:') ? ['--allow-http'] : []),
    ...headers.flatMap(([header], index) => ['--header', `${header}:\${${variableFor(index)}}`]),
    ...(client ? clientArguments(client) : []),
  ];
  const env = Object.fromEntries(headers.map(([, value], index) => [variableFor(index), value]));
  return { name, transport: 'stdio', command: 'npx', args, env, secrets, pasted: { ownVariables: Object.keys(env) } };
}

/** The remote server behind a command line that `bridged` made. */
export function unbridged({ name, args, env, secrets }: StdioServer): RemoteServer | undefined {
  const [url, ...flags] = args.slice(BRIDGE_COMMAND.length);
  if (typeof url !== 'string' || !/^https?:/i.test(url)) return undefined;
  const headers = flags.flatMap((word, index): [string, Value][] => {
    if (flags[index - 1] !== '--header' || typeof word !== 'string') return [];
    const [header = '', text = ''] = word.split(/:\s*(.*)/s);
    return [[header, env[/^\$\{(\w+)\}$/.exec(text)?.[1] ?? ''] ?? text]];
  });
  const transport = flags.includes('sse-only') ? 'sse' : 'http';
  return { name, transport, url, headers: Object.fromEntries(headers), secrets };
}

/** The OAuth client's arguments in a bridge command, which must survive an edit of the address. */
export function clientArgumentsIn(args: readonly Value[]): { port: Value[]; flags: Value[] } {
  const isFlag = (word: Value | undefined): boolean => /^--(static-oauth-.*|host|callback-path)$/.test(String(word));
  return {
    port: args.filter((word, index) => /^\d+$/.test(String(word)) && /^https?:/i.test(String(args[index - 1]))),
    flags: args.filter((word, index) => isFlag(word) || isFlag(args[index - 1])),
  };
}

/** The client that `bridged` was given. */
export function clientOfBridge({ args }: StdioServer): OAuthClient | undefined {
  const after = (flag: string): string => String(args.find((_, index) => args[index - 1] === flag) ?? '');
  const fieldOf = (flag: string, key: string): string => scalarText(valueAt(jsonIn(after(flag)), [key]));
  const clientId = fieldOf('--static-oauth-client-info', 'client_id');
  if (clientId === '') return undefined;
  const scopes = fieldOf('--static-oauth-client-metadata', 'scope').match(/\S+/g);
  const origin = [after('--host'), ...clientArgumentsIn(args).port].join(':');
  const redirectUri = after('--host') && `http://${origin}${after('--callback-path')}`;
  return { clientId, ...(redirectUri && { redirectUri }), ...(scopes && { scopes: [...scopes] }) };
}
