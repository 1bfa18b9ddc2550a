import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { FILES, homeOf } from '../../../e2e/support/home.ts';
import { setUp } from '../../../e2e/support/set-up.ts';
import { adding, perform, switching, warningsOf } from '../../../e2e/support/tasks.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { publish } from '../../../e2e/support/vendor.ts';
import { applyPlan, exportSetup, listAgents, listHistory, planUndo, readServers } from '../index.ts';
import { takeInventory } from '../inventory/inventory.ts';
import { isToolOff } from '../inventory/tool-switches.ts';
import { orThrow } from '../problem.ts';

const json = (data) => `${JSON.stringify(data, null, 2)}\n`;
const SETTINGS = '.claude/settings.json';
const MANAGED = '../system/etc/claude-code/managed-settings.json';
const NOTES = { command: '/bin/sh' };
const LOCAL = { type: 'local', command: ['/bin/sh'] };
const TOOLS = ['read', 'erase', 'a.b'];

const denying = (...deny) => json({ permissions: { deny } });
const CLAUDE = { [FILES['claude-code']]: json({ mcpServers: { notes: NOTES } }) };
const claude = (...deny) => ({ ...CLAUDE, [SETTINGS]: denying(...deny) });
const opencode = (rest) => ({ [FILES.opencode]: json({ mcp: { notes: LOCAL }, ...rest }) });
const codex = (lines = '') => ({ [FILES.codex]: `[mcp_servers.notes]\ncommand = "/bin/sh"\n${lines}` });
const gemini = (lists) => ({ [FILES['gemini-cli']]: json({ mcpServers: { notes: { ...NOTES, ...lists } } }) });
const droid = (lists) => ({
  '.factory/mcp.json': json({ mcpServers: { notes: { type: 'stdio', ...NOTES, ...lists } } }),
});

const off = (...tools) => ({ kind: 'tools', name: 'notes', off: tools });
const on = (...tools) => ({ kind: 'tools', name: 'notes', on: tools });
const dataIn = (box, file) => JSON.parse(box.read(file));
const undo = async (box, id?) => applyPlan(box.engineHost(), orThrow(await planUndo(box.engineHost(), { id })));

/** In the entry that the agent uses. */
async function toolsOff(box, { agent = undefined, project = undefined, name = 'notes' } = {}) {
  const { servers } = await takeInventory(box.engineHost(), { agents: agent && [agent], project });
  const entry = servers.find(({ ref, overriddenBy }) => ref.name === name && !overriddenBy);
  return TOOLS.filter((tool) => isToolOff(entry, tool));
}

test.each([
  [claude('mcp__notes'), TOOLS],
  [claude('mcp__notes__*'), TOOLS],
  [claude('mcp__no*__erase', 'mcp__notes__a_b'), ['erase', 'a.b']],
  [claude('mcp__note', 'mcp__notes__er?se', 'mcp__notes__a.b', 'mcp__notes__read(*)'), []],
  [{ ...CLAUDE, [MANAGED]: denying('mcp__notes__erase') }, ['erase']],
  [opencode({ permission: 'deny' }), TOOLS],
  [opencode({ permission: { 'notes_*': 'deny', notes_read: 'ask' } }), ['erase', 'a.b']],
  [opencode({ permission: { notes_erase: 'deny', '*': 'allow' } }), []],
  [opencode({ permission: { 'notes_er?se': { '*': 'deny' }, notes_read: { x: 'deny' } } }), ['erase']],
  [opencode({ tools: { 'notes*': false }, permission: { notes_read: 'allow' } }), ['erase', 'a.b']],
  [codex('enabled_tools = []\n'), TOOLS],
  [droid({ enabledTools: ['read', 'erase'], disabledTools: ['erase'] }), ['a.b']],
])('what is off is read as the agent reads it: %j', async (files, expected) => {
  expect(await toolsOff(sandbox(files))).toEqual(expected);
});

