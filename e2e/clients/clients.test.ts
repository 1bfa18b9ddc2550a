// The real agents judge what Patchbay writes.
import { beforeAll, describe, expect, test } from 'vitest';
import { CLIENT_IDS, PINNED } from '../../scripts/pinned-agents.ts';
import { selectAgents } from '../../src-main/core/catalog/catalog.ts';
import { spellValue } from '../../src-main/core/servers/values.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { AWKWARD, TOUCHY } from './awkward-values.ts';
import { createBench } from './bench.ts';
import { DRIVERS, ORIGIN } from './drivers.ts';
import { installClient } from './install.ts';

const VARIABLES = { TRAP: 'sprung', MADE_UP_TOKEN: 'from the environment' };
const WITHOUT_SSE = ['codex', 'grok', 'pi', 'command-code'];
const WITHOUT_REFERENCES = ['cline'];
const NO_REFERENCES = { flags: [], filled: {} };
const HEADER_REFERENCES = {
  flags: ['--bearer-from=MADE_UP_TOKEN', '--header-from=X-Token=MADE_UP_TOKEN'],
  filled: { authorization: 'Bearer from the environment', 'x-token': 'from the environment' },
};
/** Between them they have every way to switch a server off. */
const SWITCHED = ['claude-code', 'codex', 'gemini-cli', 'opencode', 'github-copilot', 'qwen-code', 'grok', 'pi'];
const TRIED_IN_A_PROJECT = ['claude-code', 'codex', 'gemini-cli', 'opencode', 'kilo-code', 'github-copilot', 'droid'];
const USUAL = ['claude-code', 'codex', 'gemini-cli', 'opencode', 'grok', 'pi'];

for (const id of CLIENT_IDS) describe(id, { tags: USUAL.includes(id) ? [] : ['slow'] }, () => testsOf(id));

