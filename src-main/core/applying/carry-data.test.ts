import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { layNode } from '../../../e2e/release/stored-home.ts';
import { hostOf, undo } from '../../../e2e/support/changes.ts';
import { addingBundle, diaryOf, entryIn } from '../../../e2e/support/installs.ts';
import type { Sandbox } from '../../../e2e/support/sandbox.ts';
import { recipeIn } from '../../../e2e/support/set-up.ts';
import { adding, perform, warningsOf } from '../../../e2e/support/tasks.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { publish } from '../../../e2e/support/vendor.ts';
import { bundleOf, diaryServer, manifestOf, zipOf } from '../../../e2e/support/zips.ts';
import { movesFolder } from '../host/data-folder.ts';
import { listUnused, removeUnused } from '../operations/unused.ts';
import { orThrow } from '../problem.ts';
import { fillRecipe } from '../sources/fill.ts';
import { withPermanentCopy } from '../sources/permanent-copy.ts';

async function addBundle(box: Sandbox, version: string, files = {}, fields = {}, options = {}) {
  layNode(box);
  const bytes = await bundleOf(manifestOf({ version, ...fields }), {
    'server/index.js': diaryServer(version),
    ...files,
  });
  return perform(box, await addingBundle(box, bytes), options);
}

async function clean(box: Sandbox) {
  const ids = (await listUnused(hostOf(box))).map(({ id }) => id);
  return orThrow(await removeUnused(hostOf(box), ids));
}

const besideCode = (box: Sandbox, name: string) => path.join(path.dirname(entryIn(box).args[0]), name);

test('a bundle’s data outlasts an update, its undo, the update again and a clean-up', async () => {
  const box = sandbox();
  await addBundle(box, '1.0.0');
  await diaryOf(box, 'a');
  await addBundle(box, '2.0.0');
  await diaryOf(box, 'b');
  await undo(box);
  expect(await diaryOf(box, 'c')).toBe('1.0.0 a;b;c;');
  await addBundle(box, '2.0.0');
  expect(await clean(box)).toHaveLength(1);
  expect(await diaryOf(box)).toBe('2.0.0 a;b;c;');
});

test('a file named *.tmp is data too, and a copy that Patchbay left half done is not', async () => {
  const box = sandbox();
  await addBundle(box, '1.0.0');
  const names = ['draft.tmp', 'diary.txt.patchbay-12-ab-cd.tmp'];
  for (const name of names) box.write(besideCode(box, name), 'unsent');
  await addBundle(box, '2.0.0');
  expect(names.map((name) => box.exists(besideCode(box, name)))).toEqual([true, false]);
  const draft = besideCode(box, 'draft.tmp');
  await perform(box, { kind: 'remove', name: 'notes' });
  expect((await listUnused(hostOf(box))).flatMap(({ data }) => data)).toContain(draft);
});

test('a file that came with the bundle is data once it is changed, and the new version’s until then', async () => {
  const box = sandbox();
  await addBundle(box, '1.0.0', { 'server/diary.txt': 'seed;', 'server/words.txt': 'old' });
  await diaryOf(box, 'a');
  await addBundle(box, '2.0.0', { 'server/diary.txt': 'seed;', 'server/words.txt': 'new' });
  expect([await diaryOf(box), box.read(besideCode(box, 'words.txt'))]).toEqual(['2.0.0 seed;a;', 'new']);
});

test('data follows a program that moves to another folder of its bundle, and back with an undo', async () => {
  const box = sandbox();
  await addBundle(box, '1.0.0');
  await diaryOf(box, 'a');
  const server = {
    type: 'node',
    entry_point: 'dist/index.js',
    mcp_config: { command: 'node', args: ['${__dirname}/dist/index.js'] },
  };
  const bytes = await zipOf({
    'manifest.json': JSON.stringify(manifestOf({ version: '2.0.0', server })),
    'dist/index.js': diaryServer('2.0.0'),
  });
  await perform(box, await addingBundle(box, bytes));
  expect(await diaryOf(box, 'b')).toBe('2.0.0 a;b;');
  await undo(box);
  expect([await diaryOf(box), (await clean(box)).length]).toEqual(['1.0.0 a;b;', 1]);
});

