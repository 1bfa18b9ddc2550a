import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { config } from '../../../e2e/servers/servers.ts';
import { add, hostOf, remove, undo } from '../../../e2e/support/changes.ts';
import { codesIn, examined, faultsIn, installNvm, planFirstRepair } from '../../../e2e/support/checkups.ts';
import { FILES } from '../../../e2e/support/home.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { listAgents } from '../catalog/catalog.ts';
import { readLoginEnvironment } from '../host/login-shell.ts';
import { systemError } from '../host/node-files.ts';
import { portableEntry } from '../inventory/portable.ts';
import { applyPlan } from '../operations/apply.ts';
import { planAdd } from '../operations/one-task.ts';
import { orThrow } from '../problem.ts';
import { createMemoryHost } from '../testing/memory-host.ts';
import { checkMachine, examine } from './checkup.ts';

const GOOSE = '.config/goose/config.yaml';
const SH = { command: '/bin/sh', args: [] };
const CAT = { command: '/bin/cat', args: [] };
const cursor = (entry) => ({ [FILES.cursor]: config({ acme: entry }) });
const desktop = (entry) => ({ [FILES['claude-desktop']]: config({ acme: entry }) });

/** A home whose system folders hold the usual runtimes. */
function machine(files, variables = {}) {
  const box = sandbox(files, variables);
  for (const name of ['npx', 'uvx', 'docker']) box.command(`../system/usr/bin/${name}`, 'exit 1');
  box.env.PATH += `:${box.at('../system/usr/bin')}`;
  return box;
}

test.each([
  ['config-unreadable', { [FILES.cursor]: '{“mcpServers”: {}}' }, /curly.*line 1, column 2/i],
  ['config-unreadable', { [FILES.codex]: 'a = 1\na = 2\n' }, /line 2/],
  ['config-not-checked', { '.openclaw/openclaw.json': '{mcp: {}}' }, /JSON5/],
  ['config-empty', { [FILES.cursor]: '\n' }, /empty/],
  ['config-not-read', { [FILES.vscode]: config({ acme: SH }) }, /under “mcpServers”/],
  ['wrong-shape', desktop({ url: 'https://example.com/mcp' }), /Connectors/],
  ['wrong-shape', cursor('npx acme'), /not in a form/],
  ['command-not-found', cursor({ command: 'bunx' }), /Install Bun/],
  ['command-not-found', desktop({ command: 'node "/opt/My App/s.js"' }), /the rest as arguments/],
  [
    'command-not-executable',
    { '.warp/.mcp.json': config({ acme: { command: './tool', args: [] } }), tool: '' },
    /permission/,
  ],
  ['script-not-found', cursor({ command: 'npx', args: ['/gone/server.js'] }), /\/gone\/server\.js/],
  ['placeholder-unfilled', cursor({ ...CAT, env: { KEY: '<your key>' } }), /variable KEY/],
  ['placeholder-unfilled', cursor({ ...CAT, args: ['${user_config.proxy}'] }), /argument 1/],
  ['placeholder-unfilled', desktop({ ...CAT, env: { KEY: '${input:key}' } }), /variable KEY/],
  ['variable-unset', cursor({ ...CAT, env: { KEY: '${env:ACME_KEY}' } }), /ACME_KEY/],
  ['variable-not-expanded', desktop({ ...CAT, env: { KEY: '${ACME_KEY}' } }), /gets it as text/],
])('%s, case %#', async (code, files, words) => {
  const found = (await faultsIn(machine(files))).map(({ finding }) => finding);
  expect(found.map((finding) => finding.code)).toEqual([code]);
  expect(`${found[0].message} ${found[0].hint}`).toMatch(words);
});

test('temporary-path', async () => {
  const box = sandbox();
  box.write(FILES.cursor, config({ acme: { command: box.command('.mount_Acme12/acme', '') } }));
  expect(await codesIn(box)).toEqual(['temporary-path']);
});

test('agent-leftovers and competing-installs are information, and come last', async () => {
  const box = sandbox(cursor({ command: 'gone' }));
  box.command('codex', '');
  box.command('.local/bin/codex', '');
  const { findings } = (await examined(box)).checkup;
  expect(findings.map(({ severity, code, agent }) => `${severity} ${code} ${agent}`)).toEqual([
    'error command-not-found cursor',
    'info agent-leftovers cursor',
    'info competing-installs codex',
  ]);
});

