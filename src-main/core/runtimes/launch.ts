// Makes a command that works in a terminal also work from an agent that was started by double-click.
import { type CommandFinder, type CommandMatch, createCommandFinder, splitSearchPath } from '../host/find-command.ts';
import { exists, isInside, pathsOf, type ReadHost } from '../host/host.ts';
import { isBatchFile, programFor } from '../host/windows-shim.ts';
import { maskText } from '../masking/mask-text.ts';
import { fail, type Outcome, type Problem, succeed } from '../problem.ts';
import { literalParts, type Server, type StdioServer, type Value } from '../servers/server.ts';
import {
  commandNotFound,
  desktopPath,
  interpreterOf,
  isOldNode,
  isPath,
  matchesFor,
  nodeVersionOf,
  OLDEST_NODE,
  whyTemporary,
} from './runtime.ts';

export interface Launch {
  server: StdioServer;
  warnings: Problem[];
  /** What was done to the command, as a sentence. */
  note?: string;
  /** The command as it was given starts from the desktop too. */
  startsAsGiven: boolean;
}

interface Choice {
  command: CommandMatch;
  /** The name that the command's script looks up on PATH, and what we found for it. */
  needs?: string;
  interpreter?: CommandMatch;
  nodeVersion?: string;
  /** Another interpreter is beside the command, so this one is the last resort. */
  isFallback?: boolean;
}

const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin', '/usr/sbin', '/sbin'];

async function choicesFor(host: ReadHost, finder: CommandFinder, command: CommandMatch): Promise<Choice[]> {
  const { dirname, basename } = pathsOf(host);
  if (/^node(\.exe)?$/i.test(basename(command.path)))
    return [{ command, nodeVersion: await nodeVersionOf(host, command) }];
  const needs = await interpreterOf(host, command.path);
  if (!needs) return [{ command }];
  // The one beside the command is the one that it was installed with.
  const beside = await matchesFor(host, finder, `./${needs}`, dirname(command.path));
  const found = [...beside, ...(await finder.find(needs))].filter((match) => match.executable);
  const choices = found.map(async (interpreter) => {
    return {
      command,
      needs,
      interpreter,
      isFallback: beside.length > 0 && !beside.includes(interpreter),
      nodeVersion: needs === 'node' ? await nodeVersionOf(host, interpreter) : undefined,
    };
  });
  return found.length > 0 ? Promise.all(choices) : [{ command, needs }];
}

/** fnm's folder for one terminal is a link to a lasting one. */
async function lasting(host: ReadHost, match: CommandMatch): Promise<CommandMatch> {
  if (!match.path.includes('fnm_multishells')) return match;
  const { dirname, basename, join } = pathsOf(host);
  const folder = await host.files.realPath(dirname(match.path));
  return folder ? { ...match, path: join(folder, basename(match.path)) } : match;
}

function warningsFor({ command, needs, interpreter, nodeVersion }: Choice): Problem[] {
  const warnings: Problem[] = [];
  const { path } = command;
  const temporary = whyTemporary(path);
  if (temporary) {
    const message = `${path} is ${temporary}, and will be gone later.`;
    warnings.push({ code: 'temporary-path', message, hint: 'Install the program in a lasting place first.', path });
  }
  if (!command.executable) {
    const hint = 'Give it permission to execute, or start it through its runtime.';
    warnings.push({ code: 'command-not-executable', message: `${path} is not marked as a program.`, hint, path });
  }
  if (needs && !interpreter) warnings.push(commandNotFound(needs));
  if (isOldNode(nodeVersion)) {
    const message = `The newest Node.js found is ${nodeVersion}, and most servers need ${OLDEST_NODE} or later.`;
    warnings.push({ code: 'old-node', message, hint: 'Install a current Node.js, from nodejs.org.' });
  }
  return warnings;
}

/** An agent starts the server in another folder, and without a shell to expand `~`. */
async function anchored(host: ReadHost, value: Value): Promise<Value> {
  if (typeof value !== 'string') return value;
  const paths = pathsOf(host);
  if (/^~[\\/]/.test(value)) return paths.join(host.home, value.slice(2));
  const isRelativeFile = /^\.\.?[\\/]|\.([cm]?[jt]s|py|jar)$/.test(value) && !paths.isAbsolute(value);
  const path = paths.resolve(host.cwd, value);
  return isRelativeFile && (await exists(host, path)) ? path : value;
}

