import { expect, test } from 'vitest';
import { hostOf } from '../../../e2e/support/changes.ts';
import { serversFile, serversIn } from '../../../e2e/support/commands.ts';
import { FILES } from '../../../e2e/support/home.ts';
import { perform } from '../../../e2e/support/tasks.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { applyPlan, planTasks } from '../index.ts';

const withKey = (API_KEY: string) => serversFile({ notes: { command: '/bin/sh', env: { API_KEY } } });
const COPY = { kind: 'copy', name: 'notes', agents: ['gemini-cli'] };

test('a copy whose source was edited during the review writes nothing', async () => {
  const box = sandbox({ [FILES.cursor]: withKey('made-up-old-key') });
  const plan = await planTasks(hostOf(box), [COPY]);
  box.write(FILES.cursor, withKey('made-up-new-key'));
  expect((await applyPlan(hostOf(box), plan)).results).toMatchObject([{ state: 'failed', problem: { code: 'stale' } }]);
  expect(box.exists(FILES['gemini-cli'])).toBe(false);
});

test('a copy takes the real key, and not another agent’s placeholder', async () => {
  const box = sandbox({ [FILES['claude-code']]: withKey('<YOUR_KEY>'), [FILES.cursor]: withKey('made-up-real-key') });
  await expect(perform(box, { ...COPY, source: { agent: 'claude-code' } })).rejects.toMatchObject({
    problem: { code: 'source-has-placeholder' },
  });
  await perform(box, COPY);
  expect(serversIn(box, FILES['gemini-cli']).notes.env).toEqual({ API_KEY: 'made-up-real-key' });
});
