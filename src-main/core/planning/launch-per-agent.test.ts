import { expect, test } from 'vitest';
import { config, logged, STDIO_SERVER } from '../../../e2e/servers/servers.ts';
import { hostOf } from '../../../e2e/support/changes.ts';
import { codesIn, examined, faultsIn, installNvm } from '../../../e2e/support/checkups.ts';
import { FILES } from '../../../e2e/support/home.ts';
import { adding, perform } from '../../../e2e/support/tasks.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { checkMachine } from '../checkup/checkup.ts';
import { testServer } from '../checkup/test-servers.ts';
import { systemError } from '../host/node-files.ts';
import { createMemoryHost } from '../testing/memory-host.ts';

const resolving = (agents, server) => ({ ...adding(agents, { name: 'acme', ...server }), resolveCommand: true });
const written = async (box) =>
  Object.fromEntries((await examined(box)).entries.map(({ ref, server }) => [ref.agent, server]));

test('a command stays as given where the agent is known to have the shell’s PATH', async () => {
  const box = sandbox();
  const uvx = box.command('uvx', '');
  const asGiven = ['claude-code', 'codex', 'vscode', 'zed', 'continue', 'cline', 'goose'];
  await perform(box, resolving([...asGiven, 'cursor', 'claude-desktop'], { command: 'uvx' }));
  const servers = Object.entries(await written(box));
  expect(servers.map(([, { command, env }]) => [command, env])).toEqual(
    servers.map(([id]) => [asGiven.includes(id) ? 'uvx' : uvx, {}]),
  );
  expect(await codesIn(box)).toEqual([]);
});

test('a command that only this terminal finds is written in full', async () => {
  const box = sandbox({}, { VIRTUAL_ENV: '$HOME/venv', PATH: '$HOME/venv/bin:$HOME/bin' });
  const python = box.command('venv/bin/python', '');
  box.command('python', '');
  await perform(box, resolving(['claude-code'], { command: 'python' }));
  expect((await written(box))['claude-code'].command).toBe(python);
});

test('a newer Node.js comes first on the whole PATH, or is started directly where an entry’s PATH cannot come first', async () => {
  const box = sandbox();
  const { old, current } = installNvm(box);
  box.env.PATH = `${old}:${box.at('.cargo/bin')}`;
  const task = resolving(['claude-code', 'vscode', 'continue'], {
    command: 'npx',
    args: ['-y', STDIO_SERVER, 'legacy'],
  });
  await perform(box, task);
  const servers = await written(box);
  expect(servers['claude-code'].env.PATH).toContain(`${current}:${box.env.PATH}:`);
  expect([servers.vscode.command, servers.continue.command]).toEqual([`${current}/node`, `${current}/node`]);
  expect((await testServer(hostOf(box), 'acme')).map(({ state }) => state)).toEqual(['working', 'working', 'working']);
  expect(logged(box, 'starts.log').map(({ env }) => env.STARTED_BY)).toEqual(['22', '22', '22']);
  expect((await examined(box)).checkup.servers.flatMap(({ marks }) => marks)).toEqual([]);
  box.env.PATH += ':/another/terminal';
  expect(Object.values((await perform(box, task)).states)).toEqual(['noop', 'noop', 'noop']);
});

test('a person’s own full path is the same server', async () => {
  const box = sandbox();
  box.write('.claude.json', config({ acme: { command: box.command('uvx', '') } }));
  expect((await perform(box, resolving(['claude-code'], { command: 'uvx' }))).states).toEqual({
    'claude-code': 'noop',
  });
});

test.each([
  ['vscode', 'servers', []],
  ['claude-code', 'mcpServers', ['error command-only-in-terminal']],
])('in %s, an entry’s PATH that lacks the command', async (agent, key, wanted) => {
  const box = sandbox({ [FILES[agent]]: config({ acme: { command: 'uvx', env: { PATH: '/other' } } }, key) });
  box.command('uvx', '');
  expect((await faultsIn(box)).map(({ finding }) => `${finding.severity} ${finding.code}`)).toEqual(wanted);
});

test.each([
  ['/opt/homebrew/bin', []],
  ['/Users/sam/.volta/bin', ['warning command-only-in-terminal']],
])('on a Mac, npx in %s is no error for Claude Desktop', async (folder, wanted) => {
  const entry = config({ acme: { command: 'npx' } });
  const files = {
    [`${folder}/npx`]: '',
    'Library/Application Support/Claude/claude_desktop_config.json': entry,
    '.cursor/mcp.json': entry,
  };
  const { findings } = await checkMachine(
    createMemoryHost({ platform: 'darwin', env: { PATH: `${folder}:/usr/bin` }, files }),
  );
  expect(
    findings.filter(({ severity }) => severity !== 'info').map(({ severity, code }) => `${severity} ${code}`),
  ).toEqual(wanted);
});

