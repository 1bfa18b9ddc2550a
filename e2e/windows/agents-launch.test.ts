// Node's folder and the user's name both have a space, which cmd.exe cuts at.
import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { installAgents, runAgent } from './agents.ts';
import { createHome, installWithNode, NODE, NODE_FOLDER, NPM, serverSource } from './home.ts';
import { SYSTEM_FOLDER, startWine, type Wine } from './wine.ts';

const CLINE = '.cline/data/settings/cline_mcp_settings.json';
const ZOO = 'AppData/Roaming/Code/User/globalStorage/zoocodeorganization.zoo-code/settings/mcp_settings.json';
const SERVER = serverSource();

let wine: Wine;
let programs: ReturnType<typeof installWithNode>;
beforeAll(async () => {
  wine = await startWine();
  programs = installWithNode(wine);
});
afterAll(() => wine?.stop());

const newHome = (files = {}) => createHome(wine, programs.cli, files, 'Ann Marie');

async function homeWithServers(files = {}) {
  const home = newHome({ 'server.js': SERVER, ...files });
  await home.npmInstall('acme-mcp', SERVER);
  // The real npx.cmd prefers a global npm. This one is the server, since the real one takes seconds under Wine.
  home.write(`${NPM}/node_modules/npm/bin/npx-cli.js`, SERVER);
  home.write('.npmrc', `offline=true\nprefix=${home.at(NPM)}\n`);
  return home;
}

const toAgents = (agents) => [...agents.flatMap((id) => ['--agent', id]), '--yes'];
const add = (home, agents, ...command) => home.cli('add', 'acme', ...toAgents(agents), '--', ...command);
const entriesIn = (home, name) => JSON.parse(home.read(name)).mcpServers;
const fileWith = (acme) => JSON.stringify({ mcpServers: { acme } });
const outcomes = ({ results }) => results.map(({ state, problem }) => problem?.code ?? state);
const findingsIn = ({ findings }) => findings.map(({ agent, code }) => `${agent}: ${code}`).sort();

/** Cline's own 10 seconds are too few for Wine on a busy machine. */
const PATIENT = { timeout: 120 };

/**
 * The arguments of each server that started, by agent. Cline's command line is the real one. Its extension and Zoo Code
 * need an editor, so OpenCode is given their entries: all three use the MCP SDK, Zoo Code behind `cmd.exe /c`.
 */
async function startAll(home) {
  const forOpenCode = (agent, file, ...before) =>
    Object.entries(entriesIn(home, file)).map(([name, { command, args = [], env, cwd }]) => {
      const environment = { ...env, ACME_KEY: agent };
      return [
        agent + name,
        { type: 'local', command: [...before, command, ...args], environment, cwd, timeout: 120_000 },
      ];
    });
  const mcp = Object.fromEntries([...forOpenCode('extension', CLINE), ...forOpenCode('zoo', ZOO, 'cmd.exe', '/c')]);
  home.write('.config/opencode/opencode.json', JSON.stringify({ mcp }));
  const starts = [...(await runAgent(home, 'cline')).starts, ...(await runAgent(home, 'opencode')).starts];
  fs.rmSync(home.local('.config/opencode/opencode.json'));
  const argsIn = (agent) => starts.flatMap(({ key = 'cline', args }) => (key === agent ? [args] : [])).sort();
  return { cline: argsIn('cline'), extension: argsIn('extension'), zoo: argsIn('zoo') };
}

const inAll = (...args) => ({ cline: args, extension: args, zoo: args });

