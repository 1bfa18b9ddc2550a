// The part of sealed-network.ts that runs sealed. It starts servers and commands when it is asked to.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createBirpc } from 'birpc';
import type { Runtimes } from '../mirror/runtimes.ts';
import type { PythonPackage } from '../mirror/wheel.ts';
import { ROOT, runProcess } from '../support/sandbox.ts';

const logs = new Map<string, Record<string, unknown>[]>();

const inside = {
  /** `code` is null when the time ran out. */
  run: ([file, ...args]: string[], options: { env: Record<string, string>; cwd: string; input?: string }) =>
    runProcess(file, args, { ...options, timeout: 120_000, killSignal: 'SIGKILL' }),

  /** Gives the variables that lead to it. */
  async startMirror(runtimes: Runtimes, pythonPackages: PythonPackage[] = []) {
    // The packages are cached beside the runtimes. In here the user may be another, with another default.
    process.env.PATCHBAY_CLIENTS_DIR = path.resolve(runtimes.node.file, '../..');
    const { startMirror } = await import('../mirror/mirror.ts');
    const mirror = await startMirror({ runtimes });
    for (const description of pythonPackages) mirror.publishPython(description);
    return mirror.env;
  },

  async serveWithOAuth(options = {}): Promise<string> {
    const { url, log } = await (await import('../servers/oauth.mjs')).serveWithOAuth(options);
    logs.set(url, log);
    return url;
  },

  /** What the OAuth server at this address has seen so far. */
  logOf: (url: string, event: string) => logs.get(url).filter((entry) => entry.event === event),

  async serveWithToken(token: string): Promise<string> {
    return (await (await import('../servers/over-http.mjs')).serveWithToken(token)).url;
  },

  /** The reference server. It writes its port into `folder`. */
  async serveOverSse(folder: string): Promise<string> {
    const preload = path.join(ROOT, 'e2e/servers/loopback-only.mjs');
    const server = path.join(ROOT, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');
    const child = spawn(process.execPath, ['--import', preload, server, 'sse'], {
      env: { HOME: folder },
      stdio: 'ignore',
    });
    const file = path.join(folder, 'address.json');
    while (child.exitCode === null && !fs.statSync(file, { throwIfNoEntry: false })?.size) await sleep(50);
    return `http://127.0.0.1:${JSON.parse(fs.readFileSync(file, 'utf8')).port}/sse`;
  },
};

export type Inside = typeof inside;

createBirpc(inside, { post: (data) => process.send(data), on: (receive) => process.on('message', receive) });
// All that was started here ends with this process.
process.on('disconnect', () => process.exit());
