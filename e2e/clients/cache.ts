// The folder that real agents are installed into, once. PATCHBAY_CLIENTS_DIR moves it.

import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { runProcess } from '../support/sandbox.ts';

const CACHE = path.resolve(
  process.env.PATCHBAY_CLIENTS_DIR ?? path.join(tmpdir(), `patchbay-clients-${process.getuid?.()}`),
);

export async function succeeds(what: string, run: ReturnType<typeof runProcess>): Promise<void> {
  const { code, stdout, stderr } = await run.catch((error: Error) => ({
    code: null,
    stdout: '',
    stderr: error.message,
  }));
  if (code !== 0) throw new Error(`${what} failed: ${(stdout + stderr).trim().slice(-1000) || 'it ran out of time'}`);
}

/** Test files run side by side. The lock is a link to its holder's process, so it dangles once that has gone. */
async function takeLock(lock: string): Promise<void> {
  for (;;) {
    try {
      return fs.symlinkSync(`/proc/${process.pid}`, lock);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      if (!fs.existsSync(lock)) await fs.promises.unlink(lock).catch(() => undefined);
      await sleep(200);
    }
  }
}

export async function withLock(name: string, work: () => Promise<void>): Promise<void> {
  const lock = path.resolve(CACHE, `${name}.lock`);
  fs.mkdirSync(CACHE, { recursive: true });
  await takeLock(lock);
  try {
    await work();
  } finally {
    fs.unlinkSync(lock);
  }
}

/** An install that was cut short has no marker, and is started again. */
export async function cached(name: string, install: (folder: string) => Promise<void>): Promise<string> {
  const folder = path.resolve(CACHE, name);
  const marker = path.join(folder, '.installed');
  if (fs.existsSync(marker)) return folder;
  await withLock(name, async () => {
    if (fs.existsSync(marker)) return;
    fs.rmSync(folder, { recursive: true, force: true });
    await install(folder);
    fs.writeFileSync(marker, '');
  });
  return folder;
}
