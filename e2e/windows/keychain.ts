// What the tests of Credential Manager share: the real addon on the mirror, a look into the store, and Gemini CLI.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { extract } from 'tar';
import { cached, succeeds } from '../clients/cache.ts';
import { installClient } from '../clients/install.ts';
import { packReal } from '../mirror/tarballs.ts';
import { runProcess } from '../support/sandbox.ts';
import { type Home, NODE } from './home.ts';
import type { Wine } from './wine.ts';

export const KEYCHAIN = 'AppData/Local/Patchbay/keychain';

const PACKAGES = ['@napi-rs/keyring@2.1.3', '@napi-rs/keyring-win32-x64-msvc@2.1.3'];

async function unpacked(spec: string) {
  const cwd = await cached(spec.replace('/', '+'), async (target) => {
    fs.mkdirSync(target);
    await succeeds(`Getting ${spec}`, runProcess('npm', ['pack', '--silent', spec], { cwd: target }));
    await extract({ file: path.join(target, fs.readdirSync(target)[0]), cwd: target });
  });
  const folder = path.join(cwd, 'package');
  return { folder, manifest: JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8')) };
}

/** Gives the path of the addon's file. */
export async function publishAddon({ mirror }: Wine): Promise<string> {
  const packages = await Promise.all(PACKAGES.map(unpacked));
  mirror.publishTarballs(await packReal(packages));
  return path.join(packages[1].folder, packages[1].manifest.main);
}

/** The ids of our keys in Credential Manager, by Wine's own list. All users of one Wine share it. */
export async function storedIds(home: Home, pattern = /./): Promise<string[]> {
  const { stdout } = await home.run(['reg.exe', 'query', 'HKCU\\Software\\Wine\\Credential Manager']);
  return [...stdout.matchAll(/Generic: (\S+)\.patchbay/g)].flatMap(([, id]) => (pattern.test(id) ? [id] : []));
}

export function filesWith(home: Home, text: string): string[] {
  const names = fs.readdirSync(home.local('.'), { recursive: true, encoding: 'utf8' });
  const holds = (bytes: Buffer) => bytes.includes(text) || bytes.includes(text, 0, 'utf16le');
  return names.filter((name) => fs.statSync(home.local(name)).isFile() && holds(fs.readFileSync(home.local(name))));
}

/** Gemini CLI is one package of scripts for every system. Gives what the servers recorded. */
export async function runGemini(home: Home) {
  const [programs] = await installClient('gemini-cli');
  const folder = 'C:\\Agents\\gemini-cli';
  home.write('C:\\Agents', null);
  if (!home.exists(folder))
    execFileSync('cp', ['-al', path.join(programs, '../@google/gemini-cli'), home.local(folder)]);
  Object.assign(home.variables, { GEMINI_CLI_TRUST_WORKSPACE: 'true', GEMINI_CLI_NO_RELAUNCH: 'true' });
  return home.startsDuring(() => home.run([NODE, `${folder}\\bundle\\gemini.js`, 'mcp', 'list']));
}
