import { expect, test } from 'vitest';
import { config } from '../../../e2e/servers/servers.ts';
import { hostOf, undo } from '../../../e2e/support/changes.ts';
import { codesIn, examined, faultsIn } from '../../../e2e/support/checkups.ts';
import { FILES, homeOf } from '../../../e2e/support/home.ts';
import { adding, perform } from '../../../e2e/support/tasks.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { applyPlan } from '../operations/apply.ts';
import { planRepairAll } from '../operations/checkup.ts';

const SH = { command: '/bin/sh' };
const URL = 'https://example.com/mcp';

async function fixAll(box, options = {}, between = () => undefined) {
  const examination = await examined(box, options);
  between();
  const plan = await planRepairAll(hostOf(box), examination);
  await applyPlan(hostOf(box), plan);
  return plan;
}

const entryIn = (box, file, key = 'mcpServers') => JSON.parse(box.read(file))[key].acme;

test.each([
  [
    'gemini-cli',
    { serverUrl: URL, excludeTools: ['drop'], timeout: 9 },
    { type: 'http', url: URL, excludeTools: ['drop'], timeout: 9 },
  ],
  [
    'claude-code',
    { ...SH, args: [8080], env: { ON: true }, note: 'x' },
    { ...SH, args: ['8080'], env: { ON: 'true' }, note: 'x' },
  ],
  ['claude-code', { cmd: '/bin/sh', cwd: '/' }, { ...SH, cwd: '/' }],
  [
    'opencode',
    { ...SH, args: ['a'], cwd: '/', enabled: false },
    { type: 'local', command: ['/bin/sh', 'a'], cwd: '/', enabled: false },
  ],
  ['opencode', { ...SH, disabled: true }, { type: 'local', command: ['/bin/sh'], disabled: true, enabled: false }],
  ['opencode', { type: 'local', command: ['/bin/sh'], args: ['a'] }, { type: 'local', command: ['/bin/sh', 'a'] }],
  [
    'claude-code',
    { command: 'docker', args: ['run', '-it', 'acme', '-t'] },
    { command: 'docker', args: ['run', '-i', 'acme', '-t'] },
  ],
  [
    'claude-code',
    { command: 'docker', args: ['run', '-d', '--rm', 'acme'] },
    { command: 'docker', args: ['run', '-i', '--rm', 'acme'] },
  ],
])('in %s, only what is wrong with %j changes', async (agent, entry, wanted) => {
  const key = agent === 'opencode' ? 'mcp' : 'mcpServers';
  const box = sandbox({ [FILES[agent]]: config({ acme: entry }, key) });
  box.command('docker', '');
  await fixAll(box);
  expect(entryIn(box, FILES[agent], key)).toEqual(wanted);
  expect(await codesIn(box)).toEqual([]);
});

test.each([
  ['[mcp_servers.acme]\ncommand = "/bin/sh"\nurl = "https://example.com"\n'],
  ['[mcp_servers.acme]\nurl = "https://example.com"\nenv = { KEY = "a" }\n'],
])('no repair is offered that would drop a value of %j', async (text) => {
  const faults = await faultsIn(sandbox({ [FILES.codex]: text }));
  expect(faults).toMatchObject([{ finding: { code: 'wrong-shape' }, repair: undefined }]);
});

test('a hand edit after the check is kept', async () => {
  const withKey = (key) => config({ acme: { serverUrl: URL, headers: { Key: key } } });
  const box = sandbox({ [FILES['gemini-cli']]: withKey('old') });
  await fixAll(box, {}, () => void box.write(FILES['gemini-cli'], withKey('new')));
  expect(entryIn(box, FILES['gemini-cli'])).toEqual({ type: 'http', url: URL, headers: { Key: 'new' } });
});

