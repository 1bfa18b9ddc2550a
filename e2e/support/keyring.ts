// GNOME Keyring on a bus of its own, so that no test can reach the keyring of whoever runs it.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Sandbox } from './sandbox.ts';

/** With no folder of services, the bus starts nothing by itself, such as an unlock dialog. The limits are a desktop's. */
const busConfig = (socket: string) => `<busconfig><type>session</type><listen>unix:path=${socket}</listen>
<limit name="max_replies_per_connection">50000</limit><limit name="max_match_rules_per_connection">50000</limit>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`;

export type Keyring = Awaited<ReturnType<typeof startKeyring>>;

/** Adds the bus's address to the sandbox's environment. The keyring's own file is under the sandbox's home. */
export async function startKeyring(box: Pick<Sandbox, 'root' | 'home' | 'env'>, socket = path.join(box.root, 'bus')) {
  box.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${socket}`;
  const env = {
    HOME: box.home,
    PATH: '/usr/bin:/bin',
    LANG: 'C.UTF-8',
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${socket}`,
  };
  const config = path.join(box.root, 'bus.conf');
  fs.writeFileSync(config, busConfig(socket));
  const bus = spawn('dbus-daemon', [`--config-file=${config}`, '--nofork', '--print-address'], { env });
  await once(bus.stdout, 'data');
  const flags = [
    '--foreground',
    '--unlock',
    '--components=secrets',
    `--control-directory=${path.join(box.root, 'keyring')}`,
  ];
  const daemon = spawn('gnome-keyring-daemon', flags, { env, stdio: ['pipe', 'ignore', 'ignore'] });
  daemon.stdin.end('made-up password');
  const run = (file: string, ...args: string[]) => spawnSync(file, args, { env, encoding: 'utf8' });
  const call = (method: string, argument: string) =>
    run(
      'dbus-send',
      '--print-reply',
      '--dest=org.freedesktop.secrets',
      '/org/freedesktop/secrets',
      `org.freedesktop.Secret.Service.${method}`,
      argument,
    );
  for (let tries = 0; !call('ReadAlias', 'string:default').stdout?.includes('/login'); tries++) {
    if (tries > 400) throw new Error('The keyring did not start. It needs dbus, gnome-keyring and libsecret-tools.');
    await delay(25);
  }
  const ids = () =>
    [...run('secret-tool', 'search', '--all', 'service', 'patchbay').stderr.matchAll(/username = (.*)/g)].map(
      ([, id]) => id,
    );
  return {
    ids,
    /** Every key that Patchbay has stored. */
    keys: () =>
      ids()
        .map((id) => run('secret-tool', 'lookup', 'service', 'patchbay', 'username', id).stdout)
        .sort(),
    clear: () => run('secret-tool', 'clear', 'service', 'patchbay'),
    store: (id: string, key: string) =>
      spawnSync('secret-tool', ['store', '--label=key', 'service', 'patchbay', 'username', id], { env, input: key }),
    lock: () => call('Lock', 'array:objpath:/org/freedesktop/secrets/collection/login'),
    hang: () => daemon.kill('SIGSTOP'),
    resume: () => daemon.kill('SIGCONT'),
    stop() {
      daemon.kill('SIGKILL');
      bus.kill('SIGKILL');
    },
  };
}

/** The files under a folder that have this text in them. */
export function filesWith(folder: string, text: string): string[] {
  const names = fs.readdirSync(folder, { recursive: true }) as string[];
  return names.filter((name) => {
    const file = path.join(folder, name);
    return fs.lstatSync(file).isFile() && fs.readFileSync(file).includes(text);
  });
}
