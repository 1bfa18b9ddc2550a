// What a host can rely on: its page and its processes are as they were.

import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { updateFeed } from '../servers/update-feed.ts';
import { changeFiles, heading, paste, press } from '../support/app.ts';
import { hangingCommand, isAlive } from '../support/hanging-command.ts';
import { ROOT } from '../support/sandbox.ts';
import { publish } from '../support/vendor.ts';
import { test as base, npmInstall, runTool } from './installs.ts';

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

async function reachReview(scope) {
  await press(scope, 'Choose agents');
  await expect(scope.getByText(/We found \d+ agents on this computer/)).toBeVisible();
  await press(scope, 'Review changes');
}

test('a host with React 18 completes setup', async ({ hostApp, tarball, outside, sampleHome, launch }) => {
  const folder = path.join(outside, 'react-18');
  fs.cpSync(path.join(ROOT, 'e2e/packages/probe-host'), folder, { recursive: true });
  await npmInstall(folder, tarball, 'react@18', 'react-dom@18');
  const esbuild = path.join(hostApp, 'node_modules/.bin/esbuild');
  await runTool(folder, esbuild, 'preload.js', 'page.js', '--bundle', '--external:electron', '--outdir=built');
  expect(fs.readFileSync(path.join(folder, 'built/page.js'), 'utf8')).toMatch(/ReactVersion = "18\./);
  const { page, attach, mount } = await open(launch, sampleHome, folder);
  await attach({ manifest: path.join(hostApp, '../acme-notes/setup-v2.json') });
  await mount('first');
  await page.getByLabel('Acme key', { exact: true }).fill('made-up-key-123');
  await reachReview(page);
  await press(page, 'Set it up');
  await expect(heading(page)).toHaveText('Acme Notes is set up');
  expect(sampleHome.exists('.claude/skills/acme-notes/SKILL.md')).toBe(true);
});

test('one mount’s work goes on while another works, cancels and goes', async ({ probeHost, sampleHome, launch }) => {
  const server = hangingCommand(sampleHome, 'slow-server');
  const { page, attach, mount, unmount } = await open(launch, sampleHome, probeHost);
  const [first, second] = [page.locator('#first'), page.locator('#second')];
  await attach({ server: { name: 'probe', command: server.file } });
  await mount('first');
  await reachReview(first);
  await press(first, 'Set it up');
  const pid = await server.started();

  await mount('second');
  await reachReview(second);
  await changeFiles(second);
  await expect(heading(second)).toHaveText(/is saved in/);
  await unmount('second');
  await page.evaluate(() => window.patchbay.cancelWork());
  await expect(heading(first)).toHaveText('Setting up probe…');
  expect(isAlive(pid)).toBe(true);
  await press(first, 'Cancel');
  await expect(heading(first)).toHaveText('Setup was cancelled');
});

test('a page that is reloaded leaves no test running, and no form counted as unsaved', async ({
  probeHost,
  sampleHome,
  launch,
}) => {
  const server = hangingCommand(sampleHome, 'slow-server');
  const manifest = publish(sampleHome, {
    servers: { acme: { command: server.file, args: ['${input:a}'] } },
    inputs: [{ id: 'a', label: 'Team' }],
  });
  const { app, page, mount } = await open(launch, sampleHome, probeHost);
  await app.evaluate((_, path) => {
    globalThis.patchbay.attach(globalThis.window.webContents, {
      manifest: path,
      onUnsaved: (isUnsaved) => Object.assign(globalThis, { isUnsaved }),
    });
  }, manifest);
  await mount('first');
  await page.getByLabel('Team').fill('blue');
  await reachReview(page);
  await press(page, 'Set it up');
  const pid = await server.started();
  expect(await app.evaluate(() => globalThis.isUnsaved)).toBe(true);
  await page.reload();
  await expect.poll(() => isAlive(pid)).toBe(false);
  await expect.poll(() => app.evaluate(() => globalThis.isUnsaved)).toBe(false);
});

test('with no fixed server, nothing is started or written until main’s own dialog allows it', async ({
  probeHost,
  sampleHome: box,
  launch,
}) => {
  const command = box.command('marker', ': > "$HOME/ran"');
  const { app, page, attach, mount } = await open(launch, box, probeHost);
  const answer = (response: number) =>
    app.evaluate(({ dialog }, chosen) => {
      dialog.showMessageBox = async (_window, options) => {
        globalThis.asked = options;
        return { response: chosen };
      };
    }, response);
  await attach({});
  await mount('first');
  await paste(
    page,
    JSON.stringify({ mcpServers: { marker: { command, env: { API_KEY: 'sk-0a1b2c3d4e5f6a7b8c9d' } } } }),
  );
  await reachReview(page);
  const before = box.read('.claude.json');
  await answer(0);
  await press(page, 'Set it up');
  await expect(page.getByRole('alert')).toContainText('That was not confirmed');
  expect([box.exists('ran'), box.read('.claude.json')]).toEqual([false, before]);
  const { detail, buttons, defaultId } = await app.evaluate(() => globalThis.asked);
  expect(detail).toMatch(/marker: ~\/bin\/marker \(with API_KEY\).*~\/\.claude\.json: add marker/s);
  expect([buttons[defaultId], detail.includes('0a1b2c')]).toEqual(['Cancel', false]);

  await answer(1);
  await changeFiles(page);
  await expect(heading(page)).toHaveText(/is saved in/);
  await answer(0);
  await press(page, 'Test the server');
  await expect(page.getByRole('alert')).toContainText('That was not confirmed');
  expect(box.exists('ran')).toBe(false);
});

test('a page that is not trusted gets no news of work that goes on', async ({ probeHost, sampleHome: box, launch }) => {
  // It prints only once the page is no longer trusted.
  const script =
    ': > "$HOME/started"; while [ ! -e "$HOME/go" ]; do /bin/sleep 0.1; done; echo news >&2; /bin/sleep 1; exit 1';
  const command = box.command('talker', script);
  const { app, page, mount } = await open(launch, box, probeHost);
  await app.evaluate(
    (_, server) => {
      globalThis.isTrusted = true;
      globalThis.patchbay.attach(globalThis.window.webContents, { server, isTrustedUrl: () => globalThis.isTrusted });
      const { webContents } = globalThis.window;
      const send = webContents.send.bind(webContents);
      globalThis.sent = [];
      webContents.send = (...message) => send(...message, void globalThis.sent.push(message[1]));
    },
    { name: 'probe', command },
  );
  await mount('first');
  await reachReview(page);
  await press(page, 'Set it up');
  await expect.poll(() => box.exists('started')).toBe(true);
  const whileTrusted = await app.evaluate(() => {
    globalThis.isTrusted = false;
    return globalThis.sent.splice(0);
  });
  box.write('go', 'now');
  await expect(heading(page)).toHaveText('probe did not pass the test');
  await expect(page.getByText('news').first()).toBeVisible();
  expect(whileTrusted).toContain('workProgress');
  expect(await app.evaluate(() => globalThis.sent)).toEqual([]);
});

test('isSetupNeeded() can also say that an update is due', async ({ probeHost, sandbox, launch }) => {
  const box = sandbox();
  const manifest = publish(box);
  const { app } = await open(launch, box, probeHost);
  const ask = () =>
    app.evaluate(
      (_, options) =>
        Promise.all([false, true].map((orUpdate) => globalThis.patchbay.isSetupNeeded(options, { orUpdate }))),
      { manifest },
    );
  expect(await ask()).toEqual([true, true]);
  await box.cli(['add', '--from', manifest, '--agent', 'cursor', '--yes']);
  expect(await ask()).toEqual([false, false]);
  publish(box, { servers: { renamed: { command: '/opt/acme' } } });
  expect(await ask()).toEqual([false, true]);
});

test('a host’s own version is checked for updates, once its main process allows that', async ({
  probeHost,
  sandbox,
  launch,
}) => {
  const box = sandbox({ '.cursor/mcp.json': '{"mcpServers":{"acme":{"command":"/opt/acme"}}}' });
  const feed = await updateFeed({ version: '2.1.0', url: 'https://acme.example/download' });
  const manifest = publish(box, { product: { name: 'Acme', version: '1.0.0', updates: feed.url } });
  const { app, page, mount } = await open(launch, box, probeHost);
  await app.evaluate(
    (_, given) => {
      const answers = [false, true];
      globalThis.patchbay.attach(globalThis.window.webContents, { ...given, confirm: () => answers.shift() });
    },
    { manifest, version: '2.0.0' },
  );
  await mount('first');
  await press(page, 'Check for updates');
  await expect(page.getByText('That was not confirmed')).toBeVisible();
  expect(feed.requests).toEqual([]);
  await press(page, 'Check for updates');
  await expect(page.getByText('There is a newer version: Acme 2.1.0. This is 2.0.0.')).toBeVisible();
  feed.close();
});
