// The file that an agent really reads, when that is not its usual one.
import { expect, test } from 'vitest';
import { locateFiles } from '../inventory/locate.ts';
import { planAdd, planRemove } from '../operations/one-task.ts';
import { createMemoryHost, type MemoryMachine } from '../testing/memory-host.ts';
import { selectAgents } from './catalog.ts';

const SERVER = { name: 'demo', command: 'serve' };
const HOLDS = '{"mcpServers":{"demo":{"command":"serve"}}}';
const OPENCODE_HOLDS = '{"mcp":{"demo":{"type":"local","command":["serve"]}}}';
const CODE = '.config/Code/User';
const FLATPAK_CODE = '.var/app/com.visualstudio.code/config/Code/User';
const RAN = 'globalStorage/state.vscdb';
const MSIX = 'AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude';
const CLINE = '.cline/data/settings/cline_mcp_settings.json';
const CLINE_LEGACY = 'globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json';
const ZOO = 'globalStorage/zoocodeorganization.zoo-code/settings/mcp_settings.json';
const ZOO_EXTENSION = 'extensions/zoocodeorganization.zoo-code-3.0.0';

const short = (host, path) => path.replace(host.home, '').replaceAll('\\', '/').replace(/^\//, '');
const present = (...paths) => ({ files: Object.fromEntries(paths.map((path) => [path, '{}'])) });

const DESKTOP = 'claude_desktop_config.json';
const ROAMING = 'AppData/Roaming/Claude';
const MOVED = 'AppData/Local/Claude-Data/claude_pzs8sxrjxfjjc';
const SECOND = 'AppData/Local/Packages/AnthropicPBC.Claude_fnn82j28hfe8t/LocalCache/Roaming/Claude';
const onWindows = (...paths: string[]) => ({
  platform: 'win32',
  files: Object.fromEntries(paths.map((path) => [path, '{}'])),
});

async function addedTo(id: string, machine: MemoryMachine) {
  const host = createMemoryHost(machine);
  const { files } = await planAdd(host, SERVER, { agents: [id] });
  return files.map(({ path }) => short(host, path));
}

test.each([
  ['claude-code', 'CLAUDE_CONFIG_DIR', 'o/.claude.json'],
  ['codex', 'CODEX_HOME', 'o/config.toml'],
  ['gemini-cli', 'GEMINI_CLI_HOME', 'o/.gemini/settings.json'],
  ['cline', 'CLINE_DIR', 'o/data/settings/cline_mcp_settings.json'],
  ['cline', 'CLINE_DATA_DIR', 'o/settings/cline_mcp_settings.json'],
  ['cline', 'CLINE_MCP_SETTINGS_PATH', 'o'],
  ['continue', 'CONTINUE_GLOBAL_DIR', 'o/config.yaml'],
  ['opencode', 'XDG_CONFIG_HOME', 'o/opencode/opencode.jsonc'],
  ['zed', 'FLATPAK_XDG_CONFIG_HOME', 'o/zed/settings.json'],
  ['vscode', 'VSCODE_PORTABLE', 'o/user-data/User/mcp.json'],
  ['vscode', 'VSCODE_APPDATA', 'o/Code/User/mcp.json'],
  ['vscode-insiders', 'VSCODE_APPDATA', 'o/Code - Insiders/User/mcp.json'],
  ['grok', 'GROK_HOME', 'o/config.toml'],
  ['pi', 'PI_CODING_AGENT_DIR', 'o/mcp.json'],
  ['deepseek-harness', 'DSH_HOME', 'o/cordis.patch.yml'],
  ['github-copilot', 'COPILOT_HOME', 'o/mcp-config.json'],
  ['qwen-code', 'QWEN_HOME', 'o/settings.json'],
  ['kiro', 'KIRO_HOME', 'o/settings/mcp.json'],
  ['antigravity', 'ANTIGRAVITY_GEMINI_DIR', 'o/config/mcp_config.json'],
  ['hermes', 'HERMES_HOME', 'o/config.yaml'],
  ['crush', 'CRUSH_GLOBAL_CONFIG', 'o/crush.json'],
  ['goose', 'GOOSE_PATH_ROOT', 'o/config/config.yaml'],
  ['amp', 'AMP_SETTINGS_FILE', 'o'],
  ['amp', 'XDG_CONFIG_HOME', 'o/amp/settings.json'],
  ['kimi-code-cli', 'KIMI_CODE_HOME', 'o/mcp.json'],
  ['qoder', 'QODER_CONFIG_DIR', 'o/settings.json'],
  ['codebuddy', 'CODEBUDDY_CONFIG_DIR', 'o/.mcp.json'],
  ['junie', 'JUNIE_HOME', 'o/mcp/mcp.json'],
  ['openhands', 'OPENHANDS_PERSISTENCE_DIR', 'o/mcp.json'],
  ['openclaw', 'OPENCLAW_CONFIG_PATH', 'o'],
  ['openclaw', 'OPENCLAW_STATE_DIR', 'o/openclaw.json'],
  ['openclaw', 'OPENCLAW_HOME', 'o/.openclaw/openclaw.json'],
])('%s follows %s, and says so', async (id, variable, path) => {
  const { files } = await planAdd(createMemoryHost({ env: { [variable]: '/home/sam/o' } }), SERVER, { agents: [id] });
  expect(files).toMatchObject([{ path: `/home/sam/${path}`, why: expect.stringContaining(variable) }]);
});

const profiles = JSON.stringify({
  userDataProfiles: [
    { name: 'Work', location: '-1a2b' },
    { name: 'Shares', location: '3c4d', useDefaultFlags: { mcp: true } },
    { name: 'Outside', location: '../../x' },
  ],
});

test.each<[string, string, MemoryMachine, string[]]>([
  [
    'claude-desktop',
    'the MSIX build and a file of its own',
    onWindows(`${MSIX}/${DESKTOP}`, `${ROAMING}/${DESKTOP}`),
    [`${MSIX}/${DESKTOP}`],
  ],
  // A new file in the package's folder would hide all of the user's servers.
  [
    'claude-desktop',
    'the MSIX build and no file of its own',
    onWindows(`${MSIX}/Local State`, `${ROAMING}/${DESKTOP}`),
    [`${ROAMING}/${DESKTOP}`],
  ],
  [
    'claude-desktop',
    'its data moved',
    onWindows(`${MOVED}/Local State`, `${MSIX}/${DESKTOP}`, `${ROAMING}/${DESKTOP}`),
    [`${MOVED}/${DESKTOP}`],
  ],
  [
    'claude-desktop',
    'the second package',
    onWindows(`${SECOND}/${DESKTOP}`, `${ROAMING}/${DESKTOP}`),
    [`${SECOND}/${DESKTOP}`],
  ],
  [
    'claude-desktop',
    'a third-party provider, whose folder has moved',
    onWindows('AppData/Local/Claude-3p/config.json', `AppData/Roaming/Claude-3p/${DESKTOP}`),
    [`${ROAMING}/${DESKTOP}`, `AppData/Local/Claude-3p/${DESKTOP}`],
  ],
  [
    'claude-desktop',
    'an MSIX package without its own folder',
    { platform: 'win32', files: { 'AppData/Local/Packages/Claude_pzs8sxrjxfjjc': null } },
    ['AppData/Roaming/Claude/claude_desktop_config.json'],
  ],
  [
    'claude-desktop',
    'a folder for third-party providers',
    { files: { '.config/Claude-3p': null } },
    ['.config/Claude/claude_desktop_config.json', '.config/Claude-3p/claude_desktop_config.json'],
  ],
  ['claude-code', 'the older file', present('.claude/.config.json', '.claude.json'), ['.claude/.config.json']],
  ['opencode', 'only config.json', present('.config/opencode/config.json'), ['.config/opencode/config.json']],
  [
    'opencode',
    'two files',
    present('.config/opencode/opencode.json', '.config/opencode/opencode.jsonc'),
    ['.config/opencode/opencode.jsonc'],
  ],
  [
    'opencode',
    'the name in a lower file',
    { files: { '.config/opencode/opencode.jsonc': '{}', '.config/opencode/config.json': OPENCODE_HOLDS } },
    ['.config/opencode/config.json'],
  ],
  ['opencode', 'a further layer', { env: { OPENCODE_CONFIG_DIR: '/o' } }, ['.config/opencode/opencode.jsonc']],
  ['cline', 'the extension’s older file', present(`${CODE}/${CLINE_LEGACY}`), [CLINE, `${CODE}/${CLINE_LEGACY}`]],
  ['cline', 'the file that its docs name', present('.cline/mcp.json'), [CLINE]],
  ['continue', 'only config.json', present('.continue/config.json'), ['.continue/mcpServers/demo.json']],
  ['continue', 'both files', present('.continue/config.json', '.continue/config.yaml'), ['.continue/config.yaml']],
  [
    'continue',
    'the server in a block file',
    { files: { '.continue/mcpServers/demo.yaml': 'mcpServers:\n  - name: demo\n    command: serve\n' } },
    ['.continue/mcpServers/demo.yaml'],
  ],
  ['windsurf', 'Devin’s file', present('.config/devin/mcp_config.json'), ['.config/devin/mcp_config.json']],
  [
    'windsurf',
    'Devin’s file on Windows',
    { platform: 'win32', ...present('AppData/Roaming/devin/mcp_config.json') },
    ['AppData/Roaming/devin/mcp_config.json'],
  ],
  [
    'vscode',
    'profiles',
    {
      files: {
        [`${CODE}/${RAN}`]: '',
        [`${CODE}/globalStorage/storage.json`]: profiles,
        [`${CODE}/profiles/-1a2b`]: null,
        [`${CODE}/profiles/3c4d`]: null,
        '.config/Code/x': null,
      },
    },
    [`${CODE}/mcp.json`, `${CODE}/profiles/-1a2b/mcp.json`],
  ],
  ['vscode', 'only the Flatpak', present(`${FLATPAK_CODE}/${RAN}`), [`${FLATPAK_CODE}/mcp.json`]],
  [
    'vscode',
    'both builds',
    present(`${CODE}/${RAN}`, `${FLATPAK_CODE}/${RAN}`),
    [`${CODE}/mcp.json`, `${FLATPAK_CODE}/mcp.json`],
  ],
  [
    'zed',
    'only the Flatpak',
    present('.var/app/dev.zed.Zed/data/zed/db'),
    ['.var/app/dev.zed.Zed/config/zed/settings.json'],
  ],
  ['zed', 'XDG on macOS', { platform: 'darwin', env: { XDG_CONFIG_HOME: '/o' } }, ['.config/zed/settings.json']],
  [
    'zoo-code',
    'the extension in Cursor',
    present(`.cursor/${ZOO_EXTENSION}`, `.config/Cursor/User/${RAN}`),
    [`.config/Cursor/User/${ZOO}`],
  ],
  ['zoo-code', 'a Cursor that never ran', present(`.cursor/${ZOO_EXTENSION}`), [`${CODE}/${ZOO}`]],
  [
    'zoo-code',
    'its own storage folder',
    {
      files: {
        [`.vscode/${ZOO_EXTENSION}`]: null,
        [`${CODE}/settings.json`]: '{ // mine\n"zoo-code.customStoragePath": "/home/sam/zoo" }',
      },
    },
    ['zoo/settings/mcp_settings.json'],
  ],
  [
    'zoo-code',
    'Roo Code',
    present('.vscode/extensions/rooveterinaryinc.roo-cline-3.0.0'),
    [`${CODE}/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json`],
  ],
  [
    'antigravity',
    'the older file',
    present('.gemini/antigravity/mcp_config.json'),
    ['.gemini/config/mcp_config.json', '.gemini/antigravity/mcp_config.json'],
  ],
  ['amp', 'settings.jsonc', present('.config/amp/settings.jsonc'), ['.config/amp/settings.jsonc']],
  ['kimi-code-cli', 'the older kimi-cli', present('.kimi/sessions'), ['.kimi-code/mcp.json', '.kimi/mcp.json']],
  ['codebuddy', 'an older file', present('.codebuddy.json'), ['.codebuddy.json']],
  ['trae', 'the China build', present(`.config/Trae CN/User/${RAN}`), ['.config/Trae CN/User/mcp.json']],
  ['lm-studio', 'a pointer', { files: { '.lmstudio-home-pointer': '/home/sam/models\n' } }, ['models/mcp.json']],
  ['lm-studio', 'a blank pointer', { files: { '.lmstudio-home-pointer': '' } }, ['.lmstudio/mcp.json']],
  ['lm-studio', 'the older folder', { files: { '.cache/lm-studio': null } }, ['.cache/lm-studio/mcp.json']],
])('%s with %s', async (id, _, machine, paths) => {
  expect(await addedTo(id, machine)).toEqual(paths);
});

test.each<[string, MemoryMachine['platform'], string, string[]]>([
  [
    'claude-desktop',
    'win32',
    HOLDS,
    [`${MSIX}/claude_desktop_config.json`, 'AppData/Roaming/Claude/claude_desktop_config.json'],
  ],
  ['claude-code', 'linux', HOLDS, ['.claude/.config.json', '.claude.json']],
  ['opencode', 'linux', OPENCODE_HOLDS, ['.config/opencode/opencode.json', '.config/opencode/config.json']],
  ['cline', 'linux', HOLDS, [CLINE, `${CODE}/${CLINE_LEGACY}`, `.config/Cursor/User/${CLINE_LEGACY}`]],
  ['windsurf', 'linux', HOLDS, ['.config/devin/mcp_config.json', '.codeium/windsurf/mcp_config.json']],
  ['zoo-code', 'linux', HOLDS, [`${CODE}/${ZOO}`, `.config/Cursor/User/${ZOO}`]],
  ['vscode', 'linux', HOLDS.replace('mcpServers', 'servers'), [`${CODE}/mcp.json`, `${FLATPAK_CODE}/mcp.json`]],
  ['codebuddy', 'linux', HOLDS, ['.codebuddy/.mcp.json', '.codebuddy/mcp.json', '.codebuddy.json']],
])('a removal from %s looks in all of its files', async (id, platform, content, paths) => {
  const host = createMemoryHost({ platform, files: Object.fromEntries(paths.map((path) => [path, content])) });
  const { files } = await planRemove(host, SERVER, { agents: [id] });
  expect(files.map(({ path, state }) => [short(host, path), state])).toEqual(paths.map((path) => [path, 'ready']));
});

test('without a name, all of Continue’s block files are listed', async () => {
  const host = createMemoryHost(present('.continue/mcpServers/a.yaml', '.continue/mcpServers/b.json'));
  const found = await locateFiles(host, selectAgents({ agents: ['continue'] })[0], {});
  expect(found.ok && found.value.map(({ path, role }) => [short(host, path), role])).toEqual([
    ['.continue/config.yaml', 'chosen'],
    ['.continue/mcpServers/a.yaml', 'merged'],
    ['.continue/mcpServers/b.json', 'merged'],
  ]);
});

test.each([
  ['{\n  // mine\n  "gateway": { "port": 1, },\n}\n', { state: 'ready' }],
  [
    "{\n  gateway: { mode: 'local' },\n}\n",
    { state: 'refused', problem: { code: 'json5-not-edited', line: 2 }, snippet: expect.stringContaining('"demo"') },
  ],
])('OpenClaw’s JSON5 is edited only where it is also JSON with comments: %j', async (content, outcome) => {
  const host = createMemoryHost({ files: { '.openclaw/openclaw.json': content } });
  expect((await planAdd(host, SERVER, { agents: ['openclaw'] })).files).toMatchObject([outcome]);
});
