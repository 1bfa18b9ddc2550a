// Whether a command would start, as far as the disk can tell.
import {
  type CommandFinder,
  type CommandMatch,
  createCommandFinder,
  firstExecutable,
  searchPathOf,
} from '../host/find-command.ts';
import { exists, pathsOf, type ReadHost } from '../host/host.ts';
import { type Program, programFor } from '../host/windows-shim.ts';
import type { Problem } from '../problem.ts';
import {
  commandNotFound,
  interpreterOf,
  isOldNode,
  isPath,
  matchesFor,
  nodeVersionOf,
  OLDEST_NODE,
  whyTemporary,
} from '../runtimes/runtime.ts';
import type { LocalConnection } from './connection.ts';

export interface LaunchCheck {
  /** Absent when it cannot be started at all. */
  program?: Program;
  problem?: Problem;
  /** Writing the command out in full would cure the problem. */
  isCurable?: boolean;
}

export type CheckLaunch = (connection: LocalConnection) => Promise<LaunchCheck>;

function onlyInTerminal(name: string, found: CommandMatch): LaunchCheck {
  const problem = {
    code: 'command-only-in-terminal',
    message: `The agent does not find ${name}, which is at ${found.path}: that folder is not on the agent’s PATH.`,
    hint: 'Write the command’s full path, with its runtime’s folder on the server’s PATH.',
  };
  return { problem, isCurable: true };
}

function cached<T>(store: Map<string, T>, key: string, make: () => T): T {
  const value = store.get(key) ?? make();
  store.set(key, value);
  return value;
}

async function missingScript(host: ReadHost, { command, args, cwd }: LocalConnection): Promise<Problem | undefined> {
  // Its arguments are paths of another system.
  if (/(^|[\\/])wsl(\.exe)?$/i.test(command)) return undefined;
  const script = args.find((word) => !word.startsWith('-'));
  if (script === undefined || !/^([A-Za-z]:|\.{1,2}|~)?[\\/].*\.([cm]?[jt]s|py|jar)$/.test(script)) return undefined;
  if (await exists(host, pathsOf(host).resolve(cwd, script))) return undefined;
  return {
    code: 'script-not-found',
    message: `The server’s file ${script} does not exist.`,
    hint: 'Reinstall the server, or give the file’s full path.',
  };
}

/** Remembers folders and commands, since hundreds of entries share a few. */
export function createLaunchCheck(host: ReadHost): CheckLaunch {
  const everywhere = createCommandFinder(host);
  const finders = new Map<string, CommandFinder>();
  const results = new Map<string, Promise<LaunchCheck>>();

  async function notFound(name: string): Promise<LaunchCheck> {
    const elsewhere = isPath(name) ? undefined : await firstExecutable(everywhere, name);
    if (elsewhere) return onlyInTerminal(name, elsewhere);
    if (host.platform !== 'win32' || !name.startsWith('/')) return { problem: commandNotFound(name) };
    const hint = 'If it is inside WSL, make the command wsl.exe, with this path as its first argument.';
    return { problem: { ...commandNotFound(name), hint } };
  }

  async function checkNode(node: CommandMatch, program: Program): Promise<LaunchCheck> {
    const version = await nodeVersionOf(host, node);
    if (!isOldNode(version)) return { program };
    const others = await Promise.all((await everywhere.find('node')).map((other) => nodeVersionOf(host, other)));
    const newer = others.find((other) => other !== undefined && !isOldNode(other));
    const message = `The agent would run this with Node.js ${version}, and most servers need ${OLDEST_NODE} or later.`;
    const hint = newer
      ? `Use Node.js ${newer}, which is also installed.`
      : 'Install a current Node.js, from nodejs.org.';
    return { program, problem: { code: 'old-node', message, hint }, isCurable: newer !== undefined };
  }

  async function checkCommand(finder: CommandFinder, { command, cwd }: LocalConnection): Promise<LaunchCheck> {
    const matches = await matchesFor(host, finder, command, cwd);
    const match = matches.find(({ executable }) => executable) ?? matches[0];
    if (!match) return notFound(command);
    const { path } = match;
    if (!match.executable) {
      const hint = 'Give it permission to execute, or start it through its runtime.';
      return { problem: { code: 'command-not-executable', message: `${path} is not marked as a program.`, hint } };
    }
    const program = (await programFor(host, finder, path)) ?? { file: path, args: [] };
    const needs = host.platform === 'win32' ? undefined : await interpreterOf(host, path);
    const runtime = needs ? (await finder.find(needs)).find(({ executable }) => executable) : match;
    if (!runtime) return notFound(needs ?? command);
    const temporary = whyTemporary(command);
    if (temporary) {
      const message = `The command is ${temporary}, and will be gone later.`;
      return {
        program,
        problem: { code: 'temporary-path', message, hint: 'Install it in a lasting place, and set it up again.' },
      };
    }
    return /^node(\.exe)?$/i.test(pathsOf(host).basename(runtime.path)) ? checkNode(runtime, program) : { program };
  }

  return async (connection) => {
    const folders = searchPathOf({ ...host, env: connection.env });
    const finder = cached(finders, folders.join('\0'), () => createCommandFinder(host, folders, []));
    const key = [connection.command, connection.cwd, ...folders].join('\0');
    const result = await cached(results, key, () => checkCommand(finder, connection));
    return result.problem ? result : { ...result, problem: await missingScript(host, connection) };
  };
}
