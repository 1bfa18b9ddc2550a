// Looking after servers that are already there, from This computer.
import { expect } from '@playwright/test';
import {
  answerDialogs,
  answerExample,
  card,
  changeFiles,
  EXAMPLE_MANIFEST,
  heading,
  paste,
  press,
  pressOnHome,
  row,
  test,
} from '../support/app.ts';
import { FILES, filesHolding, homeOf } from '../support/home.ts';

const ENTRY = { command: '/bin/sh', args: ['serve'], env: { NOTES_KEY: 'made-up-old' } };
const json = (key: string, notes: object) => `${JSON.stringify({ [key]: { notes } }, null, 2)}\n`;
const NOTES = {
  [FILES['claude-code']]: json('mcpServers', ENTRY),
  [FILES.cursor]: json('mcpServers', ENTRY),
  [FILES.vscode]: `// Mine\n${json('servers', ENTRY)}`,
  [FILES.codex]: `[mcp_servers.notes]
command = "/bin/sh"
args = ["serve"]
disabled_tools = ["delete_repo"]  # never
env = { NOTES_KEY = "made-up-old" }
`,
};
const withNewKey = (text: string) => text.replace('made-up-old', 'made-up-new');

function fill(box) {
  for (const [path, text] of Object.entries(NOTES)) box.write(path, text);
  box.write(FILES.zed, '{}');
}

async function confirm(page, files: number, back = 'Back to notes') {
  await changeFiles(page, files);
  await press(page, back);
}

test('changes a key in four agents, switches one off, copies the server, and undoes it all', async ({
  sampleHome: box,
  launch,
}) => {
  fill(box);
  box.command('gemini', 'echo 0.72.0');
  const homes = [homeOf(box)];
  const { page } = await launch(box);
  await expect(heading(page)).toHaveText('This computer');
  await expect(row(page, 'Codex CLI')).toContainText(/0\.177\.3.*Runnable.*Signed in.*binary/);
  await pressOnHome(page, 'notes');
  await expect(page.getByText('On in 4 agents.')).toBeVisible();

  await press(page, 'Change NOTES_KEY everywhere…');
  await page.getByLabel('New value of NOTES_KEY').fill('made-up-new');
  await press(page, 'Review changes');
  await expect(card(page, 'Codex CLI').getByRole('table')).toContainText('a new hidden value');
  expect(homeOf(box)).toEqual(homes[0]);
  await confirm(page, 4);
  const changed = Object.fromEntries(Object.entries(NOTES).map(([path, text]) => [path, withNewKey(text)]));
  expect(homeOf(box)).toEqual({ ...homes[0], ...changed });
  homes.push(homeOf(box));

  await page.getByRole('switch', { name: 'On in Codex CLI' }).uncheck();
  await press(page, 'Review 1 change');
  await confirm(page, 1);
  await expect(row(page, 'Codex CLI')).toContainText('Switched off.');
  expect(homeOf(box)).toEqual({ ...homes[1], [FILES.codex]: `${changed[FILES.codex]}enabled = false\n` });
  homes.push(homeOf(box));

  await page.getByRole('switch', { name: 'On in Gemini CLI' }).check();
  await press(page, 'Review 1 change');
  await confirm(page, 1);
  await expect(page.getByText('On in 4 of the 5 agents that have it.')).toBeVisible();
  const { [FILES['gemini-cli']]: copy, ...others } = homeOf(box);
  expect(others).toEqual(homes[2]);
  expect(JSON.parse(copy).mcpServers.notes).toEqual({
    ...ENTRY,
    env: { NOTES_KEY: 'made-up-new' },
    excludeTools: ['delete_repo'],
  });

  await press(page, 'History');
  for (const [title, files] of [
    ['Added notes', 1],
    ['Switched off notes', 1],
    ['Updated notes', 4],
  ]) {
    await press(row(page, title), 'Undo…');
    await confirm(page, files, 'Back to History');
    expect(homeOf(box)).toEqual(homes.pop());
  }
});

test('edits a command, and makes a copy that differs the same', async ({ sampleHome: box, launch }) => {
  fill(box);
  box.write(FILES.cursor, withNewKey(NOTES[FILES.cursor]));
  const { page } = await launch(box);
  await expect(row(page, 'notes')).toContainText(/Settings differ|Has a warning/);
  await pressOnHome(page, 'notes');
  await expect(row(page, 'Cursor')).toContainText(/Differs .* in .*NOTES_KEY/);

  await press(page, 'Edit…');
  await page.getByLabel('argument 1', { exact: true }).fill('run');
  await press(page, 'Review changes');
  await confirm(page, 4);
  expect(box.read(FILES.cursor)).toBe(withNewKey(NOTES[FILES.cursor]).replace('"serve"', '"run"'));

  await press(row(page, 'Cursor'), 'Make it the same…');
  await confirm(page, 1);
  for (const [path, text] of Object.entries(NOTES)) expect(box.read(path)).toBe(text.replace('"serve"', '"run"'));

  await press(page, 'History');
  await press(page, 'Clear…');
  await press(page, 'Clear history');
  await expect(page.getByText('No change is on record')).toBeVisible();
  expect(filesHolding(box, 'made-up-new')).toEqual([]);
});

