// Every project and plugin on This computer, and a switch for one project.
import { expect } from '@playwright/test';
import {
  changeFiles,
  choosePlace,
  goTo,
  pasteServer,
  press,
  pressOnHome,
  row,
  test,
  upToDate,
} from '../support/app.ts';
import { inspect } from '../support/inspect.ts';
import { installPlugins } from '../support/plugins.ts';

const json = (value: unknown) => JSON.stringify(value, null, 2);

test('projects are listed unasked, a server goes off in one, and the choice of place is remembered', async ({
  sandbox,
  launch,
}) => {
  const box = sandbox({ 'code/web': null });
  const notes = { command: box.command('notes-mcp', '') };
  const till = { command: box.command('till-mcp', '') };
  for (const agent of ['claude', 'cursor']) box.command(agent, 'echo 1.0.0');
  const projects = { [box.at('code/api')]: {}, [box.at('code/web')]: {}, [box.at('code/deleted')]: {}, [box.home]: {} };
  box.write('.claude.json', json({ mcpServers: { notes }, projects }));
  box.write('.cursor/mcp.json', json({ mcpServers: { notes } }));
  box.write('code/api/.mcp.json', json({ mcpServers: { till } }));
  installPlugins(box, { library: { files: { '.mcp.json': { shelf: { command: box.command('shelf-mcp', '') } } } } });
  const offIn = (folder: string) => JSON.parse(box.read('.claude.json')).projects[box.at(folder)].disabledMcpServers;

  const first = await launch(box);
  const { page } = first;
  await upToDate(page);
  await expect(page.getByRole('option')).toHaveText([
    'Everywhere',
    'Only my own settings',
    '~/code/api',
    '~/code/web',
    'Another folder…',
  ]);
  await expect(row(page, 'till')).toContainText('In 1 agent, only in api');
  await expect(row(page, 'shelf')).toContainText('From a Claude Code plugin');

  await pressOnHome(page, 'shelf');
  await expect(row(page, 'Claude Code, plugin')).toContainText('type /plugin');
  await expect(page.getByRole('button', { name: 'Remove…' })).toBeDisabled();
  await goTo(page, 'This computer');

  await pressOnHome(page, 'notes');
  await page.getByRole('tab', { name: 'Projects' }).click();
  await expect(page.getByText('These switches do not reach Cursor.')).toBeVisible();
  await page.getByRole('switch', { name: 'On in ~/code/api' }).click();
  await inspect(first, 'places-projects-tab');
  await press(page, 'Review 1 change');
  await changeFiles(page, 1);
  await expect.poll(() => offIn('code/api')).toEqual(['notes']);
  await goTo(page, 'This computer');
  await expect(row(page, 'notes')).toContainText('In 2 agents, off in api');

  // A server that only a project has is removed there.
  await pressOnHome(page, 'till');
  await expect(row(page, 'Claude Code, in api')).toBeVisible();
  await press(page, 'Remove…');
  await changeFiles(page, 1);
  await expect.poll(() => box.read('code/api/.mcp.json')).not.toContain('till');
  await goTo(page, 'This computer');

  // With one project in view, the plain switch is for that project.
  await choosePlace(page, '~/code/web');
  await expect(row(page, 'notes')).not.toContainText('off in');
  await pressOnHome(page, 'notes');
  await expect(page.getByRole('switch', { name: 'On in Cursor' })).toBeDisabled();
  await page.getByRole('switch', { name: 'On in Claude Code' }).click();
  await expect(row(page, 'Claude Code')).toContainText('Will be switched off in web only.');
  await press(page, 'Review 1 change');
  await changeFiles(page, 1);
  await expect.poll(() => offIn('code/web')).toEqual(['notes']);
  expect(JSON.parse(box.read('.claude.json')).mcpServers).toEqual({ notes });
  await first.app.close();

  const { page: again } = await launch(box);
  await expect(again.getByRole('option', { selected: true })).toHaveText('~/code/web');
  await expect(row(again, 'notes')).toContainText('off in web');
  const refusal = await again.evaluate((id) => window.patchbay.chooseProject({ id }), box.at('code/api'));
  expect(refusal.problem.code).toBe('not-allowed');

  await pasteServer(again, 'notes-mcp --other');
  await again.getByLabel('For one project').click();
  await choosePlace(again, '~/code/api', 'Project');
  await press(again, 'Review changes');
  await expect(again.getByText('~/code/api/.mcp.json').first()).toBeVisible();
});
