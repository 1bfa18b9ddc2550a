// What an agent would really start for an entry: by its own variable syntax, environment and folder.

import { type LaunchFacts, launchFactsOf } from '../catalog/launch-facts.ts';
import type { McpFacts } from '../catalog/mcp-facts.ts';
import { splitCommand } from '../formats/command-line.ts';
import { valueAt } from '../formats/data.ts';
import { type Environment, pathsOf, type ReadHost, variable, withVariables } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { asLoaded } from '../inventory/layers.ts';
import { hasInlineArguments } from '../masking/harmless.ts';
import { isSecretName } from '../masking/mask-text.ts';
import { hiddenValuesOf, spellingsOf } from '../masking/secrets.ts';
import type { Problem } from '../problem.ts';
import { keyIdsOf, withKeysFilled } from '../servers/key-reference.ts';
import { withoutLauncher } from '../servers/launcher.ts';
import { limitPath } from '../servers/limits.ts';
import { dialectOf, readEntry } from '../servers/read-entry.ts';
import type { StdioServer } from '../servers/server.ts';
import { piecesOfFolder, type ValuePiece } from '../servers/values.ts';
import { triesBothTransports } from '../servers/write-entry.ts';

export interface LocalConnection {
  transport: 'stdio';
  command: string;
  args: string[];
  /** Its PATH is worked out from `launch` and `entryPath`. */
  env: Environment;
  entryPath?: string;
  cwd: string;
  /** The folder that the entry sets. `isFolderSure` when the agent is known to use it. */
  folder?: string;
  isFolderSure: boolean;
  /** False when the agent may start the server in a folder other than `cwd`, as when no project is given. */
  isStartKnown: boolean;
  launch: LaunchFacts;
  /** The command, unsplit, when it is all of the entry's command line. */
  loneCommand?: string;
  /** The arguments that the entry quotes for cmd.exe. */
  quotedArgs: readonly string[];
  /** The name of the agent's own command. */
  agentCommand?: string;
}

export interface RemoteConnection {
  transport: 'http' | 'sse';
  url: string;
  headers: Record<string, string>;
  /** The agent's entry does not name the transport, so it tries SSE when HTTP fails. */
  triesSse: boolean;
}

export interface PreparedConnection {
  connection: LocalConnection | RemoteConnection;
  /** To mask in whatever the server says. */
  secrets: string[];
  /** Variables that the entry uses and that are not set. */
  unset: string[];
  /** It uses something that only the agent can fill in, such as an editor's prompt. */
  needsAgent: boolean;
  /** Why the server would not get a key from the keychain. */
  keyProblem?: Problem;
}

/** The texts of a local entry that may hold a path. */
export function wordsOfConnection(entry: Entry, { command, args, folder = '', env }: LocalConnection): string[] {
  const { server } = asLoaded(entry);
  const names = Object.keys(server?.transport === 'stdio' ? server.env : {}).filter((name) => name !== 'PATH');
  return [command, ...args, folder, ...names.map((name) => env[name] ?? '')];
}

const FEW_VARIABLES =
  /^(HOME|LOGNAME|PATH|SHELL|TERM|USER|LANG|TMPDIR|APPDATA|LOCALAPPDATA|HOMEDRIVE|HOMEPATH|PATHEXT|COMSPEC|PROCESSOR_ARCHITECTURE|PROGRAMFILES|SYSTEMDRIVE|SYSTEMROOT|TEMP|TMP|USERNAME|USERPROFILE)$/i;

/** The secrets in the host's own environment, which any program that it starts may print. */
export function inheritedSecrets({ env }: ReadHost): string[] {
  return Object.entries(env).flatMap(([name, value = '']) =>
    isSecretName(name) && name !== 'PWD' && name !== 'OLDPWD' && value.length >= 8 ? [value] : [],
  );
}

export function inheritedEnvironment(host: ReadHost, mcp: McpFacts | undefined): Environment {
  const { variables, alsoPasses } = launchFactsOf(mcp);
  const isPassed = (name: string): boolean | undefined =>
    FEW_VARIABLES.test(name) || (variables === 'all' ? !mcp?.withholds?.test(name) : alsoPasses?.test(name));
  return Object.fromEntries(Object.entries(host.env).filter(([name]) => isPassed(name)));
}

