// The reverse of resolving a launch: a command that another computer can find for itself.
import { createCommandFinder } from '../host/find-command.ts';
import { pathsOf, type ReadHost } from '../host/host.ts';
import { type Server, withoutNodeInFront } from '../servers/server.ts';
import { isPath } from './runtime.ts';

/** Any copy of one of these starts a server alike. A Python is not among them, since each has its own packages. */
const LAUNCHERS = /^(node|npx|npm|pnpm|pnpx|yarn|bun|bunx|deno|uv|uvx|pipx|docker|podman|java|dotnet|dnx)$/i;

async function bareCommand(host: ReadHost, command: string): Promise<string> {
  const name = pathsOf(host)
    .basename(command)
    .replace(/\.(exe|cmd|bat)$/i, '');
  if (!isPath(command) || LAUNCHERS.test(name)) return isPath(command) ? name : command;
  const [found] = await createCommandFinder(host).find(name);
  return found?.path === command ? name : command;
}

export async function withBareCommand(host: ReadHost, server: Server): Promise<Server> {
  if (server.transport !== 'stdio') return server;
  const { command: program, args } = withoutNodeInFront(server);
  const command = await bareCommand(host, program);
  if (command === server.command) return server;
  // A PATH that starts in the command's own folder was there to find its runtime.
  const { PATH, ...others } = server.env;
  const isResolved =
    typeof PATH === 'string' && PATH.split(pathsOf(host).delimiter)[0] === pathsOf(host).dirname(server.command);
  return { ...server, command, args, env: isResolved ? others : server.env };
}
