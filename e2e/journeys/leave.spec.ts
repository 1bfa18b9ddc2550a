import { expect } from '@playwright/test';
import { changeFiles, EXAMPLE_MANIFEST, heading, press, test, upToDate } from '../support/app.ts';
import { FILES, filesHolding } from '../support/home.ts';
import { inspect } from '../support/inspect.ts';
import { skillText } from '../support/vendor.ts';
import { bundleOf } from '../support/zips.ts';

const MINE = '{ "mcpServers": { "mine": {"command":"/bin/sh"} } }\n';
const KEY = 'made-up-key-123';

test('a skill and then everything is removed from This computer, by keyboard, with history last', async ({
  sandbox,
  launch,
}) => {
  const box = sandbox({ [FILES.cursor]: MINE, 'notes.mcpb': await bundleOf(), 'tips/SKILL.md': skillText('tips') });
  box.command('node', 'echo v22.11.0');
  box.command('codex', 'echo codex-cli 0.177.3');
  for (const line of [
    'add --from notes.mcpb --agent cursor',
    'add --from tips --agent codex',
    `add docs --agent codex --env API_KEY=${KEY} -- /bin/sh`,
    'disable mine',
  ]) {
    const [command, ...rest] = line.split(' ');
    expect((await box.cli([command, '--yes', ...rest])).code, line).toBe(0);
  }
  const window = await launch(box);
  const { page } = window;
  const enter = (name: string) => page.getByRole('button', { name, exact: true }).press('Enter');
  await upToDate(page);
  await inspect(window, 'leave-computer', page.getByRole('region', { name: 'Skills' }));
  await enter('Remove the skill tips');
  await press(page, 'Change 1 skill');
  await expect(heading(page)).toHaveText('tips has been removed');
  await enter('Back to This computer');

  await enter('Remove everything that Patchbay added…');
  await expect(page.getByRole('region', { name: 'Installed files' })).toContainText('To be deleted');
  await expect(page.getByText('Some of this cannot be undone.')).toBeInViewport();
  await inspect(window, 'leave-review');
  await inspect(window, 'leave-installs', page.getByRole('region', { name: 'Installed files' }));
  await enter('Remove it all');
  await expect(heading(page)).toHaveText('Everything that Patchbay added has been removed');
  await expect(page.getByText('History still has 6 changes')).toBeVisible();
  await inspect(window, 'leave-finish');
  await enter('Delete history…');
  await enter('Delete history');
  await expect(page.getByRole('status').filter({ hasText: 'no records left' })).toBeFocused();
  await expect(page.getByRole('button', { name: 'Undo…' })).toHaveCount(0);
  expect([box.read(FILES.cursor), filesHolding(box, KEY)]).toEqual([MINE, []]);
  expect(['.local/state/patchbay', '.local/share/patchbay', '.agents'].filter(box.exists)).toEqual([]);
});

test('a vendor’s Uninstall offers to delete its keys from history', async ({ sandbox, launch }) => {
  const box = sandbox({ [FILES.cursor]: MINE }, { PATCHBAY_INPUT_KEY: KEY });
  await box.cli(['add', '--from', EXAMPLE_MANIFEST, '--agent', 'cursor', '--yes']);
  await box.cli(['disable', 'mine', '--yes']);
  delete box.env.PATCHBAY_INPUT_KEY;
  const window = await launch(box, ['--manifest', EXAMPLE_MANIFEST]);
  const { page } = window;
  await press(page, 'Uninstall…');
  await press(page, 'Review changes');
  await changeFiles(page, 1);
  await expect(page.getByText('History still has 2 changes to Acme Notes')).toBeVisible();
  await press(page, 'Delete history…');
  await expect(page.getByRole('dialog')).toContainText('1 other change');
  await inspect(window, 'leave-vendor');
  await press(page, 'Delete history');
  await expect(page.getByText('Its part of history is deleted.')).toBeVisible();
  expect(filesHolding(box, KEY)).toEqual([]);
});
