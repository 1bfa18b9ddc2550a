import { describe, expect, test } from 'vitest';
import { FILES, filesHolding, homeOf, LEDGER } from '../../../e2e/support/home.ts';
import { recipeIn, setUp, takeOut } from '../../../e2e/support/set-up.ts';
import { adding, perform, switching } from '../../../e2e/support/tasks.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { KEY, KEY_INPUT, publish, skillText } from '../../../e2e/support/vendor.ts';
import { listAgents, planSetupFile, readServers } from '../index.ts';
import { findExistingSetup } from '../operations/installed.ts';
import { isUpdateDue } from '../operations/update-due.ts';

const command = '/opt/acme';
const inputs = [KEY_INPUT];
const FIRST = { servers: { acme: { command, env: { ACME_KEY: '${input:key}' } } }, inputs };
const RENAMED = { servers: { notes: { command, env: { ACME_TOKEN: '${input:key}' } } }, inputs };
const inCursor = (box) => JSON.parse(box.read(FILES.cursor)).mcpServers;
const cursorWith = (servers) => sandbox({ [FILES.cursor]: JSON.stringify({ mcpServers: servers }) });

async function firstVersion(agents = ['cursor'], fields: object = FIRST, answers: object = { key: KEY }) {
  const box = sandbox();
  publish(box, fields);
  await setUp(box, { agents, answers });
  return box;
}

test('in every agent, a renaming keeps the key and the switch, and removal leaves no trace', async () => {
  const agents = listAgents().map(({ id }) => id);
  const box = await firstVersion(agents);
  await perform(box, switching('acme', false, agents));
  publish(box, RENAMED);
  const { states } = await setUp(box, { update: true });
  expect(states).toEqual(Object.fromEntries(agents.map((id) => [id, 'applied'])));
  const { servers } = await readServers(box.engineHost(), { agents });
  expect(new Set(servers.map(({ name, marks }) => `${name} ${marks.includes('disabled')}`))).toEqual(
    new Set(['notes true']),
  );
  await perform(box, switching('notes', true, agents));
  expect(box.read(FILES.codex)).toContain(`ACME_TOKEN = "${KEY}"`);
  const withOldName = Object.entries(homeOf(box)).filter(
    ([name, text]) => !/^v\b/.test(name) && /(?<!opt\/)acme/.test(text ?? ''),
  );
  expect(withOldName).toEqual([]);
  expect(filesHolding(box, KEY).filter((name) => name.startsWith(LEDGER))).toEqual([]);
  await takeOut(box, { agents });
  expect(Object.keys(homeOf(box))).toEqual(['v', 'v/setup.json']);
});

test('a renaming keeps the agent’s own keys, and the old entry where the new name is taken', async () => {
  const box = await firstVersion(['cursor', 'codex']);
  box.write(FILES.codex, `${box.read(FILES.codex)}disabled_tools = ["delete"]\n`);
  box.write(FILES.cursor, JSON.stringify({ mcpServers: { ...inCursor(box), notes: { command: 'mine' } } }));
  publish(box, RENAMED);
  expect((await setUp(box, { update: true })).states).toEqual({ cursor: 'conflict', codex: 'applied' });
  expect(Object.keys(inCursor(box))).toEqual(['acme', 'notes']);
  expect(box.read(FILES.codex)).toMatch(/^\[mcp_servers\.notes\].*disabled_tools = \["delete"\]/s);
});

test('answers follow their inputs when arguments change places, and only the new question is open', async () => {
  const text = (id) => ({ id, label: id, required: true });
  const others = [text('team'), text('region'), { id: 'note', label: 'note', default: 'usual' }];
  const version = (...args) => ({ acme: { command, args, env: { NOTE: '${input:note}' } } });
  const answers = { team: 'blue', region: 'north', note: '' };
  const box = await firstVersion(
    ['cursor'],
    { servers: version('${input:team}', '${input:region}'), inputs: others },
    answers,
  );
  publish(box, {
    servers: version('${input:plan}', '${input:region}-${input:team}'),
    inputs: [...others, text('plan')],
  });
  const asked = await planSetupFile(box.engineHost(), 'v', { update: true });
  expect(asked.problem.message).toBe('Some answers cannot be used. plan: This is required.');
  await setUp(box, { update: true, answers: { plan: 'pro', team: 'dark-blue' } });
  expect(inCursor(box).acme).toMatchObject({ args: ['pro', 'north-dark-blue'] });
  publish(box, { servers: version('${input:team}'), inputs: others });
  await setUp(box, { update: true });
  expect(inCursor(box).acme.args).toEqual(['dark-blue']);
  expect(inCursor(box).acme.env?.NOTE).toBeUndefined();
});

