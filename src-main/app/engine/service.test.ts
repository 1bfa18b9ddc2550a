import { expect, onTestFinished, test } from 'vitest';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { createService } from './service.ts';

function serve(options = {}) {
  const engine = createService({ env: sandbox().env, versionProbe: false, asksInMain: false, ...options }, {});
  onTestFinished(() => engine.stop());
  return async (method: unknown, given?: unknown, mount?: string) =>
    JSON.parse(await engine.answer(method, given, mount));
}

test.each([
  ['a name that is not in the table', 'eraseAll', undefined],
  ['a name that every object has', 'constructor', undefined],
  ['a field that is not listed', 'checkName', { name: 'notes', path: '/' }],
  ['a field of the wrong type', 'checkName', { name: 5 }],
  ['a value for a request that takes none', 'history', {}],
])('%s is refused', async (_, method, given) => {
  expect((await serve()(method, given)).problem.code).toBe('invalid-request');
});

test('a request is answered only where the host allows what it needs', async () => {
  expect(await serve()('checkName', { name: 'notes' })).toEqual({ ok: true, value: 'notes' });
  const fixed = serve({ server: { name: 'acme', command: 'acme' } });
  expect((await fixed('checkName', { name: 'notes' })).problem.code).toBe('not-allowed');
  expect((await fixed('history')).ok).toBe(true);
  expect((await serve({ tools: false })('history')).problem.code).toBe('not-allowed');
});

test('an id that one mount was given means nothing in another', async () => {
  const ask = serve();
  const [{ id }] = (await ask('readSource', { source: 'npx -y notes-mcp' }, 'first')).value;
  expect((await ask('chooseAnswers', { formId: id, answers: {} }, 'first')).ok).toBe(true);
  expect((await ask('chooseAnswers', { formId: id, answers: {} }, 'second')).problem.code).toBe('out-of-date');
});