describe('what add writes for Cline and Zoo Code starts there', () => {
  const everyKind = (home) => ({
    'batch-file-in-full': [home.at(`${NPM}/acme-mcp.cmd`)],
    'global-command': ['acme-mcp'],
    npx: ['npx'],
    'program-in-full': [NODE, home.at('server.js')],
    'script-in-the-home': ['node', home.at('server.js')],
  });
  const byName = () => ({ 'global-command': ['acme-mcp'], npx: ['npx'] });

  test.each([
    ['with Node.js and npm’s folder on PATH', everyKind, undefined],
    ['with neither on PATH', byName, SYSTEM_FOLDER],
  ])('%s', async (_, commandsIn, searchPath) => {
    const home = await homeWithServers();
    if (searchPath) home.variables.Path = searchPath;
    const commands = Object.entries(commandsIn(home));
    for (const [name, command] of commands) {
      const flags = [...toAgents(['cline', 'zoo-code']), '--start-timeout', '120'];
      expect(outcomes(await home.cli('add', name, ...flags, '--', ...command, '-y', name))).toEqual([
        'applied',
        'applied',
      ]);
    }
    expect(await startAll(home)).toEqual(inAll(...commands.map(([name]) => ['-y', name])));
  });

  test('and an argument that cmd.exe would run is refused', async () => {
    const home = await homeWithServers();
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
  const installClineCli = (home) => installAgents(home, ['cline']);

  test('npx as node.exe and its script does not start, and is found and cured', { tags: ['slow'] }, async () => {
    const old = { command: NODE, args: [`${NODE_FOLDER}\\node_modules\\npm\\bin\\npx-cli.js`, '-y', 'acme-mcp'] };
    const home = await homeWithServers({
      ...EXTENSIONS,
      [CLINE]: fileWith({ ...old, ...PATIENT }),
      [ZOO]: fileWith(old),
    });
    expect(findingsIn(await home.cli('doctor'))).toEqual(['zoo-code: split-at-space']);
    await installClineCli(home);
    expect(findingsIn(await home.cli('doctor'))).toEqual(['cline: split-at-space', 'zoo-code: split-at-space']);
    // This is the real npx, which keeps its arguments to itself.
    expect(await startAll(home)).toEqual({ cline: [], extension: [[]], zoo: [] });

    await home.cli('doctor', '--fix', '--yes');
    expect(await startAll(home)).toEqual(inAll(['-y', 'acme-mcp']));
    expect(await home.cli('doctor', '--start-servers', '--agent', 'cline', '--agent', 'zoo-code')).toMatchObject({
      code: 0,
      // Cline's log still has the first start.
      findings: [{ agent: 'cline', code: 'failed-in-agent', severity: 'info' }],
      tests: [{ state: 'working' }, { state: 'working' }],
    });
  });

  test('a script’s path with a space and a shim without Node.js are cured, and an entry keeps its folder', async () => {
    const home = await homeWithServers({ ...EXTENSIONS, work: null });
    home.variables.Path = `${SYSTEM_FOLDER};${home.at(NPM)}`;
    await installClineCli(home);
    const acme = { command: 'node', args: [home.at('server.js')], env: { PATH: NODE_FOLDER }, ...PATIENT };
    const placed = { ...acme, command: NODE, cwd: home.at('work') };
    home.write(CLINE, JSON.stringify({ mcpServers: { acme, placed } }));
    home.write(ZOO, fileWith({ command: 'acme-mcp' }));
    expect(findingsIn(await home.cli('doctor'))).toEqual([
      'cline: split-at-space',
      'cline: split-at-space',
      'zoo-code: command-only-in-terminal',
    ]);

    await home.cli('doctor', '--fix', '--yes');
    // The entry with a folder of its own stays cut in Cline's command line.
    expect(await startAll(home)).toEqual({ ...inAll([]), extension: [[], []] });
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
    const home = newHome({ [USUAL]: '{}', ...files });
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
    ['HKCU', JSON.stringify({ note: 'Łódź', ...JSON.parse(denying('acme')) }, null, 2), ['REG_DWORD', '0'], BLOCKED],
    ['HKLM', denying('other'), ['REG_DWORD', '1'], 'applied'],
  ])('%s with %s and %j: %s', async (hive, settings, [type, isEnabled], expected) => {
    async function set(product, name, kind, value) {
      const key = `${hive}\\SOFTWARE\\Policies\\${product}`;
      await wine.reg('add', key, '/v', name, '/t', kind, '/d', value, '/f');
      onTestFinished(() => wine.reg('delete', key, '/f'));
    }
    await set('ClaudeCode', 'Settings', 'REG_SZ', settings);
    await set('Claude', 'isLocalDevMcpEnabled', type, isEnabled);

    const { results, files } = await add(newHome(), ['claude-code', 'claude-desktop', 'cursor'], NODE);
    const byAgent = Object.fromEntries(results.map(({ agent, state, problem }) => [agent, problem?.code ?? state]));
    expect(byAgent).toEqual({ 'claude-code': expected, 'claude-desktop': expected, cursor: 'applied' });
    expect(files).toHaveLength(expected === BLOCKED ? 1 : 3);
  });
});
