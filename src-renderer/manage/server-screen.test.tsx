import { screen, waitFor } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { press } from '../../e2e/support/fake-bridge.tsx';
import { entry, finding, inRow, row, showComputer, tested } from '../../e2e/support/overviews.tsx';

const [inCursor, inZed] = [entry('notes'), entry('notes', 'zed')];
const showNotes = (parts, answers = {}) => showComputer(parts, answers, [{ type: 'open-server', name: 'notes' }]);
const PATIENCE = { timeout: 5000 };

test('a server whose file breaks is said to be in it, with the file’s repair', async () => {
  const bridge = await showNotes({ servers: [inZed] });
  await screen.findByText(/^On in 1 agent/);
  const file = { agent: 'zed', path: inZed.path };
  const broken = finding('config-unreadable', file, { fix: 'Repair it' });
  bridge.edit({ findings: [broken], detail: { unreadable: [file] } });
  await screen.findByText('It is in a file that cannot be read.', {}, PATIENCE);
  await press('Repair it…', await inRow('Zed'));
  expect(bridge.sent('plan').at(-1).task.findings).toEqual([broken.id]);
});

test('an entry with an error is not green, whatever its test showed', async () => {
  const findings = [finding('placeholder-unfilled', inZed)];
  await showNotes({ servers: [inCursor, inZed], tests: [tested(inCursor), tested(inZed)], findings });
  expect(await row('Cursor')).toHaveTextContent('Starts, 10:42');
  expect(await row('Zed')).toHaveTextContent('Has a problem');
  expect(await row('Zed')).not.toHaveTextContent('Starts');
});

test('a fault is shown once, however many agents and tests have it', async () => {
  const problem = { code: 'script-not-found', message: 'It has script-not-found.', hint: '' };
  const servers = [inCursor, inZed];
  const findings = servers.map((own) => finding('script-not-found', own));
  const bridge = await showNotes({ servers, findings });
  expect(await screen.findAllByText(problem.message)).toHaveLength(1);
  bridge.edit({ servers, findings, tests: servers.map((own) => tested(own, 'failed', { problem })) });
  await screen.findAllByText(/^Does not start/, {}, PATIENCE);
  expect(screen.getAllByText(problem.message)).toHaveLength(1);
});

test('moved switches outlast a refresh, and make one task that switches and copies', async () => {
  const detail = { possibleAgents: ['cursor', 'zed'] };
  const bridge = await showNotes({ servers: [inCursor], detail });
  for (const control of await screen.findAllByRole('switch')) await userEvent.click(control);
  bridge.edit({ servers: [{ ...inCursor, id: 'edited', launch: 'run anew' }], detail });
  await screen.findByText('run anew', {}, PATIENCE);
  expect(screen.getByRole('switch', { name: 'On in Zed' })).toHaveFocus();
  await press('Review 2 changes');
  expect(bridge.sent('plan').at(-1).task).toMatchObject({
    switches: [{ agent: 'cursor', scope: 'user', isOn: false }],
    copyTo: ['zed'],
    test: true,
  });
});

test('of two entries in one agent, the one that it uses has the switch', async () => {
  const shadowed = { ...inCursor, id: 'old', path: '~/old.json', marks: ['shadowed'], instead: inCursor.path };
  await showNotes({ servers: [shadowed, inCursor] });
  const [first, second] = await screen.findAllByRole('listitem', { name: 'Cursor' });
  expect(first).toHaveTextContent('The entry in ~/cursor.json is used instead.');
  expect(second).toContainElement(screen.getByRole('switch'));
});

test('values that are shown are hidden again when their entry is edited', async () => {
  const masked = { ...inCursor, launch: 'run ••••' };
  const revealServer = { [masked.id]: { launch: 'run made-up', named: [], inLine: [] } };
  const bridge = await showNotes({ servers: [masked] }, { revealServer });
  await press('Show values');
  await screen.findByText('run made-up');
  bridge.edit({ servers: [{ ...masked, id: 'edited' }] });
  await waitFor(() => expect(screen.queryByText('run made-up')).toBeNull(), PATIENCE);
});

