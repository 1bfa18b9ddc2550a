// Node's folder and the user's name both have a space, which cmd.exe cuts at.
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../support/sandbox.ts';
import { NODE, NODE_FOLDER, NPM, onDriveZ, startWindows } from './wine.ts';

const CLINE = '.cline/data/settings/cline_mcp_settings.json';
const ZOO = 'AppData/Roaming/Code/User/globalStorage/zoocodeorganization.zoo-code/settings/mcp_settings.json';
const START_AS_AGENT = onDriveZ(path.join(ROOT, 'e2e/windows/start-as-agent.mjs'));
const SYSTEM_FOLDER = 'C:\\windows\\system32';

const SERVER = `require('readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const serverInfo = { name: 'acme', version: '1', args: process.argv.slice(2) };
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
    'tools/list': { tools: [{ name: 'echo', inputSchema: { type: 'object' } }] },
  }[method];
  const answer = result ? { result } : { error: { code: -32601, message: 'No such method' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
});`;

let windows: Awaited<ReturnType<typeof startWindows>>;
beforeAll(async () => {
  windows = await startWindows();
});
afterAll(() => windows?.stop());

async function createHome(files = {}) {
  const home = windows.createHome({ 'server.js': SERVER, ...files }, 'Ann Marie');
  await home.npmInstall('acme-mcp', SERVER);
  // npm's shim leaves its batch file by a jump that fails, and Wine's cmd.exe then drops the rest of the line.
  const shim = `${NPM}/acme-mcp.cmd`;
  home.write(shim, home.read(shim).replace(/endLocal & goto .*? & /, ''));
  // The real npx.cmd prefers a global npm. This one is the server, since the real one takes ten seconds under Wine.
  home.write(`${NPM}/node_modules/npm/bin/npx-cli.js`, SERVER);
  home.write('.npmrc', `offline=true\nprefix=${home.at(NPM)}\n`);
  return home;
}

const add = (home, agents, ...command) =>
  home.cli('add', 'acme', ...agents.flatMap((id) => ['--agent', id]), '--yes', '--', ...command);
const entryIn = (home, name) => JSON.parse(home.read(name)).mcpServers.acme;
const fileWith = (acme) => JSON.stringify({ mcpServers: { acme } });
const outcomes = ({ results }) => results.map(({ state, problem }) => problem?.code ?? state);
const findingsIn = ({ findings }) => findings.map(({ agent, code }) => `${agent}: ${code}`).sort();

