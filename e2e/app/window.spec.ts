import { expect } from '@playwright/test';
import { EXAMPLE_MANIFEST, heading, pasteServer, press, test } from '../support/app.ts';

const ask = (page, method: string, given?: unknown) =>
  page.evaluate(([name, value]) => window.patchbay[name](value), [method, given]);

test('the page has no Node, no network, no inline script, no permissions and no way out', async ({
  sandbox,
  launch,
}) => {
  const { app, page, errors } = await launch(sandbox());
  await expect(heading(page)).toBeVisible();
  const preferences = await app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
  const attempts = await page.evaluate(async () => {
    document.body.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
    return {
      node: typeof require + typeof process,
      inline: window.ran,
      fetched: await fetch('patchbay://app/index.html').then(
        () => true,
        () => false,
      ),
      popup: window.open('patchbay://app/index.html'),
      permission: await Notification.requestPermission(),
    };
  });
  expect(attempts).toEqual({
    node: 'undefinedundefined',
    inline: undefined,
    fetched: false,
    popup: null,
    permission: 'denied',
  });
  const isStopped = app.evaluate(
    ({ BrowserWindow }) =>
      new Promise((resolve) =>
        BrowserWindow.getAllWindows()[0].webContents.once('will-frame-navigate', (event) =>
          resolve(event.defaultPrevented),
        ),
      ),
  );
  await app.evaluate(() => undefined);
  await page.evaluate(() => location.assign('patchbay://app/other.html'));
  expect(await isStopped).toBe(true);
  expect(errors.splice(0).join()).toContain('Content Security Policy');
});

test('main refuses malformed messages, another command under a manifest, and another page', async ({
  sampleHome: box,
  launch,
}) => {
  const { app, page } = await launch(box, ['--manifest', EXAMPLE_MANIFEST]);
  await expect(heading(page)).toBeVisible();
  const codeOf = async (method: string, given?: unknown) => (await ask(page, method, given)).problem?.code;
  const draft = { name: 'x', transport: 'stdio', target: { text: 'x' }, args: [], pairs: [] };
  const task = { kind: 'remove', name: 'files', agents: ['codex'], scopes: ['project'] };
  expect(await codeOf('readDraft', { draft })).toBe('not-allowed');
  expect(await codeOf('readSource', { source: 'x' })).toBe('not-allowed');
  expect(await codeOf('plan', { task, replace: [], followLinks: [] })).toBe('not-allowed');
  expect(await codeOf('plan', { task: { ...task, project: box.home }, replace: [], followLinks: [] })).toBe(
    'invalid-request',
  );
  expect(await codeOf('apply', { planId: 'x', files: [] })).toBe('out-of-date');
  expect(await codeOf('showFile', { fileId: box.home })).toBe('not-allowed');
  expect(await codeOf('scan', 5)).toBe('invalid-request');

  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].loadURL('data:text/html,<h1>other</h1>'));
  await expect(heading(page)).toHaveText('other');
  expect(await codeOf('session')).toBe('untrusted-sender');
});

test('a crashed page comes back with a note', async ({ sandbox, launch }) => {
  const { app, page } = await launch(sandbox());
  await expect(heading(page)).toBeVisible();
  await app.evaluate(({ BrowserWindow }) => {
    const [{ webContents }] = BrowserWindow.getAllWindows();
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    return new Promise((resolve) => webContents.once('did-finish-load', () => resolve(undefined)));
  });
  // Playwright does not follow a page through a crash.
  const shown = () =>
    app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(
        'document.querySelector("[data-patchbay]")?.shadowRoot.textContent ?? ""',
      ),
    );
  await expect.poll(shown).toMatch(/has been opened again.*This computer/);
});

test('an error in main, or in a screen, leaves a way to go on', async ({ sampleHome: box, launch }) => {
  const { app, page, errors } = await launch(box);
  await app.evaluate(({ dialog }) => {
    dialog.showOpenDialog = () => Promise.reject(new Error('made-up fault'));
  });
  await pasteServer(page, 'acme');
  expect((await ask(page, 'pickProject')).problem.message).toBe('Something went wrong inside this app.');
  await press(page, 'Review changes');
  await expect(page.getByRole('button', { name: 'Set it up' })).toBeEnabled();

  await page.evaluate(() => {
    globalThis.groupBy = Map.groupBy;
    Map.groupBy = undefined;
  });
  await press(page, 'Back');
  await expect(heading(page)).toHaveText('Something went wrong');
  await page.evaluate(() => {
    Map.groupBy = globalThis.groupBy;
  });
  await press(page, 'Start again');
  await expect(heading(page)).toHaveText('This computer');
  expect(errors.splice(0).join()).toContain('groupBy');
});

test('the menu has File, which on macOS is what closes the window with Cmd+W', async ({ sandbox, launch }) => {
  const { app } = await launch(sandbox());
  const roles = () => app.evaluate(({ Menu }) => Menu.getApplicationMenu()?.items.map(({ role }) => role));
  await expect.poll(roles).toContain('filemenu');
});