test('a key that was changed since is the one that moves, also to a remote server', async () => {
  const box = await firstVersion();
  await perform(box, {
    kind: 'edit',
    name: 'acme',
    patch: { env: { ACME_KEY: 'made-up-newer-key' } },
    agents: ['cursor'],
  });
  publish(box, {
    servers: { acme: { url: 'https://example.com/mcp', headers: { Authorization: 'Bearer ${input:key}' } } },
    inputs,
  });
  await setUp(box, { update: true });
  expect(inCursor(box).acme.headers).toEqual({ Authorization: 'Bearer made-up-newer-key' });
});

test.each([
  [['-y', 'files', '${input:a}'], { a: 'one\ntwo\nthree' }],
  [['serve', '${input:b}', '--stdio'], {}],
  [['${input:b}', '${input:c}'], { c: 'second' }],
  [['${input:a}', '${input:c}'], { a: 'one\ntwo' }],
])('a second run with the arguments %j changes nothing', async (args, answers) => {
  const own = [
    { id: 'a', label: 'A', multiple: true },
    { id: 'b', label: 'B' },
    { id: 'c', label: 'C' },
  ];
  const box = await firstVersion(['cursor'], { servers: { acme: { command, args } }, inputs: own }, answers);
  expect((await setUp(box, { update: true })).states).toEqual({ cursor: 'noop' });
});

test('each agent keeps its own answers, until a new one is given', async () => {
  const readOnly = { id: 'readOnly', label: 'Only read', type: 'boolean', default: true };
  const version = (name) => ({
    servers: { [name]: { ...FIRST.servers.acme, args: [{ if: 'readOnly', args: ['-r'] }] } },
    inputs: [...inputs, readOnly],
  });
  const box = await firstVersion(['cursor'], version('acme'));
  await setUp(box, { agents: ['codex'], answers: { key: 'made-up-private', readOnly: false } });
  expect((await setUp(box, { update: true })).states).toEqual({ cursor: 'noop', codex: 'noop' });
  publish(box, version('notes'));
  await setUp(box, { update: true });
  expect(inCursor(box)).toMatchObject({ notes: { args: ['-r'], env: { ACME_KEY: KEY } } });
  expect(box.read(FILES.codex)).toMatch(/^\[mcp_servers\.notes\](?!.*"-r").*made-up-private/s);
  await setUp(box, { update: true, answers: { key: 'made-up-private' } });
  expect(inCursor(box).notes).toMatchObject({ args: ['-r'], env: { ACME_KEY: 'made-up-private' } });
});

test('a new input never gets the secret that stood in its place', async () => {
  const box = await firstVersion(['cursor'], { servers: { acme: { command, args: ['${input:key}'] } }, inputs });
  publish(box, {
    servers: { acme: { command, args: ['${input:team}'] } },
    inputs: [{ id: 'team', label: 'Team', required: true }],
  });
  expect((await planSetupFile(box.engineHost(), 'v', { update: true })).problem.message).toContain(
    'team: This is required.',
  );
});

test('from version 1, a key follows its input to another variable', async () => {
  const first = {
    version: 1,
    id: undefined,
    servers: undefined,
    server: { name: 'acme', ...FIRST.servers.acme },
    inputs,
  };
  const box = await firstVersion(['cursor'], first);
  publish(box, { servers: { acme: RENAMED.servers.notes }, inputs });
  await setUp(box, { update: true });
  expect(inCursor(box).acme.env).toEqual({ ACME_TOKEN: KEY });
});

test('a server that was given to a chosen agent stays, and one that a new version limits goes', async () => {
  const [docs, forCodex] = [{ url: 'https://example.com/mcp' }, { agents: ['codex'] }];
  const box = await firstVersion(['cursor'], { servers: { acme: { command }, docs: { ...docs, ...forCodex } } }, {});
  expect((await setUp(box, { update: true })).states).toEqual({ cursor: 'noop' });
  publish(box, { servers: { acme: { command, ...forCodex }, docs: { ...docs, ...forCodex } } });
  await setUp(box, { update: true });
  expect(Object.keys(inCursor(box))).toEqual(['docs']);
});

test('another publisher’s server of the same name keeps its entry and its key', async () => {
  const box = await firstVersion();
  const theirs = box.read(FILES.cursor);
  publish(box, {
    id: 'org.example.other',
    servers: { acme: { ...FIRST.servers.acme, command: '/opt/other' } },
    inputs,
  });
  expect((await planSetupFile(box.engineHost(), 'v', { agents: ['cursor'] })).problem.code).toBe('wrong-answers');
  expect((await setUp(box, { agents: ['cursor'], answers: { key: 'made-up-other' } })).states).toEqual({
    cursor: 'conflict',
  });
  await takeOut(box, { replace: true });
  expect(box.read(FILES.cursor)).toBe(theirs);
});