test.each([
  CLAUDE,
  claude(),
  claude('Bash(rm *)'),
  { ...CLAUDE, [SETTINGS]: '{\r\n\t"model": "m",\r\n\t"permissions": { "allow": [] }\r\n}' },
  opencode({}),
  opencode({ permission: 'ask' }),
  opencode({ permission: { '*': 'allow' } }),
  opencode({ permission: { notes_erase: 'ask' }, tools: { notes_read: true } }),
  codex(),
  codex('disabled_tools = []\n'),
  codex('enabled_tools = [\n  "erase", # mine\n  "read",\n  "a.b",\n]\n'),
  gemini({ excludeTools: ['other'] }),
  droid({ enabledTools: ['erase', 'a.b', 'read'] }),
])('off and on again gives the original bytes: %j', async (files) => {
  const box = sandbox(files);
  const before = homeOf(box);
  await perform(box, off('erase'));
  const { plan } = await perform(box, off('a.b'));
  expect([plan.names, await toolsOff(box)]).toEqual([['notes'], ['erase', 'a.b']]);
  expect((await perform(box, off('erase'))).plan.steps).toMatchObject([{ state: 'noop' }]);
  await perform(box, on('erase'));
  expect(await toolsOff(box)).toEqual(['a.b']);
  await perform(box, on('a.b'));
  expect(homeOf(box)).toEqual(before);

  await undo(box);
  expect(await toolsOff(box)).toEqual(['a.b']);
  await perform(box, on('a.b'));
  expect(homeOf(box)).toEqual(before);
});

test('history tells a switch of tools, by a rule or in the entry, from another update', async () => {
  const box = sandbox({ ...CLAUDE, ...codex() });
  await perform(box, off('erase'));
  await perform(box, { kind: 'edit', name: 'notes', patch: { env: { MODE: 'read' } } });
  const { items } = await listHistory(box.engineHost());
  expect(items.map(({ isAboutTools }) => isAboutTools)).toEqual([undefined, true]);
});

test('an earlier rule is undone by itself, and the last takes the file or the map along', async () => {
  const box = sandbox({ ...CLAUDE, ...opencode({ permission: 'ask' }) });
  const before = homeOf(box);
  const first = await perform(box, off('erase'));
  await perform(box, off('read'));
  await undo(box, first.historyId);
  for (const agent of ['claude-code', 'opencode']) expect(await toolsOff(box, { agent })).toEqual(['read']);
  await undo(box);
  expect(homeOf(box)).toEqual(before);
});

test('every agent switches the tool, or names the step to take', async () => {
  const agents = listAgents().map(({ id }) => id);
  const box = sandbox();
  await perform(box, adding(agents, { name: 'notes', ...NOTES }));
  const before = homeOf(box);
  const { results } = await perform(box, { ...off('erase'), agents });
  const { servers } = await takeInventory(box.engineHost(), { agents });
  const listed = (await readServers(box.engineHost(), { agents })).servers;
  for (const { agent, state, problem } of results) {
    const { toolStep } = listed.find((server) => server.agent === agent);
    expect([agent, state, problem?.hint]).toEqual([agent, toolStep ? 'skipped' : 'applied', toolStep]);
    if (!toolStep)
      expect(
        isToolOff(
          servers.find(({ ref }) => ref.agent === agent),
          'erase',
        ),
        agent,
      ).toBe(true);
  }
  expect(results.filter(({ state }) => state === 'applied')).toHaveLength(13);
  await perform(box, { ...on('erase'), agents });
  expect(homeOf(box)).toEqual(before);
});

