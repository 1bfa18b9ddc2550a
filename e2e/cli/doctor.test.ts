import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { officialHandler } from '../servers/over-http.mjs';
import { BEHIND_PROXY, privateServer, proxy } from '../servers/private-web.ts';
import { config, everythingOverWeb, logged, stdio, webServer } from '../servers/servers.ts';
import { everythingIn, FILES } from '../support/home.ts';
import { commandOf } from '../support/sandbox.ts';
import { hasEnded, isAlive, startedProcess } from '../support/started-process.ts';
import { sandbox } from '../support/test-sandbox.ts';

test('without --start-servers, nothing is started, contacted or changed', async () => {
  const { url, requests } = await webServer(officialHandler());
  const servers = config({ local: stdio('legacy'), remote: { url } });
  const box = sandbox({ [FILES.cursor]: servers, 'project/.cursor/mcp.json': servers });
  const state = () => everythingIn(box).map((name) => [name, fs.statSync(box.at(name)).mtimeMs]);
  const before = state();
  for (const command of ['doctor', 'list']) {
    const { code, stdout } = await box.cli([command, '--project', 'project']);
    expect(code).toBe(0);
    expect(stdout).toMatch(/local +cursor \(shadowed\)/);
  }
  expect(state()).toEqual(before);
  expect(requests).toEqual([]);
});

// The command would not end while a process, a socket or the two-minute deadline was left.
test('with it, each server is named, started and left again', async () => {
  const box = sandbox();
  const sse = await everythingOverWeb(sandbox(), 'sse');
  const http = await everythingOverWeb(sandbox(), 'streamableHttp');
  const servers = {
    a: stdio('stubborn'),
    b: { type: 'sse', url: sse.url },
    c: { type: 'http', url: http.url },
    d: stdio('crash'),
  };
  box.write('.claude.json', config(servers));
  box.write('last-words', 'No database');
  const { code, stdout, stderr } = await box.cli(['doctor', '--start-servers', '--start-timeout', '600']);
  expect(code).toBe(1);
  expect(stderr.match(/^Starting /gm)).toHaveLength(4);
  expect(stdout).toMatch(
    /working +a in claude-code: legacy 1.0.0, 2 tools, \d+ ms. It starts.\nworking +b .*\nworking +c /,
  );
  expect(stdout).toMatch(/failed +d .*exit code 3.*\n +│ No database/);
  expect(await hasEnded(await startedProcess(box, 'grandchild.pid'))).toBe(true);
});

test('Ctrl-C ends the servers, and saves no report', async () => {
  const box = sandbox({ [FILES.cursor]: config({ acme: stdio('hang') }) });
  const cli = spawn(...commandOf(['doctor', '--start-servers', '--report', 'r.json']), {
    env: box.env,
    cwd: box.home,
  });
  onTestFinished(() => void cli.kill());
  const grandchild = await startedProcess(box, 'grandchild.pid');
  cli.kill('SIGINT');
  expect((await once(cli, 'exit'))[0]).toBe(130);
  await hasEnded(grandchild);
  expect(logged(box, 'starts.log').map(({ pid }) => isAlive(pid))).toEqual([false]);
  expect(box.exists('r.json')).toBe(false);
});

