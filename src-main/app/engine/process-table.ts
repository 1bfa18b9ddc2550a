// The ids of the processes that a worker has started, in memory that the main thread shares.
// Main can then end them while the worker is busy or dead, and while the app quits and no message is delivered.
import { ChildProcess } from 'node:child_process';
import { endProcessTree } from '../../core/operations/index.ts';

/** Once this flag is set, no process is started. */
const IS_CLOSED = 0;
/** Set while a process may exist whose id is not yet in the table. */
const IS_STARTING = 1;
/** From here on, a slot holds an id, or 0 when it is free. */
const FIRST_ID = 2;
/** Far more than run at once. */
const SLOTS = 1024;
const START_PATIENCE_MS = 1000;

/** Node's types leave out the method through which every asynchronous child is started. */
type Spawnable = ChildProcess & { spawn(options: unknown): unknown };

export function createProcessTable(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(SLOTS * Int32Array.BYTES_PER_ELEMENT));
}

/** For the worker, whose built-in modules are its own. Gives a function that waits for its processes to end. */
export function recordProcesses(table: Int32Array): () => Promise<unknown> {
  const exits = new Set<Promise<unknown>>();

  async function recordUntilExit(child: ChildProcess, pid: number, slot: number): Promise<void> {
    Atomics.store(table, slot, pid);
    const exit = new Promise((resolve) => child.once('exit', resolve));
    exits.add(exit);
    await exit;
    exits.delete(exit);
    Atomics.store(table, slot, 0);
  }

  // The `spawn` event would come too late: the app can exit between the start and the event.
  const prototype = ChildProcess.prototype as Spawnable;
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    Atomics.store(table, IS_STARTING, 1);
    try {
      const slot = table.indexOf(0, FIRST_ID);
      if (Atomics.load(table, IS_CLOSED) || slot === -1) throw new Error('No more processes may be started.');
      const result = spawn.call(this, options);
      if (this.pid !== undefined) void recordUntilExit(this, this.pid, slot);
      return result;
    } finally {
      Atomics.store(table, IS_STARTING, 0);
      Atomics.notify(table, IS_STARTING);
    }
  };
  return () => Promise.all(exits);
}

/** For the main thread. The worker can start no more afterwards. */
export function endRecordedProcesses(table: Int32Array): void {
  Atomics.store(table, IS_CLOSED, 1);
  Atomics.wait(table, IS_STARTING, 1, START_PATIENCE_MS);
  for (let slot = FIRST_ID; slot < table.length; slot++) {
    const pid = Atomics.exchange(table, slot, 0);
    if (pid !== 0) endProcessTree({ pid, isRunning: true }, process.env);
  }
}
