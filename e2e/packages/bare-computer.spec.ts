// Patchbay's own .deb on a computer with no Node.js, uv or Python. Real agents judge what it leaves behind.

import fs from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { connectOffline } from '../clients/connects.ts';
import { everythingBundle } from '../mirror/bundle.ts';
import { startMirror } from '../mirror/mirror.ts';
import { prepareRuntimes } from '../mirror/runtimes.ts';
import { heading, paste, press, steps } from '../support/app.ts';
import { KEY, KEY_INPUT, publish, skillText } from '../support/vendor.ts';
import { debFixture, giveToUser } from './installed-deb.ts';
import { test } from './installs.ts';
import { createRollout } from './rollout.ts';

const SNIPPET = `{
  "mcpServers": {
    "everything": { "command": "npx", "args": ["-y", "@modelcontextprotocol/server-everything"] }
  }
}`;
const BUNDLE = 'Downloads/everything.mcpb';

const installed = debFixture('patchbay', []);

async function setUp(page: Page, name: string, expected: RegExp[]) {
  await press(page, 'Choose agents');
  await expect(page.getByText('We found 2 agents on this computer')).toBeVisible();
  await press(page, 'Review changes');
  await expect(steps(page).getByRole('listitem')).toHaveText([...expected, /Start it once/, /Change 2 files/]);
  await press(page, 'Set it up');
  await expect(heading(page)).toHaveText(new RegExp(`^${name} is (working|set up)$`), { timeout: 240_000 });
}

test('the desktop knows that it opens bundles', () => {
  const entry = fs.readFileSync(installed.at('usr/share/applications/patchbay.desktop'), 'utf8').split('\n');
  expect(entry).toEqual(expect.arrayContaining(['Exec=/opt/patchbay/patchbay %f', 'MimeType=application/x-mcpb;']));
  expect(fs.readFileSync(installed.at('usr/share/mime/packages/patchbay.xml'), 'utf8')).toMatch(
    /type="application\/x-mcpb".*"\*\.mcpb".*"\*\.dxt"/s,
  );
});

test('a bundle, an npx and a uvx server work, and go on working without the app or a network', async ({ sandbox }) => {
  const mirror = await startMirror({ runtimes: await prepareRuntimes() });
  mirror.publishPython({ name: 'hello-mcp', version: '1.0.0' });
  const bundle = fs.readFileSync(await everythingBundle());
  const homes = [sandbox({ [BUNDLE]: bundle }, mirror.env), sandbox({}, mirror.env), sandbox({}, mirror.env)];
  const [bundled, npx, uvx] = homes;
  for (const box of homes) {
    box.command('claude', 'echo "2.1.358 (Claude Code)"');
    box.command('codex', 'echo codex-cli 0.177.3');
    await giveToUser(box);
  }

  try {
    await installed.use(bundled, [bundled.at(BUNDLE)], async ({ page }) => {
      await expect(page.getByRole('region', { name: 'About this bundle' })).toContainText(/Example Tools.*get-sum/);
      await page.getByLabel('API key', { exact: true }).fill('made-up-key-4711');
      await setUp(page, 'everything', [/Get Node\.js/, /Unpack Everything/]);
    });
    await installed.use(npx, [], async ({ page }) => {
      await paste(page, SNIPPET);
      await setUp(page, 'everything', [
        /Get Node\.js/,
        /Check for known malware/,
        /Install @modelcontextprotocol\/server-everything/,
      ]);
    });
    await installed.use(uvx, [], async ({ page }) => {
      await paste(page, 'uvx hello-mcp');
      await setUp(page, 'hello', [/Get uv/, /Check for known malware/, /Install hello-mcp/]);
    });
  } finally {
    await mirror.close();
  }

  await installed.uninstall();
  for (const box of homes)
    for (const folder of ['Downloads', '.npm', '.cache', 'bin'])
      fs.rmSync(box.at(folder), { recursive: true, force: true });
  const connected = { claudeCode: 'Connected', codex: expect.arrayContaining(['echo', 'get-sum']) };
  expect(await connectOffline(bundled.home, 'everything')).toEqual(connected);
  expect(await connectOffline(npx.home, 'everything')).toEqual(connected);
  expect(await connectOffline(uvx.home, 'hello')).toEqual({ claudeCode: 'Connected', codex: ['hello'] });
});

test('Ansible rolls a setup out to three accounts, with no display', { tag: '@slow' }, async ({ sandbox }) => {
  const box = sandbox({ 'v/notes/SKILL.md': skillText('notes') });
  box.command('v/serve', 'exit 0');
  publish(box, {
    servers: { acme: { command: './serve', env: { ACME_KEY: '${input:key}' } } },
    inputs: [KEY_INPUT],
    skills: ['notes'],
  });
  const users = ['with-codex', 'with-claude', 'with-none'];
  const { at, homeOf, idOf, filesOf, play, giveHomes } = await createRollout(box, installed.file, users);
  box.command(`${homeOf('with-codex')}/.local/bin/codex`, 'echo codex-cli 0.177.3');
  box.command(`${homeOf('with-claude')}/.local/bin/claude`, 'echo "2.1.358 (Claude Code)"');
  await giveHomes();
  const variables = { setup_source: box.at('v'), setup_file: 'setup.json', setup_answers: { key: KEY } };
  const homes = () =>
    users.flatMap(filesOf).map((file) => [file, fs.statSync(file).isFile() && fs.statSync(file).mtimeMs]);
  const changedUsers = ({ output }) => [...output.matchAll(/^changed: .*\(item=([\w-]+)\)/gm)].map(([, user]) => user);

  const untouched = homes();
  const trial = await play(variables, '--check');
  expect([trial.code, changedUsers(trial)], trial.output).toEqual([0, ['with-codex', 'with-claude']]);
  expect([homes(), fs.existsSync(at('setups')), fs.existsSync(at('reports'))]).toEqual([untouched, false, false]);

  const first = await play(variables);
  expect([first.code, changedUsers(first)], first.output).toEqual([0, ['with-codex', 'with-claude']]);
  expect(first.output).toContain('No agent, so nothing to set up.');
  expect(first.output).not.toContain(KEY);
  expect(box.read(`${homeOf('with-codex')}/.codex/config.toml`)).toContain(`command = "${at('setups/acme/serve')}"`);
  expect(box.read(`${homeOf('with-claude')}/.claude/skills/notes/SKILL.md`)).toBe(skillText('notes'));
  for (const user of users) {
    expect(filesOf(user).filter((file) => fs.lstatSync(file).uid !== idOf(user))).toEqual([]);
    expect(JSON.parse(box.read(at(`reports/desk-1-${user}.json`))).label).toBe(`${user} on desk-1`);
  }

  const written = homes();
  for (const flags of [[], ['--check']]) expect(await play(variables, ...flags)).toMatchObject({ code: 0, changed: 0 });
  expect(homes()).toEqual(written);

  box.write(`${homeOf('with-claude')}/.claude.json`, '{"mcpServers": {"acme": {"command": "mine"}}}');
  const conflict = await play(variables, '--check');
  expect([conflict.failed, conflict.output]).toEqual([
    1,
    expect.stringContaining('There is already a different server named acme.'),
  ]);
});