test.each([
  [claude('mcp__notes__e*', 'mcp__notes__erase'), on('erase'), 'tool-overruled'],
  [claude('mcp__notes'), on('erase'), 'tool-overruled'],
  [{ ...CLAUDE, [MANAGED]: denying('mcp__notes__erase') }, on('erase'), 'tool-overruled'],
  [opencode({ permission: 'deny' }), on('erase'), 'tool-overruled'],
  [opencode({ permission: { notes_erase: 'ask', '*': 'allow' } }), off('erase'), 'tool-overruled'],
  [{ ...CLAUDE, [SETTINGS]: '{ "permissions": { "deny": "mcp__notes__erase" } }' }, on('erase'), 'wrong-container'],
  [{ ...CLAUDE, [SETTINGS]: '{ "model": ' }, off('erase'), 'syntax'],
  [droid({ enabledTools: ['erase'] }), off('erase'), 'last-allowed-tool'],
  [{ [FILES.cursor]: json({ mcpServers: { notes: NOTES } }) }, off('erase'), 'tool-switch-unsupported'],
])('a switch that would not work fails, and writes nothing: %j %j', async (files, task, code) => {
  const box = sandbox(files);
  const before = homeOf(box);
  expect((await perform(box, task)).results).toMatchObject([{ state: 'failed', problem: { code } }]);
  expect(homeOf(box)).toEqual(before);
});

test('the last allowed tool is blocked, also in a copy, and one that is not allowed is added', async () => {
  const box = sandbox(gemini({ includeTools: ['erase'] }));
  await perform(box, off('erase'));
  await perform(box, { kind: 'copy', name: 'notes', agents: ['codex'] });
  for (const agent of ['gemini-cli', 'codex']) expect(await toolsOff(box, { agent })).toEqual(TOOLS);
  await perform(box, on('read'));
  for (const agent of ['gemini-cli', 'codex']) expect(await toolsOff(box, { agent })).toEqual(['erase', 'a.b']);
});

test('the user’s own rules for a tool go when it is switched on, and their lists stay', async () => {
  const box = sandbox({ ...claude('mcp__notes__erase'), ...opencode({ tools: { notes_erase: false, bash: false } }) });
  await perform(box, on('erase'));
  expect(dataIn(box, SETTINGS)).toEqual({ permissions: { deny: [] } });
  expect(dataIn(box, FILES.opencode).tools).toEqual({ bash: false });
});

test('a rule that fits two servers is named, and stays with the one that it was written for', async () => {
  const box = sandbox({ [FILES.opencode]: json({ mcp: { notes: LOCAL, notes_x: LOCAL } }) });
  expect(warningsOf(await perform(box, off('x_y')))).toMatchObject([{ code: 'tool-rule-shared' }]);
  const { servers } = JSON.parse(orThrow(await exportSetup(box.engineHost())).text);
  expect([servers.notes.blockedTools, servers.notes_x.blockedTools]).toEqual([['x_y'], undefined]);
  expect((await perform(box, { ...on('y'), name: 'notes_x' })).states).toEqual({ opencode: 'failed' });
  await perform(box, { kind: 'remove', name: 'notes_x' }, { replace: true });
  expect(dataIn(box, FILES.opencode).permission).toEqual({ notes_x_y: 'deny' });
});

