// Windows' store, Credential Manager. Patchbay also runs on Bun and in other apps, so it loads no addon itself, and has
// Node.js do that as the launcher does.
import { valueAt } from '../formats/data.ts';
import { jsonIn } from '../formats/json-in-text.ts';
import { createCommandFinder } from '../host/find-command.ts';
import { exists, pathsOf, type ReadHost } from '../host/host.ts';
import { type Outcome, succeed } from '../problem.ts';
import type { Runtime } from '../runtimes/find-runtime.ts';
import { listInstalls } from '../store/installs.ts';
import { keychainFolder } from './folder.ts';
import { askStore, type KeyStore, SERVICE, unavailable } from './store.ts';
import { ADDON_FILE, WINDOWS_LAUNCHER } from './windows-launcher.ts';

const MOVE_AGAIN = 'Move the keys to the keychain again, which downloads it.';

const REFUSES = unavailable(
  'Credential Manager refused the request.',
  'Log in at the computer itself, since a remote shell may have no access to it. Or keep the key in the files.',
);

export function addonPath(host: ReadHost): string {
  return pathsOf(host).join(keychainFolder(host), ADDON_FILE);
}

/** The user's own Node.js, or else the one that Patchbay has downloaded or is to. Its npm gets the addon. */
export async function findLauncherNode(host: ReadHost): Promise<Runtime> {
  const { findNode } = await import('../runtimes/find-runtime.ts');
  const all = createCommandFinder(host);
  // Not every agent can start the batch file that a version manager may have in its place.
  const finder = { ...all, find: (name: string) => all.find(name === 'node' ? 'node.exe' : name) };
  return findNode({ host, finder, installs: await listInstalls(host), mayDownload: true }, [], true);
}

function doesNotLoad(host: ReadHost): Outcome<never> {
  return unavailable(
    `Credential Manager is reached through ${addonPath(host)}, which Node.js cannot load.`,
    'Install Microsoft’s Visual C++ Redistributable, which it needs. If you have that, delete the file and move the keys again.',
  );
}

/**
 * Gives the result of `call` for each id. In it, `entry` is that id's entry. The script goes on standard input, since
 * other programs can see arguments.
 */
async function askEach(host: ReadHost, ids: readonly string[], call: string): Promise<Outcome<unknown>> {
  if (!(await exists(host, addonPath(host))))
    return unavailable(`Credential Manager is reached through ${addonPath(host)}, which is missing.`, MOVE_AGAIN);
  const { program, step } = await findLauncherNode(host);
  if (step?.state === 'ready')
    return unavailable('Credential Manager is reached through Node.js, which is missing.', MOVE_AGAIN);
  const input = `const { Entry } = require(${JSON.stringify(addonPath(host))});
    const entries = ${JSON.stringify(ids)}.map((id) => new Entry('${SERVICE}', id));
    console.log(JSON.stringify({ results: entries.map((entry) => ${call}) }));`;
  // The user's options may load other code, which would see the keys.
  const result = await askStore(host, {
    file: program.path,
    args: ['-'],
    input,
    env: { ...host.env, NODE_OPTIONS: '' },
  });
  if (!result.ok) return result;
  const { exitCode, stdout, stderr } = result.value;
  if (exitCode === 0) return succeed(valueAt(jsonIn(stdout), ['results']));
  return stderr.includes('ERR_DLOPEN') ? doesNotLoad(host) : REFUSES;
}

export const credentialManager: KeyStore = {
  // Keys are stored as UTF-8. As a password, in UTF-16, half as much would fit.
  maxBytes: 2560,
  script: () => ({ name: 'launch.cjs', text: WINDOWS_LAUNCHER }),
  echo: ({ program }) => [program, '-p', 'process.argv.slice(1).concat(0).join(String.fromCharCode(0))'],

  async read(host, ids) {
    // Before the first key, the addon has not been downloaded.
    if (ids.length === 0) return succeed(new Map());
    const found = await askEach(host, ids, '((bytes) => bytes && Buffer.from(bytes).toString())(entry.getSecret())');
    if (!found.ok) return found;
    if (!Array.isArray(found.value)) return REFUSES;
    return succeed(new Map(found.value.flatMap((key, at) => (key === null ? [] : [[ids[at] as string, key]]))));
  },

  async write(host, id, key) {
    const done = await askEach(host, [id], `entry.setSecret(Buffer.from(${JSON.stringify(key)}))`);
    return done.ok ? succeed(undefined) : done;
  },

  async remove(host, id) {
    const done = await askEach(host, [id], 'entry.deleteCredential()');
    return done.ok ? succeed(undefined) : done;
  },
};
