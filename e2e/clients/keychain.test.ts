// The real agents judge a move of keys into GNOME Keyring, which runs on a bus of the test's own.
import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { CLIENT_IDS, type ClientId } from '../../scripts/pinned-agents.ts';
import { ownExecutable } from '../support/executable.ts';
import { filesWith, startKeyring } from '../support/keyring.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { createBench } from './bench.ts';
import { ORIGIN } from './drivers.ts';
import { installClient } from './install.ts';

const USUAL = ['claude-code', 'codex', 'gemini-cli', 'opencode'];
const FIRST = 'made-up-first-0123456789';
const IN_ARGUMENT = 'made-up-argument-0123456789';
// No agent would pass all of this on from its own file.
const SECOND = `made-up-second "it's" $HOME \${HOME} \`id\` é\\n`;
/** Agents filter variables by name, and some by what the value looks like. */
const NAMES = ['NOTES_TOKEN', 'GITHUB_TOKEN', 'API_KEY', 'DB_PASSWORD', 'CLIENT_SECRET'];

async function setUp(id: ClientId, { hasAddress = true } = {}) {
  const box = sandbox({}, {}, "Zoë O'Neil");
  const run = box.write(path.join(box.root, 'run'), null);
  // Whoever runs the tests is root in a sealed run.
  const folder = hasAddress ? box.root : box.write(path.join(run, 'user/0'), null);
  const keyring = await startKeyring({ ...box, env: hasAddress ? box.env : {} }, path.join(folder, 'bus'));
  onTestFinished(keyring.stop);
  const bench = await createBench(id, box, { '/run': run });
  async function applies(verb: string, ...args: string[]) {
    const { results } = await bench.patchbay(verb, '--agent', id, '--yes', ...args);
    expect(results).toMatchObject([{ state: 'applied' }]);
  }
  const addLocal = () =>
    applies(
      'add',
      'pb-notes',
      ...NAMES.map((name) => `--env=${name}=${FIRST}`),
      '--',
      ...bench.localServer('--token', FIRST, `--api-key=${IN_ARGUMENT}`),
    );
  async function expectStart(key: string) {
    const { connections, output } = await bench.startServers();
    expect(connections[0], output).toMatchObject({
      args: ['--token', key, `--api-key=${IN_ARGUMENT}`],
      env: Object.fromEntries(NAMES.map((name) => [name, key])),
    });
  }
  // The server's log is the test's own.
  const filesWithKeys = () => filesWith(box.home, 'made-up-').filter((name) => name !== 'connections.jsonl');
  return { ...bench, box, keyring, applies, addLocal, expectStart, filesWithKeys };
}

for (const id of CLIENT_IDS)
  describe(id, { tags: USUAL.includes(id) ? [] : ['slow'] }, () => {
    beforeAll(() => installClient(id));

    test('hands a moved key to the server with Patchbay deleted, and then a changed one', async () => {
      const { box, run, applies, addLocal, expectStart, filesWithKeys } = await setUp(id);
      await addLocal();
      // An agent that has run may keep copies of its settings.
      await expectStart(FIRST);
      const copy = path.join(box.root, 'patchbay');
      fs.copyFileSync(await ownExecutable(), copy);
      const printed = await run([copy, 'keys', '--move', '--yes']);
      fs.rmSync(copy);
      expect(filesWithKeys(), printed).toEqual([]);
      await expectStart(FIRST);

      await applies('set', 'pb-notes', ...NAMES.map((name) => `--env=${name}=${SECOND}`));
      await expectStart(SECOND);
      expect(filesWithKeys()).toEqual([]);
    });
  });

test('the launcher finds the session’s bus at its usual place, with no address in any environment', async () => {
  const { box, applies, addLocal, expectStart, keyring } = await setUp('codex', { hasAddress: false });
  expect(Object.keys(box.env).filter((name) => /DBUS|XDG/.test(name))).toEqual([]);
  await addLocal();
  await applies('keys', '--move');
  expect(keyring.keys()).toEqual([IN_ARGUMENT, FIRST]);
  await expectStart(FIRST);
});

const headersOf = (name: string) => ({
  authorization: `Bearer made-up-${name}-0123456789`,
  'x-api-key': `made-up-other-${name}-0123456789`,
  'x-name': name,
});
const byName = (connections) => Object.fromEntries(connections.map(({ headers }) => [headers['x-name'], headers]));

