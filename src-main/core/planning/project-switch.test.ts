import { expect, test } from 'vitest';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { applyPlan } from '../operations/apply.ts';
import { exportSetup } from '../operations/export.ts';
import { readServers } from '../operations/servers.ts';
import { planTasks } from '../operations/tasks.ts';
import { planUndo } from './undo.ts';

const KEY = 'q8Zr41xKp0Lm7vTw2Hs9';
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const notes = { command: '/opt/bin/notes-mcp', env: { NOTES_KEY: KEY } };
const local = { type: 'local', command: [notes.command], environment: notes.env };
const codex = (box) =>
  `[projects."${box.at('api')}"]\ntrust_level = "trusted"\n[mcp_servers.notes]\ncommand = "${notes.command}"\nenv = { NOTES_KEY = "${KEY}" }\n`;

const AGENTS = {
  'claude-code': ['.claude.json', () => json({ mcpServers: { notes } }), '.claude.json'],
  codex: ['.codex/config.toml', codex, 'api/.codex/config.toml'],
  'gemini-cli': ['.gemini/settings.json', () => json({ mcpServers: { notes } }), 'api/.gemini/settings.json'],
  'qwen-code': ['.qwen/settings.json', () => json({ mcpServers: { notes } }), 'api/.qwen/settings.json'],
  opencode: ['.config/opencode/opencode.json', () => json({ mcp: { notes: local } }), 'api/opencode.json'],
};

async function run(box, task, options = {}) {
  const plan = await planTasks(box.engineHost(), [].concat(task), options);
  await applyPlan(box.engineHost(), plan);
  return plan;
}

const switching = (isOn, more = {}) => ({ kind: 'switch', name: 'notes', isOn, ...more });
const listed = async (box, options) =>
  (await readServers(box.engineHost(), options)).servers.map(({ scope, marks, offIn }) => ({ scope, marks, offIn }));

test.each(Object.entries(AGENTS))(
  '%s: a user’s server goes off and on in one project',
  async (_, [path, text, written]) => {
    const box = sandbox({ api: null, web: null });
    const before = text(box);
    box.write(path, before);
    const isAsBefore = () => box.read(path) === before && (written === path || !box.exists(written));

    await run(box, switching(false), { project: 'api' });
    const offIn = [box.at('api')];
    expect(await listed(box, { project: 'api' })).toEqual([{ scope: 'user', marks: ['disabled'], offIn }]);
    expect(await listed(box, { project: 'web' })).toEqual([{ scope: 'user', marks: [] }]);
    expect(await listed(box, { everywhere: true })).toEqual([{ scope: 'user', marks: [], offIn }]);
    expect(box.read(written)).not.toMatch(written === path ? /hasTrust/ : /q8Zr|\/opt/);
    expect((await run(box, switching(false), { project: 'api' })).steps.map(({ state }) => state)).toEqual(['noop']);
    expect((await run(box, switching(true))).warnings[0].message).toBe(`notes stays off in the project ${offIn}.`);

    await applyPlan(box.engineHost(), (await planUndo(box.engineHost(), {})).value);
    expect(isAsBefore()).toBe(true);
    await run(box, switching(false), { project: 'api' });
    await run(box, switching(true), { project: 'api' });
    expect(isAsBefore()).toBe(true);
  },
);

test('Codex’s switch is a whole entry, since a bare one stops Codex for whoever lacks the server', async () => {
  const box = sandbox({ api: null });
  box.write('.codex/config.toml', codex(box));
  await run(box, switching(false), { project: 'api' });
  expect(box.read('api/.codex/config.toml')).toBe('[mcp_servers.notes]\ncommand = "notes-mcp"\nenabled = false\n');

  const server = { name: 'notes', command: 'other-mcp' };
  await run(box, { kind: 'add', agents: ['codex'], servers: [{ server }] }, { project: 'api' });
  expect(box.read('api/.codex/config.toml')).toMatch(
    /^\[mcp_servers.notes\]\ncommand = "other-mcp"\n(args = \[\]\n)?$/,
  );
});

