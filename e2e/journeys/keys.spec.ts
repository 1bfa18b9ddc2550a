import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import {
  answerExample,
  EXAMPLE_SERVER,
  EXAMPLE_WITH_SKILL,
  goTo,
  heading,
  row,
  test,
  upToDate,
} from '../support/app.ts';
import { FILES, filesHolding } from '../support/home.ts';
import { inspect } from '../support/inspect.ts';
import { filesWith, startKeyring } from '../support/keyring.ts';

const [KEY, NEW_KEY, TOKEN, NEW_TOKEN, BEARER, IN_ADDRESS] = ['1', '2', '3', '4', '5', '6'].map(
  (digit) => `made-up-key-${digit.repeat(8)}`,
);
const AGENTS = ['--agent', 'claude-code', '--agent', 'cursor'];

const keyboardOf =
  (page) =>
  async (name: string | RegExp, scope = page) => {
    const button = scope.getByRole('button', { name, exact: true }).first();
    await expect(button).toBeEnabled();
    await button.press('Enter');
  };

/** Every state is inspected when pictures are taken, and otherwise those that are passed to `inspect` itself. */
const picture: typeof inspect = (...given) =>
  process.env.PATCHBAY_SCREENSHOTS ? inspect(...given) : Promise.resolve();

test('keys are moved, shown, changed, entered again and put back, by keyboard', async ({ sandbox, launch }) => {
  const box = sandbox({ [FILES.cursor]: '{}\n' });
  box.command('claude', 'echo 2.1.0');
  const keyring = await startKeyring(box);
  try {
    const add = async (name: string, ...rest: string[]) =>
      expect((await box.cli(['add', name, '--yes', ...AGENTS, ...rest])).code).toBe(0);
    await add('notes', '--env', `NOTES_KEY=${KEY}`, '--', process.execPath, EXAMPLE_SERVER, '--token', TOKEN);
    await add(
      'wiki',
      '--url',
      `http://127.0.0.1:9/mcp?key=${IN_ADDRESS}`,
      '--header',
      `Authorization: Bearer ${BEARER}`,
    );
    const window = await launch(box);
    const { page } = window;
    const enter = keyboardOf(page);
    const main = page.getByRole('main');
    const settings = page.getByRole('region', { name: 'Settings' });
    const setting = (name: string) => settings.getByRole('listitem').filter({ hasText: name });
    const files = () => [box.read(FILES.cursor), box.read(FILES['claude-code'])];
    async function type(value: string) {
      await page.getByLabel(/^New value of/).fill(value);
      await page.keyboard.press('Enter');
    }

    await upToDate(page);
    await expect(page.getByRole('button', { name: 'Move all keys to the keychain…' })).toBeVisible();
    await picture(window, 'keys-offer');
    await enter(/^notes/);
    await expect(setting('NOTES_KEY')).toContainText('Plain text in 2 files');
    await picture(window, 'keys-plain');
    await enter('Back to This computer');
    await enter('Move all keys to the keychain…');
    await expect(heading(page)).toHaveText('Move all keys to the keychain');
    await expect(page.getByText('Some earlier changes can then no longer be undone.')).toBeInViewport();
    await expect(main).toContainText(/undone: add wiki \([\d-]{10}\) and add notes/);
    await inspect(window, 'keys-review');
    await picture(window, 'keys-review-files', page.getByRole('list', { name: 'What will happen' }));
    await enter('Move to the keychain');
    await expect(heading(page)).toHaveText('Moved the keys of notes and wiki to the keychain');
    await expect(main).toContainText('Cursor keeps a plain copy of the key of wiki');
    await picture(window, 'keys-finish');
    expect([filesHolding(box, KEY), filesHolding(box, TOKEN)]).toEqual([[], []]);
    await enter('Back to This computer');
    await upToDate(page);

    await enter(/^wiki/);
    await expect(setting('Authorization')).toContainText('In the keychain, for Claude Code. Plain text in 1 file');
    await picture(window, 'keys-remote');
    await enter('Change the key in its address everywhere…');
    await type('made-up&address-7777');
    await enter('Change 2 files');
    await enter('Back to wiki');
    expect(box.read(FILES.cursor)).toContain('/mcp?key=made-up%26address-7777');
    await enter('Back to This computer');

    await enter(/^notes/);
    await expect(setting('NOTES_KEY')).toContainText('In the keychain');
    const answers = await page.evaluate(() =>
      Promise.all([patchbay.server({ name: 'notes' }), patchbay.previewReport({ label: '' }), patchbay.history()]),
    );
    expect(answers.map(({ ok }) => ok)).toEqual([true, true, true]);
    expect(JSON.stringify(answers)).not.toMatch(/made-up-key|__keychain/);
    await enter('Show NOTES_KEY');
    await expect(setting('NOTES_KEY')).toContainText(KEY);
    await expect(main).not.toContainText(TOKEN);
    await inspect(window, 'keys-stored');

    const moved = files();
    await enter('Change the token in its command everywhere…');
    await picture(window, 'keys-dialog');
    await type(NEW_TOKEN);
    await expect(heading(page)).toHaveText('Change the key of notes');
    await picture(window, 'keys-change');
    await enter('Change 1 key');
    await expect(heading(page)).toHaveText('Changed the key of notes');
    await picture(window, 'keys-changed');
    expect([files(), keyring.keys()]).toEqual([moved, expect.arrayContaining([NEW_TOKEN])]);
    await enter('Undo…');
    await picture(window, 'keys-undo-change');
    await enter('Change 1 key');
    await expect(main).toContainText('The keychain has the earlier key again.');
    await enter('Back to notes');
    await enter('Show the token in its command');
    await expect(setting('The token')).toContainText(TOKEN);

    await enter('Edit…');
    await expect(page.getByLabel('argument 3', { exact: true })).toHaveValue('••••••••');
    await picture(window, 'keys-edit');
    await enter('Add argument');
    await page.getByLabel('argument 4', { exact: true }).fill('--quiet');
    await enter('Review changes');
    await enter('Change 2 files');
    await enter('Back to notes');
    const references = (texts: string[]) => texts.join().match(/__keychain\S+?__/g);
    expect(references(files())).toEqual(references(moved));

    await goTo(page, 'History');
    await expect(row(page, 'Changed the key of notes')).toContainText('Undone');
    await picture(window, 'keys-history');
    await enter('Undo…', row(page, 'Moved the keys of notes and wiki to the keychain'));
    await expect(main).toContainText('back, in plain text');
    await picture(window, 'keys-undo-move');

    fs.rmSync(JSON.parse(box.read(FILES.cursor)).mcpServers.notes.args[0]);
    await goTo(page, 'This computer');
    await expect(page.getByRole('button', { name: 'Put the launcher back…' })).toHaveCount(1);
    await picture(window, 'keys-launcher');
    await enter('Put the launcher back…');
    await picture(window, 'keys-launcher-review');
    await enter('Repair it');
    await expect(heading(page)).toHaveText('The repair has been made');
    await picture(window, 'keys-launcher-finish');

    keyring.clear();
    await enter('Back to This computer');
    await expect(page.getByRole('button', { name: 'Enter the key again…' })).toHaveCount(2);
    await picture(window, 'keys-missing-home');
    await enter(/^notes/);
    await expect(setting('NOTES_KEY')).toContainText('Missing from the keychain');
    await picture(window, 'keys-missing');
    for (const value of [NEW_TOKEN, NEW_KEY]) {
      await expect(page.getByRole('alert')).toContainText(value === NEW_KEY ? 'NOTES_KEY' : 'token');
      await enter('Enter the key again…');
      await type(value);
      await enter('Change 1 key');
      await enter('Back to notes');
    }
    await enter('Put back into the files…');
    await expect(heading(page)).toHaveText('Put the key of notes back into the files');
    await picture(window, 'keys-restore');
    await enter('Put back into the files');
    await enter('Back to notes');
    await expect(setting('NOTES_KEY')).toContainText('Plain text in 2 files');
    expect(JSON.parse(box.read(FILES.cursor)).mcpServers.notes).toMatchObject({
      args: [EXAMPLE_SERVER, '--token', NEW_TOKEN, '--quiet'],
      env: { NOTES_KEY: NEW_KEY },
    });

    await enter('Move to the keychain…');
    await expect(heading(page)).toHaveText('Move the key of notes to the keychain');
    await enter('Move to the keychain');
    await expect(heading(page)).toHaveText('Moved the key of notes to the keychain');
    keyring.lock();
    await enter('Back to notes');
    await expect(setting('NOTES_KEY')).toContainText('In the keychain, which is locked');
    await enter('Check again');
    await picture(window, 'keys-locked-page');
    await enter('Back to This computer');
    await picture(window, 'keys-locked-home');

    const logs = path.join(box.root, 'window/logs');
    expect(filesWith(logs, 'edit notes')).not.toEqual([]);
    expect(filesWith(logs, 'made-up')).toEqual([]);
  } finally {
    keyring.stop();
  }
});

