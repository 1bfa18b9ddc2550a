// On a computer with no Node.js: a server that is there already, and one for a single project. Real agents judge both.
import { expect } from '@playwright/test';
import { startMirror } from '../mirror/mirror.ts';
import { prepareRuntimes } from '../mirror/runtimes.ts';
import { answerDialogs, goTo, heading, pasteServer, press, pressOnHome, row, steps, test } from '../support/app.ts';
import { inspect } from '../support/inspect.ts';
import { tinyServer } from '../support/zips.ts';
import { connectOffline } from './connects.ts';

const SLOWLY = { timeout: 120_000 };
const NOTES = { command: 'npx', args: ['-y', 'notes-mcp@1.0.0'], env: { NOTES_KEY: 'made-up-4711' } };
const FILES = {
  '.claude.json': JSON.stringify({ mcpServers: { notes: NOTES } }),
  '.codex/config.toml': '[mcp_servers.notes]\ncommand = "npx"\nargs = ["-y", "notes-mcp@1.0.0"]\n',
};

test('“Get it”, and a project’s private entry, give servers that real agents connect to', { tag: '@slow' }, async ({
  sandbox,
  launch,
}) => {
  const mirror = await startMirror({ runtimes: await prepareRuntimes() });
  mirror.publishNpm({ name: 'notes-mcp', version: '1.0.0', bin: 'index.js', files: { 'index.js': tinyServer() } });
  const registry = `registry=${mirror.env.npm_config_registry}\n`;
  const box = sandbox({ ...FILES, '.npmrc': registry, 'shop/README.md': '' }, mirror.env);
  box.command('claude', 'echo "2.1.358 (Claude Code)"');
  box.command('codex', 'echo codex-cli 0.177.3');
  const window = await launch(box);
  const { app, page } = window;
  try {
    await pasteServer(page, 'claude mcp add stock -- npx -y notes-mcp@1.0.0');
    await answerDialogs(app, box.at('shop'));
    await page.getByRole('radio', { name: 'For one project' }).click();
    await expect(page.getByRole('combobox', { name: 'Project' })).toContainText('shop');
    await press(page, 'Review changes');
    await expect(page.getByRole('region', { name: 'It needs Node.js' })).toContainText('Works in Claude Code only');
    await inspect(window, 'project-without-node');
    await press(page, 'Set it up for all my projects');
    await expect(steps(page)).toContainText('Get Node.js');
    await press(page, 'Back');
    await expect(page.getByRole('radio', { name: 'For all my projects' })).toBeChecked();
    await page.getByRole('radio', { name: 'For one project' }).click();
    await press(page, 'Review changes');
    await press(page, 'Keep it private to this project');
    await expect(steps(page)).toContainText('Get Node.js');
    await inspect(window, 'project-private');
    await press(page, 'Set it up');
    await expect(heading(page)).toHaveText('stock is working', SLOWLY);
    expect([box.exists('shop/.mcp.json'), box.exists('shop/.codex')]).toEqual([false, false]);

    await goTo(page, 'This computer');
    await expect(row(page, 'notes in Claude Code and Codex CLI: command-not-found')).toContainText('Get it…');
    await inspect(window, 'get-it');
    await pressOnHome(page, 'notes');
    await expect(heading(page)).toHaveText('notes');
    await inspect(window, 'get-it-server');
    await press(page, 'Get it…');
    await press(page, 'Set it up');
    await expect(heading(page)).toHaveText(/^notes is (working|set up)$/, SLOWLY);
    expect(JSON.parse(box.read('.claude.json')).mcpServers.notes.env).toMatchObject(NOTES.env);
  } finally {
    await mirror.close();
  }
  // The agents have no network, so npx must start the package from its cache.
  box.write('.npmrc', `${registry}offline=true\n`);
  expect(await connectOffline(box.home, 'notes')).toEqual({ claudeCode: 'Connected', codex: ['find'] });
  expect(await connectOffline(box.home, 'stock', box.at('shop'))).toMatchObject({ claudeCode: 'Connected' });
});
