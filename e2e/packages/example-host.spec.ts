import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { SAMPLE_FILES } from '../../scripts/sample-home.ts';
import { changeFiles, heading, press } from '../support/app.ts';
import { runProcess } from '../support/sandbox.ts';
import { test } from './installs.ts';

test('the example host completes first run, second run and uninstall', async ({ hostApp, sampleHome, launch }) => {
  const read = () => ({ claude: sampleHome.read('.claude.json'), codex: sampleHome.read('.codex/config.toml') });
  const serverFile = path.join(hostApp, '../acme-notes/server.mjs');
  // Its bundles must stand alone, as they would in a packaged app.
  const bundled = `${hostApp}-bundled`;
  fs.cpSync(hostApp, bundled, { recursive: true, filter: (file) => path.basename(file) !== 'node_modules' });

  await test.step('first run', async () => {
    const { app, page } = await launch(sampleHome, [], bundled);
    await expect(heading(page)).toHaveText('Set up Acme Notes');
    await expect(page.getByRole('button', { name: 'Choose agents' })).toHaveCSS(
      'background-color',
      'rgb(11, 122, 107)',
    );
    await expect(page.getByRole('button', { name: 'History' })).toHaveCount(0);
    await press(page, 'Choose agents');
    await expect(page.getByText(/We found \d+ agents on this computer/)).toBeVisible();
    await page.screenshot({ path: test.info().outputPath('agents.png') });
    await press(page, 'Review changes');
    await expect(page.getByRole('button', { name: 'Set it up' })).toBeEnabled();
    expect(read()).toEqual({ claude: SAMPLE_FILES.claude, codex: SAMPLE_FILES.codex });
    await press(page, 'Set it up');
    await expect(heading(page)).toHaveText('Acme Notes is set up');
    await press(page, 'Done');

    await expect(page.getByRole('status')).toHaveText('Connected to Claude Code, Codex CLI, Continue, VS Code.');
    expect(JSON.parse(read().claude).mcpServers['acme-notes']).toMatchObject({
      args: [serverFile],
      env: { ACME_KEY: 'sample-key' },
    });
    expect(read().codex).toContain(`${SAMPLE_FILES.codex}\n[mcp_servers.acme-notes]\n`);
    await app.close();
  });

  await test.step('second run, and uninstall', async () => {
    const { app, page } = await launch(sampleHome, [], bundled);
    await expect(heading(page)).toHaveText('My notes');
    await press(page, 'AI agents…');
    await expect(page.getByText(/Already set up in Claude Code/)).toBeVisible();
    await press(page, 'Uninstall…');
    await press(page, 'Review changes');
    await changeFiles(page, 4);
    await press(page, 'Done');

    await expect(page.getByRole('status')).toHaveText('Disconnected from Claude Code, Codex CLI, Continue, VS Code.');
    expect(read()).toEqual({ claude: SAMPLE_FILES.claude, codex: SAMPLE_FILES.codex });
    // Cursor had somebody else's server of the same name all along.
    expect(sampleHome.read('.cursor/mcp.json')).toBe(SAMPLE_FILES.cursor);
    await app.close();
  });

  const { page } = await launch(sampleHome, [], bundled);
  await expect(heading(page)).toHaveText('Set up Acme Notes');
});

test('its page without React completes setup, and its window takes no other page', async ({
  hostApp,
  sampleHome,
  launch,
}) => {
  const { app, page } = await launch(sampleHome, ['--without-react'], hostApp);
  await press(page, 'Choose agents');
  await expect(page.getByText(/We found \d+ agents on this computer/)).toBeVisible();
  await press(page, 'Review changes');
  await press(page, 'Set it up');
  await expect(heading(page)).toHaveText('Acme Notes is set up');
  await press(page, 'Done');
  await expect(page.getByText('All done.')).toBeVisible();
  expect(JSON.parse(sampleHome.read('.claude.json')).mcpServers).toHaveProperty('acme-notes');

  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
  expect(await page.evaluate(() => window.open('index.html'))).toBeNull();
  const isPrevented = app.evaluate(
    ({ BrowserWindow }) =>
      new Promise((tell) => {
        const { webContents } = BrowserWindow.getAllWindows()[0];
        webContents.once('will-frame-navigate', (event) => tell(event.defaultPrevented));
        void webContents.executeJavaScript('location.href = "index.html"');
      }),
  );
  expect(await isPrevented).toBe(true);
});

test('a vendor’s own command runs the terminal setup', async ({ hostApp, sampleHome: box }) => {
  const examples = path.dirname(hostApp);
  fs.symlinkSync(path.join(hostApp, 'node_modules'), path.join(examples, 'cli/node_modules'));
  const env = { ...box.env, ACME_NOTES_KEY: 'made-up-key-123' };
  const acme = (...args: string[]) =>
    runProcess(process.execPath, [path.join(examples, 'cli/acme.mjs'), 'setup', ...args], { env, cwd: box.home });
  const { code, stdout, stderr } = await acme('--agent', 'codex', '--yes');
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/acme-notes answered, with 1 tool.*To take it back: acme setup undo/s);
  expect(box.exists('.agents/skills/acme-notes/SKILL.md')).toBe(true);
  expect((await acme('uninstall', '--agent', 'codex', '--yes')).code).toBe(0);
  expect([box.read('.codex/config.toml'), box.exists('.agents')]).toEqual([SAMPLE_FILES.codex, false]);
});
