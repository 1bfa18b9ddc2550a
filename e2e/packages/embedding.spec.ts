// What a host can rely on: its page and its processes are as they were.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { changeFiles, heading, press } from '../support/app.ts';
import { hangingCommand, isAlive } from '../support/hanging-command.ts';
import { ROOT } from '../support/sandbox.ts';
import { test as base, runTool } from './installs.ts';

const test = base.extend<{ probeHost: string }>({
  // It stands inside the example, whose node_modules has the packed Patchbay.
  probeHost: async ({ hostApp }, use) => {
    const folder = path.join(hostApp, 'probe');
    fs.cpSync(path.join(ROOT, 'e2e/packages/probe-host'), folder, { recursive: true });
    const esbuild = path.join(hostApp, 'node_modules/.bin/esbuild');
    await runTool(folder, esbuild, 'preload.js', 'page.js', '--bundle', '--external:electron', '--outdir=built');
    await use(folder);
  },
});

const SERVER = { name: 'probe', command: 'node', args: ['server.js'] };

const HOST_STYLES = `
  :root { font-size: 40px; --accent: red; --text: red; --surface: black; --mono: cursive }
  * { color: red !important; font: italic 900 30px/3 cursive !important; letter-spacing: 4px !important;
      text-transform: uppercase !important; text-align: right !important; white-space: pre !important;
      cursor: wait !important; list-style: square !important; text-shadow: 1px 1px red !important }
  h1, p, button, li, main, nav, svg, .root, .frame, .primary { border: 5px solid red !important; margin: 20px !important }`;

async function open(launch, box, probeHost) {
  const { app, page } = await launch(box, [], probeHost);
  await page.waitForFunction(() => 'mount' in window);
  return {
    app,
    page,
    attach: (options) =>
      app.evaluate((_, given) => {
        globalThis.attachment = globalThis.patchbay.attach(globalThis.window.webContents, given);
      }, options),
    dispose: () => app.evaluate(() => globalThis.attachment.dispose()),
    mount: (id, props = {}) => page.evaluate(([where, given]) => window.mount(where, given), [id, props]),
    unmount: (id) => page.evaluate((where) => window.unmount(where), id),
  };
}

/** Every standard property of every element that the locator finds. */
const stylesOf = (elements) =>
  elements.evaluateAll((all) =>
    all.map((element) => {
      const style = getComputedStyle(element);
      const names = [...style].filter((name) => !name.startsWith('--'));
      return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)]));
    }),
  );

async function pageTraces(page) {
  const session = await page.context().newCDPSession(page);
  const listeners: string[] = [];
  for (const expression of ['window', 'document', 'document.body']) {
    const { result } = await session.send('Runtime.evaluate', { expression });
    const found = await session.send('DOMDebugger.getEventListeners', { objectId: result.objectId });
    listeners.push(...found.listeners.map(({ type }) => `${expression} ${type}`));
  }
  await session.detach();
  const rest = await page.evaluate(() => ({
    ipc: window.ipcListeners(),
    html: document.documentElement.outerHTML,
    sheets: document.styleSheets.length + document.adoptedStyleSheets.length,
    globals: Object.keys(window),
    stored: localStorage.length + sessionStorage.length,
  }));
  return { listeners: listeners.sort(), ...rest };
}

const mainTraces = (app) =>
  app.evaluate((electron) => {
    const { webContents } = globalThis.window;
    const emitters = { process, app: electron.app, ipcMain: electron.ipcMain, webContents, ipc: webContents.ipc };
    const listeners = Object.entries(emitters).flatMap(([owner, emitter]) =>
      emitter.eventNames().flatMap((name) => emitter.listeners(name).map(() => `${owner} ${String(name)}`)),
    );
    return { listeners: listeners.sort(), env: { ...process.env }, cwd: process.cwd() };
  });

test('styles leak in neither direction', async ({ probeHost, sampleHome, launch }) => {
  const { page, attach, mount } = await open(launch, sampleHome, probeHost);
  const own = page.locator('html, body, #own, #own *');
  const ownBefore = await stylesOf(own);
  await attach({ server: SERVER });
  await mount('first');
  await expect(heading(page)).toHaveText('Set up probe');
  expect(await stylesOf(own)).toEqual(ownBefore);

  const screens = page.locator('#first .root, #first .root *');
  const before = await stylesOf(screens);
  expect(before.length).toBeGreaterThan(20);
  await page.addStyleTag({ content: HOST_STYLES });
  await expect(page.getByRole('button', { name: 'Its button' })).toHaveCSS('color', 'rgb(255, 0, 0)');
  expect(await stylesOf(screens)).toEqual(before);
});

test('two mounts keep their own state, and unmounting leaves the page as it was', async ({
  probeHost,
  sampleHome,
  launch,
}) => {
  const { page, attach, mount, unmount } = await open(launch, sampleHome, probeHost);
  const [first, second] = [page.locator('#first'), page.locator('#second')];
  // Playwright adds listeners of its own on its first click.
  await press(page, 'Its button');
  const before = await pageTraces(page);
  await attach({ server: SERVER });
  await mount('first', { theme: { accent: '#aa0000' } });
  await mount('second', { theme: { accent: '#0000aa', scheme: 'dark' } });
  await expect(first.locator('.primary')).toHaveCSS('background-color', 'rgb(170, 0, 0)');
  await expect(second.locator('.primary')).toHaveCSS('background-color', 'rgb(0, 0, 170)');

  await press(first, 'Choose agents');
  await expect(first.getByText(/We found \d+ agents on this computer/)).toBeVisible();
  await expect(heading(second)).toHaveText('Set up probe');
  await press(second, 'Choose agents');
  await expect(second.getByText(/We found \d+ agents on this computer/)).toBeVisible();
  expect((await pageTraces(page)).ipc).toHaveLength(before.ipc.length + 2);

  await unmount('first');
  await press(second, 'Review changes');
  await expect(second.getByRole('button', { name: 'Set it up' })).toBeEnabled();
  await unmount('second');
  await expect.poll(() => pageTraces(page)).toEqual(before);

  await mount('first');
  await expect(heading(first)).toHaveText('Set up probe');
});

