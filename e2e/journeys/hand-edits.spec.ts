// This computer follows the files. No test here clicks or moves the focus to make an edit show.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from '@playwright/test';
import { answerDialogs, choosePlace, goTo, heading, press, pressOnHome, row, test, upToDate } from '../support/app.ts';
import { hangingCommand } from '../support/hanging-command.ts';
import { FILES } from '../support/home.ts';
import { inspect } from '../support/inspect.ts';
import { ROOT, type Sandbox } from '../support/sandbox.ts';
import { publish } from '../support/vendor.ts';

const servers = (entries: object, more = {}) => JSON.stringify({ mcpServers: entries, ...more }, null, 2);
const SERVER = JSON.stringify(path.join(ROOT, 'e2e/servers/stdio.mjs'));

/** An entry for a working server, which leaves the file `NAME.ran` when it is started. */
function working(box: Sandbox, name: string) {
  const script = `(await import('node:fs')).writeFileSync(${JSON.stringify(box.at(`${name}.ran`))}, '');
process.argv[2] = 'legacy'; await import(${SERVER});`;
  return { command: process.execPath, args: [box.write(`${name}.mjs`, script)] };
}

/** As most editors and agents save. */
const replace = (box: Sandbox, file: string, text: string) =>
  fs.renameSync(box.write(`${file}.new`, text), box.at(file));

test('a hand edit shows in the list, in Test all and in a saved report', async ({ sandbox, launch }) => {
  const box = sandbox();
  box.command('claude', 'echo "2.1.358 (Claude Code)"');
  box.write(FILES['claude-code'], servers({ notes: working(box, 'old') }));
  const { app, page } = await launch(box);
  await expect(page.getByText('1 server and 1 agent. No problems. Up to date with the files.')).toBeVisible();

  await press(page, 'Test all…');
  const dialog = page.getByRole('dialog');
  await expect(row(dialog, 'notes')).toContainText('old.mjs');
  const notes = working(box, 'new');
  replace(box, FILES['claude-code'], servers({ notes }));
  await expect(row(dialog, 'notes')).toContainText('new.mjs');
  await press(page, 'Start 1 server');
  await expect(row(page.getByRole('region', { name: 'Servers' }), 'notes')).toContainText(/Starts, \d+:\d\d/);
  expect([box.exists('old.ran'), box.exists('new.ran')]).toEqual([false, true]);

  box.write(FILES['claude-code'], servers({ notes, crm: { command: '/opt/gone' } }));
  await expect(row(page, 'crm')).toContainText('Has a problem');
  await expect(row(page, 'notes')).toContainText('Starts, ');
  await expect(page.getByText('2 servers and 1 agent. 1 problem.')).toBeVisible();

  await press(page, 'Save a report…');
  const label = await page.getByLabel('Label').inputValue();
  await answerDialogs(app, box.at('report.json'));
  // Saved before the screen can have noticed.
  box.write(FILES['claude-code'], servers({ notes, wiki: { command: '/opt/lost' } }));
  await press(page, 'Save…');
  await expect(page.getByText('Saved as ~/report.json')).toBeVisible();
  const report = JSON.parse(box.read('report.json'));
  expect(report.label).toBe(label);
  expect(report.findings.map(({ server, code }) => [server, code])).toEqual([['wiki', 'command-not-found']]);
  await expect(page.getByRole('textbox', { name: 'Report' })).toHaveValue(/wiki/);
});

test('a command that the window has not shown is not started', async ({ sandbox, launch }) => {
  const box = sandbox();
  const notes = (key: string) => servers({ notes: { ...working(box, 'notes'), env: { KEY: key } } });
  box.write(FILES['claude-code'], notes('made-up-one'));
  const { page } = await launch(box);
  await upToDate(page);
  const choices = { versionProbe: false, statusCommands: false, withProject: false };
  const { value } = await page.evaluate((given) => window.patchbay.overview(given), choices);
  box.write(FILES['claude-code'], notes('made-up-two'));
  const outcome = await page.evaluate((id) => window.patchbay.testEntries({ ids: [id] }), value.servers[0].id);
  expect([outcome.problem.code, box.exists('notes.ran')]).toEqual(['stale', false]);
});

test('new, linked and project files are followed, and focus and unfolded findings stay', async ({
  sandbox,
  launch,
}) => {
  const gone = { command: '/opt/gone' };
  const box = sandbox({ 'dotfiles/claude.json': servers({ middle: gone }), shop: null });
  box.command('cursor-agent', 'echo 2026.11.20-abc1234');
  fs.symlinkSync(box.at('dotfiles/claude.json'), box.at(FILES['claude-code']));
  const { app, page } = await launch(box);
  await answerDialogs(app, box.at('shop'));
  await choosePlace(page, 'Another folder…');
  await press(page, /^Show all/);
  const open = row(page, 'middle in Claude Code: command-not-found').getByRole('button');
  await open.focus();

  replace(box, 'dotfiles/claude.json', servers({ first: { command: '/opt/lost' }, middle: gone }));
  await expect(row(page, 'first')).toBeVisible();
  box.write(FILES.cursor, servers({ fresh: { url: 'https://example.com/mcp' } }));
  await expect(row(page, 'fresh')).toBeVisible();
  box.write('shop/.cursor/mcp.json', servers({ till: { url: 'https://example.com/till' } }));
  await expect(row(page, 'till')).toBeVisible();

  await expect(page.getByRole('button', { name: 'Show less' })).toBeVisible();
  await expect(open).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(heading(page)).toHaveText('middle');
});

