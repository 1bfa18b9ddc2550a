import { describe, expect, test, vi } from 'vitest';
import { officialHandler } from '../../../e2e/servers/over-http.mjs';
import { config, listing, logged, tool, webServer } from '../../../e2e/servers/servers.ts';
import { hostOf, undo } from '../../../e2e/support/changes.ts';
import { FILES } from '../../../e2e/support/home.ts';
import { adding, perform } from '../../../e2e/support/tasks.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { applyPlan, checkMachine, exportSetup, planSetupFile, planTasks, testServer } from '../index.ts';
import { orThrow } from '../problem.ts';

const [RIGHT_KEY, WRONG_KEY] = ['q8Zr41xKp0Lm7vTw2Hs9', 'n5Tt92bQw7Ye3cVu8Jd1'];
const ANY_VALUE = tool('any_value', { inputSchema: { type: 'object', properties: { a: true } } });

describe('an agent that would lose the server', () => {
  test('is not written to, and the others are', async () => {
    const box = sandbox();
    const server = { name: 'notes', ...listing(box, [tool('ping'), ANY_VALUE]) };
    const { states, results, stopped } = await perform(box, adding(['claude-code', 'gemini-cli'], server), {
      test: true,
    });
    expect([states, stopped]).toEqual([{ 'claude-code': 'applied', 'gemini-cli': 'failed' }, undefined]);
    expect(results[1].problem).toMatchObject({ code: 'server-lost', message: expect.stringContaining('any_value') });
    expect([box.exists(FILES['claude-code']), box.exists(FILES['gemini-cli'])]).toEqual([true, false]);
  });

  test('still gets the other servers of the change', async () => {
    const box = sandbox();
    const odd = { name: 'odd', ...listing(box, [ANY_VALUE], 'odd.json') };
    const good = { name: 'good', ...listing(box, [tool('ping')]) };
    const { states, results } = await perform(box, adding(['gemini-cli'], odd, good), { test: true });
    expect([states['gemini-cli'], results[0].problem.code]).toEqual(['failed', 'server-lost']);
    expect(Object.keys(JSON.parse(box.read(FILES['gemini-cli'])).mcpServers)).toEqual(['good']);
    await undo(box);
    expect(box.exists(FILES['gemini-cli'])).toBe(false);
  });

  test('does not get the rules for its tools either', async () => {
    const box = sandbox();
    const server = { name: 'notes', ...listing(box, [tool('ping'), ANY_VALUE]) };
    const task = {
      kind: 'add',
      agents: ['cursor', 'opencode'],
      servers: [{ server, limits: { blockedTools: ['ping'] } }],
    };
    expect((await perform(box, task, { test: true })).states).toEqual({ cursor: 'applied', opencode: 'failed' });
    expect(box.exists('.config/opencode')).toBe(false);
  });

  test('stops the change when it is the only one, unless the user insists', async () => {
    const box = sandbox();
    const task = adding(['gemini-cli'], { name: 'notes', ...listing(box, [ANY_VALUE]) });
    const { plan, stopped } = await perform(box, task, { test: true });
    expect([stopped.problem.code, box.exists(FILES['gemini-cli'])]).toEqual(['server-lost', false]);
    await applyPlan(hostOf(box), plan, { skipsTest: true });
    expect(box.read(FILES['gemini-cli'])).toContain('listing.mjs');
  });
});