async function start(home, entries) {
  const { stdout, stderr } = await home.node([START_AS_AGENT], JSON.stringify(entries));
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

async function expectAllToStart(home, args) {
  const [cline, zoo] = [entryIn(home, CLINE), entryIn(home, ZOO)];
  const hello = { name: 'acme', version: '1', args };
  const answers = await start(home, { clineCli: cline, clineExtension: cline, zoo });
  expect(answers).toEqual({ clineCli: hello, clineExtension: hello, zoo: hello });
}

describe('what add writes for Cline and Zoo Code starts there', () => {
  const ARGS = ['-y', 'acme-mcp'];
  test.each([
    ['npx', () => ['npx']],
    ['npx, with Node.js not on PATH', () => ['npx'], SYSTEM_FOLDER],
    ['a global command', () => ['acme-mcp']],
    ['a global command, with neither it nor Node.js on PATH', () => ['acme-mcp'], SYSTEM_FOLDER],
    ['a script in the home', (home) => ['node', home.at('server.js')]],
    ['a program in full', (home) => [NODE, home.at('server.js')]],
    ['a batch file in full', (home) => [home.at(`${NPM}/acme-mcp.cmd`)]],
  ])('%s', async (_, commandIn, searchPath = undefined) => {
    const home = await createHome();
    if (searchPath) home.variables.Path = searchPath;
    expect(outcomes(await add(home, ['cline', 'zoo-code'], ...commandIn(home), ...ARGS))).toEqual([
      'applied',
      'applied',
    ]);
    await expectAllToStart(home, ARGS);
  });

  test('and an argument that cmd.exe would run is refused', async () => {
    const home = await createHome();
    const added = await add(home, ['cline', 'zoo-code'], 'npx', 'a&b');
    expect(outcomes(added)).toEqual(['value-would-change', 'value-would-change']);
    expect([home.exists(CLINE), home.exists(ZOO)]).toEqual([false, false]);
  });
});

describe('doctor', () => {
  const EXTENSIONS = {
    '.vscode/extensions/saoudrizwan.claude-dev-3.0.0': null,
    '.vscode/extensions/zoocodeorganization.zoo-code-3.0.0': null,
  };
  const installClineCli = (home) => home.npmInstall('cline', `console.log('3.0.76')`);

  test('npx as node.exe and its script does not start, and is found and cured', async () => {
    const old = { command: NODE, args: [`${NODE_FOLDER}\\node_modules\\npm\\bin\\npx-cli.js`, '-y', 'acme-mcp'] };
    const home = await createHome({ ...EXTENSIONS, [CLINE]: fileWith(old), [ZOO]: fileWith(old) });
    const cut = { failed: expect.stringContaining('internal or external command') };
    expect(await start(home, { clineCli: old, zoo: old })).toEqual({ clineCli: cut, zoo: cut });

    expect(findingsIn(await home.cli('doctor'))).toEqual(['zoo-code: split-at-space']);
    await installClineCli(home);
    expect(findingsIn(await home.cli('doctor'))).toEqual(['cline: split-at-space', 'zoo-code: split-at-space']);

    await home.cli('doctor', '--fix', '--yes');
    await expectAllToStart(home, ['-y', 'acme-mcp']);
    expect(await home.cli('doctor', '--start-servers')).toMatchObject({
      code: 0,
      findings: [],
      tests: [{ state: 'working' }, { state: 'working' }],
    });
  });

  test('a script’s path with a space and a shim without Node.js are cured, and an entry keeps its folder', async () => {
    const home = await createHome({ ...EXTENSIONS, work: null });
    await installClineCli(home);
    home.variables.Path = `${SYSTEM_FOLDER};${home.at(NPM)}`;
    const acme = { command: 'node', args: [home.at('server.js')], env: { PATH: NODE_FOLDER } };
    const placed = { ...acme, command: NODE, cwd: home.at('work') };
    home.write(CLINE, JSON.stringify({ mcpServers: { acme, placed } }));
    home.write(ZOO, fileWith({ command: 'acme-mcp' }));
    expect(findingsIn(await home.cli('doctor'))).toEqual([
      'cline: split-at-space',
      'cline: split-at-space',
      'zoo-code: command-only-in-terminal',
    ]);

    await home.cli('doctor', '--fix', '--yes');
    await expectAllToStart(home, []);
    expect(JSON.parse(home.read(CLINE)).mcpServers.placed).toMatchObject({ args: placed.args, cwd: placed.cwd });
  });
});

describe('Claude Desktop’s file', () => {
  const FILE = 'claude_desktop_config.json';
  const USUAL = `AppData/Roaming/Claude/${FILE}`;
  const PACKAGE = 'AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude';
  const SECOND = 'AppData/Local/Packages/AnthropicPBC.Claude_fnn82j28hfe8t/LocalCache/Roaming/Claude';
  const MOVED = 'AppData/Local/Claude-Data/claude_pzs8sxrjxfjjc';
  const THIRD_PARTY = 'AppData/Local/Claude-3p';

  test.each([
    ['packaged and moved', { [MOVED]: null, [`${PACKAGE}/${FILE}`]: '{}' }, [`${MOVED}/${FILE}`]],
    ['packaged, with no file of its own', { [PACKAGE]: null }, [USUAL]],
    ['the second package', { [`${SECOND}/${FILE}`]: '{}' }, [`${SECOND}/${FILE}`]],
    ['a third-party provider', { [THIRD_PARTY]: null }, [USUAL, `${THIRD_PARTY}/${FILE}`]],
  ])('%s', async (_, files, expected) => {
    const home = windows.createHome({ [USUAL]: '{}', ...files });
    await add(home, ['claude-desktop'], NODE);
    const known = new Set([USUAL, ...Object.keys(files).filter((name) => name.endsWith(FILE)), ...expected]);
    expect([...known].filter((name) => home.read(name).includes('acme'))).toEqual(expected);
  });
});

describe('policy in the registry', () => {
  const denying = (serverName) => JSON.stringify({ deniedMcpServers: [{ serverName }] });
  const BLOCKED = 'blocked-by-policy';

  test.each([
    ['HKCU', denying('acme'), ['REG_DWORD', '0'], BLOCKED],
    ['HKLM', denying('acme'), ['REG_SZ', 'false'], BLOCKED],
    ['HKLM', denying('other'), ['REG_DWORD', '1'], 'applied'],
  ])('%s with %s and %j: %s', async (hive, settings, [type, isEnabled], expected) => {
    async function set(product, name, kind, value) {
      const key = `${hive}\\SOFTWARE\\Policies\\${product}`;
      await windows.reg('add', key, '/v', name, '/t', kind, '/d', value, '/f');
      onTestFinished(() => windows.reg('delete', key, '/f'));
    }
    await set('ClaudeCode', 'Settings', 'REG_SZ', settings);
    await set('Claude', 'isLocalDevMcpEnabled', type, isEnabled);

    const { results, files } = await add(windows.createHome(), ['claude-code', 'claude-desktop', 'cursor'], NODE);
    const byAgent = Object.fromEntries(results.map(({ agent, state, problem }) => [agent, problem?.code ?? state]));
    expect(byAgent).toEqual({ 'claude-code': expected, 'claude-desktop': expected, cursor: 'applied' });
    expect(files).toHaveLength(expected === BLOCKED ? 1 : 3);
  });
});
