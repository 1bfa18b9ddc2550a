// Translates an edit of a server's original command or address for an entry that starts an install.
import { sameData } from '../formats/data.ts';
import type { Entry } from '../inventory/entry.ts';
import { startWordAt } from '../inventory/installed-entries.ts';
import { bridged, clientArgumentsIn } from '../runtimes/bridge.ts';
import { withoutWrapper } from '../servers/launcher.ts';
import { isForRemote, type Patch, patchedServer } from '../servers/patch-entry.ts';
import type { RemoteServer, StdioServer } from '../servers/server.ts';

/** A new address or header becomes the bridge's arguments and variables. */
function forBridge(server: StdioServer, original: RemoteServer, patch: Patch): Patch {
  const wanted = patchedServer(original, patch) as RemoteServer;
  const [before, after] = [bridged(original), bridged(wanted)];
  const { port, flags } = clientArgumentsIn(server.args);
  const dropped = Object.keys(before.env).map((name) => [name, null]);
  const args = [...after.args.toSpliced(after.args.indexOf(wanted.url) + 1, 0, ...port), ...flags];
  return {
    command: after.command,
    args,
    env: { ...Object.fromEntries(dropped), ...after.env },
    secrets: patch.secrets,
  };
}

/** A command line that still names the same package keeps starting the install. */
export function forInstalledEntry({ server: written, original, install }: Entry, given: Patch): Patch {
  const server = written && withoutWrapper(written);
  if (server?.transport !== 'stdio' || !original || !install?.command) return given;
  const patch = original.transport !== 'stdio' && isForRemote(given) ? forBridge(server, original, given) : given;
  if (patch.command === undefined && patch.args === undefined) return patch;
  const [runner, ...words] = install.command;
  const ownAt = startWordAt(server, install) + 1;
  const { command = runner, args = [...words, ...server.args.slice(ownAt)] } = patch;
  if (command !== runner || !sameData(args.slice(0, words.length), words)) return { ...patch, command, args };
  return { ...patch, command: undefined, args: [...server.args.slice(0, ownAt), ...args.slice(words.length)] };
}
