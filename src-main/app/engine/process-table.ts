// The ids of the processes that a worker has started, in memory that the main thread shares.
// Main can then end them while the worker is busy or dead, and while the app quits and no message is delivered.
import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { endProcessTree } from './process-tree.ts';

/** Far more than run at once. A free slot holds 0. */
const SLOTS = 1024;
/** The first slot is a flag: once it is set, a process is ended as soon as it starts. */
const IS_CLOSED = 0;

export function createProcessTable(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(SLOTS * Int32Array.BYTES_PER_ELEMENT));
}

/** For the worker. Gives a function that waits until the processes that are running have ended. */
export function recordProcesses(table: Int32Array): () => Promise<unknown> {
  const exits = new Set<Promise<unknown>>();

  async function record(child: ChildProcess, pid: number): Promise<void> {
    const exit = new Promise((resolve) => child.once('exit', resolve));
    const slot = table.indexOf(0, IS_CLOSED + 1);
    exits.add(exit);
    if (slot !== -1) Atomics.store(table, slot, pid);
    if (Atomics.load(table, IS_CLOSED)) endProcessTree(pid);
    await exit;
    if (slot !== -1) Atomics.store(table, slot, 0);
    exits.delete(exit);
  }

  // Node announces every child of this thread here, whichever part of the core starts it.
  subscribe('child_process', (message) => {
    const child = (message as { process: ChildProcess }).process;
    child.once('spawn', () => {
      if (child.pid !== undefined) void record(child, child.pid);
    });
  });
  return () => Promise.all(exits);
}

/** For the main thread. It also ends any process that the worker starts later. */
export function endRecordedProcesses(table: Int32Array): void {
  Atomics.store(table, IS_CLOSED, 1);
  for (let slot = IS_CLOSED + 1; slot < table.length; slot++) {
    const pid = Atomics.exchange(table, slot, 0);
    if (pid !== 0) endProcessTree(pid);
  }
}
