// A uvx server's package is installed once, and started without uv.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { FILES } from '../support/home.ts';
import { answerOf, entryIn, installsIn } from '../support/installs.ts';
import { perform } from '../support/tasks.ts';
import { ADD, machine } from './machine.ts';

test('without uv or Python, a server is installed and upgraded, and `clean` keeps its Python', async () => {
  const { box, mirror, run, json } = await machine();
  await run([...ADD, '--install', '--test', '--', 'uvx', 'notes-py']);
  expect(fs.readdirSync(box.home).sort()).toEqual(['.cursor', '.local', 'bin']);
  expect(await run(['upgrade', 'notes', '--yes'])).toContain('That is the newest.');
  mirror.publishPython({ name: 'notes-py', version: '1.1' });
  await run(['upgrade', 'notes', '--yes']);
  await mirror.close();
  expect((await json(['clean', '--yes'])).installs).toMatchObject([{ name: 'notes-py', version: '1.0.0' }]);
  expect(await answerOf(box)).toEqual({ version: '1.1' });
});

test('the person’s own uv is used, and a version that is spelled otherwise is known again', async () => {
  const { box, mirror, run } = await machine('uv', 'python');
  mirror.publishPython({ name: 'Notes.Tools', version: '2026.1.14', script: 'serve' });
  const command = ['--', 'uvx', '--from', 'notes-tools==2026.01.14', 'serve'];
  await run([...ADD, '--install', ...command]);
  for (const flags of [['--check'], ['--install']]) await run([...ADD, ...flags, ...command]);
  expect(installsIn(box)).toHaveLength(1);
  expect(await answerOf(box)).toEqual({ version: '2026.1.14' });
});

test('a data folder may have a space in its path, as it has on a Mac', async () => {
  const { box, mirror, run, json } = await machine('uv', 'python');
  box.env.XDG_DATA_HOME = box.at('Application Support');
  await run([...ADD, '--install', '--test', '--', 'uvx', 'notes-py']);
  // Cursor would cut the path at its space.
  const launched = { command: '/usr/bin/env', args: [expect.stringContaining('/Application Support/')] };
  expect(entryIn(box)).toEqual(launched);
  expect((await json(['clean', '--yes'])).installs).toEqual([]);
  expect(await answerOf(box)).toEqual({ version: '1.0.0' });

  mirror.publishPython({ name: 'notes-py', version: '1.1' });
  await run(['upgrade', 'notes', '--yes']);
  expect((await json(['clean', '--yes'])).installs).toMatchObject([{ version: '1.0.0' }]);
  expect([entryIn(box), await answerOf(box)]).toEqual([launched, { version: '1.1' }]);
  await perform(box, { kind: 'edit', name: 'notes', patch: { command: 'uvx', args: ['notes-py', '--fast'] } });
  expect(entryIn(box)).toEqual({ command: launched.args[0], args: ['--fast'] });
});

test.each([
  ['package-not-found', 'no-such'],
  ['package-not-found', 'notes-py@9'],
  ['package-has-no-program', 'other-script'],
  ['runtime-unavailable', 'too-new'],
])('%s for %s: nothing is written or kept', async (code, spec) => {
  const { box, mirror, json } = await machine('uv', 'python');
  mirror.publishPython({ name: 'other-script', version: '1', script: 'serve' });
  mirror.publishPython({ name: 'too-new', version: '1', requiresPython: '>=3.99' });
  expect((await json([...ADD, '--install', '--', 'uvx', spec], 1)).stopped.problem.code).toBe(code);
  expect([box.exists(FILES.cursor), installsIn(box)]).toEqual([false, []]);
});

test('the older SDK cures a server that is added, upgraded, or installed already', async () => {
  const { box, mirror, run } = await machine('uv', 'python');
  for (const version of ['1.9', '2.0']) mirror.publishPython({ name: 'mcp', version });
  await run([...ADD, '--install', '--', 'uvx', 'notes-py']);
  mirror.publishPython({ name: 'notes-py', version: '1.1', needsOlderSdk: true });
  expect(await run(['upgrade', 'notes', '--yes'], 1)).toContain('run this again with --older-sdk notes');
  await run(['upgrade', 'notes', '--yes', '--older-sdk', 'notes']);
  expect(await answerOf(box)).toEqual({ version: '1.1' });

  await run(['undo', '--yes']);
  await run(['upgrade', 'notes', '--yes', '--no-test']);
  const broken = box.read(FILES.cursor);
  mirror.publishPython({ name: 'notes-py', version: '1.2', needsOlderSdk: true });
  expect(await run(['doctor', '--start-servers'], 1)).toContain('`patchbay doctor --fix --start-servers` offers');
  await run(['doctor', '--start-servers', '--fix', '--yes']);
  expect(await answerOf(box)).toEqual({ version: '1.1' });
  expect(await run(['export'])).toContain('"mcp<2"');
  await run(['undo', '--yes']);
  expect(box.read(FILES.cursor)).toBe(broken);

  // The script that uvx makes needs these.
  for (const name of ['realpath', 'dirname']) fs.symlinkSync(`/usr/bin/${name}`, box.at(`bin/${name}`));
  const add = ['add', 'other', '--agent', 'cursor', '--yes', '--test'];
  const command = ['--', 'uvx', 'notes-py==1.1'];
  expect(await run([...add, ...command], 1)).toContain('--with "mcp<2"');
  await run([...add, '--older-sdk', 'other', ...command]);
  await run(['upgrade', 'other', '--yes']);
  expect(JSON.parse(box.read(FILES.cursor)).mcpServers.other.args).toEqual(['--with', 'mcp<2', 'notes-py==1.2']);
});
