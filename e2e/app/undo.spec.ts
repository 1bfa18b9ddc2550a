import { expect } from '@playwright/test';
import { SAMPLE_FILES } from '../../scripts/sample-home.ts';
import { card, changeFiles, heading, openCard, pasteServer, press, row, test } from '../support/app.ts';
import { inspect } from '../support/inspect.ts';

async function addServer(page) {
  await pasteServer(page, 'acme serve');
  await press(page, 'Review changes');
  await changeFiles(page);
  await expect(heading(page)).toContainText('is saved in');
}

test('Undo on the Finish step restores the bytes, and deletes a file that we created', async ({
  sampleHome: box,
  launch,
}) => {
  box.command('gemini', 'echo 0.72.0');
  const { page } = await launch(box);
  await addServer(page);
  expect(box.exists('.gemini/settings.json')).toBe(true);
  await press(page, 'Undo…');
  await expect(card(page, 'Claude Code').getByRole('table')).toContainText(/Removed.*"acme"/);
  await expect(await openCard(page, 'Gemini CLI')).toContainText('Deletes the file that the change created');
  expect(box.read('.claude.json')).toContain('acme');
  await changeFiles(page, 6);
  await expect(heading(page)).toHaveText('The change has been undone');
  expect([box.read('.claude.json'), box.read('.codex/config.toml'), box.read('.continue/config.yaml')]).toEqual([
    SAMPLE_FILES.claude,
    SAMPLE_FILES.codex,
    SAMPLE_FILES.continue,
  ]);
  expect(box.exists('.gemini/settings.json')).toBe(false);
});

test('Undo from History keeps what the user has added since, past a damaged record', async ({
  sampleHome: box,
  launch,
}) => {
  const first = await launch(box);
  await addServer(first.page);
  await first.app.close();
  const later = '\n# mine\n[mcp_servers.b]\ncommand = "b"\n';
  box.write('.codex/config.toml', box.read('.codex/config.toml') + later);
  box.write('.local/state/patchbay/history/zzz-000.json', '{"format":');

  const { page } = await launch(box);
  await press(page, 'History');
  await expect(page.getByText(/zzz-000\.json is damaged/)).toBeVisible();
  await press(row(page, 'Added acme'), 'Undo…');
  await changeFiles(page, 5);
  await press(page, 'Back to History');
  await expect(row(page, 'Added acme')).toContainText('Undone');
  expect(box.read('.codex/config.toml')).toBe(SAMPLE_FILES.codex + later);
  expect(box.read('.claude.json')).toBe(SAMPLE_FILES.claude);
});

test('History shows what a partial undo left, and can undo the rest', async ({ sampleHome: box, launch }) => {
  const window = await launch(box);
  const { page } = window;
  await addServer(page);
  await press(page, 'Undo…');
  await (await openCard(page, 'Codex CLI')).getByRole('checkbox').uncheck();
  await changeFiles(page, 4);
  await press(page, 'History');
  await expect(row(page, 'Added acme')).toContainText(
    /Undone in Claude Code, .*\. Still in Codex CLI~\/\.codex\/config\.tomlPartly undone/,
  );
  await inspect(window, 'partly-undone');
  await press(row(page, 'Added acme'), 'Undo the rest…');
  await changeFiles(page, 1);
  await press(page, 'Back to History');
  await expect(row(page, 'Added acme')).not.toContainText('Still in');
  expect(box.read('.codex/config.toml')).toBe(SAMPLE_FILES.codex);
});

test('a large file of one line shows only our part, and is restored whole', async ({ sandbox, launch }) => {
  const projects = Object.fromEntries(
    Array.from({ length: 60_000 }, (_, index) => [`/p/${index}`, { history: ['x'.repeat(300)] }]),
  );
  const original = JSON.stringify({ projects, theme: 'dark' });
  const box = sandbox({ '.claude.json': original });
  box.command('claude', 'echo "2.1.358 (Claude Code)"');
  const { page } = await launch(box);
  await pasteServer(page, 'acme');
  await press(page, 'Review changes');
  await expect(card(page, 'Claude Code').getByRole('row')).toHaveText([
    '1−Removed{"projects":{ … },"theme":"dark"}',
    '1+Added{"projects":{ … },"theme":"dark","mcpServers":{"acme":{"command":"acme","args":[]}}}',
  ]);
  await changeFiles(page, 1);
  await press(page, 'Undo…');
  await changeFiles(page, 1);
  await expect(heading(page)).toHaveText('The change has been undone');
  expect(box.read('.claude.json') === original).toBe(true);
});
