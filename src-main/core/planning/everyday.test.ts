import fs from 'node:fs';
import { expect, test } from 'vitest';
import everyday from '../../../e2e/cases/everyday.json';
import { ACME, add, isSubsequence, planIn, remove, undo } from '../../../e2e/support/changes.ts';
import { FILES, HISTORY } from '../../../e2e/support/home.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';

const casesOf = (...outcomes) => everyday.cases.filter((item) => outcomes.includes(item.expect));

function setUp({ harness, text, base64, keep = [] }) {
  const box = sandbox({ [FILES[harness]]: text ?? Buffer.from(base64, 'base64') });
  const read = () => box.read(FILES[harness]);
  return { box, read, lost: () => keep.filter((kept) => !read().includes(kept)) };
}

test.each(casesOf('edit'))('$harness, $name: is edited exactly', async (item) => {
  const { harness, text, ambiguous } = item;
  const { box, read, lost } = setUp(item);
  expect((await add(box, harness)).state).toBe('applied');
  expect(isSubsequence(text, read())).toBe(true);
  expect((await add(box, harness)).state).toBe('noop');
  await undo(box);
  expect(read()).toBe(text);

  await add(box, harness);
  await remove(box, harness);
  // Most agents cannot read a JSON file without a value, so the braces stay.
  expect(read()).toBe(/json$/.test(FILES[harness]) && !text.includes('{') ? `${text}{}\n` : text);

  box.write(FILES[harness], text);
  await add(box, harness);
  fs.rmSync(box.at(HISTORY), { recursive: true });
  expect((await remove(box, harness)).state).toBe('applied');
  expect(lost()).toEqual([]);
  if (!ambiguous) expect(read()).toBe(text);
});

test.each(casesOf('remove'))('$harness, $name: only loses our entry', async (item) => {
  const { box, read, lost } = setUp(item);
  expect((await remove(box, item.harness)).state).toBe('applied');
  expect(read()).not.toContain(ACME.command);
  expect([isSubsequence(read(), item.text), lost()]).toEqual([true, []]);
});

test.each(casesOf('replace'))('$harness, $name: is replaced on request', async (item) => {
  const { box, lost } = setUp(item);
  expect((await add(box, item.harness, ACME, { replace: true })).state).toBe('applied');
  expect([(await planIn(box, item.harness)).files[0].state, lost()]).toEqual(['noop', []]);
});

test.each(casesOf('noop', 'conflict', 'refuse'))('$harness, $name: is left alone', async (item) => {
  const { box, read } = setUp(item);
  const before = read();
  const { state, problem } = await add(box, item.harness);
  expect([state, read()]).toEqual([item.expect === 'refuse' ? 'failed' : item.expect, before]);
  if (item.says) expect(problem.message).toMatch(new RegExp(item.says, 'i'));
});
