import { expect, test } from 'vitest';
import { serversFile, serversIn } from '../support/commands.ts';
import { FILES } from '../support/home.ts';
import { answerOf, entryIn, installsIn } from '../support/installs.ts';
import { ADD, machine, NPX, npmServer } from './machine.ts';

const UPGRADE = ['upgrade', 'notes', '--yes'];

test('an upgrade keeps the settings, can be undone, and leaves the other version to `clean`', async () => {
  const { box, mirror, run, json } = await machine('node');
  await run([...ADD, '--agent', 'claude-desktop', '--install', '--env', 'KEY=made-up-key', ...NPX, 'a']);
  const before = box.read(FILES.cursor);
  mirror.publishNpm(npmServer('1.10.0'));
  expect(await run(['upgrade', 'notes', '--dry-run'])).toContain('1.0.0 is installed. There is 1.10.0.');
  expect(installsIn(box)).toHaveLength(1);

  expect(await run(UPGRADE)).not.toContain('made-up-key');
  for (const agent of ['cursor', 'claude-desktop'] as const) {
    expect(await answerOf(box, entryIn(box, agent))).toMatchObject({ version: '1.10.0', args: ['a'] });
    expect(entryIn(box, agent).env.KEY).toBe('made-up-key');
  }
  await run([...ADD, '--check', '--env', 'KEY=made-up-key', ...NPX, 'a']);
  await run(['undo', '--yes']);
  expect(box.read(FILES.cursor)).toBe(before);
  expect((await json(['clean', '--yes'])).installs).toMatchObject([{ version: '1.10.0', removed: true }]);
  expect(await answerOf(box)).toMatchObject({ version: '1.0.0' });
  await run([...UPGRADE, '--agent', 'cursor']);
  const listed = await run(['list']);
  expect(listed).toMatch(/ cursor +npx.*installed, 1\.10\.0/);
  expect(listed).toMatch(/ claude-desktop +npx.*installed, 1\.0\.0/);
});

test('a version that does not answer is not switched to, and an undo to one that was removed is refused', async () => {
  const { box, mirror, run } = await machine('node');
  await run([...ADD, '--install', '--', 'npx', 'notes-mcp@1.0.0']);
  const before = box.read(FILES.cursor);
  mirror.publishNpm(npmServer('2.0.0', { files: { 'index.js': "throw new Error('Broken release');" } }));
  expect(await run(UPGRADE, 1)).toContain('Broken release');
  expect(box.read(FILES.cursor)).toBe(before);

  mirror.publishNpm(npmServer('2.0.1'));
  await run(UPGRADE);
  expect(await run(['export'])).toContain('"notes-mcp@2.0.1"');
  await run(['clean', '--yes']);
  expect(await run(['undo', '--yes'], 1)).toContain('what was installed for it has been removed');
  expect(await answerOf(box)).toMatchObject({ version: '2.0.1' });
});

test('a server that Patchbay did not install has no upgrade', async () => {
  const { mirror, run } = await machine('node');
  await run([...ADD, ...NPX]);
  expect(await run(UPGRADE, 1)).toContain('No server named notes starts a package that Patchbay installed.');
  expect(mirror.requests).toEqual([]);
});

test('with no name, all that are installed are upgraded as one change, and a failure stops no other', async () => {
  const { box, mirror, run, json } = await machine('node');
  const publish = (name, version, fields = {}) => mirror.publishNpm(npmServer(version, { name, ...fields }));
  const names = ['broken', 'hollow', 'notes', 'second'];
  for (const name of names) publish(`${name}-mcp`, '1.0.0');
  const servers = Object.fromEntries(names.map((name) => [name, { command: 'npx', args: ['-y', `${name}-mcp`] }]));
  await run([
    'add',
    '--from',
    box.write('all.json', serversFile(servers)),
    '--all',
    '--install',
    '--agent',
    'cursor',
    '--yes',
  ]);
  await run(['add', 'pinned', '--agent', 'cursor', '--yes', '--', 'npx', '-y', 'notes-mcp@1.0.0']);
  await run(['add', 'loose', '--agent', 'cursor', '--yes', '--', 'npx', '-y', 'loose-mcp@latest']);
  const before = box.read(FILES.cursor);
  publish('broken-mcp', '2.0.0', { files: { 'index.js': "throw new Error('Broken release');" } });
  publish('hollow-mcp', '2.0.0', { bin: undefined });
  for (const name of ['notes-mcp', 'second-mcp']) publish(name, '2.0.0');

  const listed = await run(['upgrade', '--dry-run']);
  expect(listed).toMatch(/^Asking 127\.0\.0\.1:\d+ for newer versions/);
  expect(listed).toMatch(/loose +loose-mcp +unpinned +cursor\nnotes +notes-mcp +1.0.0 +2.0.0 +installed, outdated/);
  expect(installsIn(box)).toHaveLength(4);
  expect(JSON.stringify(mirror.requests)).not.toContain('loose-mcp');

  const { versions, unreached, names: upgraded } = await json(['upgrade', '--yes'], 1);
  expect(versions).toContainEqual(expect.objectContaining({ name: 'pinned', kind: 'pinned', newer: '2.0.0' }));
  expect(unreached.map(({ message }) => message.split(':')[0])).toEqual(['hollow', 'broken']);
  expect(upgraded).toEqual(['notes', 'second']);
  const now = serversIn(box, FILES.cursor);
  for (const name of upgraded) expect(await answerOf(box, now[name])).toMatchObject({ version: '2.0.0' });
  for (const name of ['broken', 'hollow', 'pinned', 'loose'])
    expect(now[name]).toEqual(JSON.parse(before).mcpServers[name]);
  await run(['undo', '--yes']);
  expect(box.read(FILES.cursor)).toBe(before);

  await run(['upgrade', 'pinned', '--yes']);
  expect(serversIn(box, FILES.cursor).pinned.args).toEqual(['-y', 'notes-mcp@2.0.0']);
});