test('one value is shown by itself, and the others stay hidden', async () => {
  const named = ['KEY', 'TOKEN'].map((name) => ({ name, value: '••••' }));
  const keys = [{ name: 'KEY', places: [inCursor, inZed].map((own) => ({ ...own, in: 'file' })) }];
  const revealServer = {
    [inCursor.id]: { named: named.map(({ name }) => ({ name, value: `made-up ${name}` })), inLine: [] },
  };
  await showNotes({ servers: [inCursor, inZed], detail: { named, keys } }, { revealServer });
  await press('Show KEY');
  expect((await screen.findByText('made-up KEY')).closest('li')).toHaveTextContent('Plain text in 2 files');
  expect(screen.queryByText('made-up TOKEN')).toBeNull();
  await press('Hide KEY');
  expect(screen.queryByText('made-up KEY')).toBeNull();
});

test('the arrow keys move between the tabs, and the chosen one is there again after a review', async () => {
  await showNotes({ servers: [inCursor], tests: [tested(inCursor, 'failed', { output: 'No database' })] });
  await userEvent.click(await screen.findByRole('tab', { name: 'Agents 1' }));
  await userEvent.keyboard('{ArrowLeft}');
  expect(screen.getByRole('tab', { name: 'Output', selected: true })).toHaveFocus();
  await press('Remove…');
  await press('Back');
  expect(await screen.findByRole('tabpanel', { name: 'Output' })).toHaveTextContent(/Cursor.*No database/);
});

test('a project’s test does not speak for the user’s entry, and a project’s switch is not shown as a server', async () => {
  const inApi = { scope: 'project', project: '~/api', projectId: 'api', path: '~/api/mcp.json' };
  const own = entry('notes', 'cursor', { ...inApi, id: 'own' });
  const switchOnly = entry('notes', 'zed', { ...inApi, launch: 'bare', marks: ['disabled'], isSwitchOnly: true });
  await showNotes({ servers: [inCursor, own, switchOnly], tests: [tested(own, 'working', { proof: 'It starts.' })] });
  await screen.findByText('On in 1 agent. It is only partly tested.');
  expect(await row('Zed, in api')).toHaveTextContent(/read once you trust that folder.~\/api\/mcp.json$/);
});

test('where no agent can be switched for one project, the Projects tab gives the step and blames no project', async () => {
  const inProjects = { projects: [], steps: [{ agent: 'cursor', step: 'Open its settings.' }] };
  await showNotes({ servers: [inCursor], detail: { inProjects } });
  await userEvent.click(await screen.findByRole('tab', { name: 'Projects' }));
  expect(screen.getByRole('tabpanel')).toHaveTextContent(/^In Cursor, it cannot be switched .* Open its settings.$/);
});

test('a new key is not promised to the projects’ own files', async () => {
  const servers = [inCursor, { ...inZed, scope: 'project', project: '~/api' }];
  await showNotes({ servers, detail: { named: [{ name: 'KEY', value: '••••' }], edit: { serverId: 's' } } });
  await press('Change KEY everywhere…');
  expect(screen.getByRole('dialog')).toHaveTextContent('To change a project’s own file too, choose that project');
});

test('a key that only a project’s file still has is moved there, and the other copies say why they stay', async () => {
  const shared = entry('notes', 'cursor', { id: 'api', scope: 'project', path: '~/api/mcp.json', projectId: 'p' });
  const places = [
    { ...inCursor, in: 'keychain' },
    { ...inZed, in: 'file', stays: 'it cannot take a header from a command' },
    { ...shared, in: 'file' },
  ];
  const detail = { named: [{ name: 'KEY', value: '••••' }], keys: [{ name: 'KEY', places }] };
  const bridge = await showNotes({ servers: [inCursor, inZed, shared], detail });
  await screen.findByText('In the keychain, for Cursor. Plain text in 2 files');
  expect(screen.getByText('Zed keeps a plain copy: it cannot take a header from a command.')).toBeVisible();
  await press('Move to the keychain…');
  expect(bridge.sent('plan').at(-1).task).toEqual({ kind: 'keys', action: 'move', name: 'notes', projectId: 'p' });
});

test('a keychain that was unlocked is noticed on Check again, though no file has changed', async () => {
  const servers = [inCursor, inZed];
  const bridge = await showNotes(
    { servers, findings: servers.map((own) => finding('keychain-locked', own)) },
    { hasChanged: false },
  );
  await screen.findByText('It has keychain-locked.');
  bridge.edit({ servers });
  await press('Check again');
  await waitFor(() => expect(screen.queryByText('It has keychain-locked.')).toBeNull());
});
