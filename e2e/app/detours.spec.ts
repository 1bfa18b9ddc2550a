// People do not walk through a wizard in a straight line.
import { expect } from '@playwright/test';
import { SAMPLE_FILES } from '../../scripts/sample-home.ts';
import {
  answerDialogs,
  answerExample,
  changeFiles,
  choosePlace,
  EXAMPLE_MANIFEST,
  heading,
  openCard,
  pasteServer,
  press,
  row,
  test,
  untickSteps,
} from '../support/app.ts';

async function write(page) {
  await press(page, 'Review changes');
  await changeFiles(page);
  await expect(heading(page)).toContainText('is saved in');
}

test('a second try keeps a file left out, and Undo reaches both tries', async ({ sampleHome: box, launch }) => {
  const { page } = await launch(box);
  await pasteServer(page, 'acme');
  await press(page, 'Review changes');
  await (await openCard(page, 'Codex CLI')).getByRole('checkbox').uncheck();
  await changeFiles(page, 4);
  box.write('.config/zed/settings.json', '{}');
  await press(page, 'Review again');
  await expect((await openCard(page, 'Codex CLI')).getByRole('checkbox')).not.toBeChecked();
  await changeFiles(page, 1);
  await press(page, 'Undo…');
  await changeFiles(page, 1);
  await expect(heading(page)).toHaveText('The latest part has been undone');

  box.write('.claude.json', box.read('.claude.json').replace('"command": "acme"', '"command": "mine"'));
  await press(page, 'Undo the earlier part…');
  await changeFiles(page, 3);
  await expect(heading(page)).toHaveText('The change has been undone in 3 of 4 agents');
  expect([box.read('.config/zed/settings.json'), box.read('.cursor/mcp.json')]).toEqual(['{}', SAMPLE_FILES.cursor]);
});

test('Finish is still whole after Undo and Back, and after a look at History', async ({ sampleHome: box, launch }) => {
  const { page } = await launch(box);
  await pasteServer(page, 'acme');
  await write(page);
  for (let round = 0; round < 4; round++) {
    await press(page, 'Undo…');
    await expect(await openCard(page, 'Cursor')).toBeVisible();
    await press(page, 'Back');
  }
  await press(page, 'History');
  await press(page, /Finish$/);
  await expect(page.getByRole('button', { name: 'Review again' })).toBeVisible();
  await press(page, 'Test the server');
  await expect(heading(page)).toHaveText('acme is saved, but does not start');
});

test('a server that was edited must be chosen again', async ({ sampleHome: box, launch }) => {
  const { page } = await launch(box);
  await pasteServer(page, 'first');
  await press(page, 'History');
  await press(page, /Agents$/);
  await press(page, 'Back');
  await press(page, 'Edit');
  await page.getByLabel('Name', { exact: true }).fill('second');
  await press(page, 'History');
  await expect(page.getByRole('button', { name: /Agents$/ })).toHaveCount(0);
  await press(page, /Server$/);
  await press(page, 'Continue');
  await press(page, 'Choose agents');
  await expect(heading(page)).toHaveText('Where should second work?');
});

test('a second run finds a project’s setup, its agents and answers, without waiting for the shell', async ({
  sampleHome: box,
  launch,
}) => {
  const server = { name: 'acme', command: 'acme', env: { KEY: '${input:key}', TEAM: '${input:team}' } };
  const inputs = [
    { id: 'key', label: 'Key', type: 'secret' },
    { id: 'team', label: 'Team' },
  ];
  const args = [
    '--manifest',
    box.write(
      'setup.json',
      JSON.stringify({ version: 1, product: { name: 'A' }, server, inputs, scopes: ['project'] }),
    ),
  ];
  const first = await launch(box, args);
  await first.page.getByLabel('Key (optional)').fill('made-up-1');
  await first.page.getByLabel('Team (optional)').fill('blue');
  await press(first.page, 'Choose agents');
  await answerDialogs(first.app, box.at('projects/notes-app'));
  await choosePlace(first.page, 'Another folder…', 'Project');
  await row(first.page, 'Gemini CLI').getByRole('checkbox').check();
  await row(first.page, 'Codex CLI').getByRole('checkbox').uncheck();
  await write(first.page);
  await first.app.close();

  box.env.SHELL = box.command('shell/sh', 'while [ ! -e "$HOME/go" ]; do /bin/sleep 0.05; done; eval "$4"');
  const { page } = await launch(box, args);
  await expect(page.getByText(/Already set up.*for ~\/projects\/notes-app/)).toBeVisible();
  await press(page, 'Forget Key');
  await press(page, 'Update or add agents');
  await expect(row(page, 'Gemini CLI').getByRole('checkbox')).toBeChecked();
  await expect(row(page, 'Codex CLI').getByRole('checkbox')).not.toBeChecked();
  box.write('go', '');
  await write(page);
  expect(JSON.parse(box.read('projects/notes-app/.mcp.json')).mcpServers.acme.env).toEqual({ TEAM: 'blue' });
});

