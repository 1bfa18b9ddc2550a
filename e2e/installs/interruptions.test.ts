// Whatever stops a run, the agents' files stay as they were, and the next run recovers.
import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { tinyRuntimes } from '../mirror/tiny-runtimes.ts';
import { FILES } from '../support/home.ts';
import { answerOf, DATA, entryIn, installsIn, testMirror } from '../support/installs.ts';
import { CLI, runProcess } from '../support/sandbox.ts';
import { hasEnded, isAlive, startedProcess } from '../support/started-process.ts';
import { bundleOf, manifestOf, tinyServer } from '../support/zips.ts';
import { ADD, machine, NPX, npmServer, startCli } from './machine.ts';

const UPGRADE = ['upgrade', 'notes', '--yes'];
/** While the home has the file `hold`, it notes its process there and waits for ever. */
const HOLD = `const hold = process.env.HOME + '/hold';
if (require('fs').existsSync(hold)) {
  require('fs').writeFileSync(hold, String(process.pid));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
}
`;

/** No Node.js of the person's, and a small one to download for a bundle. */
async function withBundle() {
  const { box, run } = await machine();
  const runtimes = tinyRuntimes(box);
  const mirror = await testMirror({ runtimes });
  Object.assign(box.env, mirror.env);
  const server = tinyServer().replace('\n', `\n${HOLD}`);
  const file = box.write('notes.mcpb', await bundleOf(manifestOf(), { 'server/index.js': server }));
  return { box, mirror, runtimes, run, args: [...ADD, '--from', file, '--install', '--test'] };
}

test.each([
  ['SIGKILL', 'SIGKILL'],
  ['SIGINT', 130],
] as const)('%s in the middle of a download, and then in the middle of the test', async (signal, ending) => {
  const { box, mirror, run, args } = await withBundle();
  const first = startCli(box, args);
  mirror.intercept = ({ url }, response) => {
    if (url?.endsWith('.tar.gz')) response.write('a', () => first.child.kill(signal));
    return response.headersSent;
  };
  expect(await first.ended).toBe(ending);
  mirror.intercept = undefined;

  box.write('hold', '');
  const second = startCli(box, args);
  const server = await startedProcess(box, 'hold');
  second.child.kill(signal);
  expect(await second.ended).toBe(ending);
  if (signal === 'SIGINT') await hasEnded(server);
  expect(box.exists(FILES.cursor)).toBe(false);

  fs.rmSync(box.at('hold'));
  await run(args);
  expect(installsIn(box)).toEqual(['node', expect.stringMatching(/^notes-/)]);
  expect(await answerOf(box)).toMatchObject({ version: '1.0.0' });
});

test('a disk that fills while a runtime is unpacked', async () => {
  const { box, run, args } = await withBundle();
  const limited = ['-c', 'ulimit -f 64; exec "$@"', 'sh', process.execPath, CLI, ...args];
  const { code, stdout } = await runProcess('/bin/sh', limited, { env: box.env, cwd: box.home });
  expect([code, box.exists(FILES.cursor), installsIn(box)]).toEqual([1, false, []]);
  expect(stdout).toContain('the disk is full');
  await run(args);
});

test('an upgrade that is cut, cancelled and killed leaves the earlier version working', async () => {
  const { box, mirror, run } = await machine('node');
  Object.assign(box.env, { npm_config_script_shell: '/bin/sh', npm_config_fetch_retries: '0' });
  await run([...ADD, '--install', ...NPX]);
  const [before, installs] = [box.read(FILES.cursor), installsIn(box)];
  const files = { 'index.js': tinyServer('2.0.0'), 'hold.js': HOLD };
  mirror.publishNpm(npmServer('2.0.0', { scripts: { postinstall: 'node hold.js' }, files }));

  mirror.intercept = ({ url }, response) => {
    if (url?.endsWith('.tgz')) response.write('\x1f', () => response.socket?.end());
    return response.headersSent;
  };
  expect(await run(UPGRADE, 1)).toContain('a download failed');
  mirror.intercept = undefined;
  for (const signal of ['SIGINT', 'SIGKILL'] as const) {
    expect(installsIn(box)).toEqual(installs);
    box.write('hold', '');
    const { child, ended } = startCli(box, UPGRADE);
    const script = await startedProcess(box, 'hold');
    // After a kill npm lives on, at the head of the script's process group.
    const npm = Number(fs.readFileSync(`/proc/${script}/stat`, 'utf8').split(' ')[4]);
    onTestFinished(() => void (isAlive(npm) && process.kill(-npm, 'SIGKILL')));
    child.kill(signal);
    await ended;
    if (signal === 'SIGINT') await hasEnded(script);
  }
  expect(box.read(FILES.cursor)).toBe(before);
  expect(await answerOf(box)).toMatchObject({ version: '1.0.0' });

  fs.rmSync(box.at('hold'));
  await run(UPGRADE);
  expect(installsIn(box)).toHaveLength(2);
  expect(await answerOf(box)).toMatchObject({ version: '2.0.0' });
});

test('two runs that download the same runtime at once both succeed, and `clean` refuses meanwhile', async () => {
  const { box, mirror, runtimes, run, args } = await withBundle();
  const waiting: { end(bytes: Buffer): void }[] = [];
  const bothWait = new Promise<void>((resolve) => {
    mirror.intercept = ({ url = '' }, response) => {
      if (url.endsWith('.tar.gz') && waiting.push(response) === 2) resolve();
      return url.endsWith('.tar.gz');
    };
  });
  const both = Promise.all([run(args), run(args.map((word) => (word === 'cursor' ? 'claude-desktop' : word)))]);
  await Promise.race([bothWait, both]);
  expect(await run(['clean', '--yes'], 1)).toContain('being set up right now');
  for (const response of waiting) response.end(fs.readFileSync(runtimes.node.file));
  await both;
  expect(installsIn(box)).toEqual(['node', expect.stringMatching(/^notes-/)]);
  for (const agent of ['cursor', 'claude-desktop'] as const)
    expect(entryIn(box, agent).command).toBe(box.at(`${DATA}/node/bin/node`));
});
