// How an entry names the launcher that fills in its keys: in front of a local server's command, or as a remote
// server's helper for headers. Reading an entry takes it off, so that all other code sees the server behind it.

import type { RemoteForm } from '../catalog/mcp-facts.ts';
import type { Data } from '../formats/data.ts';
import { mapValues } from '../map-values.ts';
import { keyIdsIn } from './key-reference.ts';
import type { KeyLauncher, RemoteServer, Server, Values } from './server.ts';

const SCRIPT = /^(\/|[a-z]:\\).*[\\/]patchbay[\\/]keychain[\\/]launch\.(sh|cjs)$/i;
const PROGRAM = /^\/bin\/sh$|(^|\\)node\.exe$/i;

export function asKeyLauncher(program: unknown, script: unknown): KeyLauncher | undefined {
  const isOurs = typeof program === 'string' && typeof script === 'string' && SCRIPT.test(script);
  return isOurs && PROGRAM.test(program) ? { program, script } : undefined;
}

/** Whether a text has the launcher's path in it. The text may be a value or a whole file. */
export function namesKeyLauncher(text: string): boolean {
  return /patchbay[\\/]+keychain[\\/]+launch\./i.test(text);
}

/** The server as its agent starts it. */
export function withKeyLauncher<Given extends Server>(server: Given): Given {
  if (server.transport !== 'stdio' || !server.keyLauncher) return server;
  const { program, script } = server.keyLauncher;
  return { ...server, keyLauncher: undefined, command: program, args: [script, server.command, ...server.args] };
}

export function withoutKeyLauncher<Given extends Server>(server: Given): Given {
  if (server.transport !== 'stdio') return server;
  const [script, command, ...args] = server.args;
  const keyLauncher = asKeyLauncher(server.command, script);
  return keyLauncher && typeof command === 'string' ? { ...server, keyLauncher, command, args } : server;
}

/** The shell command that prints the headers which refer to keys. The agent puts them over those in the entry. */
export function headersHelperOf({ keyLauncher, headers }: RemoteServer): string | undefined {
  if (!keyLauncher) return undefined;
  const { program, script } = keyLauncher;
  const quoted = (word: string): string =>
    script.startsWith('/') ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
  const referring = Object.entries(headers).flatMap(([name, value]) =>
    typeof value === 'string' && keyIdsIn(value).length > 0 ? [name, value] : [],
  );
  return [quoted(program), quoted(script), '--headers', ...referring.map(quoted)].join(' ');
}

function withWinnerChanged({ winsOverHelper }: RemoteForm, headers: Values, change: (text: string) => string): Values {
  return mapValues(headers, (value, name) =>
    name.toLowerCase() === winsOverHelper && typeof value === 'string' && keyIdsIn(value).length > 0
      ? change(value)
      : value,
  );
}

/**
 * Where the agent would send a reference in place of the helper's key, a final line break makes it skip that value.
 * Deleting the header would do too, but restoring the key could then not give the user's text back.
 */
export function yieldingToHelper(form: RemoteForm, headers: Values): Values {
  return withWinnerChanged(form, headers, (text) => `${text}\n`);
}

export function withoutYielding(form: RemoteForm, headers: Values): Values {
  return withWinnerChanged(form, headers, (text) => text.replace(/\n$/, ''));
}

/** Undefined for a helper that is the user's own. */
export function keyLauncherInHelper(helper: Data | undefined): KeyLauncher | undefined {
  const [, , program, script] =
    (typeof helper === 'string' && /^(['"])(.+?)\1 \1(.+?)\1 --headers /.exec(helper)) || [];
  return asKeyLauncher(program, script?.replaceAll("'\\''", "'"));
}
