import { screen, waitFor } from '@testing-library/react';
import { expect, test } from 'vitest';
import { press, showScreen, title } from '../../e2e/support/fake-bridge.tsx';

const ADD = { kind: 'add', serverId: 's', agents: [], scope: 'user', resolveCommand: true, keychain: true };
const LOCKED = { code: 'keychain-locked', message: 'The keychain is locked.', hint: '' };
const file = (name: string, more = {}) => ({
  ...{ id: name, kind: 'file', path: `~/${name}`, agents: [name], state: 'ready' },
  ...{ servers: [{ name: 'notes', action: 'update' }], heldBack: [], questions: {}, allowed: [], warnings: [] },
  ...more,
});
const planOf = (files, more = {}) => ({
  ...{ id: 'plan', intent: 'add', names: ['notes'], files },
  agents: ['Cursor', 'Zed'].map((id) => ({ id, name: id })),
  groups: files.map((_, index) => ({ indexes: [index], notes: [] })),
  ...{ leftOut: [], unreached: [], warnings: [], notes: [], contested: [] },
  ...more,
});
const lockedFor = (...agents) => agents.map((agent) => ({ agent, state: 'refused', problem: LOCKED }));

test('a locked keychain is named once, can be tried again, and gives way to the files', async () => {
  const bridge = await showScreen([{ type: 'review', task: ADD }], {
    plan: ({ task }) =>
      task.keychain
        ? planOf([], { keychain: 'on', leftOut: lockedFor('Cursor', 'Zed') })
        : planOf([file('Cursor')], { keychain: 'off' }),
  });
  expect(await screen.findAllByText(LOCKED.message)).toHaveLength(1);
  expect(title()).toHaveTextContent('The keychain could not be used');
  const planned = bridge.sent('plan').length;
  await press('Try again');
  await waitFor(() => expect(bridge.sent('plan')).toHaveLength(planned + 1));
  await press('Keep it in the files instead');
  await screen.findByRole('button', { name: 'Change 1 file' });
  expect(screen.getByRole('checkbox', { name: /^Keep the key in the keychain/ })).not.toBeChecked();
  expect(title()).toHaveFocus();
});

test('a server that is in the keychain has no such choice, and the agents that must wait are named', async () => {
  await showScreen([{ type: 'review', task: ADD }], {
    plan: planOf([file('Cursor')], { keychain: 'in-use', leftOut: lockedFor('Zed') }),
  });
  expect(await screen.findByRole('alert')).toHaveTextContent(/nothing is written for Zed\.Try again$/);
  expect(screen.getByText('This server already keeps its key in the keychain.')).toBeVisible();
});

test('a locked keychain that holds back part of a file is named first, with a way to try again', async () => {
  await showScreen([{ type: 'review', task: { kind: 'remove-all' } }], {
    plan: planOf([file('Cursor', { heldBack: [LOCKED, LOCKED] })], { intent: 'remove' }),
  });
  expect(await screen.findByRole('alert')).toHaveTextContent(/^The keychain is locked\. Try again$/);
  expect(screen.getAllByText(/^Left as it is/)).toHaveLength(1);
});

test('a new value is counted apart from the file that keeps a plain copy, and unchanged files stay out of view', async () => {
  const key = file('Keychain: notes.KEY.a1', { agents: ['Zed'], keyAction: 'change' });
  await showScreen([{ type: 'review', task: { kind: 'edit', name: 'notes', editId: 'e', scopes: ['user'] } }], {
    plan: planOf([key, file('Zed', { state: 'noop' }), file('Cursor')], { intent: 'edit' }),
  });
  await screen.findByRole('button', { name: 'Change 1 key and 1 file' });
  expect(screen.getByRole('main')).not.toHaveTextContent(/~\/Zed|notes\.KEY/);
});
