import { expect, test } from 'vitest';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { detectAgents } from '../detect/detect.ts';
import { applyPlan } from '../operations/apply.ts';
import { planAdd, planRemove } from '../operations/one-task.ts';
import { listAgents } from './catalog.ts';

const SERVER = { name: 'demo', command: 'serve', args: ['-v'], env: { MODE: 'quick' } };
const agents = listAgents().map(({ id }) => id);
const forAll = (value) => Object.fromEntries(agents.map((id) => [id, value]));

test('a server registered with every agent leaves them all missing', async () => {
  const host = await sandbox().host();
  const apply = async (plan) => {
    const { results } = await applyPlan(host, await plan);
    return Object.fromEntries(results.map(({ agent, state }) => [agent, state]));
  };
  expect(await apply(planAdd(host, SERVER, { agents }))).toEqual(forAll('applied'));

  const detected = await detectAgents(host);
  expect(Object.fromEntries(detected.map(({ id, status }) => [id, status]))).toEqual(forAll('missing'));

  expect(await apply(planAdd(host, SERVER, { agents }))).toEqual(forAll('noop'));
  expect(await apply(planRemove(host, 'demo', { agents }))).toEqual(forAll('applied'));
});
