// Waiting, for the scripts that drive an editor inside a sealed run.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const LIMIT_MS = 60_000;

export async function waitFor(what, isDone) {
  const deadline = Date.now() + LIMIT_MS;
  while (!(await isDone())) {
    if (Date.now() > deadline) throw new Error(`Waited ${LIMIT_MS / 1000} s for ${what}.`);
    await sleep(100);
  }
}

/** `log` is the recording server's, which has a line for each connection. */
export function waitForConnections(log, names) {
  return waitFor(`${names.join(' and ')} to connect`, () => {
    return readFileSync(log, 'utf8').split('\n').length > names.length;
  });
}

/** Ends this script with an error if the editor ends first, which it never should. */
export function keepRunning(name, child) {
  child.once('exit', (code, signal) => {
    throw new Error(`${name} ended early, with ${signal ?? `code ${code}`}.`);
  });
}
