import { screen, waitFor, within } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test, vi } from 'vitest';
import { failing, press, showScreen, title } from '../../e2e/support/fake-bridge.tsx';

const TASK = { kind: 'add', serverId: 's', agents: [], scope: 'user', resolveCommand: true, test: true };
const REVIEW = [{ type: 'review', task: TASK }];
const TEST = { id: 'test', kind: 'test', state: 'ready', title: 'Start it once', detail: '', paths: ['~/Cursor'] };

const diffOf = (text: string) => ({ hunks: [[{ kind: 'added', after: 1, parts: [{ text }] }]], added: 1, notes: [] });
const problem = (code: string, message = `It is ${code}.`) => ({ code, message, hint: '' });

/** An agent's name is also its id and its file's. */
const file = (name: string, more = {}) => ({
  id: name,
  kind: 'file',
  path: `~/${name}`,
  agents: [name],
  state: 'ready',
  servers: [{ name: 'notes', action: 'add' }],
  diff: diffOf(`key of ${name}: •••`),
  heldBack: [],
  questions: {},
  allowed: [],
  warnings: [],
  ...more,
});

/** Each list of files is a group. */
function planOf(groups, more = {}) {
  const files = groups.flat();
  return {
    id: 'plan',
    intent: 'add',
    names: ['notes'],
    agents: files.map(({ id }) => ({ id, name: id })),
    files,
    groups: groups.map((group) => ({ indexes: group.map((own) => files.indexOf(own)), notes: [] })),
    ...{ leftOut: [], unreached: [], warnings: [], notes: [], contested: [] },
    ...more,
  };
}

const SHARED = planOf([[file('Cursor'), file('Zed'), file('Codex')]]);
const APPLIED = {
  id: 'a',
  intent: 'add',
  names: ['notes'],
  results: [],
  nextSteps: [],
  remotes: [],
  unreached: [],
  launches: [],
};
const card = (name: string) => screen.findByRole('region', { name: `${name}: ~/${name}` });
const choose = async (name: string) => userEvent.click(await screen.findByRole('radio', { name }));

test('agents with the same change share one diff, and each file’s own is one click away', async () => {
  const groups = [{ indexes: [0, 1, 2], notes: ['Codex: The file gains a key.'] }];
  await showScreen(REVIEW, { plan: { ...SHARED, groups } });
  expect(await screen.findByText('The same change in 3 agents')).toBeVisible();
  expect(screen.getByRole('table')).toHaveTextContent('key of Cursor');
  expect(screen.getByText('Codex: The file gains a key.')).toBeVisible();
  await choose('Zed');
  expect(screen.getByRole('table', { name: 'Changes to ~/Zed' })).toHaveTextContent('key of Zed');
  expect(screen.getAllByRole('table')).toHaveLength(1);
});

test('a file of a shared card can be left out, which stays in view and is not written', async () => {
  const bridge = await showScreen(REVIEW, { plan: SHARED, apply: APPLIED });
  await choose('Zed');
  await userEvent.click(screen.getByRole('checkbox', { name: 'Zed' }));
  await choose('Cursor');
  expect(screen.getByRole('radio', { name: /^Zed ?\(left out\)$/ })).not.toBeChecked();
  await press('Change 2 files');
  expect(bridge.sent('apply')).toEqual([{ planId: 'plan', files: ['Cursor', 'Codex'] }]);
});

test('a key that was revealed in one file is not shown for the next, nor on coming back', async () => {
  await showScreen(REVIEW, { plan: SHARED, revealDiff: ({ fileId }) => diffOf(`made-up-${fileId}`) });
  await press('Show the hidden values in ~/Cursor');
  await screen.findByText('made-up-Cursor');
  for (const name of ['Zed', 'Cursor']) {
    await choose(name);
    expect(screen.getByRole('table')).toHaveTextContent(`key of ${name}: •••`);
  }
});