test('the second click of a double-click neither writes nor leaves', async ({ sampleHome: box, launch }) => {
  const { page } = await launch(box);
  const button = (name) => page.getByRole('button', { name, exact: true });
  async function doubleClick(name, landsOn) {
    await press(page, name);
    await expect(button(landsOn)).toBeEnabled();
    await button(landsOn).hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  }
  await pasteServer(page, 'acme');
  await press(page, 'Review changes');
  await untickSteps(page);
  await press(page, 'Back');
  await doubleClick('Review changes', 'Change 5 files');
  // Had it written, this would be the Finish step, or Back would be disabled.
  await press(page, 'Back');
  await press(page, 'Review changes');
  await expect(button('Change 5 files')).toBeEnabled();
  expect(box.read('.claude.json')).toBe(SAMPLE_FILES.claude);

  await doubleClick('Change 5 files', 'Done');
  await press(page, 'Undo…');
  await expect(heading(page)).toHaveText('Review the undo');
});

test('an uninstall reaches the projects, names an agent that still has the server, and counts no missing agent', async ({
  sampleHome: box,
  launch,
}) => {
  const add = ['add', '--from', EXAMPLE_MANIFEST, '--agent', 'claude-code', '--yes'];
  box.env.PATCHBAY_INPUT_KEY = 'made-up-key-123';
  box.write('projects/newer', null);
  for (const where of [[], ['--project', 'projects/notes-app'], ['--project', 'projects/newer']]) {
    expect((await box.cli([...add, ...where])).code).toBe(0);
  }
  box.write('projects/newer/.mcp.json', '{}');
  await box.cli([...add.with(4, 'codex'), '--project', 'projects/notes-app', '--allow-shared-key']);

  const { page } = await launch(box, ['--manifest', EXAMPLE_MANIFEST]);
  await expect(page.getByText('in Claude Code. It is also in the project ~/projects/notes-app.')).toBeVisible();
  await press(page, 'Uninstall…');
  await row(page, 'Cursor').getByRole('checkbox').uncheck();
  await press(page, 'Review changes');
  await changeFiles(page, 2);
  await expect(heading(page)).toHaveText('Acme Notes has been partly removed');
  const results = page.getByRole('list', { name: 'Results' }).getByRole('listitem');
  await expect(results).toHaveText([/Claude Code/]);
  await expect(page.getByText('is still set up for ~/projects/notes-app.')).toBeVisible();
  await press(page, 'Remove that too…');
  await changeFiles(page, 1);
  await expect(results).toHaveText([/Codex/]);
  expect(['.mcp.json', '.codex'].map((name) => box.exists(`projects/notes-app/${name}`))).toEqual([false, false]);
});

test('a second run in a project names only the agents that were chosen', async ({ sampleHome: box, launch }) => {
  box.env.PATCHBAY_INPUT_KEY = 'made-up-key-123';
  const where = ['--agent', 'claude-code', '--project', 'projects/notes-app'];
  await box.cli(['add', '--from', EXAMPLE_MANIFEST, ...where, '--yes']);
  const { page } = await launch(box, ['--manifest', EXAMPLE_MANIFEST]);
  await expect(page.getByText('Already set up in Claude Code, for ~/projects/notes-app.')).toBeVisible();
  await answerExample(page);
  await expect(page.getByText('1 selected')).toBeVisible();
});

test('an agent that was unticked for one server is ticked again for a copy of another', async ({
  sampleHome: box,
  launch,
}) => {
  const { page } = await launch(box);
  await pasteServer(page, 'acme');
  await row(page, 'Claude Code').getByRole('checkbox').uncheck();
  await press(page, 'This computer');
  await press(page, 'files');
  await press(page, 'Copy to other agents…');
  await expect(row(page, 'Claude Code').getByRole('checkbox')).toBeChecked();
});