test('changed code does not replace the new version’s, and is not cleaned up', async () => {
  const box = sandbox();
  await addBundle(box, '1.0.0');
  fs.appendFileSync(entryIn(box).args[0], '// mine\n');
  expect(warningsOf(await addBundle(box, '2.0.0'))).toMatchObject([{ code: 'data-left' }]);
  expect([await diaryOf(box), await clean(box)]).toEqual(['2.0.0 ', []]);
});

test('a database and its side files move as one', async () => {
  const box = sandbox();
  await addBundle(box, '1.0.0');
  for (const name of ['a.db', 'a.db-wal']) box.write(besideCode(box, name), 'first');
  await addBundle(box, '2.0.0');
  expect(box.read(besideCode(box, 'a.db-wal'))).toBe('first');
  fs.rmSync(besideCode(box, 'a.db-wal'));
  box.write(besideCode(box, 'a.db'), 'merged');
  await undo(box);
  expect([box.read(besideCode(box, 'a.db')), box.exists(besideCode(box, 'a.db-wal'))]).toEqual(['merged', false]);
});

test('where both versions have written, an undo keeps both', async () => {
  const box = sandbox();
  await addBundle(box, '1.0.0');
  await diaryOf(box, 'a');
  const stillRunning = entryIn(box);
  await addBundle(box, '2.0.0');
  await diaryOf(box, 'new');
  await diaryOf(box, 'late', stillRunning);
  await undo(box);
  const kept = fs.readdirSync(besideCode(box, '.')).filter((name) => name.startsWith('diary.txt.replaced-'));
  expect([await diaryOf(box), ...kept.map((name) => box.read(besideCode(box, name)))]).toEqual([
    '1.0.0 a;new;',
    'a;late;',
  ]);
});

test('another author’s bundle of the same name is a conflict, and gets no data', async () => {
  const box = sandbox();
  await addBundle(box, '1.0.0');
  await diaryOf(box, 'a');
  const other = { author: { name: 'Other Tools' } };
  expect((await addBundle(box, '5.0.0', {}, other)).states).toEqual({ cursor: 'conflict' });
  await addBundle(box, '5.0.0', {}, other, { replace: true });
  expect([await diaryOf(box), await clean(box)]).toEqual(['5.0.0 ', []]);
});

test('the data in a vendor’s copied files goes on to the next copy', async () => {
  const box = sandbox();
  publish(box, { servers: { notes: { command: process.execPath, args: ['${resources}/index.js'] } } });
  async function setUp(version: string) {
    box.write('v/index.js', diaryServer(version));
    const recipe = orThrow(await withPermanentCopy(hostOf(box), await recipeIn(box)));
    const servers = orThrow(fillRecipe(hostOf(box), recipe, {}));
    await perform(box, { kind: 'add', agents: ['cursor'], servers, recipe: recipe.id });
  }
  await setUp('1.0.0');
  await diaryOf(box, 'a');
  await setUp('2.0.0');
  expect([(await clean(box)).length, await diaryOf(box)]).toEqual([1, '2.0.0 a;']);
});

test('a version that never ran leaves a note only while another entry may start it', async () => {
  const box = sandbox();
  box.command('npx', 'exit 1');
  const diary = (version: number) => ({ name: 'diary', command: 'npx', args: ['-y', `diary-mcp@${version}`] });
  const notes = () => (fs.existsSync(movesFolder(hostOf(box))) ? fs.readdirSync(movesFolder(hostOf(box))) : []);
  await perform(box, adding(['cursor', 'codex'], diary(1)));
  const { states } = await perform(box, adding(['cursor', 'codex'], diary(2)));
  expect([states, notes()]).toEqual([{ cursor: 'applied', codex: 'applied' }, []]);
  await perform(box, adding(['cursor'], diary(3)));
  expect(notes()).toHaveLength(1);
});