test('a vendor’s setup keeps its key in the keychain, and a locked one is no dead end', async ({ sandbox, launch }) => {
  const manifest = { ...JSON.parse(fs.readFileSync(EXAMPLE_WITH_SKILL, 'utf8')), keychain: true };
  const box = sandbox({ [FILES.cursor]: '{}\n' });
  box.command('cursor', 'echo 1.0.0');
  fs.cpSync(path.dirname(EXAMPLE_WITH_SKILL), box.at('acme'), { recursive: true });
  fs.writeFileSync(box.at('acme/setup.json'), JSON.stringify(manifest));
  fs.symlinkSync(process.execPath, box.at('bin/node'));
  const keyring = await startKeyring(box);
  try {
    const window = await launch(box, ['--manifest', box.at('acme/setup.json')]);
    const { page } = window;
    const enter = keyboardOf(page);
    const choice = page.getByRole('checkbox', { name: /^Keep the key in the keychain/ });
    await answerExample(page, KEY);
    await enter('Review changes');
    await expect(choice).toBeChecked();
    await choice.press('Space');
    await expect(page.getByText('Your key is saved as plain text')).toBeVisible();
    await enter('Back');
    await enter('Review changes');
    await expect(choice).not.toBeChecked();
    await choice.press('Space');
    await expect(page.getByRole('listitem', { name: /into the keychain$/ })).toBeVisible();
    await picture(window, 'keys-add');
    await enter('Set it up');
    await expect(heading(page)).toContainText('Acme Notes is');
    expect([keyring.keys(), filesHolding(box, KEY)]).toEqual([[KEY], []]);

    keyring.clear();
    await goTo(page, 'This computer');
    await enter(/^acme/);
    await picture(window, 'keys-vendor-page');
    await enter('Enter the key again…');
    await expect(page.getByLabel('Acme key', { exact: true })).not.toHaveAttribute('placeholder', /Saved/);
    await expect(page.getByText('The key “ACME_KEY” is no longer in the keychain')).toBeVisible();
    await picture(window, 'keys-vendor-form');
    await answerExample(page, NEW_KEY);
    await enter('Review changes');
    await expect(page.getByText('This server already keeps its key in the keychain.')).toBeVisible();
    await picture(window, 'keys-vendor-again');
    await enter('Set it up');
    await expect(heading(page)).toContainText('Acme Notes is');
    expect(keyring.keys()).toEqual([NEW_KEY]);

    await goTo(page, 'This computer');
    await enter(/^acme/);
    await enter('Put back into the files…');
    await enter('Put back into the files');
    await enter(/^Back to acme/);
    await enter('Move to the keychain…');
    await expect(page.getByRole('listitem', { name: /into the keychain$/ })).toBeVisible();
    keyring.lock();
    await enter('Move to the keychain');
    await expect(page.getByRole('alert')).toContainText('The keychain is locked.');
    await inspect(window, 'keys-locked');
    await enter('Keep it in the files instead');
    await expect(page.getByRole('region', { name: 'Settings' })).toContainText('Plain text in 1 file');
  } finally {
    keyring.stop();
  }
});