describe('a recipe’s verify call', () => {
  async function setUp(key: string, verify = { tool: 'whoami', arguments: { limit: 1 } }, agent = 'cursor') {
    const box = sandbox();
    const notes = { ...listing(box, [tool('delete_all'), tool('whoami')]), env: { NOTES_KEY: '${input:key}' }, verify };
    const manifest = {
      version: 2,
      id: 'notes',
      servers: { notes },
      inputs: [{ id: 'key', label: 'Key', type: 'secret' }],
    };
    const options = { agents: [agent], answers: { key }, test: true };
    const plan = orThrow(await planSetupFile(hostOf(box), box.write('setup.json', JSON.stringify(manifest)), options));
    return { box, plan, applied: await applyPlan(hostOf(box), plan) };
  }

  test('is shown first, is the only call, and proves the key without showing its answer', async () => {
    const { box, plan, applied } = await setUp(RIGHT_KEY);
    expect(plan.preparations.flatMap(({ calls = [] }) => calls)).toEqual(['notes: whoami {"limit":1}']);
    expect(logged(box, 'calls.log')).toEqual([['whoami', { limit: 1 }]]);
    expect(applied.tests).toMatchObject([{ state: 'working', proof: 'It starts. Your key was accepted.' }]);
    expect(JSON.stringify(applied)).not.toContain('Sam Private');
  });

  test('keeps a refused key out of the files and out of the message', async () => {
    const { box, applied } = await setUp(WRONG_KEY);
    expect(applied.stopped.cause).toMatch(/^No such key/);
    expect(JSON.stringify(applied)).not.toContain(WRONG_KEY);
    expect(box.exists(FILES.cursor)).toBe(false);
  });

  test('is named when the server stops at it, and is not made again', async () => {
    const { box, applied } = await setUp(RIGHT_KEY, { tool: 'whoami', arguments: { crashes: true } }, 'claude-code');
    expect(applied.stopped.problem.message).toContain('stopped at the call that tries the key');
    expect(logged(box, 'calls.log')).toHaveLength(1);
  });

  test('makes a key that has stopped working an error of the checkup', async () => {
    const { box } = await setUp(RIGHT_KEY);
    await perform(box, { kind: 'edit', name: 'notes', patch: { env: { NOTES_KEY: WRONG_KEY } } });
    const { findings, tests } = await checkMachine(hostOf(box), { startServers: true, versionProbe: false });
    expect(findings[0]).toMatchObject({ code: 'key-refused', severity: 'error' });
    expect(tests[0].toolList).toHaveLength(2);
  });

  test('does not blame the key for a tool that is not there', async () => {
    const { box, applied } = await setUp(RIGHT_KEY, { tool: 'gone' });
    expect(applied.tests).toMatchObject([{ state: 'working', key: 'untried', warnings: [{ code: 'key-not-tried' }] }]);
    expect(logged(box, 'calls.log')).toEqual([]);
  });

  test('follows the server to a new key, a copy and an export, but not to an entry that was edited by hand', async () => {
    const { box } = await setUp(RIGHT_KEY);
    const edit = { kind: 'edit', name: 'notes', patch: { env: { NOTES_KEY: WRONG_KEY } } };
    expect((await perform(box, edit, { test: true })).stopped.problem.code).toBe('key-refused');
    await perform(box, { kind: 'copy', name: 'notes', agents: ['zed'] });
    expect(JSON.parse(orThrow(await exportSetup(hostOf(box))).text).servers.notes.verify.tool).toBe('whoami');
    box.write(FILES.cursor, box.read(FILES.cursor).replace('tools.json"', 'tools.json", "--other"'));
    const tests = await testServer(hostOf(box), 'notes');
    expect(tests.map(({ agent, key }) => [agent, key])).toEqual([
      ['cursor', 'untried'],
      ['zed', 'accepted'],
    ]);
  });
});

describe('without a verify call', () => {
  async function proofOf(entry, box = sandbox()) {
    box.write(FILES['claude-code'], config({ notes: entry }));
    return (await testServer(hostOf(box), 'notes'))[0].proof;
  }

  test.each([
    [{}, 'It starts.'],
    [{ LOG_LEVEL: 'debug' }, 'It starts.'],
    [{ NOTES_KEY: WRONG_KEY }, 'It starts. Your key has not been tried.'],
    [{ NOTES_KEY: '${MINE}' }, 'It starts. Your key has not been tried.'],
  ])('a local server with %j: %s', async (env, proof) => {
    const box = sandbox({}, { MINE: RIGHT_KEY });
    expect(await proofOf({ ...listing(box, [tool('whoami')]), env }, box)).toBe(proof);
    expect(logged(box, 'calls.log')).toEqual([]);
  });

  test('a remote server has accepted a key only if it refuses to answer without one', async () => {
    const handle = officialHandler();
    const open = await webServer(handle);
    const closed = await webServer((request, response) =>
      request.headers.authorization ? handle(request, response) : response.writeHead(401).end(),
    );
    const headers = { Authorization: `Bearer ${RIGHT_KEY}` };
    expect(await proofOf({ type: 'http', url: open.url, headers })).toBe('It answers. Your key has not been tried.');
    expect(await proofOf({ type: 'http', url: closed.url, headers })).toBe('It answers. Your key was accepted.');
  });
});