function withFirstOnPath(host: ReadHost, server: StdioServer, folder: string): StdioServer {
  const own = server.env.PATH;
  if (own !== undefined && typeof own !== 'string') {
    const prefix = own.prefix?.startsWith(`${folder}:`) ? own.prefix : `${folder}:${own.prefix ?? ''}`;
    return { ...server, env: { ...server.env, PATH: { ...own, prefix } } };
  }
  const system = host.platform === 'darwin' ? ['/opt/homebrew/bin', ...SYSTEM_PATH] : SYSTEM_PATH;
  const folders = new Set([folder, ...(own === undefined ? system : splitSearchPath(host, own))]);
  return { ...server, env: { ...server.env, PATH: [...folders].join(':') } };
}

/** For a user's own files: absolute paths, and the right runtime first on the server's PATH. */
export async function resolveLaunch(
  host: ReadHost,
  given: StdioServer,
  finder: CommandFinder = createCommandFinder(host),
): Promise<Launch> {
  const { dirname } = pathsOf(host);
  const wanted = String(await anchored(host, given.command));
  const matches = await Promise.all(
    (await matchesFor(host, finder, wanted, host.cwd)).map((match) => lasting(host, match)),
  );
  const choices = (await Promise.all(matches.map((match) => choicesFor(host, finder, match)))).flat();
  choices.sort((a, b) => Number(a.isFallback ?? false) - Number(b.isFallback ?? false));
  const choice = choices.find((option) => warningsFor(option).length === 0) ?? choices[0];
  if (!choice) return { server: given, warnings: [commandNotFound(maskText(given.command))], startsAsGiven: true };

  const program = (await programFor(host, finder, choice.command.path)) ?? { file: choice.command.path, args: [] };
  const args = await Promise.all(given.args.map((value) => anchored(host, value)));
  let server: StdioServer = { ...given, command: program.file, args: [...program.args, ...args] };

  const { PATH } = given.env;
  const searched = typeof PATH === 'string' ? splitSearchPath(host, PATH) : desktopPath(host);
  const desktop = finder.within(searched);
  const desktopFinds = async (name: string, match: CommandMatch): Promise<boolean> =>
    (await desktop.find(name))[0]?.realPath === match.realPath;
  const { needs, interpreter, nodeVersion } = choice;
  const needsPath = needs && interpreter && host.platform !== 'win32' && !(await desktopFinds(needs, interpreter));
  if (needsPath) server = withFirstOnPath(host, server, dirname((await lasting(host, interpreter)).path));

  const isFound = isPath(given.command)
    ? given.command === choice.command.path
    : await desktopFinds(given.command, choice.command);
  const startsAsGiven = isFound && !needsPath && args.every((value, index) => value === given.args[index]);
  const runtime = nodeVersion ? `, with Node.js ${nodeVersion}` : '';
  const isChanged = server.command !== given.command || !startsAsGiven;
  const note = `The command is written as ${server.command}${runtime}, so that it also starts outside a terminal.`;
  const temporaryArguments = args.flatMap((value) =>
    typeof value === 'string' && whyTemporary(value)
      ? warningsFor({ command: { ...choice.command, path: value, executable: true } })
      : [],
  );
  return {
    server,
    warnings: [...warningsFor(choice), ...temporaryArguments],
    startsAsGiven,
    ...(isChanged && { note }),
  };
}

/** For a project's files, which other computers share: the command stays as it is. */
export async function portableLaunch(
  host: ReadHost,
  server: StdioServer,
  project: string,
  finder?: CommandFinder,
): Promise<Launch> {
  const { warnings } = await resolveLaunch({ ...host, cwd: project }, server, finder);
  if (pathsOf(host).isAbsolute(server.command) && isInside(host, host.home, server.command)) {
    const message = 'The command is in your own home folder, so it will not work for others who use this project.';
    warnings.push({ code: 'command-not-portable', message, hint: 'Use a command name that they also have.' });
  }
  return { server, warnings, startsAsGiven: true };
}

export function isBatchCommand(host: Pick<ReadHost, 'platform'>, server: Server): server is StdioServer {
  if (server.transport !== 'stdio' || host.platform !== 'win32') return false;
  return isBatchFile(host, server.command) || /^(npx|npm|pnpm|pnpx|yarn|corepack)$/i.test(server.command);
}

/** For an agent that cannot start a batch file by itself. */
export function withCmdWrapper(server: StdioServer): Outcome<StdioServer> {
  const words = [server.command, ...server.args].flatMap(literalParts);
  // With a quoted command and a quoted argument, cmd.exe also strips the wrong pair of quotes.
  const isMisquoted = /\s/.test(server.command) && words.slice(1).some((word) => /\s/.test(word));
  if (isMisquoted || words.some((word) => /[&|<>^%"\r\n]/.test(word))) {
    return fail(
      'value-would-change',
      'This agent starts the command through cmd.exe, which would read part of an argument as code.',
      'Give the full path of an .exe, such as node.exe, as the command, or move that value to a variable.',
    );
  }
  return succeed({ ...server, command: 'cmd', args: ['/c', server.command, ...server.args] });
}
