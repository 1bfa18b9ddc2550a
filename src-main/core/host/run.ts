import { lastOutput, startChild } from './child.ts';
import { setDeadline } from './deadline.ts';
import type { Invocation, ProcessTracker, RunLimits, RunResult } from './host.ts';

const MAX_OUTPUT_CHARACTERS = 1 << 20;

/** Runs a short command to its end. Whatever happens, it answers by the deadline and leaves no process. */
export async function runCommand(
  invocation: Invocation,
  { timeoutMs, signal }: RunLimits,
  track?: ProcessTracker,
): Promise<RunResult> {
  if (signal?.aborted) return { fault: 'cancelled' };
  // execa's `timeout` would end the command first, after which its descendants can no longer be found.
  const timeout = new AbortController();
  const deadline = setDeadline(() => timeout.abort(), timeoutMs);
  const cancelSignal = AbortSignal.any(signal ? [signal, timeout.signal] : [timeout.signal]);
  const child = startChild(invocation, track, { cancelSignal, maxBuffer: MAX_OUTPUT_CHARACTERS });
  // execa ends only the process that it started, and at `maxBuffer` it only closes the stream.
  cancelSignal.addEventListener('abort', child.end);
  for (const stream of [child.stdout, child.stderr]) stream.once('close', () => stream.readableEnded || child.end());
  child.stdin.end(invocation.input);

  const end = await child.ended;
  clearTimeout(deadline);
  await lastOutput(child);
  child.end();
  cancelSignal.removeEventListener('abort', child.end);
  if ('startError' in end) return { fault: 'start-failed' };
  if (cancelSignal.aborted) return { fault: timeout.signal.aborted ? 'timed-out' : 'cancelled' };
  const { stdout = '', stderr = '', isMaxBuffer } = await child.drained;
  return isMaxBuffer ? { fault: 'output-too-large' } : { exitCode: end.exitCode, stdout, stderr };
}