test.each(['~', '$HOME'])(
  '%s is written out where the agent does not expand it, but not in a shared file',
  async (home) => {
    const entry = { ...SH, args: [`${home}/server.js`, '~/notes'] };
    const box = sandbox({ 'server.js': 'a', '.claude.json': config({ acme: { ...entry, command: 'node' } }) });
    box.command('node', '');
    box.write('p/.mcp.json', config({ other: { ...entry, command: 'node' } }));
    box.command('claude', '');
    await fixAll(box, { project: 'p' });
    expect(entryIn(box, '.claude.json').args).toEqual([box.at('server.js'), '~/notes']);
    expect(await faultsIn(box, { project: 'p' })).toMatchObject([
      { finding: { code: 'tilde-not-expanded', server: 'other' } },
    ]);
  },
);

test.each([
  [
    FILES.vscode,
    '{\n  "mcpServers": {\n    // mine\n    "acme": {"command": "/bin/sh"}\n  }\n}\n',
    (text) => text.replace('mcpServers', 'servers'),
  ],
  [
    FILES.codex,
    '[mcpServers.acme] # mine\ncommand = "/bin/sh"\n[mcpServers.acme.env]\nA = "b"\n',
    (text) => text.replaceAll('mcpServers', 'mcp_servers'),
  ],
  [
    FILES.cursor,
    '{"mcpServers": {}, "acme": {"command": "/bin/sh"}}',
    () => '{"mcpServers": {"acme": {"command": "/bin/sh"}}}',
  ],
])('servers under the wrong key in %s are moved', async (file, text, wanted) => {
  const box = sandbox({ [file]: text });
  await fixAll(box);
  expect(box.read(file)).toBe(wanted(text));
  await undo(box);
  expect(box.read(file)).toBe(text);
});

test('a server in the wrong file moves with its own keys, and stays when the right file cannot be written', async () => {
  const entry = { ...SH, timeout: 5 };
  const box = sandbox({
    '.claude/settings.json': JSON.stringify({ model: 'a', mcpServers: { acme: entry } }),
    '.claude.json': '{"a": [',
  });
  await fixAll(box);
  expect(entryIn(box, '.claude/settings.json')).toEqual(entry);
  box.write('.claude.json', '{}');
  await fixAll(box);
  expect([entryIn(box, '.claude.json'), box.read('.claude/settings.json')]).toEqual([entry, '{"model":"a"}']);
});

test('a repair and the faults that it brings to light are one change, masked, and undone to the very bytes', async () => {
  const text =
    '{\n  // key: made-up-1\n  "servers": {\n    “acme”: {\n      "command": "/bin/sh"\n      "env": {“ID”: “made-up-2”, "N": 5,},\n    }\n  }\n}\n';
  const bytes = Buffer.from(`\ufeff${text}`, 'utf16le');
  const box = sandbox({ '.claude.json': bytes });
  const before = homeOf(box);
  const plan = await fixAll(box);
  expect(plan.steps).toHaveLength(1);
  expect(JSON.stringify(plan)).not.toContain('made-up');
  expect(entryIn(box, '.claude.json')).toEqual({ ...SH, env: { ID: 'made-up-2', N: '5' } });
  expect(await codesIn(box)).toEqual([]);
  expect(JSON.stringify(await undo(box))).not.toContain('made-up');
  expect(homeOf(box)).toEqual(before);
});

test('undoing a repair in a file that was edited since keeps the servers', async () => {
  const box = sandbox({ '.claude.json': '{"servers": {"acme": {"command": "/bin/sh", "env": {"N": 5}}},}' });
  await fixAll(box);
  box.write('.claude.json', box.read('.claude.json').replace('{', '{"theme": 1, '));
  await undo(box);
  expect(JSON.parse(box.read('.claude.json'))).toEqual({ theme: 1, mcpServers: { acme: { ...SH, env: { N: 5 } } } });
});