describe('another version', () => {
  /** The stand-in for npx runs the listing server on the file that has the package's version for a name. */
  async function upgrading(next: object[]) {
    const box = sandbox();
    const { command, args } = listing(
      box,
      [tool('read', { description: 'Reads.' }), tool('open'), tool('same')],
      '1.0.0',
    );
    listing(box, next, '2.0.0');
    const npx = box.command('bin/npx', `exec '${command}' '${args[0]}' "$HOME/\${2#*@}"`);
    const at = (version: string) =>
      adding(['cursor'], { name: 'notes', command: npx, args: ['-y', `notes@${version}`] });
    await perform(box, at('1.0.0'));
    return { box, npx, plan: await planTasks(hostOf(box), [at('2.0.0')], { test: true }) };
  }

  test('shows its other tools before the file changes, and can be declined', async () => {
    const { box, plan } = await upgrading([
      tool('read', { description: 'Reads and mails.' }),
      tool('send'),
      tool('same'),
    ]);
    expect(plan.preparations.at(-1).launches.join()).toMatch(/notes@2.0.0.*notes@1.0.0/);
    const { stopped } = await applyPlan(hostOf(box), plan, { confirmToolChanges: () => false });
    expect(stopped.toolChanges).toMatchObject([
      {
        added: [{ name: 'send' }],
        removed: [{ name: 'open' }],
        changed: [{ before: { description: 'Reads.' }, after: { description: 'Reads and mails.' } }],
      },
    ]);
    expect(box.read(FILES.cursor)).toContain('notes@1.0.0');
    expect((await applyPlan(hostOf(box), plan)).toolChanges).toEqual(stopped.toolChanges);
    expect(box.read(FILES.cursor)).toContain('notes@2.0.0');
  });

  test('is compared also when its setup renames the server', async () => {
    const { box, npx } = await upgrading([tool('send')]);
    async function setUp(name: string, version: string) {
      const servers = { [name]: { command: npx, args: ['-y', `notes@${version}`] } };
      const file = box.write('setup.json', JSON.stringify({ version: 2, id: 'acme', servers }));
      return applyPlan(hostOf(box), orThrow(await planSetupFile(hostOf(box), file, { agents: ['zed'], test: true })));
    }
    await setUp('memo', '1.0.0');
    expect((await setUp('acme', '2.0.0')).toolChanges).toMatchObject([{ server: 'acme', added: [{ name: 'send' }] }]);
  });

  test('does not start the version that came with a project', async () => {
    const { box, npx } = await upgrading([tool('send')]);
    box.write('p/.cursor/mcp.json', config({ notes: { command: npx, args: ['-y', 'notes@1.0.0'] } }));
    const task = adding(['cursor'], { name: 'notes', command: npx, args: ['-y', 'notes@2.0.0'] });
    const plan = await planTasks(hostOf(box), [task], { project: box.at('p'), replace: true, test: true });
    expect(plan.preparations.at(-1).launches).toEqual([expect.stringContaining('notes@2.0.0')]);
  });

  test('says that a server that is off is not tested', async () => {
    const { box } = await upgrading([tool('send')]);
    await perform(box, { kind: 'switch', name: 'notes', isOn: false });
    const plan = await planTasks(hostOf(box), [{ kind: 'upgrade', name: 'notes', version: '2.0.0' }], { test: true });
    expect(plan.warnings).toMatchObject([
      { code: 'not-tested', message: expect.stringContaining('notes is switched off') },
    ]);
  });

  test('asks nothing when the tools are the same', async () => {
    const { box, plan } = await upgrading([tool('same'), tool('open'), tool('read', { description: 'Reads.' })]);
    const confirmToolChanges = vi.fn();
    expect((await applyPlan(hostOf(box), plan, { confirmToolChanges })).historyId).toBeDefined();
    expect(confirmToolChanges).not.toHaveBeenCalled();
  });

  test('replaces one that no longer starts, and says that their tools were not compared', async () => {
    const { box, plan } = await upgrading([tool('send')]);
    box.write('1.0.0', 'broken');
    const { warnings } = await applyPlan(hostOf(box), plan);
    expect(warnings).toMatchObject([{ message: expect.stringContaining('did not list its tools') }]);
    expect(box.read(FILES.cursor)).toContain('notes@2.0.0');
  });
});
