// The entry of the worker thread: one engine, served over its port.
import { parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { trackProcesses } from './process-table.ts';
import type { Desktop, Engine, WorkerData } from './protocol.ts';
import { createService } from './service.ts';

const { settings, processTable } = workerData as WorkerData;
const processes = trackProcesses(processTable);

const engine: Engine = {
  answer: (method, given, mount) => service.answer(method, given, mount),
  isSetupNeeded: (orUpdate) => service.isSetupNeeded(orUpdate),
  forgetMounts: () => service.forgetMounts(),
  async stop() {
    await service.stop();
    // Only this thread can reap its children. Without it they would stay as zombies.
    await processes.allExited();
  },
};

const desktop = createBirpc<Desktop, Engine>(engine, {
  post: (message) => parentPort?.postMessage(message),
  on: (listener) => parentPort?.on('message', listener),
  eventNames: ['tell', 'log'],
  // A dialog stays open for as long as the user likes.
  timeout: -1,
});
const service: Engine = createService(settings, desktop, processes.track);
