import { describe, expect, test, vi } from 'vitest';
import { officialHandler } from '../../../e2e/servers/over-http.mjs';
import {
  config,
  EVERYTHING,
  everythingOverWeb,
  logged,
  STDIO_SERVER,
  stdio,
  webServer,
} from '../../../e2e/servers/servers.ts';
import { hostOf } from '../../../e2e/support/changes.ts';
import { FILES } from '../../../e2e/support/home.ts';
import { hasEnded, isAlive, startedProcess } from '../../../e2e/support/started-process.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { startChild } from '../host/child.ts';
import { checkMachine } from './checkup.ts';
import { testServer } from './test-servers.ts';

async function tried(entry, options = {}, box = sandbox(), agent = 'claude-code') {
  box.write(FILES[agent], config({ acme: entry }, agent === 'vscode' ? 'servers' : 'mcpServers'));
  const [result] = await testServer(hostOf(box), 'acme', { agents: [agent], ...options });
  return { ...result, box, warned: result.warnings.map(({ code }) => code) };
}

describe('server-everything', () => {
  const working = {
    state: 'working',
    title: 'mcp-servers/everything',
    tools: expect.arrayContaining(['echo']),
    warned: [],
  };

  test('over stdio', async () => {
    expect(await tried({ command: process.execPath, args: [EVERYTHING, 'stdio'] })).toMatchObject(working);
  });

  test('over HTTP, where its session is ended again', async () => {
    const { url, log } = await everythingOverWeb(sandbox(), 'streamableHttp');
    expect(await tried({ type: 'http', url })).toMatchObject(working);
    await vi.waitFor(() => expect(log()).toContain('session termination request'), 10_000);
  });

  test('over SSE, which is tried after HTTP only for an agent that does so', async () => {
    const { url } = await everythingOverWeb(sandbox(), 'sse');
    expect(await tried({ type: 'sse', url })).toMatchObject(working);
    expect(await tried({ url }, {}, sandbox(), 'cursor')).toMatchObject(working);
    expect((await tried({ type: 'http', url })).problem.code).toBe('not-an-mcp-server');
  });
});

