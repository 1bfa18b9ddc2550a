// The real server-memory keeps its notes beside its own code, so each switch of version could lose them.
import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect } from '@playwright/test';
import semver from 'semver';
import { withDependencies } from '../mirror/installed.ts';
import { type Mirror, startMirror } from '../mirror/mirror.ts';
import { folderOfPrograms, prepareRuntimes } from '../mirror/runtimes.ts';
import { test as base, heading, pasteServer, press, pressOnHome, steps } from '../support/app.ts';
import { FILES, filesHolding } from '../support/home.ts';
import { inspect } from '../support/inspect.ts';
import type { Sandbox } from '../support/sandbox.ts';

const DATA = '.local/share/patchbay/installed';
const SLOWLY = { timeout: 120_000 };
const [{ folder, manifest }] = withDependencies(['@modelcontextprotocol/server-memory']);
const NEWER = semver.inc(manifest.version, 'major');
const realFile = (name: string) => fs.readFileSync(path.join(folder, name), 'utf8');
const [, SNIPPET] = /#### NPX\s+```json\n(.+?)```/s.exec(realFile('README.md'));

const test = base.extend<{ mirror: Mirror; box: Sandbox }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  mirror: async ({}, use) => {
    const mirror = await startMirror();
    await use(mirror);
    await mirror.close();
  },
  box: async ({ sandbox, mirror }, use) => {
    const box = sandbox({ [FILES.cursor]: '{}\n' }, mirror.env);
    box.command('cursor-agent', 'echo 2026.11.20-abc1234');
    // npx starts a package through the shell on PATH.
    fs.symlinkSync('/bin/sh', box.at('bin/sh'));
    box.env.PATH += `:${await folderOfPrograms('node', (await prepareRuntimes()).node)}`;
    await use(box);
  },
});

const entryIn = (box: Sandbox) => JSON.parse(box.read(FILES.cursor)).mcpServers.memory;
const installsIn = (box: Sandbox) => (box.exists(DATA) ? fs.readdirSync(box.at(DATA)) : []);

/** Starts the entry as it is written now, as its agent would. */
async function withServer<T>(box: Sandbox, use: (client: Client) => Promise<T>): Promise<T> {
  const { command, args, env } = entryIn(box);
  const client = new Client({ name: 'test', version: '1' });
  const launch = { command, args, env: { ...box.env, ...env }, cwd: box.home, stderr: 'ignore' } as const;
  try {
    await client.connect(new StdioClientTransport(launch), SLOWLY);
    return await use(client);
  } finally {
    await client.close();
  }
}

async function openServer(page) {
  await press(page.getByRole('navigation'), 'This computer');
  await pressOnHome(page, 'memory');
  return page.getByRole('region', { name: 'Settings' });
}

