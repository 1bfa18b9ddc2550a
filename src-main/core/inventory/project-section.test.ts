import fs from 'node:fs';
import { expect, test } from 'vitest';
import { ACME, add, hostOf, planIn, remove, undo } from '../../../e2e/support/changes.ts';
import { codesIn, installNvm, planFirstRepair } from '../../../e2e/support/checkups.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { applyPlan } from '../operations/apply.ts';
import { listServers } from '../operations/servers.ts';

const AGENT = 'claude-code';
const ENTRY = { type: 'stdio', command: ACME.command, args: ACME.args, env: ACME.env };
const IN_PROJECT = { project: 'project' };
const BY_FORCE = { ...IN_PROJECT, replace: true };
const pretty = (data) => `${JSON.stringify(data, null, 2)}\n`;

/** Writes `~/.claude.json`. `fileWith` gives what it would be with other servers for the project. */
function setUp(mcpServers, { root = {}, others = {}, files = {} } = {}) {
  const box = sandbox({ project: null, ...files });
  const fileWith = (servers) =>
    pretty({ ...root, projects: { ...others, [box.at('project')]: { mcpServers: servers, history: ['hi'] } } });
  box.write('.claude.json', fileWith(mcpServers));
  return { box, fileWith };
}

test('a removal from the project takes out its private server alone, and undo brings it back', async () => {
  const sameName = { root: { mcpServers: { acme: ENTRY } }, others: { '/other': { mcpServers: { acme: ENTRY } } } };
  const { box, fileWith } = setUp({ acme: ENTRY }, sameName);
  expect((await remove(box, AGENT, 'acme', BY_FORCE)).state).toBe('applied');
  expect(box.read('.claude.json')).toBe(fileWith({}));
  expect(fs.readdirSync(box.at('project'))).toEqual([]);

  box.write('.claude.json', `{"later": 1,${fileWith({}).slice(1)}`);
  expect((await undo(box)).state).toBe('applied');
  expect(JSON.parse(box.read('.claude.json'))).toEqual({ later: 1, ...JSON.parse(fileWith({ acme: ENTRY })) });
});

test('a removal reaches the project’s file too, also through a link to the project', async () => {
  const files = { 'project/.mcp.json': pretty({ mcpServers: { acme: ENTRY, b: ENTRY } }) };
  const { box, fileWith } = setUp({ acme: ENTRY }, { files });
  fs.symlinkSync(box.at('project'), box.at('link'));
  await remove(box, AGENT, 'acme', { ...BY_FORCE, project: 'link' });
  expect(box.read('.claude.json')).toBe(fileWith({}));
  expect(box.read('project/.mcp.json')).toBe(pretty({ mcpServers: { b: ENTRY } }));
});

test('what we wrote for all projects does not make a private entry of its name ours, or look vanished', async () => {
  const { box } = setUp({ acme: ENTRY });
  await add(box, AGENT);
  expect((await remove(box, AGENT, 'acme', IN_PROJECT)).state).toBe('conflict');
  expect((await remove(box, AGENT, 'acme', BY_FORCE)).state).toBe('applied');
  expect(await codesIn(box, IN_PROJECT)).not.toContain('entry-vanished');

  const { mcpServers: _, ...rest } = JSON.parse(box.read('.claude.json'));
  box.write('.claude.json', pretty(rest));
  expect(await codesIn(box, IN_PROJECT)).toContain('entry-vanished');
});

test('adding to the project warns of a private server that would win', async () => {
  const { box } = setUp({ acme: ENTRY });
  const warningsFor = async (server) =>
    (await planIn(box, AGENT, server, IN_PROJECT)).files.flatMap(({ warnings }) => warnings.map(({ code }) => code));
  expect(await warningsFor(ACME)).toEqual(['server-shadowed']);
  expect(await warningsFor({ ...ACME, name: 'other' })).toEqual([]);
  expect((await add(box, AGENT, ACME, IN_PROJECT)).nextStep).toContain('Remove the private one');
});

async function fixFirst(box) {
  await applyPlan(hostOf(box), await planFirstRepair(box, IN_PROJECT));
}

