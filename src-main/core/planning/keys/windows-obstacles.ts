// Why an entry on Windows cannot use the launcher.
import { launchFactsOf } from '../../catalog/launch-facts.ts';
import { createCommandFinder } from '../../host/find-command.ts';
import { type Environment, type ReadHost, variable } from '../../host/host.ts';
import type { EntryList } from '../../inventory/entry-list.ts';
import { CMD_CODE, IS_CMD } from '../../keychain/windows-launcher.ts';
import { findKeys } from '../../masking/find-keys.ts';
import { shellPath, withEntryPath } from '../../runtimes/search-path.ts';
import { goesThroughCmd, hasSpace } from '../../runtimes/windows-shell.ts';
import type { KeyLauncher, RemoteServer, Server, StdioServer } from '../../servers/server.ts';

/** Agents run the helper for headers with cmd.exe, where quotes protect all but these. */
function forRemote(server: RemoteServer, { program, script }: KeyLauncher): string | undefined {
  const words = [program, script, ...findKeys(server).map(({ text, key }) => text.replaceAll(key, ''))];
  return words.some((word) => /["%]|\\$/.test(word)) ? 'cmd.exe would change the command for its headers' : undefined;
}

async function forLocal(
  host: ReadHost,
  { location }: EntryList,
  server: StdioServer,
  { program, script }: KeyLauncher,
): Promise<string | undefined> {
  if (/\.([cm]?js|py|ps1|vbs|sh)$/i.test(server.command))
    return 'its command is a script, and only the agent knows which program runs it';
  const unsafe = IS_CMD.test(server.command) ? CMD_CODE : /\.exe$/i.test(server.command) ? undefined : /[\r\n]/;
  if (findKeys(server).some(({ field, key }) => field === 'args' && unsafe?.test(key)))
    return 'the key is an argument, and has a character that cmd.exe would not pass on';
  const facts = launchFactsOf(location.agent.mcp);
  if (!goesThroughCmd(host, facts)) return undefined;
  if (CMD_CODE.test(program + script) || (facts.windows === 'unquoted' && hasSpace(script)))
    return 'it starts servers through cmd.exe, which would cut the path of your user folder';
  if (program !== 'node.exe') return undefined;
  const own = variable({ ...host, env: server.env as Environment }, 'PATH');
  const { forCommand } = withEntryPath(host, facts, shellPath(host), typeof own === 'string' ? own : undefined);
  const found = await createCommandFinder(host).within(forCommand).find(program);
  return found.length > 0
    ? undefined
    : 'it starts servers through cmd.exe, which needs Node.js on PATH for the launcher';
}

export async function whyPlainOnWindows(
  host: ReadHost,
  file: EntryList,
  server: Server,
  keyLauncher: KeyLauncher,
): Promise<string | undefined> {
  if (host.platform !== 'win32') return undefined;
  return server.transport === 'stdio' ? forLocal(host, file, server, keyLauncher) : forRemote(server, keyLauncher);
}