function localConnection(
  host: ReadHost,
  entry: Entry,
  expanded: StdioServer,
  written: string | undefined,
  quotedArgs: readonly string[],
): LocalConnection {
  const server = withoutLauncher(expanded);
  const { location, project } = entry.file;
  const { mcp, commands } = location.agent;
  const launch = launchFactsOf(mcp);
  const paths = pathsOf(host);
  const withHome = (text: string, field: 'command' | 'folder'): string =>
    launch.tildeIn?.includes(field) ? text.replace(/^~(?=$|[\\/])/, () => host.home) : text;
  const isSplit = launch.splitsCommand && server === expanded && !server.keyLauncher;
  const line = isSplit && hasInlineArguments(server.command) ? splitCommand(server.command) : undefined;
  const [command = '', ...args] = [...(line ?? [withHome(server.command, 'command')]), ...(server.args as string[])];
  const ownEnv = { ...location.plugin?.env, ...server.env } as Environment;
  const own = Object.entries(ownEnv).filter(([name]) => !mcp?.dropsEnv?.test(name));
  const env = withVariables({ ...host, env: inheritedEnvironment(host, mcp) }, Object.fromEntries(own));
  const folder = written && !launch.ignoresFolder ? withHome(written, 'folder') : undefined;
  const opened = project ?? (mcp?.project && !launch.startsAtHome ? entry.seenFrom : undefined);
  return {
    transport: 'stdio',
    command,
    args,
    env,
    entryPath: launch.usesSdk ? ownEnv.PATH : variable({ ...host, env: ownEnv }, 'PATH'),
    cwd: paths.resolve(opened ?? host.home, folder ?? '.'),
    folder,
    isFolderSure: limitPath(location, entry.form, 'folder') !== undefined,
    isStartKnown: !launch.isAssumed && (opened !== undefined || paths.isAbsolute(folder ?? '')),
    launch,
    loneCommand: expanded.args.length === 0 && !expanded.keyLauncher ? expanded.command : undefined,
    quotedArgs,
    agentCommand: commands?.[0]?.name,
  };
}

/** Undefined when the agent does not understand the entry. */
export function prepareConnection(host: ReadHost, given: Entry): PreparedConnection | undefined {
  const entry = asLoaded(given);
  const { raw, server: written, form } = entry;
  const { location, project = entry.seenFrom } = entry.file;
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
    quoted: [] as string[],
    needsAgent: valueAt(raw.value, ['envFile']) !== undefined,
  };

  function expand(piece: ValuePiece): string {
    if (piece.kind === 'text') {
      if (dialect.variables?.quotesSpaces && piece.raw !== piece.text) found.quoted.push(piece.text);
      return piece.text;
    }
    const value =
      piece.kind === 'variable' ? (variable(host, piece.name) ?? piece.fallback) : editorVariables.get(piece.raw);
    if (piece.kind === 'other' || (mcp?.hasSecretStore && value === undefined))
      found.needsAgent ||= value === undefined;
    else if (value === undefined) found.unset.add(piece.name);
    else if (!FEW_VARIABLES.test(piece.name) && value.length >= 4) found.used.add(value);
    return value ?? (piece.kind === 'variable' && dialect.variables?.unset === 'empty' ? '' : piece.raw);
  }

  const read = readEntry(dialect, raw.name, raw.value, (pieces) => pieces.map(expand).join(''))?.server;
  if (!read || !written) return undefined;
  const server = withKeysFilled({ ...read, secrets: written.secrets }, entry.keys ?? new Map());
  const writtenFolder = valueAt(raw.value, limitPath(location, form, 'folder') ?? ['cwd']);
  const ownFolder = piecesOfFolder(dialect.variables, writtenFolder)?.map(expand).join('');
  const connection: PreparedConnection['connection'] =
    server.transport === 'stdio'
      ? localConnection(host, entry, server, ownFolder, found.quoted)
      : {
          transport: server.transport,
          url: server.url,
          headers: server.headers as Record<string, string>,
          triesSse: triesBothTransports(location),
        };
  return {
    connection,
    // Finding these is most of the work, and a checkup needs them only for an entry that has a fault.
    get secrets() {
      return [
        ...hiddenValuesOf(server),
        ...keyIdsOf(read)
          .flatMap((id) => spellingsOf(entry.keys?.get(id) ?? ''))
          .filter(({ length }) => length >= 4),
        ...[...found.used].flatMap(spellingsOf).filter(({ length }) => length >= 4),
        ...inheritedSecrets(host),
      ];
    },
    unset: [...found.unset],
    needsAgent: found.needsAgent,
    keyProblem: entry.keyProblem,
  };
}