test('a private server in the wrong form is rewritten where it stands', async () => {
  const url = 'https://example.com/mcp';
  const { box, fileWith } = setUp({ a: { url } });
  await fixFirst(box);
  expect(JSON.parse(box.read('.claude.json'))).toEqual(JSON.parse(fileWith({ a: { type: 'http', url } })));
  expect(await codesIn(box, IN_PROJECT)).toEqual([]);
});

test('the fix for its command reads relative paths from the project', async () => {
  const files = { 'project/server.js': '', 'server.js': '' };
  const { box, fileWith } = setUp({ a: { command: 'node', args: ['server.js'] } }, { files });
  const { current } = installNvm(box);
  await fixFirst(box);
  expect(box.read('.claude.json')).toBe(
    fileWith({ a: { command: `${current}/node`, args: [box.at('project/server.js')] } }),
  );
});

test('other projects may together be past the limit of lines', async () => {
  const history = Array.from({ length: 700 }, () => 0);
  const others = Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [`/p/${index}`, { history }]));
  const { box, fileWith } = setUp({ acme: ENTRY }, { others });
  expect((await remove(box, AGENT, 'acme', BY_FORCE)).state).toBe('applied');
  expect(box.read('.claude.json') === fileWith({})).toBe(true);
});

const namesIn = async (box, project) =>
  (await listServers(hostOf(box), { project, agents: [AGENT] })).map(({ name, marks }) => [name, ...marks].join(' '));

test('a subfolder and a worktree have the repository’s private servers, and a submodule has its own', async () => {
  const files = {
    'project/.git/worktrees/tree/commondir': '../..\n',
    'project/.git/modules/module': null,
    'project/module/.git': 'gitdir: ../.git/modules/module\n',
    'project/deep/er': null,
    'tree/.git': 'gitdir: ../project/.git/worktrees/tree\r\n',
    'tree/sub': null,
  };
  const { box } = setUp({ acme: ENTRY }, { files });
  for (const project of ['project/deep/er', 'tree', 'tree/sub']) expect(await namesIn(box, project)).toEqual(['acme']);
  expect(await namesIn(box, 'project/module')).toEqual([]);
});

test('the real folder’s part wins over a link’s', async () => {
  const box = sandbox({ project: null });
  fs.symlinkSync(box.at('project'), box.at('link'));
  const projects = { [box.at('link')]: { mcpServers: {} }, [box.at('project')]: { mcpServers: { acme: ENTRY } } };
  box.write('.claude.json', pretty({ projects }));
  expect(await namesIn(box, 'link')).toEqual(['acme']);
});

test('a file that cannot be read is never taken for one without the server', async () => {
  const { box, fileWith } = setUp({ acme: ENTRY });
  box.write('.claude.json', fileWith({ acme: ENTRY }).replace('{', '{"a": 1, "a": 1,'));
  expect(await remove(box, AGENT, 'acme', BY_FORCE)).toMatchObject({
    state: 'failed',
    problem: { code: 'duplicate-key' },
  });
  expect(await codesIn(box, IN_PROJECT)).toEqual(['config-not-checked']);
});

test('a program that takes out its own server leaves a private entry of that name, even by force', async () => {
  const { box, fileWith } = setUp({ acme: { command: 'mine' } });
  await add(box, AGENT, ACME, IN_PROJECT);
  expect((await remove(box, AGENT, ACME, BY_FORCE)).state).toBe('applied');
  expect(box.read('.claude.json')).toBe(fileWith({ acme: { command: 'mine' } }));
});

test('a part in the wrong form is named, and its long list of disabled servers still counts', async () => {
  const box = sandbox({ project: null });
  const disabledMcpServers = Array.from({ length: 3000 }, (_, index) => `server-${index}`);
  const projects = { [box.at('project')]: { mcpServers: [], disabledMcpServers } };
  box.write('.claude.json', pretty({ mcpServers: { 'server-7': ENTRY }, projects }));
  expect(await namesIn(box, 'project')).toEqual(['server-7 disabled']);
  expect(await codesIn(box, IN_PROJECT)).toEqual(['config-not-checked']);
  expect((await remove(box, AGENT, 'acme', BY_FORCE)).state).toBe('noop');
});
