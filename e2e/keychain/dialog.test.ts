import { expect, test } from 'vitest';
import { applyPlan } from '../../src-main/core/operations/apply.ts';
import { summarizePlan } from '../../src-main/core/operations/plan-summary.ts';
import { planTasks } from '../../src-main/core/operations/tasks.ts';
import { run } from '../support/commands.ts';
import { computer, FILES, KEY, NEW_KEY } from './computer.ts';

test('a host’s dialog says what happens to a key, and shows neither it nor its reference', async () => {
  const box = await computer();
  await run(box, ['add', 'notes', '--agent', 'cursor', '--env', `NOTES_KEY=${KEY}`, '--yes', '--', box.show]);
  const host = box.host();
  async function confirm(task) {
    const plan = await planTasks(host, [{ name: 'notes', ...task }]);
    const summary = summarizePlan(
      plan,
      plan.steps.map(({ path }) => path),
    );
    expect(JSON.stringify(summary)).not.toMatch(new RegExp(`${KEY}|${NEW_KEY}|__keychain`));
    await applyPlan(host, plan);
    return summary.actions;
  }
  const file = box.at(FILES.cursor);
  expect(await confirm({ kind: 'keys', action: 'move' })).toEqual([
    'Put NOTES_KEY into the keychain',
    `${file}: move the key of notes to the keychain`,
    expect.stringContaining('can then no longer be undone: add notes'),
  ]);
  expect(await confirm({ kind: 'edit', patch: { env: { NOTES_KEY: NEW_KEY } } })).toEqual([
    'Keychain: change the key of notes',
  ]);
  expect(await confirm({ kind: 'keys', action: 'restore' })).toEqual([
    `${file}: put the key of notes back, in plain text`,
  ]);
});