describe('over stdio', () => {
  test('a legacy server is started once, gives all its tools and has none called', async () => {
    const { box, ...result } = await tried(stdio('legacy'));
    expect(result).toMatchObject({
      state: 'working',
      title: 'legacy',
      version: '1.0.0',
      protocol: '2024-11-05',
      tools: ['first', 'second'],
      warned: [],
    });
    expect(logged(box, 'requests.log')).toEqual([
      'server/discover',
      'initialize',
      'notifications/initialized',
      'tools/list',
      'tools/list',
    ]);
    expect(logged(box, 'starts.log').map(({ pid }) => isAlive(pid))).toEqual([false]);
  });

  test.each([
    ['both', '2025-11-25', 'cursor', [], 1],
    ['both', '2026-07-28', 'claude-code', [], 1],
    ['modern', '2026-07-28', 'cursor', ['era-mismatch'], 2],
    ['modern', '2026-07-28', 'claude-code', [], 1],
  ])('%s speaks %s with %s', async (behaviour, protocol, agent, warned, starts) => {
    const { box, ...result } = await tried(stdio(behaviour), {}, sandbox(), agent);
    expect(result).toMatchObject({ state: 'working', title: 'official', protocol, tools: ['greet'], warned });
    expect(logged(box, 'starts.log').map(({ pid }) => isAlive(pid))).toEqual(Array(starts).fill(false));
  });

  test('noise on stdout is a warning, and any amount on stderr is none', async () => {
    expect(await tried(stdio('noisy'))).toMatchObject({
      state: 'working',
      warned: ['stdout-noise'],
      output: 'Loaded 3 settings',
    });
    expect(await tried(stdio('chatty'))).toMatchObject({ state: 'working', warned: [], output: undefined });
  });

  test.each([
    [['crash', 'No database'], 'server-exited', /exit code 3.*fault is in the server.*No database$/],
    [
      ['crash', "ERR_MODULE_NOT_FOUND 'file:///srv/.npm/_npx/ab12/a.js'"],
      'package-cache-broken',
      /folder \/srv\/\.npm\/_npx\/ab12 /,
    ],
    [['crash', 'npm error code E404'], 'download-failed', /could not be downloaded/],
    [['prompt'], 'server-exited', /Ok to proceed/],
    [['unknown-version'], 'era-mismatch', /no version/],
    [['flood'], 'stdout-noise', /floods/],
    [['flood', 'lines'], 'stdout-noise', /floods/],
    [['legacy', 'a\0b'], 'wrong-shape', /null character/],
  ])('%j fails with %s', async (args, code, words) => {
    const {
      state,
      problem,
      output = '',
      box,
    } = await (args[0] === 'crash'
      ? tried(stdio('crash'), {}, sandbox({ 'last-words': args[1] }))
      : tried(stdio(...args)));
    expect([state, problem.code]).toEqual(['failed', code]);
    expect(`${problem.message} ${problem.hint} ${output}`).toMatch(words);
    expect(output.length).toBeLessThan(4000);
    expect(logged(box, 'starts.log').filter(({ pid }) => isAlive(pid))).toEqual([]);
  });

  test('what cannot be started is not announced as starting', async () => {
    const onStart = vi.fn();
    expect((await tried({ command: 'no-such-program' }, { onStart })).problem.code).toBe('command-not-found');
    expect(onStart).not.toHaveBeenCalled();
  });

  test('a missing folder to start in is a failure, where the agent heeds it', async () => {
    const entry = { ...stdio('legacy'), cwd: '/gone' };
    expect(await tried(entry, {}, sandbox(), 'vscode')).toMatchObject({
      state: 'failed',
      problem: { code: 'folder-not-found' },
    });
    expect((await tried(entry)).state).toBe('working');
  });

  test('a start that outlasts the agent’s own limit twice is a failure', async () => {
    const { command, args } = stdio('slow', '300');
    const table = `[mcp_servers.acme]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\nstartup_timeout_sec = 0.1\n`;
    const box = sandbox({ [FILES.codex]: table });
    const [result] = await testServer(hostOf(box), 'acme', { timeoutMs: 2 ** 40 });
    expect(result).toMatchObject({ state: 'failed', problem: { code: 'slow-start' } });
    expect(logged(box, 'starts.log')).toHaveLength(2);
  });

  test.each(['attached', 'detached'])('an %s child that a server leaves behind is ended', async (how) => {
    const { box } = await tried(stdio('careless', how));
    expect(await hasEnded(await startedProcess(box, 'grandchild.pid'))).toBe(true);
  });

  test('the deadline ends a server that hangs', async () => {
    const { problem, box } = await tried(stdio('hang'), { timeoutMs: 1500 });
    expect(problem.code).toBe('server-timed-out');
    expect(logged(box, 'starts.log').filter(({ pid }) => isAlive(pid))).toEqual([]);
  });

  test.each(['attached', 'detached'])('cancelling ends it, and its %s child', async (how) => {
    const [box, stop] = [sandbox(), new AbortController()];
    const result = tried(stdio('hang', how), { signal: stop.signal }, box);
    const grandchild = await startedProcess(box, 'grandchild.pid');
    stop.abort();
    expect(await result).toMatchObject({ state: 'untested', problem: { code: 'cancelled' } });
    expect(await hasEnded(grandchild)).toBe(true);
    expect(logged(box, 'starts.log').map(({ pid }) => isAlive(pid))).toEqual([false]);
  });

  test.each(['attached', 'detached'])(
    'a working server that will not stop is ended, with its %s child',
    async (how) => {
      const { state, box } = await tried(stdio('stubborn', how));
      expect(state).toBe('working');
      expect(await hasEnded(await startedProcess(box, 'grandchild.pid'))).toBe(true);
    },
  );
});