test('server-memory keeps its notes from npx’s cache through install, update, undo and clean-up', async ({
  box,
  mirror,
  launch,
}) => {
  const publish = (version: string) =>
    mirror.publishNpm({ ...manifest, version, files: { 'dist/index.js': realFile('dist/index.js') } });
  const stored: string[] = [];
  async function store(client: Client, name: string) {
    const entities = [{ name, entityType: 'note', observations: [] }];
    expect((await client.callTool({ name: 'create_entities', arguments: { entities } })).isError).toBeFalsy();
    stored.push(name);
  }
  const expectAllThenStore = (name: string) =>
    withServer(box, async (client) => {
      const { structuredContent } = await client.callTool({ name: 'read_graph', arguments: {} });
      expect(structuredContent.entities.map((entity) => entity.name)).toEqual(stored);
      await store(client, name);
    });

  publish(manifest.version);
  const window = await launch(box);
  const { page } = window;
  const install = steps(page).getByRole('checkbox', { name: /^Install/ });
  async function expectDataIn(place: RegExp) {
    const shown = (await openServer(page)).getByText('It keeps');
    await expect(shown).toContainText('memory.jsonl');
    await expect(shown.locator('code')).toHaveText(place);
    const where = (await shown.locator('code').textContent()).replace('~/', '');
    expect(box.read(`${where}/memory.jsonl`)).toContain(stored.at(-1));
  }
  async function update() {
    await openServer(page);
    await press(page, /^Check (for a newer one|again)$/);
    await press(page, `Update to ${NEWER}…`);
    await expect(steps(page)).toContainText(/Take the data of memory along.*memory\.jsonl/);
    await press(page, 'Update it');
    await expect(heading(page)).toHaveText('memory is working', SLOWLY);
    await expect(page.getByText(/OSV lists no malware/)).toHaveCount(1);
    expect(entryIn(box).args).toEqual([expect.stringContaining(NEWER)]);
  }

  await test.step('from npx’s cache', async () => {
    await pasteServer(page, SNIPPET);
    await press(page, 'Review changes');
    await install.uncheck();
    await press(page, 'Set it up');
    await expect(heading(page)).toHaveText('memory is working', SLOWLY);
    expect([entryIn(box).args, installsIn(box)]).toEqual([['-y', manifest.name], []]);
    await expectAllThenStore('in the cache');
    // A start that writes nothing, after which npm’s own files may be the newest.
    await withServer(box, (client) => client.listTools());
    await expectDataIn(/^~\/\.npm\/_npx\//);
    await expect(page.getByText('That is a download cache')).toBeVisible();
    await inspect(window, 'data-in-cache');
  });

  await test.step('install', async () => {
    await press(page.getByRole('navigation'), 'This computer');
    await pasteServer(page, SNIPPET);
    await press(page, 'Review changes');
    await install.check();
    await expect(steps(page)).toContainText(/Take the data of memory along.*memory\.jsonl/);
    await inspect(window, 'data-review');
    await press(page, 'Set it up');
    await expect(heading(page)).toHaveText('memory is working', SLOWLY);
    expect(entryIn(box).args).toEqual([expect.stringContaining(box.at(DATA))]);
    await expectAllThenStore('after the install');
    await expectDataIn(new RegExp(`^~/${DATA}/${installsIn(box)}/`));
    await inspect(window, 'data-installed');
  });
  const first = entryIn(box);

  await test.step('update, while the old version goes on running', async () => {
    publish(NEWER);
    await withServer(box, async (old) => {
      await update();
      await store(old, 'late, in the old version');
    });
    await expectAllThenStore('after the update');
  });

  await test.step('undo', async () => {
    await press(page, 'Undo…');
    await expect(steps(page)).toContainText('Take the data of memory along');
    await inspect(window, 'data-undo');
    await press(page, 'Undo it');
    await expect(heading(page)).toHaveText('The change has been undone');
    expect(entryIn(box)).toEqual(first);
    await expectAllThenStore('after the undo');
  });

  await test.step('update again', async () => {
    await update();
    await expectAllThenStore('after the second update');
    await expectDataIn(new RegExp(`^~/${DATA}/.*${NEWER}`));
  });

  const dialog = page.getByRole('dialog');
  await test.step('free the space of the old version', async () => {
    expect(installsIn(box)).toHaveLength(2);
    await press(page.getByRole('navigation'), 'This computer');
    await press(page, 'Free the space…');
    await expect(dialog.getByRole('listitem')).toHaveText([new RegExp(manifest.version)]);
    await expect(dialog.getByRole('checkbox')).toHaveCount(0);
    await press(dialog, 'Remove');
    await expect(dialog).toBeHidden();
    expect(installsIn(box)).toEqual([expect.stringContaining(NEWER)]);
    await expectAllThenStore('after the clean-up');
  });

  await test.step('the only copy goes only with its tick', async () => {
    await openServer(page);
    await press(page, 'Remove…');
    await press(page, 'Change 1 file');
    await press(page, 'Free the space…');
    await expect(dialog).toContainText(/only copy.*memory\.jsonl/);
    await expect(dialog.getByRole('button', { name: 'Remove' })).toBeDisabled();
    await inspect(window, 'data-only-copy');
    const unticked = await page.evaluate(async () => {
      const { value } = await globalThis.patchbay.unused();
      return globalThis.patchbay.removeUnused({ ids: value.map(({ id }) => id) });
    });
    expect(unticked.ok).toBe(true);
    expect(filesHolding(box, 'after the clean-up')).toEqual([expect.stringMatching(/memory\.jsonl$/)]);

    await dialog.getByLabel('Delete this data for good').check();
    await press(dialog, 'Remove');
    await expect(dialog).toBeHidden();
    expect([installsIn(box), filesHolding(box, 'after the clean-up')]).toEqual([[], []]);
  });
});
