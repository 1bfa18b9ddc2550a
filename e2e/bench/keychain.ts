// What the launcher adds to the start of the reference server, with GNOME Keyring on a private bus.
import path from 'node:path';
import { startMirror } from '../mirror/mirror.ts';
import { startKeyring } from '../support/keyring.ts';
import { createSandbox } from '../support/sandbox.ts';
import { NPX_ARGS, timeToAnswer } from './installed.ts';
import { report, takeTurns } from './pairs.ts';

const env = { API_KEY: 'made-up-0123456789' };

export async function measureKeychain() {
  const mirror = await startMirror();
  const folder = path.dirname(process.execPath);
  const box = createSandbox({}, { ...mirror.env, PATH: `${folder}:/usr/bin:/bin` });
  const keyring = await startKeyring(box);
  async function entryAfter(verb: string, ...args: string[]) {
    const { code, stdout, stderr } = await box.cli([verb, 'everything', '--agent', 'claude-code', '--yes', ...args]);
    if (code !== 0) throw new Error(`${verb} failed:\n${stdout}${stderr}`);
    return JSON.parse(box.read('.claude.json')).mcpServers.everything;
  }
  const plain = await entryAfter('add', '--install', `--env=API_KEY=${env.API_KEY}`, '--', 'npx', ...NPX_ARGS);
  const launched = await entryAfter('keys', '--move');
  if (launched.env.API_KEY === env.API_KEY) throw new Error('The key was not moved.');
  const against = (other) =>
    takeTurns(
      21,
      () => timeToAnswer(box, launched),
      () => timeToAnswer(box, other),
    );
  report('A server’s start through the launcher', 'the same server without it', await against(plain), 'ms', 1.3);
  const npx = { command: path.join(folder, 'npx'), args: NPX_ARGS, env };
  report('An installed server with its key in the keychain', 'a warm `npx -y`', await against(npx), 'ms', 0.5);
  keyring.stop();
  box.dispose();
  await mirror.close();
}