test('--server starts only that one, and a name that no agent has is wrong use', async () => {
  const box = sandbox({ [FILES.cursor]: config({ a: stdio('legacy'), b: stdio('hang') }) });
  expect((await box.cli(['doctor', '--start-servers', '--server', 'a'])).code).toBe(0);
  expect(await box.cli(['doctor', '--start-servers', '--server', 'c'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No server of that name'),
  });
  expect(logged(box, 'starts.log').map(({ args }) => args)).toEqual([['legacy']]);
});

test('a report is owner-only and names nobody, and failing to save it is an error', async () => {
  const box = sandbox({}, { USER: 'samsmith' });
  box.write(
    FILES.cursor,
    config({ acme: { command: '/bin/cat', args: [box.at('a'), '/srv/samsmith', '/mail/sam@example.com'] } }),
  );
  for (const file of ['r.json', 'r.md']) {
    expect((await box.cli(['doctor', '--report', file])).code).toBe(0);
    expect(box.read(file)).toContain('~/a /srv/‹user› /mail/‹email›');
    expect(box.read(file)).not.toContain(box.home);
    expect(fs.statSync(box.at(file)).mode & 0o777).toBe(0o600);
  }
  expect((await box.cli(['doctor', '--report', 'gone/r.json'])).code).toBe(1);
});

test('list names a file that it cannot read, and goes on', async () => {
  const box = sandbox({ [FILES.cursor]: '{', '.claude.json': config({ acme: stdio('legacy') }) });
  const { servers, problems } = JSON.parse((await box.cli(['list', '--output', 'json'])).stdout);
  expect(servers).toMatchObject([{ name: 'acme', agent: 'claude-code' }]);
  expect(problems).toMatchObject([{ code: 'syntax', path: box.at(FILES.cursor) }]);
});

test('list does not say that there is no server when a file could not be read', async () => {
  const { stdout } = await sandbox({ [FILES.cursor]: '{' }).cli(['list']);
  expect(stdout).toMatch(/^No server was found in the files that could be read\.\n~\/\.cursor\/mcp\.json: /);
});

test('a proxy is used, and a private certificate is named until it is trusted', async () => {
  const box = sandbox();
  const [gateway, own] = [await proxy(), await privateServer(box)];
  for (const { close } of [gateway, own]) onTestFinished(close);
  box.write('.claude.json', config({ far: { type: 'http', url: BEHIND_PROXY }, own: { type: 'http', url: own.url } }));
  box.env.HTTP_PROXY = gateway.url;
  const outcomes = async () =>
    JSON.parse((await box.cli(['doctor', '--start-servers', '--output', 'json'])).stdout).tests.map(
      ({ state, problem }) => problem?.code ?? state,
    );
  expect(await outcomes()).toEqual(['working', 'certificate-untrusted']);
  box.env.NODE_EXTRA_CA_CERTS = own.certificate;
  expect(await outcomes()).toEqual(['working', 'working']);
});

test('a finding names its fix, and a dry run does not list it as left to do', async () => {
  const box = sandbox({ '.claude.json': config({ a: { url: 'https://a.test/mcp' } }) });
  expect((await box.cli(['doctor'])).stdout).toContain('--fix: Correct it');
  expect((await box.cli(['doctor', '--fix', '--dry-run'])).stdout).not.toContain('Still to do');
});

test('--fix asks like any other change, and then says what is left', async () => {
  const broken = config({ a: { command: 'gone' } }).replace('"gone"', '“gone”');
  const box = sandbox({ [FILES.cursor]: broken });
  expect((await box.cli(['doctor', '--fix'])).code).toBe(2);
  expect((await box.cli(['doctor', '--fix', '--dry-run'])).stdout).toContain('Curly quotes are made straight.');
  expect(box.read(FILES.cursor)).toBe(broken);
  const { code, stdout } = await box.cli(['doctor', '--fix', '--yes', '--label', 'Case 7', '--report', 'r.json']);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/Still to do\nerror command-not-found/)]);
  expect(JSON.parse(box.read('r.json'))).toMatchObject({ label: 'Case 7', servers: [{ name: 'a' }] });
});

function homeWith(servers: Record<string, object>) {
  const box = sandbox();
  for (const id of ['claude-code', 'cursor', 'gemini-cli']) box.write(FILES[id], config(servers));
  return box;
}