describe('in a project', () => {
  test('a shared entry gets a shared rule, and the user’s own entry a private one', async () => {
    const box = sandbox({ ...CLAUDE, 'a/.mcp.json': json({ mcpServers: { notes: NOTES } }), b: null });
    const before = homeOf(box);
    const [a, b] = [box.at('a'), box.at('b')];
    const agents = ['claude-code'];
    await perform(box, { ...off('erase'), agents }, { project: a });
    await perform(box, { ...off('read'), agents }, { project: b });
    expect(dataIn(box, 'a/.claude/settings.json').permissions.deny).toEqual(['mcp__notes__erase']);
    expect(dataIn(box, 'b/.claude/settings.local.json').permissions.deny).toEqual(['mcp__notes__read']);
    expect([await toolsOff(box), await toolsOff(box, { project: b })]).toEqual([[], ['read']]);
    await perform(box, { ...on('erase'), agents }, { project: a });
    await perform(box, { ...on('read'), agents }, { project: b });
    expect(homeOf(box)).toEqual(before);
  });

  test('a private entry is reached with and without its project, and takes its rule along', async () => {
    const box = sandbox({ p: null });
    const project = box.at('p');
    box.write(FILES['claude-code'], json({ projects: { [project]: { mcpServers: { notes: NOTES } } } }));
    const before = homeOf(box);
    await perform(box, off('erase'), { project });
    expect(await toolsOff(box, { project })).toEqual(['erase']);
    await perform(box, on('erase'));
    expect(homeOf(box)).toEqual(before);
    await perform(box, off('erase'));
    expect(dataIn(box, 'p/.claude/settings.local.json').permissions.deny).toEqual(['mcp__notes__erase']);
    await perform(box, { kind: 'remove', name: 'notes' }, { project, replace: true });
    expect(box.exists('p/.claude')).toBe(false);
  });

  test('an agent that cannot switch the user’s server for one project says so', async () => {
    const box = sandbox({ ...CLAUDE, ...codex(), p: null });
    const { states, results } = await perform(box, off('erase'), { project: box.at('p') });
    expect([states, results[1].problem.code]).toEqual([
      { 'claude-code': 'applied', codex: 'skipped' },
      'no-project-switch',
    ]);
    expect(results[0].nextStep).not.toContain('approve');
  });

  test('the rule for all projects is not taken away', async () => {
    const box = sandbox({ ...claude('mcp__notes__erase'), p: null });
    const { results } = await perform(box, on('erase'), { project: box.at('p') });
    expect(results).toMatchObject([{ state: 'failed', problem: { hint: 'Switch it on for all projects.' } }]);
  });

  test('a list that Codex merges over the user’s keeps what that one blocks', async () => {
    const override = '[mcp_servers.notes]\nstartup_timeout_sec = 60\n';
    const box = sandbox({ 'p/.codex/config.toml': override });
    const project = box.at('p');
    box.write(
      FILES.codex,
      codex(`disabled_tools = ["erase"]\n[projects."${project}"]\ntrust_level = "trusted"\n`)[FILES.codex],
    );
    await perform(box, off('read'), { project });
    expect(await toolsOff(box, { project })).toEqual(['read', 'erase']);
    await perform(box, on('read'), { project });
    expect(box.read('p/.codex/config.toml')).toBe(override);
  });

  test('one plan switches the user’s entries and the project’s', async () => {
    const mine = { ...CLAUDE, ...opencode({}), ...codex() };
    const box = sandbox({
      ...mine,
      'p/.mcp.json': mine[FILES['claude-code']],
      'p/opencode.json': mine[FILES.opencode],
      'p/.codex/config.toml': mine[FILES.codex],
    });
    const [before, project] = [homeOf(box), box.at('p')];
    const agents = ['claude-code', 'opencode', 'codex'];
    const inBoth = (task) =>
      perform(
        box,
        ['user', 'project'].map((scope) => ({ ...task, scope, agents })),
        { project },
      );
    const { plan } = await inBoth(off('erase'));
    expect(plan.agents.find(({ id }) => id === 'claude-code').nextStep).toMatch(/^Start a new Claude Code session/);
    for (const agent of agents) expect(await toolsOff(box, { agent, project })).toEqual(['erase']);
    expect(Object.values((await inBoth(on('erase'))).states)).toEqual(['applied', 'applied', 'applied']);
    expect(homeOf(box)).toEqual(before);
  });
});

