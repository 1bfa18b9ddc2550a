// One sealed loopback that several commands share, so that a server there keeps its tokens from one to the next.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { createBirpc } from 'birpc';
import { onTestFinished } from 'vitest';
import { ROOT, type Sandbox } from '../support/sandbox.ts';
import { sealedCommand } from './sealed.ts';
import type { Inside } from './sealed-network-inside.ts';

const INSIDE = fileURLToPath(new URL('sealed-network-inside.ts', import.meta.url));

/** It lasts until `close`, or until the running test ends. */
export function sealedNetwork(box: Sandbox) {
  const child = spawn(...sealedCommand([process.execPath, '--import', 'tsx', INSIDE]), {
    cwd: ROOT,
    env: { HOME: box.root, TMPDIR: tmpdir() },
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  const inside = createBirpc<Inside>(
    {},
    { post: (data) => child.send(data), on: (receive) => child.on('message', receive), timeout: -1 },
  );
  const ended = once(child, 'exit').then(() => inside.$close());
  async function close(): Promise<void> {
    if (child.connected) child.disconnect();
    await ended;
  }
  onTestFinished(close);
  return { inside, close };
}
