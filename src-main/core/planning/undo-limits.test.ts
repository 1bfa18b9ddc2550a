import fs from 'node:fs';
import { expect, test } from 'vitest';
import { layNode } from '../../../e2e/release/stored-home.ts';
import { add, hostOf, remove, undo } from '../../../e2e/support/changes.ts';
import { examined } from '../../../e2e/support/checkups.ts';
import { FILES } from '../../../e2e/support/home.ts';
import { addingBundle, entryIn } from '../../../e2e/support/installs.ts';
import type { Sandbox } from '../../../e2e/support/sandbox.ts';
import { perform } from '../../../e2e/support/tasks.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { bundleOf, manifestOf } from '../../../e2e/support/zips.ts';
import { applyPlan } from '../operations/apply.ts';
import { planRepairAll } from '../operations/checkup.ts';
import { listHistory } from '../store/history.ts';

const FILE = FILES['claude-desktop'];
const BROKEN = '{\n  // Mine\n  "mcpServers": { "a": { "command": "/bin/sh" }, },\n  "theme": "dark"\n}\n';

async function repaired(): Promise<Sandbox> {
  const box = sandbox({ [FILE]: BROKEN });
  await applyPlan(hostOf(box), await planRepairAll(hostOf(box), await examined(box)));
  expect(box.read(FILE)).not.toContain('Mine');
  return box;
}

test('the undo of a repair that would lose a later edit is a conflict, which names the backup', async () => {
  const box = await repaired();
  const edited = box.read(FILE).replace('dark', 'light');
  box.write(FILE, edited);
  const { state, problem } = await undo(box);
  expect([state, box.read(FILE)]).toEqual(['conflict', edited]);
  expect(fs.readFileSync(/is (\/\S+)\.$/.exec(problem.hint)[1], 'utf8')).toBe(BROKEN);
  expect([(await undo(box, { replace: true })).state, box.read(FILE)]).toEqual(['applied', BROKEN]);
});

const lastChange = async (box: Sandbox) => (await listHistory(hostOf(box))).items[0].id;
const notes = (command: string, args: string[], KEY = 'made-up-1') => ({ name: 'notes', command, args, env: { KEY } });

test('an undo never gives the earlier key of one server to another that has taken its name', async () => {
  const box = sandbox();
  await add(box, 'cursor', notes('npx', ['@north/notes'], 'north-1'));
  await add(box, 'cursor', notes('npx', ['@north/notes'], 'north-2'));
  const id = await lastChange(box);
  await remove(box, 'cursor', 'notes');
  await add(box, 'cursor', notes('npx', ['@south/notes'], 'north-2'));
  expect((await undo(box, { id })).state).toBe('conflict');
  await undo(box, { id, replace: true });
  expect(entryIn(box)).toMatchObject({ args: ['@north/notes'], env: { KEY: 'north-1' } });
});

test('a forced undo puts a command back with its own arguments', async () => {
  const box = sandbox();
  await add(box, 'cursor', notes('npx', ['notes']));
  await add(box, 'cursor', notes('/opt/bin/npx', ['notes']));
  const id = await lastChange(box);
  await add(box, 'cursor', notes('pnpm', ['dlx', 'notes'], 'made-up-2'));
  await undo(box, { id, replace: true });
  expect(entryIn(box)).toMatchObject({ command: 'npx', args: ['notes'], env: { KEY: 'made-up-2' } });
});

test('an undo does not point a working entry back into a home that was renamed', async () => {
  const box = sandbox();
  layNode(box);
  await perform(box, await addingBundle(box, await bundleOf(manifestOf({ version: '1.0.0' }))));
  box.write(FILES.cursor, box.read(FILES.cursor).replaceAll(box.home, `${box.home}-before`));
  await perform(box, await addingBundle(box, await bundleOf(manifestOf({ version: '2.0.0' }))), { replace: true });
  const working = box.read(FILES.cursor);
  expect([(await undo(box)).problem.code, box.read(FILES.cursor)]).toEqual(['install-removed', working]);
});
