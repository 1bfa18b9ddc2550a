// Gets the addon for Credential Manager with npm, which has the user's registry and login, and knows its Node.js's
// processor. Only the one file is kept, beside the launcher, so it goes when that does.
import { digest } from '../../hash.ts';
import { type Host, pathsOf } from '../../host/host.ts';
import { addonPath } from '../../keychain/windows.ts';
import { fail } from '../../problem.ts';
import { KEYRING_HASHES, KEYRING_PACKAGE } from '../../runtimes/keyring-addon.ts';
import { writeOwnFile } from '../keychain-writes.ts';
import { type InstallerRun, runInstaller } from './installer.ts';
import { installArguments, startNpmProject } from './npm.ts';
import type { InstallResult } from './stage.ts';

const MAX_ADDON_BYTES = 16 << 20;

export async function installKeyringAddon(host: Host, given: InstallerRun): Promise<InstallResult<undefined>> {
  const { name, spec } = KEYRING_PACKAGE;
  const run = await startNpmProject(host, { request: KEYRING_PACKAGE, env: {} }, given);
  const installed = await runInstaller(host, run, installArguments(KEYRING_PACKAGE, ['--include=optional']));
  if (!installed.ok) return installed;
  for (const [processor, sha256] of Object.entries(KEYRING_HASHES)) {
    const build = `win32-${processor}-msvc`;
    const path = pathsOf(host).join(run.stage.folder, 'node_modules', `${name}-${build}`, `keyring.${build}.node`);
    const bytes = await host.files.read(path, MAX_ADDON_BYTES);
    if (bytes && (await digest(bytes)) === sha256) return writeOwnFile(host, addonPath(host), bytes);
  }
  const message = `${spec} came without its addon for Windows, or with one whose SHA-256 differs.`;
  return fail('hash-mismatch', message, 'It is not used. Try again, or on another network.');
}
