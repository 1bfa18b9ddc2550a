// The main thread's side of an engine that runs in a worker.
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { describeCrash } from './crash.ts';
import { createProcessTable, endRecordedProcesses } from './engine/process-table.ts';
import {
  CANCELLED,
  type Desktop,
  type Engine,
  INTERNAL_ERROR,
  type Settings,
  type WorkerData,
} from './engine/protocol.ts';
import { isCode, script } from './worker-script.ts';

/** The requests that write. The build fills this in, so that the main thread does not load their table. */
declare const WRITE_NAMES: readonly unknown[];

/** How long to wait for a worker that is busy, as with a large file. A write is always waited for. */
const STOP_WAIT_MS = 500;

/** One worker, for as long as it lives. Its calls reject once it has ended. */
function startWorker(settings: Settings, desktop: Desktop, onEnded: () => void): Engine {
  const workerData: WorkerData = { settings, processTable: createProcessTable() };
  const worker = new Worker(script, { eval: isCode, workerData, name: 'patchbay' });
  const remote = createBirpc<Engine, Desktop>(desktop, {
    post: (message) => worker.postMessage(message),
    on: (listener) => worker.on('message', listener),
    timeout: -1,
  });
  let writing: Promise<unknown> = Promise.resolve();

  const endProcesses = (): void => endRecordedProcesses(workerData.processTable);
  // A host may quit without disposing.
  process.on('exit', endProcesses);
  worker.on('error', (error) => desktop.log(`the engine crashed with ${describeCrash(error)}`));
  worker.once('exit', () => {
    process.off('exit', endProcesses);
    endProcesses();
    remote.$close();
    onEnded();
  });

  return {
    answer(method, given, mount) {
      const answer = remote.answer(method, given, mount);
      if (WRITE_NAMES.includes(method)) writing = Promise.allSettled([writing, answer]);
      return answer;
    },
    isSetupNeeded: (orUpdate) => remote.isSetupNeeded(orUpdate),
    forgetMounts: () => remote.forgetMounts().catch(() => undefined),
    async stop() {
      const stopped = remote.stop().catch(() => undefined);
      endProcesses();
      await writing;
      await Promise.race([stopped, sleep(STOP_WAIT_MS, undefined, { ref: false })]);
      await worker.terminate();
    },
  };
}

/** Starts at once. After a crash, the next request gets a new worker, which holds nothing of the old one's. */
export function createWorkerEngine(settings: Settings, desktop: Desktop): Engine {
  let worker: Engine | undefined;
  let isStopped = false;

  function running(): Engine {
    worker ??= startWorker(settings, desktop, () => {
      worker = undefined;
    });
    return worker;
  }

  running();
  return {
    async answer(method, given, mount) {
      try {
        return isStopped ? JSON.stringify(CANCELLED) : await running().answer(method, given, mount);
      } catch {
        return JSON.stringify(isStopped ? CANCELLED : INTERNAL_ERROR);
      }
    },
    isSetupNeeded: (orUpdate) => running().isSetupNeeded(orUpdate),
    forgetMounts: async () => worker?.forgetMounts(),
    async stop() {
      isStopped = true;
      await worker?.stop();
    },
  };
}
