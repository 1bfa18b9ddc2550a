// The launcher and the Secret Service, with GNOME Keyring on a bus of the test's own.
import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { runSealed } from '../clients/sealed.ts';
import { everythingIn, FILES, filesHolding } from '../support/home.ts';
import { type Keyring, startKeyring } from '../support/keyring.ts';
import { AWKWARD_KEYS, asSh, entriesIn, entryWith, givenTo, settingsWith, startEntry } from '../support/launched.ts';
import { CLI, createSandbox, type Sandbox } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';

const FILE = FILES['claude-code'];
const KEY = 'made-up-0123456789';
const SHELLS = ['dash', 'bash'] as const;
const MOVE = ['keys', '--move', '--yes'];

/** The keyring's own file is outside the home, which then holds only what Patchbay writes. */
const keyringOf = (box: Sandbox) => startKeyring({ ...box, home: box.write(path.join(box.root, 'session'), null) });

async function setUp(settings = settingsWith([KEY])) {
  const box = sandbox({ [FILE]: settings });
  const keyring = await keyringOf(box);
  onTestFinished(keyring.stop);
  return { box, keyring, settings };
}

describe('after a move', () => {
  const keys = [KEY, ...AWKWARD_KEYS, 'made-up-4-KB-'.padEnd(4096, 'x'), 'made-up-longest-'.padEnd(8191, 'x')];
  const box = createSandbox({ [FILE]: settingsWith(keys) });
  let keyring: Keyring;
  beforeAll(async () => {
    keyring = await keyringOf(box);
    const { code, stdout, stderr } = await box.cli(MOVE);
    if (code !== 0) throw new Error(stdout + stderr);
  });
  afterAll(() => {
    keyring.stop();
    box.dispose();
  });

  test('each key is in the keychain once, and in no file', () => {
    expect([keyring.keys(), filesHolding(box, 'made-up-')]).toEqual([keys.toSorted(), []]);
  });

  describe.each(SHELLS)('under %s', (shell) => {
    function launching(...command: string[]) {
      const [{ args, env }] = entriesIn(box, FILE);
      return [asSh(box, shell), [args[0], ...command], { env: { ...box.env, ...env }, cwd: box.home }] as const;
    }

    test('every key arrives whole, in a variable, as an argument and inside one', async () => {
      const started = entriesIn(box, FILE).map((entry) => startEntry(box, entry, asSh(box, shell)));
      expect(await Promise.all(started)).toEqual(keys.map(givenTo));
    });

    test('other arguments stay as they are', () => {
      const words = ['', '*', ' a  b ', '$HOME', '~/x', '-n', '__keychain.', '__keychain.__', '__keychain.a b__'];
      const { stdout } = spawnSync(...launching('/usr/bin/printf', '%s\\0', ...words));
      expect(String(stdout).split('\0')).toEqual([...words, '']);
    });

    test('any bytes pass in and out, and the exit code is the server’s', () => {
      const [file, args, options] = launching('/bin/sh', '-c', '/bin/cat; printf log >&2; exit 42');
      const input = randomBytes(300_000);
      const { stdout, stderr, status } = spawnSync(file, args, { ...options, input });
      expect([stdout.equals(input), String(stderr), status]).toEqual([true, 'log', 42]);
    });

    test.each(['SIGTERM', 'SIGINT'] as const)(
      '%s reaches the server, which is the process that was started',
      async (signal) => {
        const server = `process.on('${signal}', () => process.exit(7)).stdin.resume(); console.log(process.pid);`;
        const child = spawn(...launching(process.execPath, '-e', server));
        const [pid] = await once(child.stdout, 'data');
        child.kill(signal);
        expect([Number(pid), await once(child, 'exit')]).toEqual([child.pid, [7, null]]);
      },
    );

    test('the environment gains only what any shell adds', () => {
      const [file, args, options] = launching('/usr/bin/env', '-0');
      const env = { ...options.env, LINES_OF_TEXT: 'a\nb=c\n', EMPTY: '', name: 'lower', LANG: 'C.UTF-8' };
      const pairs = String(spawnSync(file, args, { ...options, env }).stdout).split('\0');
      const expected = Object.entries({ ...env, NOTES_TOKEN: KEY }).map((pair) => pair.join('='));
      expect(pairs.filter((pair) => !/^(PWD=|SHLVL=|_=|$)/.test(pair)).sort()).toEqual(expected.sort());
    });

    test('a header’s key is printed as JSON', () => {
      const headers = entriesIn(box, FILE)
        .slice(0, 4)
        .flatMap(({ env }, at) => [`X-${at}`, `Bearer ${env.NOTES_TOKEN}`]);
      const printed = JSON.parse(String(spawnSync(...launching('--headers', ...headers)).stdout));
      expect(Object.entries(printed)).toEqual(keys.slice(0, 4).map((key, at) => [`X-${at}`, `Bearer ${key}`]));
    });
  });
});

