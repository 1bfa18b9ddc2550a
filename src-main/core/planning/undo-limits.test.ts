import fs from 'node:fs';
import { expect, test } from 'vitest';
import { hostOf, undo } from '../../../e2e/support/changes.ts';
import { examined } from '../../../e2e/support/checkups.ts';
import { FILES } from '../../../e2e/support/home.ts';
import type { Sandbox } from '../../../e2e/support/sandbox.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { applyPlan } from '../compat/plans.ts';
import { planFixAll } from '../operations/checkup.ts';

const FILE = FILES['claude-desktop'];
const BROKEN = '{\n  // Mine\n  "mcpServers": { "a": { "command": "/bin/sh" }, },\n  "theme": "dark"\n}\n';

async function repaired(): Promise<Sandbox> {
  const box = sandbox({ [FILE]: BROKEN });
  await applyPlan(hostOf(box), await planFixAll(hostOf(box), await examined(box)));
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
