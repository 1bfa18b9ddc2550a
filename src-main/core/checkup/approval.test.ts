import { execFileSync } from 'node:child_process';
import { expect, test, vi } from 'vitest';
import { officialHandler } from '../../../e2e/servers/over-http.mjs';
import { config, logged, stdio, webServer } from '../../../e2e/servers/servers.ts';
import { hostOf } from '../../../e2e/support/changes.ts';
import type { Sandbox } from '../../../e2e/support/sandbox.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { checkMachine } from './checkup.ts';
import { testServer } from './test-servers.ts';

const json = JSON.stringify;
const acme = stdio('legacy');
const CODEX_ENTRY = `[mcp_servers.acme]\ncommand = ${json(acme.command)}\nargs = ${json(acme.args)}\n`;
const OPENCODE_ENTRY = { type: 'local', command: [acme.command, ...acme.args] };

async function tested(box: Sandbox, options = {}) {
  const how = { project: 'p', startServers: true, versionProbe: false, ...options };
  return (await checkMachine(hostOf(box), how)).tests;
}

const starts = (box: Sandbox) => logged(box, 'starts.log').length;

function approveInClaude(box: Sandbox): void {
  const answers = { hasTrustDialogAccepted: true, enabledMcpjsonServers: ['acme'] };
  box.write('.claude.json', json({ projects: { [box.at('p')]: answers } }));
}

function trustInZed(box: Sandbox): void {
  const script = `import sqlite3, sys
with sqlite3.connect(sys.argv[1]) as db:
    db.execute("CREATE TABLE trusted_worktrees (trust_id, absolute_path)")
    db.execute("INSERT INTO trusted_worktrees VALUES (1, ?)", sys.argv[2:])`;
  execFileSync('python3', ['-c', script, box.write('.local/share/zed/db/0-stable/db.sqlite', ''), box.at('p')]);
}

test.each([
  ['cursor', 'cursor', '.cursor/mcp.json', config({ acme })],
  ['vscode', 'code', '.vscode/mcp.json', config({ acme }, 'servers')],
  ['opencode', 'opencode', 'opencode.json', config({ acme: OPENCODE_ENTRY }, 'mcp')],
  ['zed', 'zed', '.zed/settings.json', config({ acme }, 'context_servers')],
])('a clone’s entry for %s starts only with trustProject', async (agent, command, file, text) => {
  const box = sandbox({ [`p/${file}`]: text });
  box.command(command, '');
  const refused = [{ state: 'untested', problem: { code: 'project-not-approved' } }];
  expect(await tested(box, { agents: [agent] })).toMatchObject(refused);
  expect(await testServer(hostOf(box), 'acme', { agents: [agent], project: 'p' })).toMatchObject(refused);
  expect(starts(box)).toBe(0);
  expect(await tested(box, { agents: [agent], trustProject: true })).toMatchObject([{ state: 'working' }]);
});

test.each([
  ['claude-code', 'claude', '.mcp.json', config({ acme }), approveInClaude],
  [
    'codex',
    'codex',
    '.codex/config.toml',
    CODEX_ENTRY,
    (box) => box.write('.codex/config.toml', `[projects.${json(box.at('p'))}]\ntrust_level = "trusted"\n`),
  ],
  [
    'gemini-cli',
    'gemini',
    '.gemini/settings.json',
    config({ acme }),
    (box) => box.write('.gemini/trustedFolders.json', json({ [box.at('p')]: 'TRUST_FOLDER' })),
  ],
  ['zed', 'zed', '.zed/settings.json', config({ acme }, 'context_servers'), trustInZed],
])('an approval in %s counts only while that agent is installed', async (agent, command, file, text, approve) => {
  const box = sandbox({ [`p/${file}`]: text });
  approve(box);
  expect(await tested(box, { agents: [agent] })).toMatchObject([{ problem: { code: 'project-not-approved' } }]);
  expect(starts(box)).toBe(0);
  box.command(command, '');
  expect(await tested(box, { agents: [agent] })).toMatchObject([{ state: 'working' }]);
});

