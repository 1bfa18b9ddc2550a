// A .deb that is built for one test file. As root it is installed, and run by an ordinary user.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { type Browser, chromium, expect, type Page } from '@playwright/test';
import { stage } from '../support/app.ts';
import { ROOT, type Sandbox } from '../support/sandbox.ts';
import { runTool, test } from './installs.ts';

const isRoot = process.getuid?.() === 0;
const NOBODY = 65534;
/** Compressing Electron takes half a minute. wrappers/deb.test.ts compresses a small app. */
const UNCOMPRESSED = 'DPKG_DEB_COMPRESSOR_TYPE=none';

interface Running {
  app: ChildProcess;
  browser: Browser;
  page: Page;
}

export async function giveToUser(box: Sandbox) {
  if (isRoot) await runTool(ROOT, 'chown', '-R', `${NOBODY}:${NOBODY}`, box.root);
}

function debuggingAddress(app: ChildProcess) {
  return new Promise<string>((found, failed) => {
    let said = '';
    app.once('exit', () => failed(new Error(`The app ended:\n${said}`)));
    app.stderr.on('data', (data) => {
      said += data;
      const address = /DevTools listening on (\S+)\n/.exec(said)?.[1];
      if (address) found(address);
    });
  });
}

/** `flags` are those of `package`. A vendor's app is built from the tarball, and the plain one in the checkout. The file's tests then run in order. */
export function debFixture(id: string, flags: string[]) {
  let work: string;
  let isInstalled = false;
  const at = (name: string) => path.join(isRoot ? '/' : path.join(work, 'unpacked'), name);
  const inApp = (name: string) => at(`opt/${id}/${name}`);

  function start(box: Sandbox, args: string[]) {
    return spawn(inApp(id), ['--disable-gpu', ...args], {
      // With their fuses on, these would turn the app into a plain Node, and keep its worker from starting.
      env: { ...stage().env, ...box.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '--require=./missing.cjs' },
      cwd: box.home,
      stdio: ['ignore', 'ignore', 'pipe'],
      ...(isRoot && { uid: NOBODY, gid: NOBODY }),
    });
  }

  async function use(box: Sandbox, args: string[], act: (running: Running) => Promise<void>) {
    // Once installed, it must do without user namespaces, through its helper.
    const app = start(box, ['--remote-debugging-port=0', ...(isRoot ? ['--disable-namespace-sandbox'] : []), ...args]);
    const ended = once(app, 'exit');
    try {
      const browser = await chromium.connectOverCDP(await debuggingAddress(app));
      const [context] = browser.contexts();
      await act({ app, browser, page: context.pages()[0] ?? (await context.waitForEvent('page')) });
    } finally {
      app.kill('SIGKILL');
      await ended;
    }
  }

  async function uninstall() {
    if (!isInstalled) return;
    isInstalled = false;
    if (isRoot) await runTool(work, 'dpkg', '--purge', id);
    else fs.rmSync(at(''), { recursive: true });
    expect(fs.existsSync(inApp(''))).toBe(false);
  }

  const deb = { file: '', at, inApp, start, use, uninstall };
  test.describe.configure({ mode: 'serial' });
  test.beforeAll(async ({ repository }) => {
    test.setTimeout(600_000);
    work = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'patchbay-deb-')));
    const words = [...flags, '--out', work, '--allow-other-electron'];
    // Without `--ignore-scripts` the checkout would be built again, under the other tests' feet.
    const inCheckout = ['npm', 'run', '--ignore-scripts', 'package', '--', ...words];
    const electron = `ELECTRON_OVERRIDE_DIST_PATH=${stage().runtime.folder}`;
    const said = flags.includes('--manifest')
      ? await runTool(repository, 'env', electron, UNCOMPRESSED, 'npx', '--no', 'patchbay', 'package', ...words)
      : await runTool(ROOT, 'env', UNCOMPRESSED, ...inCheckout);
    deb.file = said.trim().split('\n').at(-1);
    expect(fs.existsSync(inApp('')), `${id} is installed already, and this test would remove it`).toBe(false);
    isInstalled = true;
    if (isRoot) await runTool(work, 'dpkg', '--install', deb.file);
    else await runTool(work, 'dpkg-deb', '--extract', deb.file, at(''));
  });
  test.afterAll(async () => {
    await uninstall();
    fs.rmSync(work, { recursive: true, force: true });
  });
  return deb;
}