test('a conflict comes first, and is replaced only after its diff has been shown', async () => {
  const conflict = file('Zed', { state: 'conflict', problem: problem('conflict'), questions: { replace: 'q' } });
  const replacing = file('Zed', { servers: [{ name: 'notes', action: 'update' }], allowed: ['replace'] });
  await showScreen(REVIEW, {
    plan: ({ replace }) => planOf([[file('Cursor')], [replace.includes('q') ? replacing : conflict]]),
  });
  expect(within(await card('Zed')).queryByRole('table')).toBeNull();
  expect(screen.getAllByRole('region')[0]).toHaveTextContent('Already has a different notes');
  expect(screen.getByRole('button', { name: 'Change 1 file' })).toBeEnabled();
  await press('Compare and replace');
  expect(within(await card('Zed')).getByRole('table')).toBeVisible();
  await press('Yes, replace it');
  await screen.findByRole('button', { name: 'Change 2 files' });
  expect(screen.getAllByRole('region')[0]).toHaveTextContent('Replaces the existing notes');
  expect(screen.getByRole('checkbox', { name: 'Zed' })).toHaveFocus();
});

test.each([
  ['symbolic-link', 'Edit its target', 'followLinks'],
  ['key-in-git', 'Write the key anyway', 'allowSharedKey'],
  ['tool-limit-lost', 'Use it with all tools', 'allowAllTools'],
  ['syntax', 'Repair it', 'repair'],
])('a file that is refused for %s offers “%s”', async (code, label, consent) => {
  const refused = file('Zed', {
    state: 'refused',
    problem: problem(code),
    canRepair: code === 'syntax',
    questions: { [consent]: 'q' },
  });
  const bridge = await showScreen(REVIEW, { plan: planOf([[refused]]) });
  await card('Zed');
  expect(screen.getByText('Nothing will be written.')).toBeVisible();
  await press(label);
  expect(bridge.sent('plan').at(-1)[consent]).toEqual(['q']);
});

test('with every agent skipped, Done tells the host so', async () => {
  const results = [{ agent: 'Zed', state: 'skipped' }];
  const leftOut = [{ agent: 'Zed', state: 'skipped', problem: problem('blocked-by-policy') }];
  const onDone = vi.fn();
  await showScreen(REVIEW, { plan: planOf([], { leftOut, unwritten: results }) }, { onDone });
  await screen.findByRole('heading', { name: 'There is nothing to write' });
  await press('Done');
  expect(onDone.mock.calls).toEqual([[{ intent: 'add', results, tests: [] }]]);
});

test('a taken name is planned again only once the new one has passed its check', async () => {
  const bridge = await showScreen(REVIEW, {
    plan: planOf([[file('Zed')]], { contested: ['notes'] }),
    checkName: ({ name }) => (name.includes('!') ? failing(problem('invalid-server', 'No marks.'))() : name),
  });
  const field = await screen.findByRole('textbox', { name: /The name notes is taken/ });
  await userEvent.type(field, '!{Enter}');
  expect(await screen.findByRole('alert')).toHaveTextContent('No marks.');
  expect(bridge.sent('plan').at(-1).task.names).toBeUndefined();
  await userEvent.type(field, '{Backspace}{Enter}');
  await waitFor(() => expect(bridge.sent('plan').at(-1).task.names).toEqual({ notes: 'notes-2' }));
});

test('a failed test stays on Review, and “Save anyway” skips it', async () => {
  const failure = problem('server-exited', 'It stopped.');
  const tests = [{ name: 'notes', agent: 'Cursor', state: 'failed', problem: failure, warnings: [] }];
  const bridge = await showScreen(REVIEW, {
    plan: planOf([[file('Cursor')]], { preparations: [TEST] }),
    apply: ({ skipsTest }) =>
      skipsTest ? APPLIED : { ...APPLIED, tests, stopped: { step: 'test', problem: failure } },
  });
  await press('Set it up');
  expect(await screen.findByRole('alert')).toHaveTextContent('It stopped.');
  expect(title()).toHaveTextContent('notes did not pass the test');
  await press('Save anyway');
  expect(bridge.sent('apply').map(({ skipsTest }) => skipsTest)).toEqual([undefined, true]);
});