test('an address is edited around its hidden key, and leaving asks first', async ({ sampleHome: box, launch }) => {
  const address = (path: string) => json('mcpServers', { url: `https://example.com/${path}?key=made-up-old` });
  box.write(FILES.cursor, address('one'));
  const { page } = await launch(box);
  await pressOnHome(page, 'notes');
  await press(page, 'Edit…');
  const field = page.getByLabel('Web address');
  await field.fill((await field.inputValue()).replace('/one', '/two'));
  await press(page, 'History');
  await press(page, 'Stay');
  await press(page, 'Review changes');
  await confirm(page, 1);
  expect(box.read(FILES.cursor)).toBe(address('two'));
});

test('a file that breaks meanwhile shows at once, and Remove takes the other copies', async ({
  sampleHome: box,
  launch,
}) => {
  fill(box);
  const { page } = await launch(box);
  await pressOnHome(page, 'notes');
  await expect(page.getByText('On in 4 agents.')).toBeVisible();
  box.write(FILES.vscode, `${NOTES[FILES.vscode]}oops`);
  await expect(row(page, 'VS Code')).toContainText('cannot be read, so the server may be in it');
  await press(page, 'Remove…');
  await changeFiles(page, 3);
  await expect(heading(page)).toHaveText('notes has been removed from 3 of 4 agents');
});

test('an exported set-up is brought up in another home, which asks for its key', async ({
  sampleHome: box,
  sandbox,
  launch,
}) => {
  fill(box);
  const first = await launch(box);
  await answerDialogs(first.app, box.at('setup.json'));
  await pressOnHome(first.page, 'Export for another computer…');
  await expect(first.page.getByRole('dialog')).toContainText('what it leaves out: 1 secret');
  expect(box.read('setup.json')).not.toContain('made-up');
  await first.app.close();

  const other = sandbox();
  other.command('codex', 'echo codex-cli 0.177.3');
  const { page } = await launch(other);
  await paste(page, box.read('setup.json'));
  await page.getByLabel('notes: NOTES_KEY', { exact: true }).fill('made-up-new');
  await press(page, 'Choose agents');
  await press(page, 'Review changes');
  await confirm(page, 1, 'Done');
  await expect(row(page, 'notes')).toBeVisible();
  expect(other.read(FILES.codex)).toMatch(/delete_repo.*made-up-new|made-up-new.*delete_repo/s);
});

test('all the servers of a paste are one change', async ({ sampleHome: box, launch }) => {
  fill(box);
  const before = homeOf(box);
  const { page } = await launch(box);
  await paste(page, JSON.stringify({ mcpServers: { one: { command: '/bin/one' }, two: { command: '/bin/two' } } }));
  await page.getByLabel(/Which one/).selectOption({ index: 2 });
  await press(page, 'Choose agents');
  await press(page, 'Review changes');
  await expect(card(page, 'Claude Code').getByRole('table')).toContainText(/\/bin\/one.*\/bin\/two/);
  await changeFiles(page, 6);
  await press(page, 'Undo…');
  await confirm(page, 6, 'Done');
  expect(homeOf(box)).toEqual(before);
});

test('a branded run names a copy that was edited by hand, and one in a broken file', async ({
  sampleHome: box,
  launch,
}) => {
  box.env.PATCHBAY_INPUT_KEY = 'made-up-old';
  const agents = ['claude-code', 'codex', 'vscode'].flatMap((id) => ['--agent', id]);
  await box.cli(['add', '--from', EXAMPLE_MANIFEST, ...agents, '--yes']);
  delete box.env.PATCHBAY_INPUT_KEY;
  box.write(FILES.codex, box.read(FILES.codex).replace('--read-only', '--mine'));
  box.write(FILES.vscode, `${box.read(FILES.vscode)}oops`);

  const { page } = await launch(box, ['--manifest', EXAMPLE_MANIFEST]);
  await answerExample(page, 'made-up-new');
  await press(page, 'Review changes');
  await expect(card(page, 'Codex CLI')).toContainText('Already has a different acme-notes');
  await expect(card(page, 'VS Code')).toContainText(/line \d+/);
  await press(page, /Server$/);

  await press(page, 'Uninstall…');
  await press(page, 'Review changes');
  await changeFiles(page, 1);
  await expect(heading(page)).toHaveText('Acme Notes has been removed from 1 of 4 agents');
  await expect(row(page, 'VS Code')).toContainText(/line \d+/);
  await expect(row(page, 'Codex CLI')).toBeVisible();
  expect(box.read(FILES['claude-code'])).not.toContain('made-up');
});
