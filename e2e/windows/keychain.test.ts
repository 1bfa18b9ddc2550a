// Keys in Credential Manager, through the real addon. The real agents say whether they arrive.
import fs from 'node:fs';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { WINDOWS_LAUNCHER } from '../../src-main/core/keychain/windows-launcher.ts';
import { ownExecutable } from '../support/executable.ts';
import { JUDGES, runAgent } from './agents.ts';
import { createHome, type Home, installWithNode, NODE, serverSource } from './home.ts';
import { filesWith, KEYCHAIN, publishAddon, runGemini, storedIds } from './keychain.ts';
import { SYSTEM_FOLDER, startWine, type Wine } from './wine.ts';

const MARK = 'made-up-4f9a1c77e2';
const ODD = `${MARK} "a" 'b' $ 5% !OS! &|<>^ é\\" \\`;
const LINES = `${ODD}\r\nsecond line\n`;
const TOKEN = `${MARK}-remote`;
const CLINE = '.cline/data/settings/cline_mcp_settings.json';
const ZOO = 'AppData/Roaming/Code/User/globalStorage/zoocodeorganization.zoo-code/settings/mcp_settings.json';
const CURSOR = '.cursor/mcp.json';
const PATCHBAY = 'C:\\patchbay.exe';
const DOWNLOADED_NODE = 'AppData/Local/Patchbay/installed/node/node.exe';
const SLOW = { tags: ['slow'], timeout: 900_000 };

let wine: Wine;
let withNode: string[];
let addon: string;
beforeAll(async () => {
  wine = await startWine();
  withNode = installWithNode(wine).cli;
  addon = await publishAddon(wine);
});
afterAll(() => wine?.stop());

const serversFile = (mcpServers) => JSON.stringify({ mcpServers }, null, 2);
const codesOf = (problems = []) => problems.map(({ code }) => code);

function newHome(patchbay: string[], name?: string) {
  const files = { 'server.js': serverSource(), '.npmrc': `registry=${wine.mirror.url}/npm/\n` };
  return createHome(wine, patchbay, files, name);
}

/** As after a first move. npm takes seconds under Wine. */
function homeWithAddon(name?: string) {
  const home = newHome(withNode, name);
  home.write(`${KEYCHAIN}/keyring.node`, fs.readFileSync(addon));
  return home;
}

async function change(home: Home, command: string, ...args: string[]) {
  const done = await home.cli(command, '--yes', ...args);
  expect(done.code, JSON.stringify(done)).toBe(0);
  return done;
}

