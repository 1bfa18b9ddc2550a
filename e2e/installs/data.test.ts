// A server that keeps its data beside its code finds it again, whichever folder that code comes to run from.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { layStoredHome } from '../release/stored-home.ts';
import { FILES, filesHolding } from '../support/home.ts';
import { DATA, diaryOf, entryIn, installsIn } from '../support/installs.ts';
import { runProcess, type Sandbox } from '../support/sandbox.ts';
import { openTerminal } from '../support/terminal.ts';
import { bundleOf, diaryServer, manifestOf } from '../support/zips.ts';
import { ADD, machine, NPX, npmServer } from './machine.ts';

const UPGRADE = ['upgrade', 'notes', '--yes'];
const diary = (version: string, files = {}) =>
  npmServer(version, { files: { 'index.js': diaryServer(version), ...files } });

async function withDiary() {
  const made = await machine('node');
  fs.symlinkSync('/bin/sh', made.box.at('bin/sh'));
  made.mirror.publishNpm(diary('1.1.0'));
  return made;
}

async function installed() {
  const made = await withDiary();
  await made.run([...ADD, '--install', ...NPX]);
  expect(await diaryOf(made.box, 'a')).toBe('1.1.0 a;');
  made.mirror.publishNpm(diary('2.0.0'));
  return made;
}

/** npx needs the person's PATH and registry. */
function throughNpx(box: Sandbox, note?: string) {
  const entry = entryIn(box);
  return diaryOf(box, note, { ...entry, env: { ...box.env, ...entry.env } });
}

const filesNamed = (box: Sandbox, folder: string, name: string) =>
  (fs.readdirSync(box.at(folder), { recursive: true }) as string[])
    .filter((file) => path.basename(file) === name && !file.includes('lib64'))
    .map((file) => path.join(box.at(folder), file));

test('data follows an install over npx, and goes back with an undo', async () => {
  const { box, run } = await withDiary();
  await run([...ADD, ...NPX]);
  await throughNpx(box, 'a');
  // npm 11 writes its lock again at each start.
  fs.utimesSync(filesNamed(box, '.npm', '.package-lock.json')[0], new Date(), new Date());
  expect(await run([...ADD, '--install', '--test', ...NPX])).toContain('It copies diary.txt from');
  expect(await diaryOf(box, 'b')).toBe('1.1.0 a;b;');
  await run(['undo', '--yes']);
  expect(await throughNpx(box)).toBe('1.1.0 a;b;');
});

test('data follows an npx entry to a version that npx has not downloaded yet', async () => {
  const { box, mirror, run } = await withDiary();
  await run([...ADD, '--', 'npx', '-y', 'notes-mcp@1.1.0']);
  await throughNpx(box, 'a');
  mirror.publishNpm(diary('2.0.0'));
  await run(['set', 'notes', '--yes', '--', 'npx', '-y', 'notes-mcp@2.0.0']);
  expect(await throughNpx(box)).toBe('2.0.0 a;');
  mirror.publishNpm(diary('3.0.0'));
  await run(['set', 'notes', '--yes', '--', 'npx', '-y', 'notes-mcp@3.0.0']);
  expect(await throughNpx(box)).toBe('3.0.0 a;');
});

test('an install finds the data that npx ran another version with, after that entry was removed', async () => {
  const { box, run } = await withDiary();
  await run([...ADD, '--', 'npx', '-y', 'notes-mcp@latest']);
  await throughNpx(box, 'a');
  await run(['remove', 'notes', '--yes']);
  await run([...ADD, '--install', ...NPX]);
  expect(await diaryOf(box)).toBe('1.1.0 a;');
});

test('an entry that joins another in npx’s cache leaves that one’s data in place', async () => {
  const { box, run } = await withDiary();
  await run([...ADD, '--', 'npx', '-y', 'notes-mcp@1.1.0']);
  await throughNpx(box, 'old');
  box.write(FILES.zed, JSON.stringify({ context_servers: { notes: { command: 'npx', args: ['-y', 'notes-mcp'] } } }));
  const inZed = { ...entryIn(box), args: ['-y', 'notes-mcp'], env: box.env };
  await diaryOf(box, 'zed', inZed);

  expect(await run(['set', 'notes', '--agent', 'cursor', '--yes', ...NPX])).toContain('keeps its own files');
  expect(await diaryOf(box, undefined, inZed)).toBe('1.1.0 zed;');
});

test('what the old version writes after an upgrade reaches the new one at its start', async () => {
  const { box, run } = await installed();
  const stillRunning = entryIn(box);
  await run(UPGRADE);
  await diaryOf(box, 'late', stillRunning);
  expect(await diaryOf(box)).toBe('2.0.0 a;late;');
});

test('what a version writes after two more upgrades and a clean-up reaches the newest', async () => {
  const { box, mirror, run } = await withDiary();
  await run([...ADD, ...NPX]);
  await throughNpx(box, 'a');

  await run([...ADD, '--install', ...NPX]);
  mirror.publishNpm(diary('2.0.0'));
  await run(UPGRADE);
  await run(['clean', '--yes']);
  expect(installsIn(box)).toHaveLength(1);
  box.write(filesNamed(box, '.npm', 'diary.txt')[0], 'a;late;');
  expect(await diaryOf(box)).toBe('2.0.0 a;late;');
});

