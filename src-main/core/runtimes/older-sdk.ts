// Version 2 of Python's `mcp` package has no `mcp.server.fastmcp`, which most servers for version 1 import.
import type { Platform } from '../host/host.ts';
import type { Problem } from '../problem.ts';
import { withoutWrapper } from '../servers/launcher.ts';
import { parseCommand } from '../servers/parse-command.ts';
import { literalParts, type Server, type StdioServer } from '../servers/server.ts';

const MISSING_MODULE = /No module named ['"]?mcp\.server\.fastmcp\b/;

/** cmd.exe, which starts some agents' servers, would take `<` for a redirection. */
function olderSdkFor(platform: Platform): string {
  return platform === 'win32' ? 'mcp==1.*' : 'mcp<2';
}

/**
 * The server with `--with` for the older SDK, and without a wrapper. Undefined unless uv starts it, or when it asks for
 * a version of the SDK already.
 */
export function withOlderSdk(given: Server | undefined, platform: Platform): StdioServer | undefined {
  const server = given && withoutWrapper(given);
  if (server?.transport !== 'stdio') return undefined;
  const words = server.args.map((word) => literalParts(word).join('$'));
  const { program, hasRunner, runnerArgs } = parseCommand(server.command, words);
  if (!hasRunner || !/^uvx?$/.test(program)) return undefined;
  if (runnerArgs.some((word) => /^(--with=)?mcp(\[.*\])? ?[<=~]/.test(word))) return undefined;
  const at = program === 'uv' ? words.indexOf('run') + 1 : 0;
  return { ...server, args: server.args.toSpliced(at, 0, '--with', olderSdkFor(platform)) };
}

function nextStepFor(server: Server | undefined, platform: Platform): string {
  const sdk = `"${olderSdkFor(platform)}"`;
  if (withOlderSdk(server, platform))
    return `Start it with uv’s --with ${sdk}, before the name of its package or script.`;
  const bare = server && withoutWrapper(server);
  const { program } = parseCommand(bare?.transport === 'stdio' ? bare.command : '', []);
  if (program === 'pipx') return `Put --pip-args=${sdk} after “run”, and --no-cache the first time.`;
  if (/^(python[\d.]*|py)$/.test(program))
    return `Run ${program} -m pip install ${sdk} with the Python that starts the server.`;
  return `Run pip install ${sdk} in the server’s environment. If pipx installed it, run pipx inject --force PACKAGE ${sdk}.`;
}

/** `server` is the command as the user gave it, and `printed` what it wrote before it stopped. */
export function olderSdkCause(printed: string, server: Server | undefined, platform: Platform): Problem | undefined {
  if (!MISSING_MODULE.test(printed)) return undefined;
  const message =
    'The server was written for version 1 of Python’s mcp package, and version 2 lacks a part that it needs.';
  return { code: 'needs-older-sdk', message, hint: nextStepFor(server, platform) };
}