function testsOf(id) {
  const [agent] = selectAgents({ agents: [id] });
  const driver = DRIVERS[id];
  const passes = (field) => (value) => 'data' in spellValue(agent.mcp.variables, field, value);
  const numbered = (prefix, values) => Object.fromEntries(values.map((value, index) => [prefix + index, value]));
  const flags = (flag, separator, map) =>
    Object.entries(map).map(([key, value]) => `${flag}=${key}${separator}${value}`);

  // Codex can only pass a variable on under its own name.
  const variable = id === 'codex' ? 'MADE_UP_TOKEN' : 'RENAMED';
  const inEnv = WITHOUT_REFERENCES.includes(id)
    ? NO_REFERENCES
    : { flags: [`--env-from=${variable}=MADE_UP_TOKEN`], filled: { [variable]: 'from the environment' } };
  // Auggie would send the reference itself.
  const inHeaders = [...WITHOUT_REFERENCES, 'augment'].includes(id) ? NO_REFERENCES : HEADER_REFERENCES;

  beforeAll(() => installClient(id));

  async function setUp() {
    const bench = await createBench(id, sandbox({}, VARIABLES));
    const change = async (verb, name, ...args) =>
      (await bench.patchbay(verb, name, '--agent', id, '--yes', ...args)).results[0];
    const applies = async (...args: Parameters<typeof change>) => {
      const result = await change(...args);
      expect(result.state, result.problem?.message).toBe('applied');
    };
    return { ...bench, change, applies };
  }

  test('is detected as runnable, with its version', async () => {
    const { agents } = await (await setUp()).patchbay('agents', '--timeout', '60000');
    expect(agents.find((found) => found.id === id)).toMatchObject({
      status: 'runnable',
      detected_by: 'binary',
      version: PINNED[id].version,
      problems: [],
    });
  });

  test('connects to our servers with every value intact and references filled in, and to none that we removed', async () => {
    const { applies, change, localServer, startServers } = await setUp();
    const args = ['awkward', ...AWKWARD, ...TOUCHY.filter(passes('args'))];
    const env = numbered('VALUE_', [...AWKWARD, ...TOUCHY.filter(passes('env'))]);
    const headers = numbered('x-value-', [`it's "a b"; c=d`, ...TOUCHY.filter(passes('headers'))]);
    const remote = (path) => ['--url', ORIGIN + path, ...flags('--header', ':', headers)];
    const names = ['pb-local', 'pb-http'];
    const expected: object[] = [
      { transport: 'stdio', args, env: { ...env, ...inEnv.filled } },
      { transport: 'http', headers: { ...headers, ...inHeaders.filled } },
    ];
    await applies('add', 'pb-local', ...flags('--env', '=', env), ...inEnv.flags, '--', ...localServer(...args));
    await applies('add', 'pb-http', ...remote('/mcp'), ...inHeaders.flags);
    if (inHeaders === NO_REFERENCES)
      expect((await change('add', 'pb-refused', ...remote('/mcp'), ...HEADER_REFERENCES.flags)).state).toBe('skipped');

    const sse = await change('add', 'pb-sse', '--transport', 'sse', ...remote('/sse'));
    expect(sse.state).toBe(WITHOUT_SSE.includes(id) ? 'skipped' : 'applied');
    if (sse.state === 'applied') {
      names.push('pb-sse');
      expected.push({ transport: 'sse', headers });
    }
    await applies('add', 'pb-kept', '--', ...localServer('kept'));

    const before = await startServers();
    for (const wanted of expected) {
      const { transport } = wanted as { transport: string };
      const seen = before.connections.find((made) => made.transport === transport && made.args?.[0] !== 'kept');
      expect.soft(seen, before.output).toMatchObject(wanted);
    }
    if (!driver.listsNothing) for (const name of names) expect(before.output).toContain(name);

    for (const name of names) await applies('remove', name);
    const after = await startServers();
    // The server that stays shows that the agent still reads the file.
    expect([...new Set(after.connections.map((made) => made.args?.[0]))], after.output).toEqual(['kept']);
    for (const name of names) expect(after.output).not.toContain(name);
  });

  if (SWITCHED.includes(id)) {
    test('stops starting a server that is switched off, and starts it again with its new key', async () => {
      const { applies, localServer, startServers } = await setUp();
      async function started() {
        const { connections } = await startServers(driver.session && [driver.session]);
        return Object.fromEntries(connections.map(({ args, env }) => [args[0], env.NOTES_KEY]));
      }
      await applies('add', 'PB-notes', '--env', 'NOTES_KEY=made-up-old', '--', ...localServer('notes'));
      await applies('add', 'pb-kept', '--env', 'NOTES_KEY=made-up-own', '--', ...localServer('kept'));
      await applies('disable', 'PB-notes');
      await applies('set', 'PB-notes', '--env', 'NOTES_KEY=made-up-new');
      expect(await started()).toEqual({ kept: 'made-up-own' });
      await applies('enable', 'PB-notes');
      expect(await started()).toEqual({ notes: 'made-up-new', kept: 'made-up-own' });
    });
  }

  if (agent.mcp.projectsKey) {
    test('stops starting the user’s server in the one project where it is switched off', async () => {
      const { applies, localServer, project, startServers } = await setUp();
      await applies('add', 'pb-notes', '--', ...localServer('notes'));
      await applies('disable', 'pb-notes', '--project', project);
      expect((await startServers()).connections).toEqual([]);
      await applies('enable', 'pb-notes', '--project', project);
      expect((await startServers()).connections).toHaveLength(1);
    });
  }

  const { ownAdd } = driver;
  if (ownAdd) {
    test('writes entries with its own `mcp add` that leave us nothing to do', async () => {
      const { change, localServer, run } = await setUp();
      const add = [PINNED[id].command, 'mcp', 'add'];
      const command = localServer('argument');
      const url = `${ORIGIN}/mcp`;
      const output =
        (await run([...add, ...ownAdd.local('own-local', command)])) +
        (await run([...add, ...ownAdd.http('own-http', url)]));
      expect((await change('add', 'own-local', '--', ...command)).state, output).toBe('noop');
      expect((await change('add', 'own-http', '--url', url)).state, output).toBe('noop');
    });
  }

  if (TRIED_IN_A_PROJECT.includes(id)) {
    test('starts a server from the project’s file', async () => {
      const { change, localServer, project, startServers } = await setUp();
      const result = await change('add', 'pb-project', '--project', project, '--', ...localServer('project'));
      expect(result.state).toBe('applied');
      const { connections, output } = await startServers();
      expect(connections[0]?.args, output).toEqual(['project']);
    });
  }

  if (agent.mcp.projectsKey) {
    test.each(['.', '..'])('starts a project’s server with the key that we kept out of git in %s', async (root) => {
      const { applies, localServer, project, run, startServers } = await setUp();
      await run(['git', 'init', root]);
      await applies('add', 'pb-key', '--project', project, '--env=API_KEY=made-up-key', '--', ...localServer('key'));
      expect(await run(['git', 'grep', '--untracked', 'made-up-key', '.'])).toBe('');
      expect((await startServers()).connections[0]).toMatchObject({ args: ['key'], env: { API_KEY: 'made-up-key' } });
    });

    test('prefers its private server to the project’s, as we warn, and forgets it when we remove it', async () => {
      const { applies, localServer, patchbay, project, run, startServers } = await setUp();
      const started = async () => (await startServers()).connections.map((made) => made.args[0]);
      // The agent then keeps it under the repository's folder, which is above the project's.
      await run(['git', 'init', '..']);
      await run([PINNED[id].command, 'mcp', 'add', 'both', '--', ...localServer('private')]);
      const where = ['--agent', id, '--project', project];
      const added = await patchbay('add', 'both', ...where, '--yes', '--', ...localServer('shared'));
      expect(added.files[0].warnings).toMatchObject([{ code: 'server-shadowed' }]);
      expect(await started()).toEqual(['private']);

      await applies('add', 'pb-kept', '--', ...localServer('kept'));
      await applies('remove', 'both', '--project', project, '--force');
      expect(await started()).toEqual(['kept']);
    });
  }
}

test('Claude Code finds no fault with the file that Visual Studio gets in the home folder', async () => {
  const box = sandbox();
  const { patchbay, run } = await createBench('claude-code', box);
  await patchbay('add', 'notes', '--agent', 'visual-studio', '--yes', '--', '/bin/true');
  expect(await run(['claude', 'mcp', 'list'])).toMatch(/^No MCP servers configured/);
  box.write('.mcp.json', JSON.stringify({ servers: JSON.parse(box.read('.mcp.json')).servers }));
  expect(await run(['claude', 'mcp', 'list'])).toContain('Missing "mcpServers"');
});