test.each([
  ['is longer than the keychain takes', entryWith('made-up-'.padEnd(8192, 'x')), /8192 bytes long/],
  ['has a null character', { ...entryWith(KEY), env: { OTHER_TOKEN: `${KEY}\0rest` } }, /keychain|arrive whole/],
  [
    'looks like a reference',
    { ...entryWith(KEY), env: { OTHER_TOKEN: 'made-up-__keychain.a.b.c__' } },
    /no longer in the keychain/,
  ],
  [
    'is in a variable that a shell sets itself',
    { ...entryWith(KEY), env: { PWD: KEY } },
    /could not pass on the variable PWD/,
  ],
])('a key that %s is refused, and nothing changes', async (_, entry, cause) => {
  const { box, keyring, settings } = await setUp(settingsWith([KEY], () => entry));
  const { stdout, stderr } = await box.cli(MOVE);
  expect(stdout + stderr).toMatch(cause);
  expect([everythingIn(box), box.read(FILE), keyring.ids()]).toEqual([[FILE], settings, []]);
});

test('a server whose name begins like a flag gets its key', async () => {
  const { box } = await setUp(JSON.stringify({ mcpServers: { '-notes': entryWith(KEY) } }));
  await box.cli(MOVE);
  expect([filesHolding(box, KEY), await startEntry(box, entriesIn(box, FILE)[0])]).toEqual([[], givenTo(KEY)]);
});

/** In place of /usr/bin: what the launcher and the test use, but for secret-tool. */
function withoutSecretTool(box: Sandbox) {
  const folder = box.write(path.join(box.root, 'programs'), null);
  const names = ['sh', 'dash', 'bash', 'awk', 'timeout', 'tr', 'grep', 'sed', 'id'];
  if (path.dirname(process.execPath) === '/usr/bin') names.push('node');
  for (const name of names) fs.copyFileSync(`/usr/bin/${name}`, path.join(folder, name));
  return { '/usr/bin': folder };
}

const FAULTS = [
  { fault: 'a missing key', make: ({ keyring }) => void keyring.clear(), atStart: 'is not in the keychain.' },
  {
    fault: 'a locked keychain',
    make: ({ keyring }) => void keyring.lock(),
    atStart: 'cannot be read: the keychain is locked.',
    atMove: 'The keychain is locked.',
  },
  {
    fault: 'no bus',
    make: ({ box }) => void delete box.env.DBUS_SESSION_BUS_ADDRESS,
    atStart: 'cannot be read: no keychain is running.',
    atMove: 'No keychain is running',
  },
  {
    fault: 'no secret-tool',
    make: ({ box }) => withoutSecretTool(box),
    atStart: 'cannot be read: secret-tool is not installed.',
    atMove: 'secret-tool, which is not installed',
  },
  {
    fault: 'a keychain that hangs',
    make: ({ keyring }) => void keyring.hang(),
    atStart: 'cannot be read: the keychain did not answer, and may be locked.',
    atMove: 'did not answer within 5 seconds',
  },
];

test.each(FAULTS)('$fault stops a start and a move with its cause', async ({ make, atStart, atMove }) => {
  const [moved, plain] = [await setUp(), await setUp()];
  await moved.box.cli(MOVE);
  const [id] = moved.keyring.ids();
  const [{ args, env }] = entriesIn(moved.box, FILE);
  // Sealed, so that the launcher finds neither a parent's bus nor the session's.
  function afterFault(own: typeof moved) {
    const { box } = own;
    const mounts = { '/run': box.write(path.join(box.root, 'run'), null), ...make(own) };
    return (command: string[], more = {}) =>
      runSealed(command, { env: { ...box.env, ...more }, cwd: box.home, mounts, timeoutMs: 20_000 });
  }
  const start = afterFault(moved);
  const [move, ...starts] = await Promise.all([
    atMove && afterFault(plain)([process.execPath, CLI, ...MOVE]),
    ...SHELLS.map((shell) => start([asSh(moved.box, shell), ...args], env)),
  ]);
  expect(starts).toEqual(SHELLS.map(() => ({ code: 1, stdout: '', stderr: `The key ${id} ${atStart}\n` })));
  if (!move) return;
  expect([move.code, move.stdout + move.stderr]).toEqual([1, expect.stringContaining(atMove)]);
  plain.keyring.resume();
  expect([everythingIn(plain.box), plain.box.read(FILE), plain.keyring.ids()]).toEqual([[FILE], plain.settings, []]);
});