test('agent-not-checked', async () => {
  const box = sandbox();
  box.command('codex', 'exit 7');
  expect(await codesIn(box, { versionProbe: true })).toEqual(['agent-not-checked']);
});

test('folder-unreadable', async () => {
  const host = createMemoryHost({ env: { PATH: '/locked' } });
  const list = (folder) => (folder === '/locked' ? Promise.reject(systemError('EACCES')) : host.files.list(folder));
  const { findings } = await checkMachine({ ...host, files: { ...host.files, list } });
  expect(findings).toMatchObject([{ code: 'folder-unreadable', path: '/locked' }]);
});

test('login-shell-failed', async () => {
  const host = createMemoryHost({ env: { SHELL: '/bin/zsh' } });
  const { checkup } = await examine(host, {}, { problems: [(await readLoginEnvironment(host)).problem] });
  expect(checkup.findings).toMatchObject([{ code: 'login-shell-failed', severity: 'warning' }]);
});

test.each([
  [{ command: '/home/sam/srv' }, [{ code: 'command-not-found', hint: expect.stringContaining('wsl.exe') }]],
  [{ command: 'wsl.exe', args: ['/home/sam/srv/main.py'] }, []],
])('on Windows, a server inside WSL as %j', async (entry, expected) => {
  const host = createMemoryHost({
    platform: 'win32',
    env: { PATH: 'C:\\Windows' },
    files: { ...cursor(entry), 'C:\\Windows\\wsl.exe': '' },
  });
  const { findings } = await checkMachine(host);
  expect(findings.filter(({ severity }) => severity !== 'info')).toMatchObject(expected);
});

describe('no false alarm', () => {
  const docker = {
    command: 'docker',
    args: ['run', '-i', '--rm', '-e', 'GITHUB_TOKEN', '-v', '/srv/a.js:/app/a.js', 'ghcr.io/github/github-mcp-server'],
    env: { GITHUB_TOKEN: 'made-up-123' },
  };
  const prompted = {
    github: { ...docker, type: 'stdio', env: { GITHUB_TOKEN: '${input:token}' } },
    docs: { type: 'http', url: 'https://${input:host}/mcp', headers: { Authorization: 'Bearer ${input:token}' } },
    own: { command: '${workspaceFolder}/bin/server', args: ['${config:acme.mode}'] },
  };

  test.each([
    ['docker', desktop(docker)],
    ['VS Code’s inputs', { [FILES.vscode]: JSON.stringify({ inputs: [{ id: 'token' }], servers: prompted }) }],
    ['VS Code’s empty file', { [FILES.vscode]: '' }],
    [
      'Zed',
      {
        [FILES.zed]: `// Zed settings\n{"theme": "One Dark", "context_servers": {
          "postgres": {"source": "extension", "enabled": true, "settings": {"database_url": "postgres://db"}},
          "time": {"source": "custom", "command": "uvx", "args": ["mcp-server-time"], "env": {}},},}`,
      },
    ],
    [
      'Goose’s built-ins and its keyring',
      {
        [GOOSE]: `GOOSE_PROVIDER: openai
extensions:
  developer: {type: builtin, name: developer, enabled: true}
  todo: {type: platform, name: todo, enabled: true}
  github: {type: stdio, name: github, cmd: npx, args: [github-mcp], envs: {}, env_keys: [GITHUB_TOKEN], enabled: true}\n`,
      },
    ],
    [
      'a bridge that fills in its own variable',
      desktop({ command: 'npx', args: ['mcp-remote', '--header', 'Authorization:${AUTH}'], env: { AUTH: 'a' } }),
    ],
    ['docker’s joined flags', desktop({ command: 'docker', args: ['run', '-iv', '/a:/b', 'acme', '-t'] })],
    ['a shell’s line', desktop({ command: '/bin/sh', args: ['-c', '/usr/bin/node /srv/a.js'] })],
    ['a whole line in Cursor', cursor({ command: '/bin/cat /srv/a.txt' })],
    ['a shell that does', desktop({ command: '/bin/sh', args: ['-c', 'exec ${HOME}/bin/acme'] })],
    [
      'Continue’s JSON, which is no template',
      { '.continue/mcpServers/a.json': config({ a: { ...CAT, args: ['${{ a }}', '${{ secrets.a }}'] } }) },
    ],
    [
      'Continue’s own secrets',
      { [FILES.continue]: 'mcpServers:\n  - {name: a, command: npx, env: {KEY: "${{ secrets.KEY }}"}}\n' },
    ],
    ['a default', { '.claude.json': config({ acme: { ...CAT, env: { MODE: '${MODE:-read}' } } }) }],
    ['a dead server that is off', { [FILES.codex]: '[mcp_servers.acme]\ncommand = "gone"\nenabled = false\n' }],
    ['an entry that only switches off', { [FILES.opencode]: config({ acme: { enabled: false } }, 'mcp') }],
  ])('%s', async (_, files) => {
    expect(await codesIn(machine(files))).toEqual([]);
  });

  test.each([undefined, 'project', '.'])('what we write for every agent, with the project %s', async (project) => {
    const box = machine({ project: null }, { ACME_KEY: 'made-up-123' });
    const agents = listAgents().map(({ id }) => id);
    for (const server of [
      { name: 'local', command: 'npx', args: ['-y', 'acme-mcp@1.2.3'], env: { MODE: 'read' } },
      {
        name: 'remote',
        url: 'https://example.com/mcp',
        headers: { Authorization: { fromEnv: 'ACME_KEY', prefix: 'Bearer ' } },
      },
    ]) {
      await applyPlan(hostOf(box), await planAdd(hostOf(box), server, { agents, project }));
    }
    box.command('claude', '');
    const { servers, findings } = (await examined(box, { project })).checkup;
    expect(servers.length).toBeGreaterThan(20);
    expect(findings.filter(({ severity, code }) => severity !== 'info' && code !== 'folder-not-trusted')).toEqual([]);
    expect(servers.filter(({ marks }) => marks.some((mark) => mark !== 'shadowed'))).toEqual([]);
  });

  test('a project’s file is judged for the agents that are here', async () => {
    const box = machine({ 'project/.vscode/mcp.json': config({ acme: { command: 'gone' } }, 'servers') });
    box.command('code', '');
    expect((await faultsIn(box, { project: 'project' })).map(({ finding }) => finding.agent)).toEqual(['vscode']);
  });
});

