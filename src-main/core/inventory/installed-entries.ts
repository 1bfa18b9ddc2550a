// Entries that start something which Patchbay installed, and the commands that they stand in for.
import { valueAt } from '../formats/data.ts';
import { installIdsIn } from '../host/data-folder.ts';
import type { ReadHost } from '../host/host.ts';
import { unbridged } from '../runtimes/bridge.ts';
import type { PlacedServer } from '../servers/identity.ts';
import { readLimits } from '../servers/limits.ts';
import { literalParts, type Server, type StdioServer, type Value } from '../servers/server.ts';
import { type Install, readInstall } from '../store/installs.ts';
import type { Entry } from './entry.ts';

function idsIn(word: Value): string[] {
  return literalParts(word).flatMap(installIdsIn);
}

function wordsOf(server: Server | undefined): Value[] {
  return server?.transport === 'stdio' ? [server.command, ...server.args] : [];
}

/** The place of the word that starts the install: -1 for the command, or that of an argument. */
export function startWordAt(server: StdioServer, install: Install): number {
  return wordsOf(server).findIndex((word) => idsIn(word).includes(install.id)) - 1;
}

export function leadsToInstall(server: Server): boolean {
  return wordsOf(server).flatMap(idsIn).length > 0;
}

/** Undefined when the server does not start this install, or the install is no package. */
export function originalOf(server: Server, install: Install | undefined): Server | undefined {
  const [command, ...words] = install?.command ?? [];
  if (!install || command === undefined || server.transport !== 'stdio' || startWordAt(server, install) < -1)
    return undefined;
  // Where cmd.exe would cut the runtime's path, it goes by name, with its folder on the entry's PATH.
  const { PATH: _, ...others } = server.env;
  const env = /^[^\\/]+\.exe$/i.test(server.command) ? others : server.env;
  const original = {
    ...server,
    command,
    args: [...words, ...server.args.slice(startWordAt(server, install) + 1)],
    env,
  };
  return (install.isBridge && unbridged(original)) || original;
}

/** An installed copy is the same server as one that its runner starts. */
export function meantBy({ original, server }: Entry): Server | undefined {
  return original ?? server;
}

/** The same, with what tells it from another project's server of the same relative path. */
export function placedBy(entry: Entry): PlacedServer | undefined {
  const { file, form, raw } = entry;
  const server = meantBy(entry);
  const folder = readLimits(file.location, form, raw.value).folder ?? valueAt(raw.value, ['cwd']);
  return (
    server && {
      ...server,
      startsIn: typeof folder === 'string' && /^([\\/]|[a-z]:)/i.test(folder) ? folder : file.project,
    }
  );
}

async function withInstall(host: ReadHost, entry: Entry): Promise<Entry> {
  const installs = await Promise.all(
    wordsOf(entry.server)
      .flatMap(idsIn)
      .map((id) => readInstall(host, id)),
  );
  const install = installs.find((found) => found && ['npm', 'pypi', 'bundle'].includes(found.kind));
  if (install) return { ...entry, install, original: originalOf(entry.server as Server, install) };
  return installs.includes(undefined) ? { ...entry, isInstallGone: true } : entry;
}

/** In the same order. Nothing is read for an entry that does not lead into the data folder. */
export function withInstalls(host: ReadHost, entries: readonly Entry[]): Promise<Entry[]> {
  return Promise.all(entries.map((entry) => withInstall(host, entry)));
}