test.each([
  [
    FILES.vscode,
    config(
      { a: { command: '~/bin/uvx', cwd: '~', env: { A: null, B: 1 } }, b: { url: 'unix:///run/a.sock' } },
      'servers',
    ),
  ],
  ['.config/crush/crush.json', config({ a: { type: 'stdio', command: '~/bin/uvx' } }, 'mcp')],
  [FILES.zed, config({ a: { command: { path: 'uvx', args: [] } } }, 'context_servers')],
  [FILES.cursor, '{"mcpServers": {/* mine */ "a": {"command": "uvx acme --fast"},}}'],
  [
    '.config/goose/config.yaml',
    'extensions:\n  a: {type: stdio, cmd: uvx, args: [], env: {A: b}}\n  b: {type: streamable_http, uri: "https://a.test", headers: {A: "${B}"}}\n',
  ],
])('a valid entry in %s is no fault', async (file, text) => {
  const box = sandbox({ [file]: text });
  box.command('uvx', '');
  expect((await examined(box)).checkup.servers.length).toBeGreaterThan(0);
  expect(await codesIn(box)).toEqual([]);
});

test.each([
  ['zed', FILES.zed, config({ acme: { command: { path: 'uvx', args: [], env: { A: 'b' } } } }, 'context_servers')],
  ['goose', '.config/goose/config.yaml', 'extensions:\n  acme: {type: stdio, cmd: uvx, args: [], env: {A: b}}\n'],
])('an older spelling in %s can be edited and replaced', async (agent, file, text) => {
  const box = sandbox({ [file]: text });
  await perform(box, { kind: 'edit', name: 'acme', patch: { env: { C: 'd' } } });
  expect((await written(box))[agent].env).toEqual({ A: 'b', C: 'd' });
  await perform(box, adding([agent], { name: 'acme', command: 'uvx', env: { E: 'f' } }), { replace: true });
  expect((await written(box))[agent].env).toEqual({ E: 'f' });
  expect(box.read(file)).not.toContain('A');
});

test.each([
  ['kilo-code', '.kilo/kilo.jsonc', config({ a: { type: 'local', command: ['a'] } }, 'mcp')],
  ['opencode', '.opencode/opencode.json', config({ a: { type: 'local', command: ['a'] } }, 'mcp')],
  ['continue', '.continue/mcpServers/a.json', config({ a: { command: 'a' } })],
  ['github-copilot', '.github/mcp.json', config({ a: { command: 'a' } })],
  ['vscode', '../.vscode-server/data/User/mcp.json', config({ a: { command: 'a' } }, 'servers')],
])('%s’s servers in %s are listed', async (agent, file, text) => {
  const { servers } = (await examined(sandbox({ [`p/${file}`]: text, p: null }), { project: 'p' })).checkup;
  expect(servers).toMatchObject([{ agent, marks: [] }]);
});

test('the Store’s Python counts as installed, and a `cmd C:/` from Git Bash is named', async () => {
  const aliases = 'C:\\Users\\sam\\AppData\\Local\\Microsoft\\WindowsApps';
  const entries = { a: { command: 'python' }, b: { command: 'cmd', args: ['C:/', 'npx'] } };
  const files = { [`${aliases}\\python.exe`]: '', '.claude.json': config(entries) };
  const host = createMemoryHost({ platform: 'win32', env: { PATH: aliases }, files });
  const stat = (path) => (path.endsWith('python.exe') ? Promise.reject(systemError('EACCES')) : host.files.stat(path));
  const { findings } = await checkMachine({ ...host, files: { ...host.files, stat } });
  expect(findings.filter(({ server }) => server)).toMatchObject([
    { server: 'b', code: 'wrong-shape', fix: 'Correct it' },
  ]);
});

test.each([
  [{}, [{ code: 'command-not-found', severity: 'warning' }]],
  [{ '/Library/Developer/CommandLineTools': null }, []],
])('a Mac’s own python3, beside %j', async (tools, wanted) => {
  const files = { ...tools, '/usr/bin/python3': '', '.claude.json': config({ a: { command: 'python3' } }) };
  const { findings } = await checkMachine(createMemoryHost({ platform: 'darwin', env: { PATH: '/usr/bin' }, files }));
  expect(findings.filter(({ server }) => server)).toMatchObject(wanted);
});