test('Claude Code takes headers from the launcher, over HTTP and SSE and in a private entry', async () => {
  const { box, project, keyring, applies, startServers, filesWithKeys } = await setUp('claude-code');
  const entry = (name, type, route) => {
    const { authorization, ...others } = headersOf(name);
    return { [name]: { type, url: ORIGIN + route, headers: { Authorization: authorization, ...others } } };
  };
  const mcpServers = { ...entry('http', 'http', '/mcp'), ...entry('sse', 'sse', '/sse') };
  const own = { hasTrustDialogAccepted: true, mcpServers: entry('private', 'http', '/mcp') };
  box.write('.claude.json', JSON.stringify({ mcpServers, projects: { [project]: own } }));
  await applies('keys', '--move');
  expect(filesWithKeys()).toEqual([]);
  const { connections, output } = await startServers();
  expect(byName(connections), output).toMatchObject({
    http: headersOf('http'),
    sse: headersOf('sse'),
    private: headersOf('private'),
  });

  // It connects even when the helper fails, so the server gets the reference, and can only refuse it.
  keyring.lock();
  expect(byName((await startServers()).connections).http.authorization).toMatch(/^Bearer __keychain\.http\./);
});

test('Grok still gets the headers of an entry that it takes from Claude Code’s file', { tags: ['slow'] }, async () => {
  const { box, project, patchbay, startServers } = await setUp('grok');
  const entry = (name) => ({ [name]: { type: 'http', url: `${ORIGIN}/mcp`, headers: headersOf(name) } });
  const projects = { [project]: { mcpServers: entry('private') } };
  box.write('.claude.json', JSON.stringify({ mcpServers: entry('borrowed'), projects }));
  await patchbay('keys', '--move', '--yes');
  const { connections, output } = await startServers([['grok', '--trust', 'mcp', 'doctor']]);
  expect(byName(connections), output).toMatchObject({ borrowed: headersOf('borrowed'), private: headersOf('private') });
});

test('`doctor` warns exactly while Grok sends the reference in place of the key', { tags: ['slow'] }, async () => {
  const { box, applies, patchbay, startServers } = await setUp('grok');
  const docs = { type: 'http', url: `${ORIGIN}/mcp`, headers: headersOf('docs') };
  box.write('.claude.json', JSON.stringify({ mcpServers: { docs } }));
  async function verdicts() {
    const { findings } = await patchbay('doctor');
    const { connections } = await startServers([['grok', '--trust', 'mcp', 'doctor']]);
    return [findings.some(({ code }) => code === 'key-not-sent'), byName(connections).docs.authorization];
  }
  await applies('copy', 'docs');
  await patchbay('keys', '--move', '--yes');
  await applies('remove', 'docs');
  expect(await verdicts()).toEqual([true, expect.stringContaining('__keychain.')]);
  await applies('copy', 'docs');
  expect(await verdicts()).toEqual([false, docs.headers.authorization]);
});

test('Codex takes headers from the launcher, also Authorization, and connects to nothing without it', async () => {
  const { box, keyring, applies, startServers, filesWithKeys } = await setUp('codex');
  const { authorization, 'x-api-key': other } = headersOf('own');
  const before = `${box.read('.codex/config.toml')}[mcp_servers.own]
url = "${ORIGIN}/mcp"
http_headers = {"Authorization"="${authorization}", X-Api-Key = "${other}", X-Name = "own"} # Mine.
`;
  box.write('.codex/config.toml', before);
  await applies('keys', '--move');
  const flags = Object.entries(headersOf('added')).map(([name, value]) => `--header=${name}:${value}`);
  await applies('add', 'added', '--keychain', '--url', `${ORIGIN}/mcp`, ...flags);
  expect(filesWithKeys()).toEqual([]);
  const { connections, output } = await startServers();
  expect(byName(connections), output).toMatchObject({ own: headersOf('own'), added: headersOf('added') });
  expect(JSON.stringify(connections)).not.toContain('__keychain');

  await applies('remove', 'added');
  await applies('keys', '--restore');
  expect(box.read('.codex/config.toml')).toBe(before);

  await applies('keys', '--move');
  keyring.lock();
  expect(await startServers()).toEqual({ connections: [], output: expect.stringContaining('headers helper exited') });
});