test('one plan switches in several projects, and names the step for an agent that has no such switch', async () => {
  const cursor = json({ mcpServers: { notes } });
  const box = sandbox({ api: null, web: null, '.claude.json': cursor, '.cursor/mcp.json': cursor });
  const tasks = ['api', 'web'].map((folder) => switching(false, { project: box.at(folder) }));
  const plan = await run(box, tasks);
  expect(plan.warnings).toMatchObject([{ code: 'no-project-switch', hint: expect.stringContaining('in Cursor') }]);
  expect(box.read('.cursor/mcp.json')).toBe(cursor);
  expect(Object.values(JSON.parse(box.read('.claude.json')).projects)).toEqual([
    { disabledMcpServers: ['notes'] },
    { disabledMcpServers: ['notes'] },
  ]);
});

test('the home is no project to switch in, and a server that is off everywhere says so', async () => {
  const box = sandbox({ api: null });
  box.write('.codex/config.toml', codex(box));
  await run(box, switching(false));
  expect((await run(box, switching(true), { project: 'api' })).unreached).toMatchObject([{ code: 'server-disabled' }]);
  box.write('.gemini/settings.json', json({ mcpServers: { notes } }));
  const inHome = await run(box, switching(false, { agents: ['gemini-cli'] }), { project: box.home });
  expect(inHome).toMatchObject({ steps: [], unreached: [{ code: 'no-project-switch' }] });
});

test('a new key and a removal reach the private entries and switches, and name what they leave', async () => {
  const box = sandbox({ api: null, web: null, other: null, 'team/.mcp.json': json({ mcpServers: { notes } }) });
  const projects = {
    [box.at('web')]: { mcpServers: { notes } },
    [box.at('other')]: { mcpServers: { notes: { command: 'another-program' } } },
    [box.at('team')]: {},
  };
  box.write('.claude.json', json({ mcpServers: { notes }, projects }));
  await run(box, switching(false), { project: 'api' });
  const leftBy = ({ warnings }) => warnings.filter(({ code }) => code === 'also-in-project').map(({ path }) => path);

  const edit = await run(box, { kind: 'edit', name: 'notes', patch: { env: { NOTES_KEY: 'n3w-k3y-0123456789' } } });
  expect(box.read('.claude.json')).not.toContain(KEY);
  expect(leftBy(edit)).toEqual([box.at('team')]);

  const removal = await run(box, { kind: 'remove', name: 'notes' }, { replace: true });
  expect(leftBy(removal)).toEqual([box.at('other'), box.at('team')]);
  expect(JSON.parse(box.read('.claude.json')).projects).toEqual({ ...projects, [box.at('web')]: { mcpServers: {} } });
  expect(box.read('team/.mcp.json')).toContain(KEY);
});

test('a switch that waits for trust is no server to edit or export', async () => {
  const box = sandbox({ api: null, '.codex/config.toml': `[mcp_servers.notes]\ncommand = "${notes.command}"\n` });
  await run(box, switching(false), { project: 'api' });
  const edit = await run(box, { kind: 'edit', name: 'notes', patch: { env: { A: 'b' } } }, { project: 'api' });
  expect(edit.steps).toEqual([]);
  expect(await exportSetup(box.engineHost(), { project: 'api' })).toMatchObject({ problem: { code: 'no-server' } });
});

test('a switch that holds for a whole repository says so', async () => {
  const box = sandbox({
    'api/.git/HEAD': 'ref: refs/heads/main\n',
    'api/sub': null,
    '.claude.json': json({ mcpServers: { notes } }),
  });
  const plan = await run(box, switching(false), { project: 'api/sub' });
  expect(plan.notes).toEqual([`In Claude Code, this is for all of ${box.at('api')}.`]);
});

test('a removal for the user and one project does not say that it leaves a private entry which it takes', async () => {
  const mcpServers = { notes };
  const box = sandbox({ 'api/.mcp.json': json({ mcpServers }), web: null });
  box.write('.claude.json', json({ mcpServers, projects: { [box.at('web')]: { mcpServers } } }));
  const tasks = ['user', 'project'].map((scope) => ({ kind: 'remove', name: 'notes', scope }));
  const plan = await run(box, tasks, { project: box.at('api'), replace: true });
  expect(box.read('.claude.json')).not.toContain('notes');
  expect(plan.warnings).toEqual([]);
});
