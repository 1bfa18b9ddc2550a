// Opens the current folder in code-server, and starts each server as Patchbay tells the user to: with
// "MCP: List Servers". Run it sealed: that also ends what it starts.
//
//   node run-vscode.mjs PREFIX ELECTRON LOG SERVER...
import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { _electron, expect } from '@playwright/test';
import { startDisplay } from './display.mjs';
import { keepRunning, waitFor, waitForConnections } from './wait.mjs';

const [prefix, electron, log, ...names] = process.argv.slice(2);
const ADDRESS = '127.0.0.1:47801';
const WINDOW = fileURLToPath(new URL('window.cjs', import.meta.url));

async function startEditor() {
  const args = [
    // The package's own launcher splits arguments at spaces, and keeps extensions outside the home.
    `${prefix}/share/code-server/out/node/entry.js`,
    ...['--auth', 'none', '--bind-addr', ADDRESS, '--disable-workspace-trust'],
    // Where the desktop build keeps its files, and so where Patchbay writes.
    ...['--user-data-dir', `${process.env.HOME}/.config/Code`],
  ];
  keepRunning('code-server', spawn(`${prefix}/bin/node`, args, { stdio: 'inherit' }));
  await waitFor('code-server to listen', () => fetch(`http://${ADDRESS}/healthz`).catch(() => false));
}

async function openWindow() {
  const url = `http://${ADDRESS}/?${new URLSearchParams({ folder: process.cwd() })}`;
  const app = await _electron.launch({
    executablePath: electron,
    // A sealed run is root's, and Chromium refuses to run its sandbox as root.
    args: [WINDOW, '--no-sandbox', '--disable-gpu', url],
    env: { ...process.env, DISPLAY: await startDisplay() },
  });
  const page = await app.firstWindow();
  await page.locator('.monaco-workbench').waitFor({ timeout: 60_000 });
  return page;
}

async function choose(page, label, typed = label) {
  const picker = page.locator('.quick-input-widget');
  await picker.locator('.quick-input-box input').fill(typed, { timeout: 2000 });
  await picker.getByText(label, { exact: true }).first().click({ timeout: 2000 });
}

/** The list fills slowly, and a panel that opens takes the focus from it, so this tries again. */
function startServer(page, name) {
  return expect(async () => {
    await page.keyboard.press('Escape');
    await page.keyboard.press('F1');
    await choose(page, 'MCP: List Servers', '>MCP: List Servers');
    await choose(page, name);
    await choose(page, 'Start Server');
  }).toPass({ timeout: 60_000 });
}

await startEditor();
const page = await openWindow();
for (const [index, name] of names.entries()) {
  await startServer(page, name);
  await waitForConnections(log, names.slice(0, index + 1));
}
process.exit();