test('a vendor’s update with a locked keychain names the lock, and does not blame the key', async ({
  sandbox,
  launch,
}) => {
  const box = sandbox({ [FILES.cursor]: '{}\n' }, { PATCHBAY_INPUT_KEY: KEY });
  box.command('cursor', 'echo 1.0.0');
  fs.cpSync(path.dirname(EXAMPLE_WITH_SKILL), box.at('acme'), { recursive: true });
  fs.symlinkSync(process.execPath, box.at('bin/node'));
  const manifest = box.at('acme/setup-v2.json');
  const keyring = await startKeyring(box);
  try {
    expect((await box.cli(['add', '--from', manifest, '--agent', 'cursor', '--keychain', '--yes'])).code).toBe(0);
    delete box.env.PATCHBAY_INPUT_KEY;
    box.write(manifest, box.read(manifest).replace('"ACME_KEY"', '"ACME_MODE": "fast", "ACME_KEY"'));
    keyring.lock();
    const window = await launch(box, ['--manifest', manifest]);
    const { page } = window;
    const enter = keyboardOf(page);
    await expect(page.getByRole('main')).toContainText('The keychain is locked.');
    await picture(window, 'keys-vendor-locked');
    for (const name of ['Update or add agents', 'Review changes', 'Set it up']) await enter(name);
    await expect(heading(page)).toHaveText('The keychain could not be used');
    await expect(page.getByRole('button', { name: 'Change the settings' })).toHaveCount(0);
  } finally {
    keyring.stop();
  }
});

test('a key in an argument changes in the keychain, and in an agent’s plain copy', async ({ sandbox, launch }) => {
  const box = sandbox();
  const keyring = await startKeyring(box);
  try {
    await box.cli(['add', 'notes', '--yes', ...AGENTS, '--agent', 'gemini-cli', '--', '/bin/sh', '--token', TOKEN]);
    expect(
      (await box.cli(['keys', 'notes', '--move', '--yes', '--agent', 'claude-code', '--agent', 'gemini-cli'])).code,
    ).toBe(0);
    const { page } = await launch(box);
    const enter = keyboardOf(page);
    await upToDate(page);
    await enter(/^notes/);
    await enter('Change the token in its command everywhere…');
    await page.getByLabel(/^New value of/).fill(NEW_TOKEN);
    await page.keyboard.press('Enter');
    await enter('Change 1 key and 1 file');
    await enter('Back to notes');
    expect(JSON.parse(box.read(FILES.cursor)).mcpServers.notes.args).toEqual(['--token', NEW_TOKEN]);
    expect(keyring.keys()).toContain(NEW_TOKEN);
  } finally {
    keyring.stop();
  }
});
