// Tests of many servers at once, and of a machine that is busy with them.
import { expect, test, vi } from 'vitest';
import { config, listing, stdio, tool } from '../../../e2e/servers/servers.ts';
import { hostOf } from '../../../e2e/support/changes.ts';
import { examined, faultsIn } from '../../../e2e/support/checkups.ts';
import { FILES } from '../../../e2e/support/home.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { startChild } from '../host/child.ts';
import { testEach, testServer } from './test-servers.ts';

test('hung servers hold up no other, and each is cancelled alone', async () => {
  const names = ['a', 'b', 'c', 'd'];
  const hung = names.map((name) => [name, { ...stdio('slow', '600000'), env: { NAME: name } }]);
  const box = sandbox({ [FILES.cursor]: config({ ...Object.fromEntries(hung), quick: stdio('legacy') }) });
  const { entries } = await examined(box);
  const stops = new Map(entries.map(({ ref }) => [ref.name, new AbortController()]));
  const results = [];
  const done = testEach(
    hostOf(box),
    entries,
    { confirmed: new Set(entries) },
    {
      signalFor: ({ ref }) => stops.get(ref.name).signal,
      onResult: (_, { name, state }) => void results.push(`${name} ${state}`),
    },
  );
  await vi.waitFor(() => expect(results).toEqual(['quick working']), 20_000);
  stops.get('c').abort();
  await vi.waitFor(() => expect(results).toEqual(['quick working', 'c untested']), 20_000);
  for (const stop of stops.values()) stop.abort();
  expect((await done).size).toBe(5);
});

test('tools are counted over all of an agent’s servers', async () => {
  const box = sandbox();
  const many = (count: number) => Array.from({ length: count }, (_, index) => tool(`t${index}`));
  const servers = { small: listing(box, many(60), 'small.json'), large: listing(box, many(70), 'large.json') };
  box.write(FILES.vscode, config(servers, 'servers'));
  const findings = (await faultsIn(box, { startServers: true })).map(({ finding }) => finding);
  expect(findings).toMatchObject([
    {
      code: 'too-many-tools',
      severity: 'warning',
      server: 'large',
      message: expect.stringMatching(/may .*128.* 130 /),
    },
  ]);
});

test('a project’s entry takes the place of the user’s, so their tools do not clash', async () => {
  const box = sandbox({ api: null });
  const mcpServers = { notes: listing(box, [tool('read')]) };
  box.write(FILES['claude-code'], JSON.stringify({ mcpServers, projects: { [box.at('api')]: { mcpServers } } }));
  const { checkup } = await examined(box, { startServers: true, everywhere: true });
  expect(checkup.tests.map(({ toolList }) => toolList.map(({ fate }) => fate))).toEqual([['sent'], ['sent']]);
});

test('a crash’s last line is read when it comes after the launcher has ended', async () => {
  const args = ['-c', 'echo Starting >&2; (sleep 0.5; echo "Error: no database" >&2) & exit 1'];
  const box = sandbox({ [FILES.cursor]: config({ acme: { command: '/bin/sh', args: [] } }) });
  const host = { ...hostOf(box), start: (invocation) => startChild({ ...invocation, args }) };
  expect(await testServer(host, 'acme')).toMatchObject([{ state: 'failed', cause: 'Error: no database' }]);
});

test('and when this process gets no turn until the wait for it is over', async () => {
  const args = ['-c', '(sleep 0.2; echo "Error: no database" >&2) & exit 1'];
  const box = sandbox({ [FILES.cursor]: config({ acme: { command: '/bin/sh', args: [] } }) });
  function start(invocation) {
    const child = startChild({ ...invocation, args });
    void child.ended.then(() => setImmediate(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2200)));
    return child;
  }
  expect(await testServer({ ...hostOf(box), start }, 'acme')).toMatchObject([{ cause: 'Error: no database' }]);
});