/** A remote server that only notes the header of each client. */
function listenForHeaders() {
  const headers: Record<string, string> = {};
  wine.mirror.intercept = (request, response) => {
    if (request.url !== '/mcp') return false;
    void text(request).then((body) => {
      const client = /"clientInfo":\{"name":"(claude|codex)/.exec(body)?.[1];
      if (client) headers[client] = request.headers.authorization;
      response.writeHead(400).end();
    });
    return true;
  };
  return headers;
}

/** `acme` for the four agents, and `remote` for the two that have a helper for headers. */
function writeServers(home: Home, node: string) {
  const [command, args, env] = [node, [home.at('server.js'), '--token', ODD], { ACME_KEY: LINES }];
  const [url, headers] = [`${wine.mirror.url}/mcp`, { Authorization: `Bearer ${TOKEN}` }];
  const toml = JSON.stringify;
  const files = {
    '.claude.json': serversFile({ acme: { command, args, env }, remote: { type: 'http', url, headers } }),
    '.codex/config.toml': `[mcp_servers.acme]\ncommand = ${toml(command)}\nargs = ${toml(args)}\nenv = { ACME_KEY = ${toml(LINES)} }\n
[mcp_servers.remote]\nurl = "${url}"\nhttp_headers = { Authorization = "Bearer ${TOKEN}" }\n`,
    '.gemini/settings.json': serversFile({ acme: { command, args, env } }),
    '.config/opencode/opencode.json': JSON.stringify({
      mcp: { acme: { type: 'local', command: [command, ...args], environment: env, timeout: 120_000 } },
    }),
  };
  for (const [name, content] of Object.entries(files)) home.write(name, content);
}

test('patchbay.exe gets the addon and moves the keys, and the agents get them once it is deleted', async () => {
  const home = newHome([PATCHBAY]);
  fs.copyFileSync(await ownExecutable('win32-x64'), wine.local(PATCHBAY));
  writeServers(home, NODE);
  const { preparations } = await change(home, 'keys', '--move');
  expect(preparations[0]).toMatchObject({
    title: 'Install @napi-rs/keyring 2.1.3',
    origin: new URL(wine.mirror.url).host,
  });
  expect(filesWith(home, MARK)).toEqual([]);
  expect(await storedIds(home, /^(acme|remote)\./)).toHaveLength(3);

  fs.rmSync(wine.local(PATCHBAY));
  const headers = listenForHeaders();
  const start = { key: LINES, args: ['--token', ODD] };
  for (const id of JUDGES) {
    const { starts, output } = await runAgent(home, id);
    expect.soft(starts[0], `${id} said:\n${output}`).toMatchObject(start);
  }
  expect.soft((await runGemini(home))[0]).toMatchObject(start);
  expect(headers).toEqual({ claude: `Bearer ${TOKEN}`, codex: `Bearer ${TOKEN}` });
});

test('on Node.js, a key is changed and restored, a long one is refused, and doctor finds a missing one', async () => {
  const home = homeWithAddon();
  const fileWith = (key) =>
    serversFile({ notes: { command: 'node', args: [home.at('server.js')], env: { ACME_KEY: key } } });
  home.write(CURSOR, fileWith(MARK.padEnd(4096, 'x')));
  expect(codesOf((await home.cli('keys', '--move', '--yes')).unreached)).toEqual(['key-too-long']);

  home.write(CURSOR, fileWith(MARK));
  await change(home, 'keys', '--move');
  const [moved, longest] = [home.read(CURSOR), `${MARK.padEnd(2560 - 2, 'x')}é`];
  const set = await home.run([...withNode, 'set', 'notes', '--env-stdin', 'ACME_KEY', '--yes'], { input: longest });
  expect(set.code, set.stdout + set.stderr).toBe(0);
  expect([home.read(CURSOR), filesWith(home, MARK)]).toEqual([moved, []]);

  await change(home, 'keys', '--restore');
  expect(home.read(CURSOR)).toBe(fileWith(longest));
  expect([await storedIds(home, /^notes\./), home.exists(KEYCHAIN)]).toEqual([[], false]);

  home.write(CURSOR, moved);
  home.write(`${KEYCHAIN}/keyring.node`, fs.readFileSync(addon));
  expect(codesOf((await home.cli('doctor')).findings)).toContain('key-missing');
});

test('agents that go through cmd.exe get the key, or keep a plain copy with the reason', SLOW, async () => {
  const home = homeWithAddon('Ann Marie');
  const shimmed = { command: 'shimmed-mcp', args: ['--token', MARK], env: { ACME_KEY: ODD } };
  const wrapped = { command: 'cmd', args: ['/c', 'shimmed-mcp', '--token', `${MARK}&b`] };
  await home.npmInstall('shimmed-mcp', serverSource());
  home.write('.vscode/extensions/zoocodeorganization.zoo-code-3.0.0', null);
  for (const file of [CLINE, ZOO]) home.write(file, serversFile({ shimmed }));
  home.write(CURSOR, serversFile({ wrapped }));
  const { warnings } = await change(home, 'keys', '--move');
  expect(warnings.map(({ message }) => message.split(': ').at(-1)).sort()).toEqual([
    'it starts servers through cmd.exe, which would cut the path of your user folder.',
    'the key is an argument, and has a character that cmd.exe would not pass on.',
  ]);
  expect(filesWith(home, MARK).sort()).toEqual([CLINE, CURSOR]);

  // Zoo Code needs an editor. It starts servers as OpenCode does, but behind cmd.exe.
  const { command, args, env } = JSON.parse(home.read(ZOO)).mcpServers.shimmed;
  const zoo = { type: 'local', command: ['cmd.exe', '/c', command, ...args], environment: env, timeout: 120_000 };
  home.write('.config/opencode/opencode.json', JSON.stringify({ mcp: { zoo } }));
  expect((await runAgent(home, 'opencode')).starts).toMatchObject([{ key: ODD, args: ['--token', MARK] }]);
});

test('with no Node.js, a move downloads it, and it stays until the last key is gone', SLOW, async () => {
  const bare = await startWine();
  onTestFinished(bare.stop);
  const home = createHome(bare, [PATCHBAY], {
    'server.js': serverSource(),
    '.npmrc': `registry=${bare.mirror.url}/npm/\n`,
  });
  Object.assign(home.variables, { Path: SYSTEM_FOLDER, PATCHBAY_NODE_MIRROR: `${bare.mirror.url}/node` });
  fs.copyFileSync(await ownExecutable('win32-x64'), bare.local(PATCHBAY));
  await publishAddon(bare);
  const command = home.link('acme.exe', `${bare.node.folder}/node.exe`);
  home.write('.claude.json', serversFile({ acme: { command, args: [home.at('server.js')], env: { ACME_KEY: ODD } } }));

  const { preparations } = await change(home, 'keys', '--move');
  expect(preparations.map(({ title }) => title)).toEqual([
    'Get Node.js',
    'Install @napi-rs/keyring 2.1.3',
    'Put ACME_KEY into the keychain',
  ]);
  await change(home, 'clean');
  expect((await runAgent(home, 'claude-code')).starts[0]).toMatchObject({ key: ODD });

  // As a virus scanner might.
  fs.rmSync(home.local(`${KEYCHAIN}/keyring.node`));
  expect(codesOf((await home.cli('doctor')).findings)).toContain('keychain-unavailable');
  await change(home, 'keys', '--move');
  expect(home.exists(`${KEYCHAIN}/keyring.node`)).toBe(true);

  await change(home, 'remove', 'acme', '--force');
  await change(home, 'clean');
  expect([await storedIds(home), home.exists(DOWNLOADED_NODE)]).toEqual([[expect.any(String)], true]);
  await change(home, 'remove', '--all');
  expect([await storedIds(home), home.exists(KEYCHAIN), home.exists(DOWNLOADED_NODE)]).toEqual([[], false, false]);
});

test('a key is restored while its server has the addon loaded, and can be moved again', SLOW, async () => {
  const home = homeWithAddon();
  const script = `fs.writeFileSync('started', ''); setInterval(() => fs.existsSync('stop') && process.exit(), 100)`;
  const before = serversFile({ busy: { command: 'node', args: ['-e', script], env: { ACME_KEY: MARK } } });
  home.write(CURSOR, before);
  await change(home, 'keys', '--move');
  const { command, args, env } = JSON.parse(home.read(CURSOR)).mcpServers.busy;
  const running = wine.run([command, ...args], { env: { ...home.variables, ...env }, cwd: home.at('.') });
  await expect.poll(() => home.exists('started'), { timeout: 60_000 }).toBe(true);

  await change(home, 'keys', '--restore');
  expect([home.read(CURSOR), await storedIds(home, /^busy\./)]).toEqual([before, []]);
  expect(home.list(KEYCHAIN)).toEqual(['keyring.node']);
  await change(home, 'keys', '--move');
  expect(filesWith(home, MARK)).toEqual([]);
  home.write('stop', '');
  expect((await running).code).toBe(0);
});

test('an addon that is not the pinned one is refused, and nothing changes', SLOW, async () => {
  const home = newHome(withNode);
  const name = '@napi-rs/keyring-win32-x64-msvc';
  wine.mirror.publishNpm({ name, version: '2.1.3', files: { 'keyring.win32-x64-msvc.node': 'Another file.' } });
  onTestFinished(async () => void (await publishAddon(wine)));
  home.write(CURSOR, serversFile({ notes: { command: 'node', env: { ACME_KEY: MARK } } }));
  expect((await home.cli('keys', '--move', '--yes')).stopped.problem.code).toBe('hash-mismatch');
  expect([filesWith(home, MARK), home.exists(KEYCHAIN)]).toEqual([[CURSOR], false]);
});

test('the launcher starts each kind of command with its keys whole, and leaves nothing behind', async () => {
  const home = homeWithAddon();
  // An agent would fill this variable in itself, so it is only tried here.
  const odd = `%OS% ${ODD}`;
  home.write(`${KEYCHAIN}/launch.cjs`, WINDOWS_LAUNCHER);
  const echo = `console.log(JSON.stringify([process.env.KEY, ...process.argv.slice(2)])); process.exitCode = 7`;
  await home.npmInstall('echo-mcp', echo);
  home.write('my tools/echo.js', echo);
  home.write('my tools/own.bat', '@node "%~dp0echo.js" %*\r\n');
  home.write('keys.json', JSON.stringify({ odd, lines: LINES, plain: MARK }));
  home.write('launches.cjs', fs.readFileSync(new URL('launches.cjs', import.meta.url)));
  const { stdout, stderr } = await home.run([NODE, home.at('launches.cjs'), home.at(KEYCHAIN)]);
  const started = (...args) => ({ code: 7, out: [`Bearer ${LINES}`, ...args] });
  const stopped = (said) => ({ code: 1, said });
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toEqual({
    script: started(LINES, ''),
    program: started(LINES, ''),
    shim: started(odd, '', 'a&b'),
    batchInFull: started(odd),
    ownPath: started(odd),
    cmd: started(MARK),
    cmdWithOddKey: stopped('The key odd has a character that cmd.exe would not pass on.'),
    batchWithLines: stopped('The key lines has a character that cmd.exe would not pass on.'),
    missingKey: stopped('The key gone is not in the keychain.'),
    missingCommand: stopped('The command no-such-mcp was not found.'),
    headers: { code: 0, out: { Authorization: `Bearer ${odd}`, 'X-Key': MARK } },
    areBytesUntouched: true,
    isServerLeft: false,
  });
});
