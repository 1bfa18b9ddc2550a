import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { fillSampleHome } from '../../scripts/sample-home.ts';
import { createSandbox, ROOT } from '../support/sandbox.ts';
import { report, takeTurns } from './pairs.ts';

const WATCHER = fileURLToPath(new URL('watch-window.cjs', import.meta.url));
const BLANK = `const { app, BrowserWindow } = require('electron');
app.whenReady().then(() => new BrowserWindow({ width: 1000, height: 720, useContentSize: true }).loadFile('index.html'));`;

/** Proportional set size, so that pages which the processes share count once. */
function megabytesOf(pid: number): number {
  const own = Number(/^Pss:\s*(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1] ?? 0) / 1024;
  const children = fs
    .readdirSync(`/proc/${pid}/task`)
    .flatMap((task) => fs.readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? []);
  return children.reduce(
    (sum, child) => sum + (fs.existsSync(`/proc/${child}/smaps_rollup`) ? megabytesOf(Number(child)) : 0),
    own,
  );
}

export async function measureApp({ electron }) {
  const box = createSandbox(
    {
      'blank/package.json': '{"main":"main.cjs"}',
      'blank/main.cjs': BLANK,
      'blank/index.html': '<!doctype html><body></body>',
    },
    { SHELL: '/bin/bash' },
  );
  fillSampleHome(box.host());

  async function launch(folder: string, variables: object, idleMs: number) {
    const started = performance.now();
    const env = { ...box.env, ...electron.env, ...variables };
    const app = spawn(electron.file, ['-r', WATCHER, folder, ...electron.flags], {
      env,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    await once(app.stdout, 'data', { signal: AbortSignal.timeout(60_000) });
    const ms = performance.now() - started;
    await sleep(idleMs);
    const result = idleMs > 1000 ? megabytesOf(app.pid) : ms;
    app.kill();
    await once(app, 'exit');
    return result;
  }

  const both = (rounds: number, idleMs: number) =>
    takeTurns(
      rounds,
      () => launch(ROOT, { READY_SELECTORS: '.agent-card,[aria-label=Servers] li' }, idleMs),
      () => launch(box.at('blank'), { READY_SELECTORS: 'body' }, idleMs),
    );
  report(
    'Launch, until This computer shows its agents and servers',
    'a blank Electron window',
    await both(21, 300),
    'ms',
    1.4,
  );
  report('Memory of the idle app, all processes', 'a blank Electron window', await both(5, 3000), 'MiB', 1.4);
  box.dispose();
}