test('when both versions have written, `clean` keeps the one that is no longer used', async () => {
  const { box, run, json } = await installed();
  const stillRunning = entryIn(box);
  await run(UPGRADE);
  await diaryOf(box, 'new');
  await diaryOf(box, 'late', stillRunning);
  expect((await json(['clean', '--yes'])).installs).toMatchObject([{ version: '1.1.0', removed: false }]);
  expect([await diaryOf(box), await diaryOf(box, undefined, stillRunning)]).toEqual(['2.0.0 a;new;', '1.1.0 a;late;']);
});

test('a version that fails its test has touched no data', async () => {
  const { box, mirror, run } = await installed();
  const wrecks = "require('node:fs').writeFileSync(__dirname + '/diary.txt', 'wrecked'); process.exit(1);";
  mirror.publishNpm(diary('3.0.0', { 'index.js': wrecks }));
  await run(UPGRADE, 1);
  expect([await diaryOf(box), filesHolding(box, 'a;').filter((file) => file.endsWith('diary.txt')).length]).toEqual([
    '1.1.0 a;',
    1,
  ]);
});

test('a removed server’s data outlasts `clean --yes`, and is there when a newer version is added', async () => {
  const { box, run } = await installed();
  await run(['remove', 'notes', '--yes']);
  expect(await run(['clean', '--yes'])).toContain('Kept for its data: notes-mcp 1.1.0.');
  await run([...ADD, '--install', '--', 'npx', '-y', 'notes-mcp@2.0.0']);
  expect(await diaryOf(box)).toBe('2.0.0 a;');
});

test('the only copy is deleted once the user has agreed to that', async () => {
  const { box, run } = await installed();
  await run(['remove', 'notes', '--yes']);
  for (const answer of ['n', 'y']) {
    expect(installsIn(box)).toHaveLength(1);
    const terminal = openTerminal(box, ['clean']);
    await terminal.answer('Remove them?', 'y\n');
    await terminal.answer('Delete the data of notes-mcp 1.1.0 too?', `${answer}\n`);
    expect((await terminal.finished()).screen).toContain('diary.txt');
  }
  expect(installsIn(box)).toEqual([]);
});

test('an install that is damaged and made again keeps its data', async () => {
  const { box, run } = await installed();
  fs.rmSync(entryIn(box).args[0]);
  await run([...ADD, '--install', '--', 'npx', '-y', 'notes-mcp@1.1.0']);
  expect(await diaryOf(box)).toBe('1.1.0 a;');
});

test('a Python server’s data follows from uvx’s cache to an install, and on to the next version', async () => {
  const { box, mirror, run } = await machine('uv');
  // uv's launch scripts call these.
  for (const tool of ['dirname', 'realpath']) fs.symlinkSync(`/usr/bin/${tool}`, box.at(`bin/${tool}`));
  const UVX = ['--', 'uvx', 'notes-py'];
  await run([...ADD, ...UVX]);
  const { command, args } = entryIn(box);
  expect(await runProcess(command, args, { env: box.env, cwd: box.home })).toMatchObject({ code: 0 });
  const [code] = filesNamed(box, '.cache/uv', 'notes_py.py').filter((file) => file.includes('site-packages'));
  box.write(path.join(path.dirname(code), 'notes.db'), 'mine');
  await run([...ADD, '--install', ...UVX]);
  mirror.publishPython({ name: 'notes-py', version: '2.0.0' });
  await run(UPGRADE);
  await run(['clean', '--yes']);
  const besideCode = filesNamed(box, DATA, 'notes_py.py').map((file) => path.join(path.dirname(file), 'notes.db'));
  expect(besideCode.map(box.read)).toEqual(['mine']);
});

test('installs that have no list of their files hand on their data, and none of their code', async () => {
  const { box, mirror, run } = await machine('node');
  layStoredHome(box);
  mirror.publishNpm(diary('2.0.0'));
  await run(UPGRADE);
  const manifest = manifestOf({ name: 'diary', version: '3.0.0' });
  box.write('diary.mcpb', await bundleOf(manifest, { 'server/index.js': diaryServer('3.0.0') }));
  await run(['add', '--from', 'diary.mcpb', '--agent', 'claude-code', '--yes']);
  await run(['clean', '--yes']);
  expect(installsIn(box)).toHaveLength(2);
  expect(filesNamed(box, DATA, 'notes.db').map(box.read)).toEqual(['The only copy.\n', 'The only copy.\n']);
  const { mcpServers } = JSON.parse(box.read(FILES['claude-code']));
  const started = [mcpServers.notes, mcpServers.diary].map((entry) => diaryOf(box, '', { ...entry, env: box.env }));
  expect(await Promise.all(started)).toEqual(['2.0.0 ', '3.0.0 ']);
});