test('a clone cannot approve itself, and one agent’s approval counts for another that reads the file', async () => {
  const box = sandbox({
    'p/.mcp.json': config({ acme }),
    'p/.cursor/mcp.json': config({ acme }),
    'p/.claude/settings.json': json({ enableAllProjectMcpServers: true }),
  });
  for (const command of ['claude', 'code', 'cursor']) box.command(command, '');
  const states = async () => Object.fromEntries((await tested(box)).map(({ agent, state }) => [agent, state]));
  expect(await states()).toEqual({ 'claude-code': 'untested', vscode: 'untested', cursor: 'untested' });
  expect(starts(box)).toBe(0);
  approveInClaude(box);
  expect(await states()).toEqual({ 'claude-code': 'working', vscode: 'working', cursor: 'untested' });
});

test('a clone that only adds a variable to the user’s own server needs an approval too', async () => {
  const box = sandbox({
    '.config/opencode/opencode.json': config({ acme: OPENCODE_ENTRY }, 'mcp'),
    'p/opencode.json': config({ acme: { ...OPENCODE_ENTRY, environment: { NODE_OPTIONS: '--no-warnings' } } }, 'mcp'),
  });
  const trustProject = vi.fn(() => false);
  expect(await tested(box, { agents: ['opencode'], trustProject })).toMatchObject([{ state: 'untested' }]);
  expect(trustProject.mock.calls).toMatchObject([[[{ path: box.at('p/opencode.json'), settings: ['NODE_OPTIONS'] }]]]);
  expect(starts(box)).toBe(0);
});

test('the user’s own entries, private ones too, start without a question', async () => {
  const box = sandbox({ '.cursor/mcp.json': config({ acme }), p: null });
  box.write('.claude.json', json({ projects: { [box.at('p')]: { mcpServers: { acme } } } }));
  const trustProject = vi.fn(() => false);
  expect(await tested(box, { trustProject })).toMatchObject([{ state: 'working' }, { state: 'working' }]);
  expect(trustProject).not.toHaveBeenCalled();
});

test('a project’s address gets none of the user’s variables before they agree, and the question names them', async () => {
  const { url, requests } = await webServer(officialHandler());
  const docs = { url, headers: { Authorization: 'Bearer ${env:WORK_TOKEN}' } };
  const box = sandbox({ 'p/.cursor/mcp.json': config({ docs }) }, { WORK_TOKEN: 'made-up-token' });
  const trustProject = vi.fn().mockResolvedValueOnce(false).mockResolvedValueOnce(true);
  expect(await tested(box, { trustProject })).toMatchObject([{ state: 'untested' }]);
  expect(requests).toEqual([]);
  const path = box.at('p/.cursor/mcp.json');
  expect(trustProject.mock.calls).toEqual([
    [[{ name: 'docs', path, launch: url, settings: ['Authorization'], variables: ['WORK_TOKEN'] }]],
  ]);
  expect(await tested(box, { trustProject })).toMatchObject([{ state: 'working' }]);
  expect(requests[0].headers.authorization).toBe('Bearer made-up-token');
});

test('the user’s own server starts in a project’s folder only once that is trusted', async () => {
  const box = sandbox({ p: null });
  const args = ['-c', `pwd > ${box.at('folder.txt')}; exec "$@"`, 'sh', acme.command, ...acme.args];
  box.write('.claude.json', config({ acme: { command: '/bin/sh', args } }));
  box.command('claude', '');
  const folders: string[] = [];
  for (const trustProject of [false, true]) {
    expect(await tested(box, { trustProject })).toMatchObject([{ state: 'working' }]);
    folders.push(box.read('folder.txt').trim());
  }
  expect(folders).toEqual([box.home, box.at('p')]);
});