test('unmounting and dispose() end what was started, and leave main as it was', async ({
  probeHost,
  sampleHome,
  launch,
}) => {
  // The login shell has variables that the app lacks, and none may end up in process.env.
  sampleHome.env.SHELL = sampleHome.command('shells/sh', `: > "$HOME/asked"\nFROM_SHELL=1 exec /bin/sh "$@"`);
  const server = hangingCommand(sampleHome, 'slow-server');
  const { app, page, attach, dispose, mount, unmount } = await open(launch, sampleHome, probeHost);
  const before = await mainTraces(app);
  async function startTest() {
    await mount('first');
    await press(page, 'Choose agents');
    await expect(page.getByText(/We found \d+ agents on this computer/)).toBeVisible();
    await press(page, 'Review changes');
    await press(page, 'Set it up');
    return server.started();
  }

  await attach({ server: { name: 'probe', command: server.file } });
  const untilUnmount = await startTest();
  await unmount('first');
  await expect.poll(() => isAlive(untilUnmount), { timeout: 8000 }).toBe(false);

  const untilDispose = await startTest();
  await dispose();
  await expect.poll(() => isAlive(untilDispose), { timeout: 8000 }).toBe(false);
  await unmount('first');
  expect(sampleHome.exists('asked')).toBe(true);
  await expect.poll(() => mainTraces(app)).toEqual(before);

  await mount('first');
  await expect(page.getByText('This screen is not connected to the rest of the app.')).toBeVisible();
  await attach({ server: SERVER });
  await press(page, 'Try again');
  await expect(heading(page)).toHaveText('Set up probe');
  await dispose();
  await dispose();
  await expect.poll(() => mainTraces(app)).toEqual(before);
});

test('a host that exits without dispose() leaves no server running', async ({ probeHost, sampleHome, launch }) => {
  const server = hangingCommand(sampleHome, 'slow-server');
  const { app, page, attach, mount } = await open(launch, sampleHome, probeHost);
  await attach({ server: { name: 'probe', command: server.file } });
  await mount('first');
  await press(page, 'Choose agents');
  await expect(page.getByText(/We found \d+ agents on this computer/)).toBeVisible();
  await press(page, 'Review changes');
  await changeFiles(page);
  await press(page, 'Test the server');
  const pid = await server.started();
  const closed = app.waitForEvent('close', { timeout: 20_000 });
  await app.evaluate((electron) => {
    // Without the view's own event, only the exit is left to end it.
    globalThis.window.webContents.removeAllListeners('destroyed');
    setImmediate(() => electron.app.exit());
  });
  await closed;
  await expect.poll(() => isAlive(pid), { timeout: 8000 }).toBe(false);
  // The end of one agent's test makes room for the next one's, which must not start.
  expect(sampleHome.exists('slow-server.pid')).toBe(false);
});

for (const [kind, workers] of [
  ['data', 2],
  ['a function', 0],
] as const) {
  test(`a definition whose files are ${kind} is set up, in ${workers} workers`, async ({
    probeHost,
    sandbox,
    launch,
  }) => {
    const box = sandbox();
    box.command('acme', 'echo acme 1.2.0');
    const { app, page, mount } = await open(launch, box, probeHost);
    const isNeeded = () => app.evaluate(() => globalThis.patchbay.isSetupNeeded(globalThis.options));
    await app.evaluate(
      (_, [server, isData]) => {
        const rules = [{ path: '~/.acme/mcp.json', why: 'Its only file.' }];
        const form = { transport: 'stdio', command: 'command', args: 'args', env: 'env' };
        const acme = {
          id: 'acme',
          name: 'Acme',
          sources: ['Made up'],
          commands: [{ name: 'acme', version: { args: ['--version'], sample: 'acme 1.2.0' } }],
          mcp: {
            file: { format: 'json', container: { at: ['mcpServers'] }, forms: [form] },
            user: { files: isData ? rules : async () => rules, reload: 'Restart Acme.' },
            environment: 'desktop',
          },
        };
        globalThis.workers = 0;
        process.on('worker', () => globalThis.workers++);
        globalThis.options = { server, definitions: [acme] };
        globalThis.patchbay.attach(globalThis.window.webContents, globalThis.options);
      },
      [SERVER, kind === 'data'] as const,
    );
    expect(await isNeeded()).toBe(true);
    await mount('first');
    await press(page, 'Choose agents');
    await expect(page.getByText(/We found 1 agent on this computer/)).toBeVisible();
    expect(await app.evaluate(() => globalThis.workers)).toBe(workers);
    await press(page, 'Review changes');
    await changeFiles(page, 1);
    await expect(heading(page)).toHaveText(/is saved in/);
    expect(JSON.parse(box.read('.acme/mcp.json')).mcpServers.probe.args).toEqual(SERVER.args);
    expect(await isNeeded()).toBe(false);
  });
}

test('isSetupNeeded() rejects with the problem of a missing manifest', async ({ probeHost, sandbox, launch }) => {
  const box = sandbox();
  const { app } = await open(launch, box, probeHost);
  const rejection = await app.evaluate(
    (_, manifest) => globalThis.patchbay.isSetupNeeded({ manifest }).catch(({ name, problem }) => [name, problem.code]),
    box.at('setup.json'),
  );
  expect(rejection).toEqual(['UsageError', 'no-such-file']);
});
