// The reverse of resolving a command: turns a full path back into a name that another computer can look up.
import { createCommandFinder } from '../host/find-command.ts';
import { pathsOf, type ReadHost } from '../host/host.ts';
import { type Server, withoutNodeInFront } from '../servers/server.ts';
import { isPath } from './runtime.ts';

/** Any copy of these programs starts a server the same way. Python is not listed: each copy has its own packages. */
const LAUNCHERS = /^(node|npx|npm|pnpm|pnpx|yarn|bun|bunx|deno|uv|uvx|pipx|docker|podman|java|dotnet|dnx)$/i;

async function bareCommand(host: ReadHost, command: string): Promise<string> {
  if (!isPath(command)) return command;
  const name = pathsOf(host)
    .basename(command)
    .replace(/\.(exe|cmd|bat)$/i, '');
  if (LAUNCHERS.test(name)) return name;
  const [found] = await createCommandFinder(host).find(name);
  return found?.path === command ? name : command;
}

export async function withBareCommand(host: ReadHost, server: Server): Promise<Server> {
  if (server.transport !== 'stdio') return server;
  const { command: program, args } = withoutNodeInFront(server);
  const command = await bareCommand(host, program);
  if (command === server.command) return server;
  // A PATH that starts with the command's folder was added only to find the runtime.
  const { PATH, ...others } = server.env;
  const isResolved =
    typeof PATH === 'string' && PATH.split(pathsOf(host).delimiter)[0] === pathsOf(host).dirname(server.command);
  return { ...server, command, args, env: isResolved ? others : server.env };
}