test('list gives a line to a server, and names the entries that differ or are off', async () => {
  const [notes, docs] = [{ command: 'notes-mcp' }, { command: 'docs-mcp' }];
  const box = homeWith({ notes, docs });
  box.write(FILES.cursor, config({ notes: { ...notes, args: ['--old'] }, docs }));
  box.write(FILES.codex, '[mcp_servers.notes]\ncommand = "notes-mcp"\nenabled = false\n');
  expect((await box.cli(['list'])).stdout.split('\n')).toEqual([
    'SERVER  AGENTS                           STARTS',
    'docs    claude-code, cursor, gemini-cli  docs-mcp',
    'notes   claude-code, gemini-cli          notes-mcp',
    '        cursor (differs in arguments)    notes-mcp --old',
    '        codex (disabled)',
    '',
  ]);
  const { stdout } = await box.cli(['list', '--verbose']);
  expect(stdout.match(/^(docs|notes) /gm)).toHaveLength(7);
  expect(stdout).toMatch(/^notes +codex +user +disabled +notes-mcp$/m);
});

test('doctor leads with its findings, and prints once what several agents share', async () => {
  const box = homeWith({ a: { command: '/opt/gone' }, b: { command: '/opt/gone' }, c: stdio('legacy') });
  const { stdout } = await box.cli(['doctor', '--start-servers']);
  expect(stdout).toMatch(/^Findings\nerror command-not-found {2}a, b in claude-code, cursor, gemini-cli\n/);
  expect(stdout.match(/^error /gm)).toHaveLength(1);
  expect(stdout.match(/^working .*?:/gm)).toEqual(['working  c in claude-code, cursor, gemini-cli:']);
  const verbose = (await box.cli(['doctor', '--start-servers', '--verbose'])).stdout;
  expect(verbose.match(/^error command-not-found/gm)).toHaveLength(6);
  expect(verbose).toContain(`error command-not-found  b in cursor  ~/${FILES.cursor}\n`);
  expect(verbose.match(/^working /gm)).toHaveLength(3);
});

test('findings that differ only in the agent’s name are one, and those with other causes stay apart', async () => {
  const box = homeWith({ a: { command: '~/bin/notes' } });
  box.command('notes', '');
  box.write(FILES.codex, '[mcp_servers.a]\ncommand = "/opt/gone"\n');
  const { stdout } = await box.cli(['doctor']);
  expect(stdout.match(/^(error|warning|info) .*/gm)).toEqual([
    'error tilde-not-expanded  a in claude-code, gemini-cli',
    'error command-not-found  a in codex  ~/.codex/config.toml',
    'warning tilde-not-expanded  a in cursor  ~/.cursor/mcp.json',
    'info agent-leftovers  claude-code, cursor, codex, gemini-cli  ~/.claude.json, ~/.cursor/mcp.json, ~/.codex/config.toml, ~/.gemini/settings.json',
  ]);
  expect(stdout).toContain('\n  The agent does not take the ~ in ~/bin/notes');
  expect(stdout).toContain('\n  Cursor may not take the ~ in ~/bin/notes');
});

test('a program that the system refuses, and an address that refuses, each get their cause', async () => {
  const box = sandbox();
  const servers = {
    long: { command: '/bin/true', args: ['x'.repeat(200_000)] },
    zero: { command: '/bin/true', args: ['a\0b'] },
    closed: { url: 'http://127.0.0.1:10009/mcp' },
  };
  box.write(FILES.cursor, config(servers));
  const { stdout, stderr } = await box.cli(['doctor', '--start-servers', '--verbose']);
  expect(stderr).not.toContain('has a bug');
  expect(stdout).toContain('The system could not start the command (');
  expect(stdout).toContain('No connection could be made to the server (ECONNREFUSED).');
});

test('ALL_PROXY gets no request', async () => {
  const [server, other] = [await webServer(officialHandler()), await webServer(officialHandler())];
  const box = sandbox(
    { [FILES.cursor]: config({ remote: { url: server.url } }) },
    { ALL_PROXY: new URL(other.url).origin },
  );
  expect((await box.cli(['doctor', '--start-servers'])).code).toBe(0);
  expect([server.requests.length > 0, other.requests]).toEqual([true, []]);
});