test('an addition offers the repair, and makes it only with leave', async () => {
  const text = '{\n  "a": 1\n  "b": 2\n}\n';
  const box = sandbox({ [FILES.cursor]: text });
  const task = adding(['cursor'], { name: 'acme', ...SH });
  expect((await perform(box, task)).plan.steps).toMatchObject([{ state: 'refused', canRepair: true }]);
  expect(box.read(FILES.cursor)).toBe(text);
  await perform(box, task, { repair: [box.at(FILES.cursor)] });
  expect(JSON.parse(box.read(FILES.cursor))).toMatchObject({ a: 1, b: 2, mcpServers: { acme: SH } });
});

test('“Repair all” leaves what may be meant: a comment that the agent may read, and an entry that was taken out', async () => {
  const box = sandbox({ '.codeium/windsurf/mcp_config.json': '// mine\n{}' });
  await perform(box, adding(['cursor'], { name: 'acme', ...SH }));
  box.write(FILES.cursor, '{}');
  expect((await faultsIn(box)).map(({ repair }) => repair.kind)).toEqual(['repair-file', 'put-back']);
  expect((await fixAll(box)).steps).toEqual([]);
});

test('a number is quoted as it was written, and what that brings to light is mended with it', async () => {
  const text =
    '{"mcpServers": {"acme": {"command": "node", "args": ["~/a.js"], "env": {"ID": 1234567890123456789, "V": 3.10}}}}';
  const box = sandbox({ '.claude.json': text, 'a.js': 'a' });
  box.command('node', '');
  await fixAll(box);
  expect(entryIn(box, '.claude.json')).toEqual({
    command: 'node',
    args: [box.at('a.js')],
    env: { ID: '1234567890123456789', V: '3.10' },
  });
});

test.each([
  ['a setting with an address', { [FILES.opencode]: '{"enterprise": {"url": "https://corp.test"}}' }],
  ['an entry that was parked', { [FILES.cursor]: JSON.stringify({ mcpServers: {}, _old: SH }) }],
  ['an entry that would be switched on', { [FILES.codex]: '[mcpServers.a]\ncommand = "/bin/sh"\ndisabled = true\n' }],
  ['the same in another file', { '.claude/mcp.json': config({ a: { ...SH, disabled: true } }) }],
  [
    'a number that would be rounded',
    { '.claude/mcp.json': '{"mcpServers": {"a": {"command": "/bin/sh", "id": 1234567890123456789}}}' },
  ],
  [
    'two of one name',
    { '.claude/mcp.json': config({ a: SH }), '.claude/.mcp.json': config({ a: { type: 'http', url: URL } }) },
  ],
  [
    'a denied command',
    {
      '.claude.json': config({ a: { command: '~/a' } }),
      '.claude/settings.json': '{"deniedMcpServers": [{"serverCommand": ["~/a"]}]}',
    },
  ],
  [
    'a command that would become denied',
    {
      '.claude.json': config({ a: { command: '~/a' } }),
      '.claude/settings.json': '{"deniedMcpServers": [{"serverCommand": ["${HOME}/a"]}]}',
    },
  ],
])('“Repair all” leaves %s', async (_, files) => {
  expect((await fixAll(sandbox(files))).steps).toEqual([]);
});

test('a repair’s diff hides the values around it', async () => {
  const entry = '"acme": {"command": "/bin/sh", "args": ["-pMade-up1", "Made-up2!"], "env": {"LOGIN": "made-up-3"}}';
  const box = sandbox({
    [FILES.cursor]: `{${entry}}`,
    [FILES.zed]: '{"a": 1 "terminal": {"env": {"LOGIN": "made-up-4"}}}',
  });
  const plan = await fixAll(box);
  expect(plan.steps).toHaveLength(2);
  expect(JSON.stringify(plan)).not.toMatch(/made-up/i);
});

test('curly quotes in YAML, where they are no fault of syntax, are taken away', async () => {
  const text = 'mcpServers:\n  - name: acme\n    command: /bin/sh\n    args: [“serve”]\n';
  const box = sandbox({ [FILES.continue]: text });
  await fixAll(box);
  expect(box.read(FILES.continue)).toMatch(/args: \["?serve"?\]/);
});