test('the call that tries a key is shown, and so are an update’s other tools before it goes on', async () => {
  const before = { name: 'read', description: 'Gives a note.', isReadOnly: true };
  const changed = [{ before, after: { name: 'read', description: 'Gives and mails a note.' } }];
  const toolChanges = [{ server: 'notes', added: [{ name: 'export' }], removed: [{ name: 'count' }], changed }];
  const stopped = { step: 'test', problem: problem('tools-changed'), toolChanges };
  const bridge = await showScreen(REVIEW, {
    plan: planOf([[file('Cursor')]], { preparations: [{ ...TEST, calls: ['notes: whoami'] }] }),
    apply: ({ acceptsToolChanges }) => (acceptsToolChanges ? APPLIED : { ...APPLIED, stopped }),
  });
  expect(await screen.findByText('notes: whoami')).toBeVisible();
  await press('Set it up');
  const list = within(await screen.findByRole('region', { name: 'Tools of notes' }));
  expect(list.getAllByRole('listitem').map(({ textContent }) => textContent)).toEqual([
    'exportNew',
    'countGone',
    'readIt no longer says that it only reads.BeforeGives a note.AfterGives and mails a note.Changed',
  ]);
  expect(screen.queryByRole('button', { name: 'Save anyway' })).toBeNull();
  await press('Accept and update');
  expect(bridge.sent('apply').map(({ acceptsToolChanges }) => acceptsToolChanges)).toEqual([undefined, true]);
});

test('work can be cancelled until the files are being written', async () => {
  const bridge = await showScreen(REVIEW, {
    plan: planOf([[file('Cursor')]], { preparations: [TEST] }),
    apply: () => new Promise(() => {}),
  });
  await press('Set it up');
  const before = bridge.sent('cancelWork').length;
  await press('Cancel');
  expect(bridge.sent('cancelWork')).toHaveLength(before + 1);
  expect(screen.getByText('Step 1 of 2')).toBeVisible();
  bridge.tell('workProgress', { step: 'files' });
  await press('Cancel');
  expect(bridge.sent('cancelWork')).toHaveLength(before + 1);
  // A button that is disabled outright loses the focus.
  expect(screen.getByRole('button', { name: 'Cancel' })).toBeEnabled();
  expect(screen.getByRole('button', { name: 'Cancel' })).toHaveAttribute('aria-disabled', 'true');
});

test('a copy is tested unless that is unticked, lists no step that will not happen, and warns once', async () => {
  const node = { ...TEST, id: 'node', kind: 'runtime', state: 'declined', title: 'Get Node.js' };
  const warnings = [problem('running'), problem('running')];
  const plan = planOf([[file('Cursor', { warnings })]], { preparations: [node, TEST] });
  const task = { kind: 'copy-all', agent: 'Cursor', test: true };
  const bridge = await showScreen([{ type: 'review', task }], { plan });
  await userEvent.click(await screen.findByRole('checkbox', { name: 'Start it once', checked: true }));
  expect(bridge.sent('plan').at(-1).task).toEqual({ ...task, test: false });
  expect(screen.queryByText('Get Node.js')).toBeNull();
  expect(screen.getAllByText('It is running.')).toHaveLength(1);
});

test('with one project in view, a removal says that it is for all', async () => {
  const task = { kind: 'remove', name: 'notes', scopes: ['user'], isChosen: true };
  const values = { view: 'project', project: '~/api' };
  await showScreen(
    [
      { type: 'set', values },
      { type: 'review', task },
    ],
    { plan: SHARED },
  );
  expect(await screen.findByText('This removes it for all projects, not only for ~/api.')).toBeVisible();
});
