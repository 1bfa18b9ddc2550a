// Agents whose files need more than the usual entry.
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { hostOf } from '../../../e2e/support/changes.ts';
import { adding, perform } from '../../../e2e/support/tasks.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { checkMachine, detectAgents, readServers, renderConfig } from '../index.ts';

const NOTES = { name: 'notes', command: '/bin/true' };
const REMOVAL = { kind: 'remove', name: 'notes' };
const jsonIn = (box, name: string) => JSON.parse(box.read(name));
const check = (box, project?: string) => checkMachine(hostOf(box), { versionProbe: false, project });

describe('Visual Studio', () => {
  test.each([undefined, '{}\n', '{ "inputs": [] }', '{"servers":{}}', '{\n  "mcpServers": {}\n}\n'])(
    'keeps the key that Claude Code needs, and leaves no trace in %j',
    async (before) => {
      const box = sandbox(before ? { '.mcp.json': before } : {});
      await perform(box, adding(['visual-studio'], NOTES));
      expect(jsonIn(box, '.mcp.json')).toMatchObject({ servers: { notes: { type: 'stdio' } }, mcpServers: {} });
      await perform(box, REMOVAL);
      expect(box.exists('.mcp.json') ? box.read('.mcp.json') : undefined).toBe(before);
    },
  );

  test('neither agent takes the other’s servers for lost ones', async () => {
    const box = sandbox({ '.mcp.json': '{"mcpServers":{"own":{"command":"/bin/true"}}}', '.claude/projects': null });
    expect((await check(box)).files.map(({ agent }) => agent)).not.toContain('visual-studio');
    await perform(box, adding(['visual-studio'], NOTES));
    expect((await check(box)).findings.map(({ code }) => code)).not.toContain('config-not-read');
    await perform(box, REMOVAL);
    expect(jsonIn(box, '.mcp.json')).toEqual({ mcpServers: { own: { command: '/bin/true' } } });
  });
});

test.each([
  ['{"mcp":{"servers":{}},"mcpServers":{}}', 'mcp.servers.notes'],
  ['{"mcpServers":{},"servers":{}}', 'servers.notes'],
  ['{"mcp_servers":{"own":{"command":"x"}}}', 'mcp_servers.notes'],
  ['{}', 'mcpServers.notes'],
])('Warp’s %s gets the server at %s', async (before, place) => {
  const box = sandbox({ '.warp/.mcp.json': before, 'work/.warp/.mcp.json': before });
  await perform(box, adding(['warp'], NOTES));
  await perform(box, adding(['warp'], NOTES), { project: box.at('work') });
  expect(jsonIn(box, '.warp/.mcp.json')).toHaveProperty(place);
  expect(jsonIn(box, 'work/.warp/.mcp.json')).toHaveProperty(place);
  await perform(box, REMOVAL);
  expect(box.read('.warp/.mcp.json')).toBe(before);
});

test.each([
  'active_model = "big"\nmcp_servers = []\n\n[tools.bash]\npermission = "ask"\n',
  'active_model = "big"\n\n[[providers]]\nname = "mistral"\n',
  '[[mcp_servers]]\nname = "own"\ntransport = "stdio"\ncommand = "x"\n\n[mcp_servers.env]\nA = "b"\n\n[tools]\n',
  'mcp_servers = [\n    { name = "own", transport = "stdio", command = "x" },\n]\n',
])('Mistral Vibe gets a server, and loses it again, in %j', async (before) => {
  const box = sandbox({ '.vibe/config.toml': before });
  await perform(box, adding(['mistral-vibe'], { ...NOTES, command: '/opt/My Tools/notes', env: { MODE: 'quick' } }));
  await perform(box, { kind: 'edit', name: 'notes', patch: { env: { MODE: 'slow' } } });
  const { mcp_servers: servers, ...others } = parseToml(box.read('.vibe/config.toml'));
  expect(servers.at(-1)).toMatchObject({ name: 'notes', command: "'/opt/My Tools/notes'", env: { MODE: 'slow' } });
  expect(parseToml(before)).toMatchObject(others);
  await perform(box, REMOVAL);
  expect(box.read('.vibe/config.toml')).toBe(before);
});