describe('a fix applies, cures the finding and can be undone', () => {
  const opencode = (entry, name = 'acme') => ({ [FILES.opencode]: config({ [name]: entry }, 'mcp') });

  async function fixAndUndo(box, code, file, consents = {}) {
    const before = box.read(file);
    const faults = await faultsIn(box);
    expect(faults.map(({ finding }) => finding.code)).toEqual([code]);
    const { results } = await applyPlan(hostOf(box), await planFirstRepair(box, {}, consents));
    expect(results.map(({ state }) => state)).toEqual(['applied']);
    expect(await codesIn(box)).toEqual([]);
    const after = box.read(file);
    await undo(box, consents);
    expect(box.read(file)).toBe(before);
    return after;
  }

  test.each([
    ['bom-rejected', { [FILES['gemini-cli']]: `\ufeff${config({ acme: SH })}` }, /^\{/],
    ['wrong-shape', opencode({ command: 'npx', args: ['s'] }), /"command": \["npx", "s"\]/],
    ['wrong-shape', opencode({ command: 'npx', args: ['s'] }, 'My Server'), /"My Server"/],
    ['wrong-shape', opencode({ type: 'local', command: ['npx'], env: { A: 'b' } }), /"environment"/],
    ['wrong-shape', { '.claude.json': config({ acme: { url: 'https://example.com/mcp' } }) }, /"type": "http"/],
    ['wrong-shape', { [FILES.zed]: config({ acme: { command: 'npx' } }, 'context_servers') }, /"args": \[\]/],
    ['config-not-read', { '.claude.json': '{}\n', '.claude/settings.json': config({ acme: SH }) }, /"acme"/],
    [
      'command-only-in-terminal',
      desktop({ command: 'acme', autoApprove: ['a'] }),
      /home\/bin\/acme"[\s\S]*autoApprove/,
    ],
  ])('%s, case %#', async (code, files, written) => {
    const box = machine(files);
    box.command('acme', '');
    expect(await fixAndUndo(box, code, Object.keys(files)[0])).toMatch(written);
  });

  test('a command that is not on PATH, in an entry with the agent’s own variables', async () => {
    const box = machine({
      [FILES.vscode]: config({ acme: { command: 'acme', env: { KEY: '${input:key}' } } }, 'servers'),
    });
    const command = box.command('.local/bin/acme', '');
    const { acme } = JSON.parse(await fixAndUndo(box, 'command-only-in-terminal', FILES.vscode)).servers;
    expect(acme).toEqual({ command, env: { KEY: '${input:key}' } });
  });

  test('old-node, for a program that was installed beside the old version', async () => {
    const box = machine({});
    const { old, current } = installNvm(box);
    const command = box.write(`${old}/acme`, '#!/usr/bin/env node\n', 0o755);
    box.write(FILES.cursor, config({ acme: { command, env: { PATH: old } } }));
    expect(await fixAndUndo(box, 'old-node', FILES.cursor)).toContain(`"${current}:${old}"`);
  });

  test.each([
    ['/own', '../system/usr/bin'],
    ['/own:${env:PATH}', '.volta/bin'],
  ])('a runtime that the entry’s own PATH %s lacks', async (PATH, folder) => {
    const box = machine({});
    box.command(`${folder}/node`, '');
    const command = box.write('acme', '#!/usr/bin/env node\n', 0o755);
    box.write(FILES.cursor, config({ acme: { command, env: { PATH } } }));
    expect(await fixAndUndo(box, 'command-only-in-terminal', FILES.cursor)).toContain(`"${box.at(folder)}:${PATH}"`);
  });

  test('entry-vanished, which is never put back unasked', async () => {
    const box = machine({});
    await add(box, 'cursor', { name: 'acme', ...SH });
    box.write(FILES.cursor, '{}\n');
    expect(await fixAndUndo(box, 'entry-vanished', FILES.cursor)).toContain('/bin/sh');
  });

  test.each([
    ['removed', (box) => remove(box, 'cursor')],
    ['undone', undo],
  ])('an entry that was %s has not vanished', async (_, takeOut) => {
    const box = machine({});
    await add(box, 'cursor');
    await takeOut(box);
    expect(await codesIn(box)).toEqual([]);
  });

  test('through a link, only with leave', async () => {
    const box = machine({ 'dotfiles/gemini.json': '\ufeff{}\n', '.gemini': null });
    fs.symlinkSync(box.at('dotfiles/gemini.json'), box.at(FILES['gemini-cli']));
    expect((await planFirstRepair(box)).steps).toMatchObject([{ problem: { code: 'symbolic-link' } }]);
    await fixAndUndo(box, 'bom-rejected', FILES['gemini-cli'], { followLinks: true });
  });
});

describe('copying a server', () => {
  async function copy(files, agent) {
    const box = machine(files);
    const server = portableEntry((await examined(box)).entries[0]);
    if (!server.ok) return server.problem.code;
    const { problem } = await add(box, agent, orThrow(server).server);
    return problem?.code ?? box.read(FILES[agent]);
  }
  const referring = cursor({ ...CAT, env: { ACME_KEY: '${env:ACME_KEY}' } });

  test.each([
    ['claude-code', '"${ACME_KEY}"'],
    ['opencode', '"{env:ACME_KEY}"'],
    ['codex', 'env_vars = ["ACME_KEY"]'],
  ])('to %s translates a reference', async (agent, text) => {
    expect(await copy(referring, agent)).toContain(text);
  });

  test.each([
    [referring, 'claude-desktop', 'reference-unsupported'],
    [cursor({ ...CAT, args: ['${workspaceFolder}'] }), 'zed', 'agent-specific-value'],
    [cursor({ url: 'https://example.com/?key=${env:KEY}' }), 'zed', 'agent-specific-value'],
    [cursor({ ...CAT, envFile: '.env' }), 'zed', 'agent-specific-value'],
    [desktop({ ...CAT, args: ['${HOME}'] }), 'claude-code', 'value-would-change'],
    [cursor({}), 'zed', 'wrong-shape'],
  ])('is refused in case %#', async (files, agent, code) => {
    expect(await copy(files, agent)).toBe(code);
  });
});
