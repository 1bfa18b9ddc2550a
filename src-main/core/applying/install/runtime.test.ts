import fs from 'node:fs';
import { expect, test } from 'vitest';
import { NODE_VERSION } from '../../../../e2e/mirror/runtimes.ts';
import { tinyRuntimes } from '../../../../e2e/mirror/tiny-runtimes.ts';
import { hostOf } from '../../../../e2e/support/changes.ts';
import { everythingIn, FILES } from '../../../../e2e/support/home.ts';
import { DATA, entryIn, installsIn, testMirror } from '../../../../e2e/support/installs.ts';
import { adding, perform } from '../../../../e2e/support/tasks.ts';
import { sandbox } from '../../../../e2e/support/test-sandbox.ts';
import { applyPlan } from '../../operations/apply.ts';
import { planTasks } from '../../operations/tasks.ts';

async function bare(more = {}) {
  const box = sandbox();
  const runtimes = tinyRuntimes(box, more);
  const mirror = await testMirror({ runtimes });
  Object.assign(box.env, mirror.env);
  return { box, mirror, runtimes };
}

const needing = (command: string, ...args: string[]) => ({
  ...adding(['cursor'], { name: 'notes', command, args }),
  resolveCommand: true,
  getRuntime: true,
});
const NODE = needing('node', '/srv/notes.js');

async function applied(box, options = {}) {
  return applyPlan(hostOf(box), await planTasks(hostOf(box), [NODE]), options);
}

test('the long-term Node.js is fetched once, and only when the plan is applied', async () => {
  const { box, mirror, runtimes } = await bare();
  await planTasks(hostOf(box), [NODE]);
  expect(mirror.requests).toEqual([]);
  await perform(box, NODE);
  await perform(box, { ...NODE, agents: ['claude-desktop'] });
  const release = `/node/v${NODE_VERSION}`;
  expect(mirror.requests).toEqual([
    '/node/index.json',
    `${release}/SHASUMS256.txt`,
    `${release}/${runtimes.node.name}`,
  ]);
  for (const agent of ['cursor', 'claude-desktop'] as const)
    expect(entryIn(box, agent)).toMatchObject({ command: box.at(`${DATA}/node/bin/node`), args: ['/srv/notes.js'] });
  expect(installsIn(box)).toEqual(['node']);
  expect(fs.readlinkSync(box.at(`${DATA}/node/bin/npx`))).toBe('../lib/node_modules/npm/bin/npx-cli.js');
});

test('a command that is left to its runner gets the runner that was downloaded', async () => {
  const { box } = await bare();
  await perform(box, needing('uvx', '--from', 'git+https://example.invalid/notes', 'notes'));
  expect(entryIn(box).command).toBe(box.at(`${DATA}/uv/uvx`));
  await perform(box, needing('npx', 'github:acme/notes'), { replace: true });
  expect(entryIn(box).args).toEqual([box.at(`${DATA}/node/lib/node_modules/npm/bin/npx-cli.js`), 'github:acme/notes']);
});

test.each([
  ['hash-mismatch', 'another archive', '.tar.gz', (response) => response.end('something else')],
  ['download-cut', 'half an archive', '.tar.gz', (response) => response.write('a', () => response.socket.end())],
  ['download-failed', 'a sign-in page', 'index.json', (response) => response.end('<html>')],
  ['download-failed', 'no hash', 'SHASUMS256.txt', (response) => response.end(`${'0'.repeat(64)}  other.tar.gz\n`)],
  ['download-not-found', 'no list of hashes', 'SHASUMS256.txt', (response) => response.writeHead(404).end()],
  ['runtime-unavailable', 'only old releases', 'index.json', (response) => response.end('[{"version":"v16.0.0"}]')],
])('%s for %s: nothing is left, and the next run recovers', async (code, _, end, answer) => {
  const { box, mirror } = await bare();
  mirror.intercept = (request, response) => request.url.endsWith(end) && answer(response) !== undefined;
  expect((await applied(box)).stopped?.problem.code).toBe(code);
  expect(everythingIn(box)).toEqual([]);
  mirror.intercept = undefined;
  expect((await applied(box)).results).toMatchObject([{ state: 'applied' }]);
});

test.each(['Looking', 'Downloading', 'Unpacking'])('a cancel at “%s” leaves nothing', async (word) => {
  const { box } = await bare();
  const cancel = new AbortController();
  const onProgress = ({ text }) => text?.startsWith(word) && cancel.abort();
  expect((await applied(box, { signal: cancel.signal, onProgress })).stopped?.problem.code).toBe('cancelled');
  expect(everythingIn(box)).toEqual([]);
});

test('a build that does not start here is not kept', async () => {
  const { box } = await bare({ 'bin/node': '#!/bin/sh\necho "GLIBC_2.28 not found" >&2; exit 1\n' });
  expect((await applied(box)).stopped).toMatchObject({
    problem: { code: 'runtime-unavailable' },
    cause: 'GLIBC_2.28 not found',
  });
  expect(everythingIn(box)).toEqual([]);
});

test.each([
  ['a path', { '../../../out': 'a' }],
  ['a link', { up: { link: '../../..' }, 'up/out': 'a' }],
])('an archive with %s that leads out is refused', async (_, more) => {
  const { box } = await bare(more);
  expect((await applied(box)).stopped?.problem.code).toBe('archive-damaged');
  expect(everythingIn(box)).toEqual([]);
});

test('a runtime whose program was deleted is fetched again, and the entry stays', async () => {
  const { box } = await bare();
  await applied(box);
  const before = box.read(FILES.cursor);
  fs.rmSync(box.at(`${DATA}/node/bin/node`));
  expect((await applied(box)).stopped).toBeUndefined();
  expect([box.exists(`${DATA}/node/bin/node`), box.read(FILES.cursor)]).toEqual([true, before]);
});