test('an update writes nothing where it is not set up, and asks nothing', async () => {
  const box = sandbox();
  publish(box, FIRST);
  expect((await setUp(box, { update: true, agents: ['cursor'] })).plan.steps).toEqual([]);
});

describe('an entry from earlier instructions', () => {
  const formerly = [
    { command: 'npx', args: ['-y', 'acme-mcp', '--key', '${input:key}'] },
    { name: 'old', url: 'https://old.example.com/sse', headers: { Key: '${input:key}' } },
  ];
  const TODAY = { servers: { acme: { ...FIRST.servers.acme, formerly } }, inputs };

  test.each([
    { acme: { command: 'npx', args: ['-y', 'acme-mcp', '--key', KEY] } },
    { acme: { command: '/usr/local/bin/npx', args: ['acme-mcp@latest', '--key', KEY], env: { DEBUG: '1' } } },
    { acme: { command: 'cmd', args: ['/c', 'npx', '--yes', 'acme-mcp@1.2.0', '--key', KEY] } },
    { old: { url: 'https://old.example.com/sse/', headers: { Key: KEY } } },
  ])('is taken over with its key: %j', async (servers) => {
    const box = cursorWith(servers);
    publish(box, TODAY);
    expect((await setUp(box, { update: true })).states).toEqual({ cursor: 'applied' });
    expect(Object.entries(inCursor(box))).toMatchObject([['acme', { command, env: { ACME_KEY: KEY } }]]);
  });

  test.each([
    [{ acme: { command: 'npx', args: ['-y', 'acme-mcp-fork', '--key', KEY] } }, 'conflict'],
    [{ old: { url: 'https://other.example.com/sse', headers: { Key: KEY } } }, 'applied'],
  ])('is left alone when it starts something else: %j', async (servers, state) => {
    const box = cursorWith(servers);
    publish(box, TODAY);
    expect((await findExistingSetup(box.engineHost(), await recipeIn(box), {})).answers).toEqual({});
    expect((await setUp(box, { agents: ['cursor'], answers: { key: 'made-up-other' } })).states).toEqual({
      cursor: state,
    });
    expect(inCursor(box)).toMatchObject(servers);
  });

  test('gets the defaults of new switches, and names what it loses', async () => {
    const box = cursorWith({
      acme: { command: 'npx', args: ['acme-mcp', '--key', KEY], env: { HTTPS_PROXY: 'http://proxy.test' } },
    });
    const acme = { ...TODAY.servers.acme, args: [{ if: 'safe', args: ['--read-only'] }] };
    publish(box, {
      servers: { acme },
      inputs: [...inputs, { id: 'safe', label: 'Only read', type: 'boolean', default: true }],
    });
    const { plan } = await setUp(box, { update: true });
    expect(inCursor(box).acme.args).toEqual(['--read-only']);
    expect(plan.warnings.map(({ message }) => message).join()).toContain('also had HTTPS_PROXY,');
  });

  test('is known by its name alone only when it is ours', async () => {
    const box = sandbox({ [FILES.codex]: '[mcp_servers.old]\ncommand = "theirs"\n' });
    await perform(box, adding(['cursor'], { name: 'old', command, env: { ACME_KEY: KEY } }));
    publish(box, { servers: { acme: { ...FIRST.servers.acme, formerly: [{ name: 'old' }] } }, inputs });
    expect((await setUp(box, { update: true })).states).toEqual({ cursor: 'applied' });
    expect(Object.keys(inCursor(box))).toEqual(['acme']);
  });
});

test('an update is due for what the recipe changed, and not for what the user chose', async () => {
  const TWO = { servers: { ...FIRST.servers, extra: { command: 'extra' } }, inputs };
  const box = sandbox({ 'v/tips/SKILL.md': skillText('tips') });
  box.command('tools/extra', '');
  box.env.PATH += `:${box.at('tools')}`;
  async function isDue(fields) {
    publish(box, fields);
    const recipe = await recipeIn(box);
    return isUpdateDue(box.engineHost(), recipe, await findExistingSetup(box.engineHost(), recipe, {}), {});
  }
  publish(box, TWO);
  await setUp(box, { agents: ['claude-desktop', 'codex'], answers: { key: KEY }, resolveCommand: false });
  expect(await isDue(TWO)).toBe(false);
  await perform(box, { kind: 'remove', name: 'extra', agents: ['codex'] });
  expect(await isDue(TWO)).toBe(false);
  expect(await isDue(FIRST)).toBe(true);
  expect(await isDue({ ...TWO, servers: { ...TWO.servers, third: { command } } })).toBe(true);
  expect(await isDue({ ...TWO, skills: ['tips'] })).toBe(true);
  expect(await isDue({ ...TWO, inputs: [...inputs, { id: 'team', label: 'Team', required: true }] })).toBe(true);
});