describe('rules follow their server', () => {
  const agents = ['claude-code', 'opencode'];

  test('through a copy, a switch, an export and a removal, with the tool’s own name', async () => {
    const box = sandbox({ [SETTINGS]: denying('Bash(rm *)', 'mcp__notes2__erase') });
    const before = homeOf(box);
    await perform(box, adding(['claude-code'], { name: 'notes', ...NOTES }));
    await perform(box, off('a.b'));
    await perform(box, switching('notes', false));
    await perform(box, off('erase'));
    expect(await toolsOff(box)).toEqual(['erase', 'a.b']);
    await perform(box, switching('notes', true));
    const copied = await perform(box, { kind: 'copy', name: 'notes', agents: ['opencode', 'codex'] });
    expect(warningsOf(copied)).toEqual([]);
    const other = sandbox({ 'v/setup.json': orThrow(await exportSetup(box.engineHost())).text });
    await setUp(other, { agents: [...agents, 'codex'] });
    for (const agent of [...agents, 'codex'])
      for (const home of [box, other]) expect(await toolsOff(home, { agent })).toEqual(['erase', 'a.b']);
    await perform(box, { kind: 'remove', name: 'notes' });
    expect(homeOf(box)).toEqual(before);
  });

  test('through aligning, and a move into a project', async () => {
    const box = sandbox({ ...CLAUDE, ...opencode({}), ...codex('disabled_tools = ["erase"]\n'), p: null });
    const project = box.at('p');
    await perform(box, { kind: 'align', name: 'notes', source: { agent: 'codex' } });
    await perform(box, { kind: 'copy', name: 'notes', agents, source: { agent: 'opencode' } }, { project });
    await perform(box, { kind: 'remove', name: 'notes' }, { replace: true });
    expect([box.exists(SETTINGS), box.read(FILES.opencode).includes('notes')]).toEqual([false, false]);
    for (const agent of agents) expect(await toolsOff(box, { agent, project })).toEqual(['erase']);
  });

  test('through a rename, unless the new name is taken', async () => {
    const box = sandbox();
    publish(box, { servers: { notes: NOTES } });
    await setUp(box, { agents });
    await perform(box, off('erase'));
    const { mcp, permission } = dataIn(box, FILES.opencode);
    box.write(FILES.opencode, json({ mcp: { ...mcp, memo: { ...LOCAL, command: ['mine'] } }, permission }));
    publish(box, { servers: { memo: NOTES } });
    expect((await setUp(box, { update: true })).states).toEqual({ 'claude-code': 'applied', opencode: 'conflict' });
    expect(dataIn(box, SETTINGS).permissions.deny).toEqual(['mcp__memo__erase']);
    expect(dataIn(box, FILES.opencode).permission).toEqual({ notes_erase: 'deny' });
  });

  test('a copy that cannot get its rule needs consent, and a wildcard is named', async () => {
    const broken = sandbox({ ...codex('disabled_tools = ["erase"]\n'), [SETTINGS]: '{ "model": ' });
    const { results } = await perform(broken, { kind: 'copy', name: 'notes', agents: ['claude-code'] });
    expect(results).toMatchObject([{ state: 'failed', problem: { code: 'tool-limit-lost' } }]);
    const copied = await perform(sandbox(claude('mcp__notes__e*')), { kind: 'copy', name: 'notes', agents: ['codex'] });
    expect(warningsOf(copied)).toMatchObject([
      { message: expect.stringMatching(/mcp__notes__e\*.*may be on in the copy/) },
    ]);
  });

  test('a copy waits for consent to follow a link to the file of rules', async () => {
    const box = sandbox({ ...codex('disabled_tools = ["erase"]\n'), 'dotfiles/claude.json': '{}', '.claude': null });
    fs.symlinkSync(box.at('dotfiles/claude.json'), box.at(SETTINGS));
    const copy = { kind: 'copy', name: 'notes', agents: ['claude-code'] };
    const { plan } = await perform(box, copy);
    expect(plan.steps.map(({ problem }) => problem.code)).toEqual(['tool-limit-lost', 'symbolic-link']);
    await perform(box, copy, { followLinks: true });
    expect(await toolsOff(box, { agent: 'claude-code' })).toEqual(['erase']);
  });

  test('our rule is removed also when its entry has been deleted by hand', async () => {
    const box = sandbox(CLAUDE);
    await perform(box, off('erase'));
    box.write(FILES['claude-code'], '{}');
    await perform(box, { kind: 'remove', name: 'notes' });
    expect(box.exists(SETTINGS)).toBe(false);
  });

  test('exceptions to a wildcard become a list of allowed tools', async () => {
    const box = sandbox(opencode({ permission: { 'notes_*': 'deny', notes_read: 'allow' } }));
    await perform(box, { kind: 'copy', name: 'notes', agents: ['codex'] });
    expect(box.read(FILES.codex)).toContain('enabled_tools = ["read"]');
  });
});