test('an entry’s PATH is not used for an agent that drops it', async () => {
  const box = sandbox();
  box.command('tools/acme', 'exit 0');
  box.write(
    '.config/goose/config.yaml',
    `extensions: { acme: { type: stdio, cmd: acme, args: [], envs: { PATH: ${box.at('tools')} } } }`,
  );
  expect(await testServer(hostOf(box), 'acme')).toMatchObject([
    { agent: 'goose', problem: { code: 'command-not-found' } },
  ]);
});

describe('over HTTP', () => {
  test.each([
    [{}, '2025-11-25', 'cursor', []],
    [{}, '2026-07-28', 'claude-code', []],
    [{ legacy: 'reject' }, '2026-07-28', 'cursor', ['era-mismatch']],
  ])('a server with %j speaks %s with %s', async (options, protocol, agent, warned) => {
    const { url } = await webServer(officialHandler(options));
    expect(await tried({ type: 'http', url }, {}, sandbox(), agent)).toMatchObject({
      state: 'working',
      protocol,
      tools: ['greet'],
      warned,
    });
  });

  test.each(['http', 'sse'])('401 over %s needs a sign-in, and the entry’s header was sent', async (type) => {
    const { url, requests } = await webServer((_, response) =>
      response.writeHead(401, { 'WWW-Authenticate': 'Bearer' }).end(),
    );
    const box = sandbox({}, { ACME_KEY: 'made-up-123' });
    const { state } = await tried({ type, url, headers: { Authorization: 'Bearer ${ACME_KEY}' } }, {}, box);
    expect(state).toBe('needs-sign-in');
    expect(new Set(requests.map(({ headers }) => headers.authorization))).toEqual(new Set(['Bearer made-up-123']));
  });

  test('a login in the address becomes a header, even with a stray % in it', async () => {
    const { url, requests } = await webServer(officialHandler());
    expect((await tried({ type: 'http', url: url.replace('//', '//sam:100%@') })).state).toBe('working');
    expect(requests[0].headers.authorization).toBe(`Basic ${btoa('sam:100%')}`);
  });

  test('a redirect is followed within the server only', async () => {
    const other = await webServer(officialHandler());
    const handle = officialHandler();
    const { url } = await webServer((request, response) => {
      const location = { '/mcp': '/moved', '/mcp/away': other.url }[request.url];
      return location ? response.writeHead(307, { location }).end() : handle(request, response);
    });
    expect((await tried({ type: 'http', url })).state).toBe('working');
    expect((await tried({ type: 'http', url: `${url}/away` })).state).toBe('failed');
    expect(other.requests).toEqual([]);
  });

  test.each(['http', 'sse'])('a web page is no %s server, and a dropped connection is unreachable', async (type) => {
    const page = await webServer((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>'));
    expect((await tried({ type, url: page.url })).problem.code).toBe('not-an-mcp-server');
    const dropping = await webServer((request) => request.socket.destroy());
    expect((await tried({ type, url: dropping.url })).problem.code).toBe('server-unreachable');
  });

  test.each(['http', 'sse'])('a silent %s server times out, and its socket is closed', async (type) => {
    const { url, requests } = await webServer(() => undefined);
    expect((await tried({ type, url }, { timeoutMs: 1000 })).problem.code).toBe('server-timed-out');
    await vi.waitFor(() => expect(requests.map(({ socket }) => socket.destroyed)).toEqual([true]), 10_000);
  });

  test('an answer without end is cut off', async () => {
    const { url } = await webServer((_, response) => {
      response.writeHead(200, { 'content-type': 'application/json' });
      const more = () => response.write(' '.repeat(1 << 20), (error) => error || more());
      more();
    });
    expect((await tried({ type: 'http', url })).problem.code).toBe('not-an-mcp-server');
  });
});

describe('as the agent would', () => {
  test('a key from the shell reaches only the servers of agents that pass it on', async () => {
    const { command, args } = stdio('needs-key');
    const json = config({ acme: { command, args } });
    const toml = `[mcp_servers.acme]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\n`;
    const files = {
      [FILES['claude-code']]: json,
      [FILES.cursor]: json,
      [FILES['gemini-cli']]: json,
      [FILES.codex]: toml,
    };
    const results = await testServer(hostOf(sandbox(files, { ACME_KEY: 'made-up-123' })), 'acme');
    expect(Object.fromEntries(results.map(({ agent, state }) => [agent, state]))).toEqual({
      'claude-code': 'working',
      codex: 'failed',
      cursor: 'working',
      'gemini-cli': 'failed',
    });
  });

  test.each([
    ['claude-code', ['one', '${env:A}', '$A', 'else', '${B}']],
    ['cursor', ['${A}', 'one', '$A', '${B:-else}', '${B}']],
    ['claude-desktop', ['${A}', '${env:A}', '$A', '${B:-else}', '${B}']],
  ])('%s fills in its own kind of variable', async (agent, args) => {
    const box = sandbox({}, { A: 'one' });
    await tried(stdio('legacy', '${A}', '${env:A}', '$A', '${B:-else}', '${B}'), {}, box, agent);
    expect(logged(box, 'starts.log')[0].args.slice(1)).toEqual(args);
  });

  test('VS Code’s folders are filled in', async () => {
    const box = sandbox({ notes: null });
    await tried({ ...stdio('legacy', '~/a'), cwd: '${userHome}/notes' }, {}, box, 'vscode');
    expect(logged(box, 'starts.log')).toMatchObject([{ args: ['legacy', box.at('a')], cwd: box.at('notes') }]);
  });

  test.each([{ env: { KEY: '${input:key}' } }, { envFile: '.env' }])(
    '%j is left for VS Code to start',
    async (more) => {
      const { box, ...result } = await tried({ ...stdio('legacy'), ...more }, {}, sandbox(), 'vscode');
      expect(result).toMatchObject({ state: 'untested', problem: { code: 'needs-agent' } });
      expect(logged(box, 'starts.log')).toEqual([]);
    },
  );

  test('a variable that the agent drops does not arrive', async () => {
    const { box } = await tried(
      { ...stdio('legacy'), env: { PYTHONPATH: '/a', MODE: 'b' } },
      {},
      sandbox(),
      'gemini-cli',
    );
    const [{ env }] = logged(box, 'starts.log');
    expect([env.PYTHONPATH, env.MODE]).toEqual([undefined, 'b']);
  });

  test('identical launches start once, and a server that is off never does', async () => {
    const entry = (env) => ({ ...stdio('legacy'), env });
    const box = sandbox({
      [FILES.cursor]: config({ acme: entry({ A: '1', B: '2' }), twin: entry({ B: '2', A: '1' }) }),
      [FILES.zed]: config(
        { acme: entry({ A: '1', B: '2' }), off: { ...stdio('noisy'), enabled: false } },
        'context_servers',
      ),
    });
    const onStart = vi.fn();
    const { tests } = await checkMachine(hostOf(box), { startServers: true, onStart });
    expect(tests.map(({ state }) => state)).toEqual(['working', 'working', 'working']);
    expect(logged(box, 'starts.log')).toHaveLength(1);
    expect(onStart.mock.calls).toEqual([[`${process.execPath} ${STDIO_SERVER} legacy`]]);
  });
});

test('a host’s own ways to start and to reach a server are the only ones used', async () => {
  const box = sandbox({
    [FILES.cursor]: config({
      local: stdio('legacy'),
      remote: { url: 'http://127.0.0.1:9/mcp', headers: { Key: 'made-up' } },
    }),
  });
  const asked = [];
  const host = {
    ...hostOf(box),
    start(invocation) {
      asked.push(invocation.file);
      return startChild(invocation);
    },
    async fetch(request) {
      asked.push(`${request.url} ${request.headers.get('Key')}`);
      return new Response('', { status: 500 });
    },
  };
  expect(await testServer(host, 'local', { agents: ['cursor'] })).toMatchObject([{ state: 'working' }]);
  const [{ problem }] = await testServer(host, 'remote', { agents: ['cursor'] });
  expect(problem.message).toContain('500');
  expect([...new Set(asked)]).toEqual([process.execPath, 'http://127.0.0.1:9/mcp made-up']);
});