test('a server’s page follows its script and its file', async ({ sandbox, launch }) => {
  const box = sandbox();
  box.command('claude', 'echo "2.1.358 (Claude Code)"');
  const text = servers({ notes: working(box, 'notes') });
  box.write(FILES['claude-code'], text);
  const window = await launch(box);
  const { page } = window;
  const [main, entry] = [page.getByRole('main'), row(page, 'Claude Code')];
  await pressOnHome(page, 'notes');
  await press(page, 'Test');
  await expect(entry).toContainText('Starts, ');

  fs.rmSync(box.at('notes.mjs'));
  await expect(entry).toContainText(/Has a problem.*does not exist/);
  await expect(main).not.toContainText(/Starts, |answered in/);
  await press(page, 'Test');
  await expect(entry).toContainText('Does not start, ');
  working(box, 'notes');
  await expect(main).not.toContainText(/Does not start|does not exist/);

  box.write(FILES['claude-code'], text.replace('",\n', '"\n'));
  await expect(page.getByText('It is in a file that cannot be read.')).toBeVisible();
  await expect(entry.getByRole('button', { name: 'Repair it…' })).toBeVisible();
  await inspect(window, 'unreadable-server');
  box.write(FILES['claude-code'], servers({}));
  await expect(page.getByText('No agent has this server any more.')).toBeVisible();
});

test('a file that its agent rewrites all the time is read seldom, and draws nothing', async ({ sandbox, launch }) => {
  const history = 'x'.repeat(2 << 20);
  const entries = { notes: { url: 'https://example.com/mcp' } };
  const box = sandbox({ [FILES['claude-code']]: servers(entries, { history }) });
  const { app, page } = await launch(box);
  await upToDate(page);
  let turn = 0;
  const agent = setInterval(() => replace(box, FILES['claude-code'], servers(entries, { history, turn: turn++ })), 50);
  try {
    await app.evaluate(({ BrowserWindow }) => {
      const handlers = BrowserWindow.getAllWindows()[0].webContents.ipc._invokeHandlers;
      const answer = handlers.get('patchbay:request');
      globalThis.asked = [];
      handlers.set('patchbay:request', (event, method, ...rest) => {
        globalThis.asked.push(method);
        return answer(event, method, ...rest);
      });
    });
    await page.locator('.root').evaluate((root) => {
      globalThis.drawn = [];
      const options = { subtree: true, childList: true, attributes: true, characterData: true };
      // The opening scan may still turn its icon, so scans are counted by their requests.
      const scanIcon = root.querySelector('[aria-label="Look again"] svg');
      new MutationObserver((changes) => {
        for (const { target } of changes)
          if (target !== scanIcon) globalThis.drawn.push(target.outerHTML ?? target.data);
      }).observe(root, options);
    });
    await sleep(5000);
    const asked = () => app.evaluate(() => globalThis.asked.splice(0));
    const methods = await asked();
    expect(methods.filter((method) => method === 'overview').length).toBeLessThanOrEqual(3);
    expect(methods.filter((method) => method === 'scan').length).toBeLessThanOrEqual(1);
    expect(await page.evaluate(() => globalThis.drawn)).toEqual([]);
    entries.tasks = entries.notes;
    await expect(row(page, 'tasks')).toBeVisible();

    await goTo(page, 'Reports');
    await expect(heading(page)).toHaveText('Reports');
    await asked();
    await sleep(1500);
    expect(await asked()).toEqual([]);
  } finally {
    clearInterval(agent);
  }
});

test('servers and findings do not wait for an agent’s version', async ({ sandbox, launch }) => {
  const box = sandbox({ [FILES['claude-code']]: servers({ notes: { command: '/opt/gone' } }) });
  hangingCommand(box, 'claude');
  const { page } = await launch(box);
  await expect(row(page, 'notes')).toContainText('Has a problem');
  await expect(row(page, 'Claude Code')).toContainText('Checking');
  await expect(page.getByText('1 problem. Still checking.')).toBeVisible();
});

test('a vendor’s window checks, tests and switches other servers, and edits none', async ({ sandbox, launch }) => {
  const box = sandbox();
  box.command('claude', 'echo "2.1.358 (Claude Code)"');
  box.write(FILES['claude-code'], servers({ notes: { ...working(box, 'notes'), env: { SHELF: 'top' } } }));
  const window = await launch(box, ['--manifest', publish(box), '--check']);
  const { page } = window;
  const main = page.getByRole('main');
  await upToDate(page);
  await expect(main.getByRole('button', { name: /Add a server|Export/ })).toHaveCount(0);
  await inspect(window, 'vendor-computer');
  await pressOnHome(page, 'notes');
  await press(page, 'Test');
  await expect(row(page, 'Claude Code')).toContainText('Starts, ');
  await expect(main.getByRole('button')).toHaveText([
    'This computer',
    'Test again',
    'Remove…',
    'Copy to other agents…',
  ]);
  await expect(page.getByRole('region', { name: 'Settings' })).toContainText(/SetsSHELF$/);
  await inspect(window, 'vendor-server');
  await page.getByRole('switch').uncheck();
  await press(page, 'Review 1 change');
  await press(page, 'Change 1 file');
  await press(page, 'Back to notes');
  await expect(page.getByText('It is switched off everywhere.')).toBeVisible();
});
