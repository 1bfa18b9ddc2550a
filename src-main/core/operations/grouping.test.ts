import fs from 'node:fs';
import { expect, test } from 'vitest';
import { ACME, hostOf } from '../../../e2e/support/changes.ts';
import { serversFile } from '../../../e2e/support/commands.ts';
import { FILES } from '../../../e2e/support/home.ts';
import { adding, perform } from '../../../e2e/support/tasks.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { planTasks, planUndo } from '../index.ts';
import { groupNextSteps, groupSteps } from './grouping.ts';

const AGENTS = ['claude-code', 'codex', 'cursor', 'continue', 'opencode'];
const THREE = ['claude-code', 'cursor', 'gemini-cli'];

const agentsIn = (plan, apart?: string[]) =>
  groupSteps(plan, apart)
    .map(({ indexes }) => indexes.flatMap((index) => plan.steps[index].agents).sort())
    .sort();

/** Each of three agents has `acme`, and Cursor's differs by `own`. */
const homeWith = (own, usual = {}) =>
  sandbox(
    Object.fromEntries(
      THREE.map((id) => [
        FILES[id],
        serversFile({ acme: { command: '/bin/sh', ...usual, ...(id === 'cursor' && own) } }),
      ]),
    ),
  );
const CURSOR_ALONE = [['claude-code', 'gemini-cli'], ['cursor']];
const setting = (env) => ({ kind: 'edit', name: 'acme', agents: THREE, patch: { env } });

test('an addition is one change in JSON, TOML and YAML, and so are its repeat, its removal and its undo', async () => {
  const box = sandbox();
  const all = [AGENTS.toSorted()];
  expect(agentsIn((await perform(box, adding(AGENTS, ACME))).plan)).toEqual(all);
  expect(agentsIn(await planTasks(hostOf(box), [adding(AGENTS, ACME)]))).toEqual(all);
  expect(agentsIn(await planTasks(hostOf(box), [{ kind: 'remove', name: 'acme' }]))).toEqual(all);
  expect(agentsIn((await planUndo(hostOf(box))).value)).toEqual(all);
});

test('a reference is the same in each agent’s spelling, and differs from a key in plain text', async () => {
  const withKey = (API_KEY) => ({ ...ACME, env: { API_KEY } });
  const tasks = [
    adding(['codex', 'cursor'], withKey({ fromEnv: 'API_KEY' })),
    adding(['claude-code'], withKey('made-up-1')),
  ];
  expect(agentsIn(await planTasks(hostOf(sandbox()), tasks))).toEqual([['claude-code'], ['codex', 'cursor']]);
});

test.each([
  ['another command', { command: '/bin/bash' }],
  ['other arguments', { args: ['--admin'] }],
  ['another hidden value', { env: { API_KEY: 'made-up-2' } }],
  ['one more variable', { env: { API_KEY: 'made-up-1', MODE: 'read' } }],
])('an entry that is left with %s is shown by itself', async (_, own) => {
  const box = homeWith(own, { env: { API_KEY: 'made-up-1' } });
  expect(agentsIn(await planTasks(hostOf(box), [setting({ LEVEL: 'warn' })]))).toEqual(CURSOR_ALONE);
});

test('a new key is one change whatever the old keys were, but not where it replaces a reference', async () => {
  const planWith = (API_KEY: string) =>
    planTasks(hostOf(homeWith({ env: { API_KEY } }, { env: { API_KEY: 'made-up-1' } })), [
      setting({ API_KEY: 'made-up-3' }),
    ]);
  expect(agentsIn(await planWith('made-up-2'))).toEqual([THREE]);
  expect(agentsIn(await planWith('${env:API_KEY}'))).toEqual(CURSOR_ALONE);
});

test('conflicts stand alone, and so does replacing another program', async () => {
  const box = homeWith({ command: '/bin/bash' });
  expect(agentsIn(await planTasks(hostOf(box), [adding(THREE, ACME)]))).toEqual(THREE.map((id) => [id]));
  expect(agentsIn(await planTasks(hostOf(box), [adding(THREE, ACME)], { replace: true }))).toEqual(CURSOR_ALONE);
});

test('a file can be kept apart', async () => {
  const box = sandbox();
  expect(agentsIn(await planTasks(hostOf(box), [adding(THREE, ACME)]), [box.at(FILES.cursor)])).toEqual(CURSOR_ALONE);
});

test('a note about one of the files names its agent', async () => {
  const box = sandbox({ [FILES.cursor]: '{}' });
  fs.chmodSync(box.at(FILES.cursor), 0o644);
  const plan = await planTasks(hostOf(box), [adding(THREE, { ...ACME, env: { API_KEY: 'made-up-1' } })]);
  expect(groupSteps(plan)).toEqual([
    {
      indexes: [0, 1, 2],
      notes: ['Cursor: The file gains a key, so from now on only you can read it (permissions 600).'],
    },
  ]);
});

test('agents share one restart, and any other advice says whom it is for', async () => {
  const { results } = await perform(sandbox(), adding(AGENTS, ACME));
  const unwritten = { agent: 'zed', name: 'Zed', state: 'failed', files: [] };
  expect(groupNextSteps([...results, unwritten])).toEqual([
    { agents: ['codex', 'cursor', 'opencode'], text: 'Restart Codex, Cursor and OpenCode.' },
    { agents: ['claude-code'], text: 'Start a new Claude Code session, in a folder that you trust.' },
    { agents: ['continue'], text: 'Continue: The extension picks up the change by itself. Restart the command line.' },
  ]);
});