describe('a remote server’s key in Mistral Vibe', () => {
  const FILE = '.vibe/config.toml';
  const DOCS = { name: 'docs', transport: 'http', url: 'https://docs.test/mcp' };
  const START = `[[mcp_servers]]\nname = "docs"\ntransport = "streamable-http"\nurl = "${DOCS.url}"\n`;
  const withAuth = (lines: string) => sandbox({ [FILE]: `${START}[mcp_servers.auth]\n${lines}\n` });
  const entryIn = (box) => parseToml(box.read(FILE)).mcp_servers[0];
  const setting = (value) => ({ kind: 'edit', name: 'docs', patch: { headers: { Authorization: value } } });
  const FROM_VARIABLE = { fromEnv: 'DOCS_KEY', prefix: 'Bearer ' };

  test('can come from a variable', async () => {
    const box = sandbox();
    await perform(box, adding(['mistral-vibe'], { ...DOCS, headers: { Authorization: FROM_VARIABLE } }));
    expect(entryIn(box).api_key_env).toBe('DOCS_KEY');
    expect((await check(box)).findings[0].code).toBe('variable-unset');
  });

  test('is changed inside the auth table, where there is one', async () => {
    const box = withAuth('type = "static"\nheaders = { Authorization = "Bearer old" }');
    await perform(box, setting('Bearer new'));
    expect(box.read(FILE)).toBe(
      `${START}[mcp_servers.auth]\ntype = "static"\nheaders = { Authorization = "Bearer new" }\n`,
    );
    await perform(box, setting(FROM_VARIABLE));
    expect(entryIn(box)).toEqual({
      ...DOCS,
      transport: 'streamable-http',
      auth: { type: 'static', api_key_env: 'DOCS_KEY' },
    });
  });

  test('is not taken for a bearer token when it goes into another header', async () => {
    const box = withAuth('type = "static"\napi_key_env = "DOCS_KEY"\napi_key_header = "X-Key"');
    expect((await readServers(hostOf(box))).servers).toMatchObject([{ settings: [] }]);
  });

  test('is not put beside a sign-in', async () => {
    const box = withAuth('type = "oauth"\nscopes = []');
    const before = box.read(FILE);
    const { states } = await perform(box, setting('Bearer new'));
    expect([Object.values(states), box.read(FILE)]).toEqual([['failed'], before]);
  });

  test('is a finding beside an auth table', async () => {
    const box = sandbox({ [FILE]: `${START}headers = { A = "b" }\nauth = { type = "static" }\n` });
    expect((await check(box)).findings[0].message).toContain('“headers” beside an “auth”');
  });
});

const inJson = (entry) => JSON.stringify({ mcpServers: { notes: entry } });

test.each([
  ['.warp/mcp.json', inJson({ command: '/bin/true' }), [/with a dot in front/]],
  ['.forge/mcp.json', inJson({ command: '/bin/true' }), [/with a dot in front/]],
  [
    '.vibe/config.toml',
    '[[mcp_servers]]\nname = "notes"\ncommand = "/bin/true"\n',
    [/has no “transport”, such as “stdio”/],
  ],
  ['.claude.json', `{ "mcpServers": ${inJson({ command: '/bin/true' })} }`, [/a second “mcpServers” inside the first/]],
  ['.claude.json', inJson({ command: 'npx', args: ['-y notes-mcp'] }), [/given to npx as one argument/]],
  ['.ai/mcp/mcp.json', inJson({ command: 'docker', args: ['run', 'notes'] }), [/may not find/, /-i/]],
])('a checkup says what is wrong in %s', async (file, text, messages) => {
  const box = sandbox({ [file]: text });
  for (const name of ['npx', 'docker']) box.command(name, 'exit 0');
  const { findings } = await check(box);
  expect(findings.filter(({ server }) => server).map(({ message }) => message)).toEqual(
    expect.arrayContaining(messages.map((pattern) => expect.stringMatching(pattern))),
  );
});

describe('Auggie', () => {
  const server = { ...NOTES, args: ['-y', 'My Documents', "it's", 'a;b', '', { fromEnv: 'KEY' }] };
  const argsOn = async (platform) =>
    JSON.parse((await renderConfig('augment', server, { platform })).value.text).mcpServers.notes.args;

  test('gets its arguments quoted for the shell, but not for cmd.exe', async () => {
    expect(await argsOn('linux')).toEqual(['-y', "'My Documents'", "'it'\\''s'", "'a;b'", "''", '${KEY}']);
    expect(await argsOn('win32')).toEqual(['-y', 'My Documents', "it's", 'a;b', '', '${KEY}']);
  });

  test('has the same server as another agent, quotes aside', async () => {
    const box = sandbox();
    const command = box.command('My Tools/notes', 'exit 0');
    await perform(box, adding(['augment', 'claude-code'], { ...server, command }));
    const { servers } = await readServers(hostOf(box));
    expect(servers.map(({ marks }) => marks.includes('differs'))).toEqual([false, false]);
    expect((await check(box)).findings.map(({ code }) => code)).not.toContain('command-not-found');
  });
});

test('Rovo Dev’s config.yml can name another file', async () => {
  const box = sandbox({ '.rovodev/config.yml': 'mcp:\n  mcpConfigPath: ~/.rovodev/mcp_config.json\n' });
  await perform(box, adding(['rovo-dev'], NOTES));
  expect([box.exists('.rovodev/mcp_config.json'), box.exists('.rovodev/mcp.json')]).toEqual([true, false]);
});

test('a JetBrains plugin counts as an extension, and the IDE alone as nothing', async () => {
  const box = sandbox({
    '.local/share/JetBrains/PyCharm2026.2/github-copilot-intellij': null,
    '.local/share/JetBrains/consentOptions': 'a file',
  });
  expect(await detectAgents(hostOf(box), { agents: ['copilot-jetbrains', 'jetbrains-ai'] })).toMatchObject([
    { status: 'found', detectedBy: 'extension' },
    { status: 'missing' },
  ]);
});

test('other programs named acli, forge and vibe are neither counted nor run', async () => {
  const box = sandbox();
  for (const name of ['acli', 'forge', 'vibe']) box.command(name, 'echo 1.2.3; echo >ran');
  const found = await detectAgents(hostOf(box));
  expect([found.filter(({ status }) => status !== 'missing'), box.exists('ran')]).toEqual([[], false]);
});

test('Command Code is asked for its version with its update check off', async () => {
  const box = sandbox();
  box.command('command-code', 'echo "0.52.$COMMANDCODE_SKIP_UPDATES"');
  expect(await detectAgents(hostOf(box), { agents: ['command-code'] })).toMatchObject([{ version: '0.52.1' }]);
});
