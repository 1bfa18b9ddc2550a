// What an agent would really start for an entry: its own variable syntax, and its own reduced environment.
import type { McpFacts } from '../catalog/mcp-facts.ts';
import { valueAt } from '../formats/data.ts';
import { type Environment, pathsOf, type ReadHost, variable, withVariables } from '../host/host.ts';
import type { Configured } from '../inventory/configured.ts';
import { isSecretName } from '../masking/mask-text.ts';
import { secretsOf, spellingsOf } from '../masking/secrets.ts';
import { desktopPath } from '../runtimes/runtime.ts';
import { dialectOf, readEntry } from '../servers/read-entry.ts';
import { type Piece, piecesOf } from '../servers/values.ts';
import { asReadBack } from '../servers/write-entry.ts';

export interface LocalConnection {
  transport: 'stdio';
  command: string;
  args: string[];
  env: Environment;
  cwd: string;
}

export interface RemoteConnection {
  transport: 'http' | 'sse';
  url: string;
  headers: Record<string, string>;
  /** The agent's entry does not name the transport, so it tries SSE when HTTP fails. */
  triesSse: boolean;
}

export interface Prepared {
  connection: LocalConnection | RemoteConnection;
  /** To mask in whatever the server says. */
  secrets: string[];
  /** Variables that the entry uses and that are not set. */
  unset: string[];
  /** It uses something that only the agent can fill in, such as an editor's prompt. */
  needsAgent: boolean;
}

const FEW_VARIABLES =
  /^(HOME|LOGNAME|PATH|SHELL|TERM|USER|LANG|TMPDIR|APPDATA|LOCALAPPDATA|HOMEDRIVE|HOMEPATH|PATHEXT|COMSPEC|PROCESSOR_ARCHITECTURE|PROGRAMFILES|SYSTEMDRIVE|SYSTEMROOT|TEMP|TMP|USERNAME|USERPROFILE)$/i;

function inheritedEnvironment(host: ReadHost, mcp: McpFacts | undefined): Environment {
  const isPassed = (name: string): boolean =>
    FEW_VARIABLES.test(name) || (mcp?.environment === 'terminal' && !mcp.withholds?.test(name));
  const env = Object.fromEntries(Object.entries(host.env).filter(([name]) => isPassed(name)));
  if (mcp?.environment !== 'desktop') return env;
  return withVariables({ ...host, env }, { PATH: desktopPath(host).join(pathsOf(host).delimiter) });
}

/** Undefined when the agent does not understand the entry. */
export function prepareConnection(host: ReadHost, { file, entry, server: written }: Configured): Prepared | undefined {
  const { location, project } = file;
  const { mcp } = location.agent;
  const dialect = dialectOf(location);
  const paths = pathsOf(host);
  const editorVariables = new Map([
    ['~', host.home],
    ['${userHome}', host.home],
    ['${pathSeparator}', paths.sep],
    ['${/}', paths.sep],
    ['${workspaceFolder}', project],
    ['${workspaceFolderBasename}', project && paths.basename(project)],
  ]);
  const found = {
    unset: new Set<string>(),
    used: new Set<string>(),
    needsAgent: valueAt(entry.value, ['envFile']) !== undefined,
  };

  function expand(piece: Piece): string {
    if (piece.kind === 'text') return piece.text;
    const value =
      piece.kind === 'variable' ? (variable(host, piece.name) ?? piece.fallback) : editorVariables.get(piece.raw);
    if (piece.kind === 'other' || (mcp?.hasSecretStore && value === undefined))
      found.needsAgent ||= value === undefined;
    else if (value === undefined) found.unset.add(piece.name);
    else if (!FEW_VARIABLES.test(piece.name) && value.length >= 4) found.used.add(value);
    return value ?? (piece.kind === 'variable' && dialect.variables?.unset === 'empty' ? '' : piece.raw);
  }

  const server = readEntry(dialect, entry.name, entry.value, (pieces) => pieces.map(expand).join(''))?.server;
  if (!server || !written) return undefined;
  const ownFolder = piecesOf(dialect.variables, 'args', valueAt(entry.value, ['cwd']))
    ?.map(expand)
    .join('');
  const inheritedSecrets = Object.entries(host.env).flatMap(([name, value]) =>
    isSecretName(name) && name !== 'PWD' && name !== 'OLDPWD' && value && value.length >= 8 ? [value] : [],
  );
  const about = {
    secrets: [
      ...secretsOf({ ...server, secrets: written.secrets }),
      ...[...found.used].flatMap(spellingsOf).filter(({ length }) => length >= 4),
      ...inheritedSecrets,
    ],
    unset: [...found.unset],
    needsAgent: found.needsAgent,
  };
  if (server.transport !== 'stdio') {
    const triesSse =
      asReadBack(location, { ...written, transport: 'sse', url: 'http://a.invalid', headers: {} })?.transport ===
      'http';
    return {
      ...about,
      connection: {
        transport: server.transport,
        url: server.url,
        headers: server.headers as Record<string, string>,
        triesSse,
      },
    };
  }
  const isDropped = (name: string): boolean | undefined =>
    name === 'PATH' ? mcp?.dropsPath : mcp?.dropsEnv?.test(name);
  const own = Object.fromEntries(Object.entries(server.env).filter(([name]) => !isDropped(name)));
  const env = withVariables({ ...host, env: inheritedEnvironment(host, mcp) }, own as Environment);
  const cwd = paths.resolve(project ?? host.home, ownFolder && !ownFolder.includes('$') ? ownFolder : '.');
  return {
    ...about,
    connection: { transport: 'stdio', command: server.command, args: server.args as string[], env, cwd },
  };
}
