import { expect, test } from 'vitest';
import { hasEnded, startedProcess } from '../../../e2e/support/started-process.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { startOn } from '../../core/host/child.ts';
import { createHost } from '../../core/host/node-host.ts';
import { createProcessTable, endRecordedProcesses, trackProcesses } from './process-table.ts';

function trackedHost() {
  const box = sandbox();
  const table = createProcessTable();
  const { track, allExited } = trackProcesses(table);
  const file = box.command('tool', '/bin/sleep 300 & echo $! >"$1"; wait');
  const invocation = (pidFile) => ({ file, args: [pidFile], env: box.env, cwd: box.home });
  return { box, table, allExited, invocation, host: createHost({ env: box.env, trackProcess: track }) };
}

test('the table alone is enough to end commands and servers, with what they started', async () => {
  const { box, table, allExited, invocation, host } = trackedHost();
  const result = host.run(invocation('command'), { timeoutMs: 50_000 });
  startOn(host, invocation('server'));
  const pids = [await startedProcess(box, 'command'), await startedProcess(box, 'server')];
  endRecordedProcesses(table);
  await allExited();
  expect(await Promise.all(pids.map(hasEnded))).toEqual([true, true]);
  expect(await result).toMatchObject({ exitCode: null });
});

test('nothing starts after that', async () => {
  const { box, table, invocation, host } = trackedHost();
  endRecordedProcesses(table);
  expect(await host.run(invocation('command'), { timeoutMs: 50_000 })).toEqual({ fault: 'start-failed' });
  expect(await startOn(host, invocation('server')).ended).toEqual({ startError: 'ECANCELED' });
  expect([box.exists('command'), box.exists('server')]).toEqual([false, false]);
});
