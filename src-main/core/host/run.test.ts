import { expect, test } from 'vitest';
import { hasEnded, startedProcess } from '../../../e2e/support/started-process.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { runCommand } from './run.ts';

// Longer than a test may take, so a test that waits for it fails.
const SLEEP = '/bin/sleep 300';

function start(script, { args = [], ...limits } = {}) {
  const box = sandbox();
  const invocation = { file: box.command('tool', script), args, env: box.env, cwd: box.home };
  return { box, result: runCommand(invocation, { timeoutMs: 50_000, ...limits }) };
}

test('gives the exit code and both streams', async () => {
  const { result } = start('echo "out é"; echo err >&2; exit 3');
  expect(await result).toEqual({ exitCode: 3, stdout: 'out é\n', stderr: 'err\n' });
});

test('no shell reads the arguments', async () => {
  const args = ['a b', '$HOME', '; : >ran', '`: >ran`', '*', '', '"'];
  const { box, result } = start('printf "[%s]" "$@"', { args });
  expect((await result).stdout).toBe(args.map((word) => `[${word}]`).join(''));
  expect(box.exists('ran')).toBe(false);
});

test('the command gets the given environment and nothing of ours', async () => {
  const box = sandbox();
  const invocation = { file: '/usr/bin/env', args: [], env: { ONLY: 'this' }, cwd: box.home };
  expect((await runCommand(invocation, { timeoutMs: 50_000 })).stdout).toBe('ONLY=this\n');
});

test('a command that asks a question reads the end of its input', async () => {
  expect((await start('read answer || echo none').result).stdout).toBe('none\n');
});

test('a crash has no exit code', async () => {
  expect((await start('kill -KILL $$').result).exitCode).toBeNull();
});

test.each([
  ['is not there', (box) => box.at('gone')],
  ['may not be executed', (box) => box.write('plain', '#!/bin/sh\n', 0o644)],
  ['has lost its interpreter', (box) => box.write('orphan', '#!/no/such/node\n', 0o755)],
  ['lies under a file', (box) => `${box.write('file', '')}/tool`],
])('a program that %s fails to start', async (_, make) => {
  const box = sandbox();
  const invocation = { file: make(box), args: [], env: box.env, cwd: box.home };
  expect(await runCommand(invocation, { timeoutMs: 50_000 })).toEqual({ fault: 'start-failed' });
});

test.each([
  ['ignores SIGTERM', `trap '' TERM; echo $$ >pid; exec ${SLEEP}`],
  ['has closed its streams', `echo $$ >pid; exec ${SLEEP} >&- 2>&-`],
  ['has a child on its pipe', `${SLEEP} & echo $! >pid; wait`],
  ['has an orphan on its pipe', `(${SLEEP} & echo $! >pid); ${SLEEP}`],
  ['has a child in a session of its own', `/usr/bin/setsid ${SLEEP} & echo $! >pid; wait`],
])('the deadline holds and leaves no process, when the command %s', async (_, script) => {
  const { box, result } = start(script, { timeoutMs: 1000 });
  const pid = await startedProcess(box, 'pid');
  expect(await result).toEqual({ fault: 'timed-out' });
  expect(await hasEnded(pid)).toBe(true);
});

test('a child that outlives the command neither holds up the answer nor stays', async () => {
  const { box, result } = start(`${SLEEP} & echo $! >pid; echo 1.2.3`);
  const pid = await startedProcess(box, 'pid');
  expect(await result).toMatchObject({ exitCode: 0, stdout: '1.2.3\n' });
  expect(await hasEnded(pid)).toBe(true);
});

test('a daemon that keeps the pipe does not hold up the answer', async () => {
  const { box, result } = start(`/usr/bin/setsid ${SLEEP} & echo $! >pid; echo 1.2.3`);
  await startedProcess(box, 'pid');
  expect(await result).toMatchObject({ exitCode: 0, stdout: '1.2.3\n' });
});

test.each(['', '>&2'])('endless output %s ends the command', async (redirection) => {
  const { box, result } = start(`echo $$ >pid; exec /usr/bin/yes ${redirection}`);
  const pid = await startedProcess(box, 'pid');
  expect(await result).toEqual({ fault: 'output-too-large' });
  expect(await hasEnded(pid)).toBe(true);
});

test('too much output ends a command that goes on after its pipe has closed', async () => {
  const { box, result } = start(`echo $$ >pid; /usr/bin/yes; exec ${SLEEP}`);
  const pid = await startedProcess(box, 'pid');
  expect(await result).toEqual({ fault: 'output-too-large' });
  expect(await hasEnded(pid)).toBe(true);
});

test('output of exactly the limit arrives whole', async () => {
  expect((await start('/usr/bin/head -c 1048576 /dev/zero').result).stdout).toHaveLength(1 << 20);
});

test.each([2 ** 31, Number.POSITIVE_INFINITY])('a deadline of %d ms does not pass at once', async (timeoutMs) => {
  expect(await start('/bin/sleep 0.1; echo late', { timeoutMs }).result).toMatchObject({ stdout: 'late\n' });
});

test('an abort ends the command and its child', async () => {
  const control = new AbortController();
  const { box, result } = start(`${SLEEP} & echo $! >pid; wait`, { signal: control.signal });
  const pid = await startedProcess(box, 'pid');
  control.abort();
  expect(await result).toEqual({ fault: 'cancelled' });
  expect(await hasEnded(pid)).toBe(true);
});

test('after an abort nothing starts', async () => {
  const { box, result } = start(': >ran', { signal: AbortSignal.abort() });
  expect(await result).toEqual({ fault: 'cancelled' });
  expect(box.exists('ran')).toBe(false);
});
