import { expect, test } from 'vitest';
import { createCommandFinder } from '../host/find-command.ts';
import { createMemoryHost } from '../testing/memory-host.ts';
import { asPythonRange, asRange, findNode, findPython, findUv } from './find-runtime.ts';

/** Each program with what it says of its version. Null is one that fails. */
function searchAmong(programs: Record<string, string | null>) {
  const host = createMemoryHost({
    platform: 'linux',
    env: { PATH: '/a:/b' },
    files: Object.fromEntries(Object.keys(programs).map((path) => [path, ''])),
    run: ({ file }) => ({ exitCode: programs[file] === null ? 1 : 0, stdout: programs[file] ?? '', stderr: '' }),
  });
  return { host, finder: createCommandFinder(host), installs: [], mayDownload: false };
}

test('the user’s first Node.js that is good enough is taken, with the npm beside it', async () => {
  const search = searchAmong({ '/a/node': 'v16.0.0', '/a/npm': '', '/b/node': 'v22.1.0', '/b/npm': '' });
  const node = await findNode(search, ['>=20'], true);
  expect(node).toMatchObject({ program: { path: '/b/node' }, installer: { program: { file: '/b/npm' } } });
  expect(node.step).toBeUndefined();
});

test.each([
  [{}, 'This computer has no Node.js.'],
  [{ '/a/node': null }, 'The Node.js on this computer does not start.'],
  [{ '/a/node': 'v16.0.0' }, 'This computer has Node.js 16.0.0, and the server needs >=18.'],
  [{ '/a/node': 'v20.0.0' }, 'This computer has Node.js 20.0.0, and the server needs >=22.'],
  [{ '/a/node': 'v22.0.0' }, 'The Node.js on this computer has no npm.'],
])('with %j, a download is offered: %s', async (programs, why) => {
  expect((await findNode(searchAmong(programs), ['>=22'], true)).step).toMatchObject({ state: 'declined', why });
});

test('a uv that is too old is passed by', async () => {
  expect((await findUv(searchAmong({ '/a/uv': 'uv 0.1.2' }))).step?.why).toContain('uv 0.1.2, which is too old');
  expect((await findUv(searchAmong({ '/a/uv': 'uv 0.1.2', '/b/uv': 'uv 0.9.0' }))).program.path).toBe('/b/uv');
});

test('a Python must be in the range, under either name', async () => {
  const search = searchAmong({ '/a/python3': 'Python 3.9.6', '/b/python': 'Python 3.12.1' });
  expect((await findPython(search, '>=3.10'))?.path).toBe('/b/python');
  expect(await findPython(search, '>=3.13')).toBeUndefined();
});

test.each([
  ['>=3.8.0 <4', '>=3.8.0,<4.0.0'],
  ['>=3.10, <3.13, !=3.11.1', '>=3.10.0,<3.13.0'],
  ['~=3.11', '>=3.11.0,<4.0.0'],
  ['~=3.11.2', '>=3.11.2,<3.12.0'],
  ['==3.12.*', '>=3.12.0,<3.13.0'],
  ['any recent one', undefined],
])('a manifest’s Python %s is asked of uv as %s', (written, asked) => {
  expect(asRange(written).map(asPythonRange)[0]).toBe(asked);
});
