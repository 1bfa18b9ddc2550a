import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { hostOf, undo } from '../../../e2e/support/changes.ts';
import { FILES, filesHolding, homeOf } from '../../../e2e/support/home.ts';
import { adding, perform, switching, warningsOf } from '../../../e2e/support/tasks.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { clearHistory, listServers, planAdd, planTasks, readServers } from '../index.ts';

const NOTES = { name: 'notes', command: '/opt/notes', args: ['serve'], env: { NOTES_KEY: 'made-up-old' } };
const { name: _, ...ENTRY } = NOTES;
const json = (mcpServers: object) => `${JSON.stringify({ mcpServers }, null, 2)}\n`;
const CODEX = `[mcp_servers.notes]
command = "/opt/notes"
args = ["serve"]
cwd = "/srv/notes"
startup_timeout_sec = 90
disabled_tools = ["delete_repo"]  # never

[mcp_servers.notes.env]
NOTES_KEY = "made-up-old"
`;
const newKey = { kind: 'edit', name: 'notes', patch: { env: { NOTES_KEY: 'made-up-new' } } };
const codesOf = (done) => warningsOf(done).map(({ code }) => code);

describe('editing', () => {
  test('a key changes in every entry, whoever wrote it, and no other byte does', async () => {
    const box = sandbox({ [FILES.codex]: CODEX, [FILES.cursor]: json({ notes: ENTRY, other: ENTRY }) });
    const before = homeOf(box);
    const { plan } = await perform(box, newKey);
    for (const file of [FILES.codex, FILES.cursor])
      expect(box.read(file)).toBe(before[file].replace('made-up-old', 'made-up-new'));
    expect(JSON.stringify(plan)).not.toContain('made-up');
    await undo(box);
    expect(homeOf(box)).toEqual(before);
  });

  test('a value keeps its kind of quotes, so changing it back gives the old bytes', async () => {
    const box = sandbox({
      [FILES.codex]: CODEX.replaceAll('"', "'"),
      [FILES.continue]: `mcpServers:\n  - name: notes\n    command: notes\n    args: ['serve']\n    env:\n      NOTES_KEY: "made-up-old" # mine\n`,
    });
    const before = homeOf(box);
    await perform(box, { ...newKey, patch: { ...newKey.patch, args: ['run'] } });
    expect(box.read(FILES.codex)).toContain("'made-up-new'");
    await perform(box, { ...newKey, patch: { env: NOTES.env, args: NOTES.args } });
    expect(homeOf(box)).toEqual(before);
  });

  test('the diff marks a masked value that changes', async () => {
    const { plan } = await perform(sandbox({ [FILES.codex]: CODEX }), newKey);
    const marked = plan.steps[0].diff.hunks.flat().filter(({ parts }) => parts.some(({ isChanged }) => isChanged));
    expect(marked).toMatchObject([{ kind: 'added', after: 9 }]);
  });

  test('a file that cannot be read, and may hold the server, is named', async () => {
    const box = sandbox({ [FILES.codex]: CODEX, [FILES.cursor]: `${json({ notes: ENTRY })}oops` });
    expect((await perform(box, newKey)).states).toEqual({ codex: 'applied', cursor: 'failed' });
  });

  test('a key that an argument repeats is replaced there too', async () => {
    const box = sandbox({ [FILES.cursor]: json({ notes: { ...ENTRY, args: ['--key=made-up-old'] } }) });
    expect(codesOf(await perform(box, newKey))).toEqual([]);
    expect(JSON.parse(box.read(FILES.cursor)).mcpServers.notes.args).toEqual(['--key=made-up-new']);
  });

  test('a key that is removed, and stays in an argument, is pointed out', async () => {
    const box = sandbox({ [FILES.cursor]: json({ notes: { ...ENTRY, args: ['--key=made-up-old'] } }) });
    expect(codesOf(await perform(box, { ...newKey, patch: { env: { NOTES_KEY: null } } }))).toEqual(['old-value-left']);
  });

  describe('on one entry, while another has differences of its own', () => {
    const basis = { ...NOTES, transport: 'stdio', args: ['notes@1', '/all'] };
    async function edited(own: object, patch: object) {
      const box = sandbox({ [FILES.cursor]: json({ notes: { ...ENTRY, ...own } }) });
      const { unreached } = await perform(box, { kind: 'edit', name: 'notes', patch, basis });
      return { ...JSON.parse(box.read(FILES.cursor)).mcpServers.notes, unreached: unreached.map(({ code }) => code) };
    }

    test.each([
      [['notes@2', '/all'], ['notes@2', '--read-only', '/few'], []],
      [['notes@1', '/all', '-v'], ['notes@1', '--read-only', '/few', '-v'], []],
      [['notes@1', '/other'], ['notes@1', '--read-only', '/few'], ['copy-differs']],
    ])('%j gives it %j', async (args, expected, unreached) => {
      expect(await edited({ args: ['notes@1', '--read-only', '/few'] }, { args })).toMatchObject({
        args: expected,
        unreached,
      });
    });

    const STORED = '__keychain.notes.token.x7f2qa__';
    test.each([
      [STORED, 'made-up-old', '--token=made-up-new', '--token=made-up-new'],
      ['made-up-old', STORED, '--token=made-up-old', `--token=${STORED}`],
      [STORED, 'made-up-old', `--key=${STORED}`, '--key=made-up-old'],
    ])('the key %s stands for its %s', async (shown, own, typed, expected) => {
      const box = sandbox({ [FILES.cursor]: json({ notes: { ...ENTRY, args: [`--token=${own}`] } }) });
      const edit = { patch: { args: [typed, '-v'] }, basis: { ...basis, args: [`--token=${shown}`] } };
      const { unreached } = await perform(box, { kind: 'edit', name: 'notes', ...edit });
      expect([JSON.parse(box.read(FILES.cursor)).mcpServers.notes.args, unreached]).toEqual([[expected, '-v'], []]);
    });

    test('a variable that is renamed keeps its own value', async () => {
      const { env } = await edited(
        { env: { NOTES_KEY: 'made-up-own' } },
        { env: { NOTES_KEY: null, KEY: 'made-up-old' } },
      );
      expect(env).toEqual({ KEY: 'made-up-own' });
    });
  });

  test('a key takes the place of a reference only in an agent that is named, and is warned of', async () => {
    const box = sandbox({
      'p/.cursor/mcp.json': json({ notes: { ...ENTRY, env: { NOTES_KEY: '${env:NOTES_KEY}' } } }),
    });
    expect(codesOf(await perform(box, newKey, { project: 'p' }))).toEqual(['reference-kept']);
    expect(box.read('p/.cursor/mcp.json')).not.toContain('made-up');
    const named = await perform(box, { ...newKey, agents: ['cursor'] }, { project: 'p' });
    expect(codesOf(named)).toEqual(['secret-in-project', 'reference-replaced']);
  });

  test('an address does not go into a local server', async () => {
    const box = sandbox({ [FILES.codex]: CODEX });
    const { states } = await perform(box, { ...newKey, patch: { url: 'https://example.com/mcp' } });
    expect([states, box.read(FILES.codex)]).toEqual([{ codex: 'failed' }, CODEX]);
  });

  test.each([
    ['the same program keeps all', NOTES.args, []],
    ['another program keeps a block, and what it loses is named', ['other'], ['limit-dropped', 'limit-dropped']],
  ])('an entry that is replaced by %s', async (_, args, dropped) => {
    const box = sandbox({ [FILES.codex]: CODEX });
    const server = { ...NOTES, args, env: { NOTES_KEY: 'made-up-new' } };
    const done = await perform(box, adding(['codex'], server), { replace: true });
    expect(box.read(FILES.codex)).toMatch(/disabled_tools = \["delete_repo"\].*made-up-new/s);
    expect(codesOf(done).filter((code) => code === 'limit-dropped')).toEqual(dropped);
  });
});

describe('switching', () => {
  test('a disabled entry that is saved in the ledger is listed, owner-only, and comes back with its comments', async () => {
    const old =
      '{\n  "servers": {\n    "notes": {\n      // pinned\n      "command": "notes",\n      "env": { "K": "made-up-old" }\n    }\n  }\n}\n';
    const box = sandbox({ [FILES.vscode]: old });
    await perform(box, switching('notes', false));
    await clearHistory(hostOf(box));
    expect(await listServers(hostOf(box))).toMatchObject([{ name: 'notes', marks: ['disabled'] }]);
    const [ledgerFile, ...others] = filesHolding(box, 'made-up-old');
    expect([fs.statSync(box.at(ledgerFile)).mode & 0o777, others]).toEqual([0o600, []]);
    await perform(box, switching('notes', true));
    expect(box.read(FILES.vscode)).toBe(old);
  });

  test.each([
    ['a', 'b', 'c'],
    ['c', 'a', 'b'],
    ['b', 'c', 'a'],
  ])('entries that come back as %s, %s, %s keep their order', async (...names) => {
    const old = json({ a: ENTRY, b: ENTRY, c: ENTRY });
    const box = sandbox({ [FILES.cursor]: old });
    for (const name of ['a', 'b', 'c']) await perform(box, switching(name, false));
    for (const name of names) await perform(box, switching(name, true));
    expect(box.read(FILES.cursor)).toBe(old);
  });

  test('an entry comes back under its comment after both neighbours have changed', async () => {
    const text = (word: string) =>
      `{ "servers": {\n  "a": {"command":"${word}"},\n  // Careful\n  "b": {"command":"y"}, // mine\n  "c": {"command":"${word}"}\n} }\n`;
    const box = sandbox({ [FILES.vscode]: text('x') });
    await perform(box, switching('b', false));
    box.write(FILES.vscode, box.read(FILES.vscode).replaceAll('"x"', '"a-longer-one"'));
    await perform(box, switching('b', true));
    expect(box.read(FILES.vscode)).toBe(text('a-longer-one'));
  });

  test('a disabled entry that was written again by hand leaves the ledger when history is cleared', async () => {
    const box = sandbox({ [FILES.cursor]: json({ notes: ENTRY }) });
    await perform(box, switching('notes', false));
    box.write(FILES.cursor, json({ notes: { command: 'mine' } }));
    const plan = await planTasks(hostOf(box), [switching('notes', false)]);
    expect(codesOf({ plan })).toEqual(['earlier-entry-dropped']);
    await clearHistory(hostOf(box));
    expect(filesHolding(box, 'made-up-old')).toEqual([]);
  });

  test('a project’s shared file is not changed for agents that are not here', async () => {
    const shared = json({ notes: ENTRY });
    const box = sandbox({ 'p/.mcp.json': shared, '.claude/projects': null });
    box.write(FILES['claude-code'], JSON.stringify({ projects: { [box.at('p')]: {} } }));
    const { states } = await perform(box, switching('notes', false), { project: 'p' });
    expect([states, box.read('p/.mcp.json')]).toEqual([{ 'claude-code': 'applied' }, shared]);
  });

  test.each([
    ['.cursor/mcp.json', 'off-for-everyone'],
    ['.gemini/settings.json', 'off-in-all-projects'],
  ])('a switch for a project’s %s says how far it reaches', async (file, code) => {
    const box = sandbox({ [`p/${file}`]: json({ notes: ENTRY }) });
    expect(codesOf(await perform(box, switching('notes', false), { project: 'p' }))).toEqual([code]);
  });

  test('our switch goes with a server that was taken out by hand', async () => {
    const box = sandbox({ [FILES['gemini-cli']]: json({ notes: ENTRY }) });
    await perform(box, switching('notes', false));
    box.write(FILES['gemini-cli'], '{}');
    await perform(box, { kind: 'remove', name: 'notes' });
    expect(box.exists('.gemini/mcp-server-enablement.json')).toBe(false);
  });

  test('a server that no agent has is named, and so is an agent that lacks it', async () => {
    const box = sandbox({ [FILES.codex]: CODEX });
    expect((await perform(box, switching('nots', false))).plan.unreached).toMatchObject([{ code: 'no-such-server' }]);
    const { plan } = await perform(box, switching('notes', false, ['codex', 'zed']));
    expect(plan.unreached).toMatchObject([{ message: 'Zed has no server named notes.' }]);
  });
});

describe('copying', () => {
  const copy = (agents, more = {}) => ({ kind: 'copy', name: 'notes', agents, ...more });

  test('limits arrive in each agent’s spelling, and one that it cannot take is named', async () => {
    const box = sandbox({ [FILES.codex]: CODEX });
    const { plan } = await perform(box, copy(['gemini-cli', 'claude-desktop']), { allowAllTools: true });
    expect(JSON.parse(box.read(FILES['gemini-cli'])).mcpServers.notes).toEqual({
      ...ENTRY,
      cwd: '/srv/notes',
      timeout: 90_000,
      excludeTools: ['delete_repo'],
    });
    const { warnings } = plan.steps.find(({ agents }) => agents.includes('claude-desktop'));
    expect(warnings.filter(({ code }) => code === 'limit-left-out').map(({ message }) => message)).toEqual([
      expect.stringContaining('/srv/notes'),
      expect.stringContaining('90 seconds'),
      expect.stringContaining('delete_repo'),
    ]);
    expect(box.read(FILES.codex)).toBe(CODEX);
  });

  test('a block in an entry that matches the source is copied on request', async () => {
    const box = sandbox({ [FILES.codex]: CODEX, [FILES.cursor]: json({ notes: ENTRY }) });
    await perform(box, copy(['gemini-cli'], { source: { agent: 'cursor', includeMatchingCopies: true } }));
    expect(JSON.parse(box.read(FILES['gemini-cli'])).mcpServers.notes.excludeTools).toEqual(['delete_repo']);
  });

  test('a type that the source’s agent ignores still says the transport', async () => {
    const notes = { type: 'sse', url: 'https://example.com/events' };
    const box = sandbox({ [FILES.cursor]: json({ notes }) });
    expect(codesOf(await perform(box, copy(['claude-code'])))).toEqual([]);
    expect(JSON.parse(box.read(FILES['claude-code'])).mcpServers).toEqual({ notes });
  });

  test('aligning entries adds the source’s limits, and names a file that cannot be read', async () => {
    const gemini = json({ notes: { ...ENTRY, excludeTools: ['own'] } });
    const box = sandbox({ [FILES.codex]: CODEX, [FILES['gemini-cli']]: gemini, [FILES.cursor]: `${gemini}oops` });
    const { states } = await perform(box, { kind: 'align', name: 'notes', source: { agent: 'codex' } });
    expect(states).toEqual({ 'gemini-cli': 'applied', cursor: 'failed' });
    expect(JSON.parse(box.read(FILES['gemini-cli'])).mcpServers.notes.excludeTools).toEqual(['own', 'delete_repo']);
  });

  test('aligning with an entry that lacks a key warns once that the key is removed', async () => {
    const lacking = json({ notes: { ...ENTRY, env: {} } });
    const box = sandbox({
      [FILES.codex]: CODEX,
      [FILES['gemini-cli']]: json({ notes: ENTRY }),
      [FILES.cursor]: lacking,
    });
    const { plan } = await perform(box, { kind: 'align', name: 'notes', source: { agent: 'cursor' } });
    expect(plan.warnings.map(({ message }) => message)).toEqual([
      'NOTES_KEY is removed, since the entry in Cursor does not have it.',
    ]);
  });

  test('entries that differ say where, need a source, and can be made the same', async () => {
    const other = json({ notes: { ...ENTRY, env: { NOTES_KEY: 'made-up-new' } } });
    const box = sandbox({ [FILES.codex]: CODEX, [FILES.cursor]: other });
    expect((await listServers(hostOf(box))).flatMap(({ differences = [] }) => differences)).toContain('NOTES_KEY');
    await expect(perform(box, copy(['zed']))).rejects.toMatchObject({ problem: { code: 'copies-differ' } });
    await perform(box, { kind: 'align', name: 'notes', source: { agent: 'cursor' } });
    expect([box.read(FILES.codex), box.read(FILES.cursor)]).toEqual([CODEX.replace('-old', '-new'), other]);
  });
});

describe('several servers', () => {
  test('one that is only for other agents is named, and not counted', async () => {
    const servers = [{ server: NOTES }, { server: { ...NOTES, name: 'more' }, agents: ['zed'] }];
    const done = await perform(sandbox(), { kind: 'add', agents: ['cursor'], servers });
    expect([done.plan.names, codesOf(done)]).toEqual([['notes'], expect.arrayContaining(['for-other-agents'])]);
  });

  test('one conflict holds back only its own server', async () => {
    const box = sandbox({ [FILES.cursor]: json({ notes: { command: 'theirs' } }) });
    const { plan, states } = await perform(box, adding(['cursor'], NOTES, { ...NOTES, name: 'more' }));
    expect(plan.steps).toMatchObject([{ state: 'ready', heldBack: [{ code: 'conflict' }] }]);
    expect(states).toEqual({ cursor: 'conflict' });
    expect(JSON.parse(box.read(FILES.cursor)).mcpServers).toEqual({ notes: { command: 'theirs' }, more: ENTRY });
  });
});

describe('removing', () => {
  test('the entry that ours replaced is offered, and put back on request', async () => {
    const theirs = json({ notes: { command: 'theirs' } });
    const box = sandbox({ [FILES.cursor]: theirs });
    await perform(box, adding(['cursor'], NOTES), { replace: true });
    const offered = await planTasks(hostOf(box), [{ kind: 'remove', name: 'notes' }]);
    expect(codesOf({ plan: offered })).toEqual(['earlier-entry-kept']);
    const restoring = { kind: 'remove', name: 'notes', restore: true };
    await perform(box, restoring);
    expect(box.read(FILES.cursor)).toBe(theirs);
    await undo(box);
    await clearHistory(hostOf(box));
    expect(codesOf(await perform(box, restoring))).toEqual(['nothing-to-restore']);
  });

  test('a file of ours stays once the user has added to it', async () => {
    const box = sandbox({ project: null });
    const file = 'project/.continue/mcpServers/notes.yaml';
    await perform(box, adding(['continue'], NOTES), { project: 'project' });
    fs.appendFileSync(box.at(file), 'rules:\n  - Cite the note.\n');
    await perform(box, { kind: 'remove', name: 'notes' }, { project: 'project' });
    expect(box.read(file)).toContain('Cite the note.');
    expect(box.read(file)).not.toContain('made-up');
  });
});

describe('the library has the same rules as the app and the command line', () => {
  test('a mistyped project is refused, and not created', async () => {
    const box = sandbox();
    const planning = planAdd(hostOf(box), NOTES, { agents: ['cursor'], project: 'typo' });
    await expect(planning).rejects.toMatchObject({ problem: { code: 'invalid-project' } });
    expect(box.exists('typo')).toBe(false);
  });

  test('a broken file is not listed as empty', async () => {
    const box = sandbox({ [FILES.cursor]: '{"mcpServers":' });
    const reported = [];
    await listServers(hostOf(box), { onProblem: (problem) => reported.push(problem) });
    expect(reported).toMatchObject([{ code: 'syntax', path: box.at(FILES.cursor) }]);
    expect(await readServers(hostOf(box))).toEqual({ servers: [], problems: reported });
  });
});

test('a file that a neighbour has emptied, and is about to fill, keeps its settings', async () => {
  const box = sandbox({ '.cursor': null });
  fs.writeFileSync(box.at(FILES.cursor), '');
  const host = hostOf(box);
  let isFilled = false;
  // The neighbour goes on only after Patchbay has seen the empty file.
  async function read(path, maxBytes) {
    const bytes = await host.files.read(path, maxBytes);
    if (path === box.at(FILES.cursor) && !isFilled) {
      isFilled = true;
      void sleep(20).then(() => fs.writeFileSync(path, json({ theirs: ENTRY })));
    }
    return bytes;
  }
  const plan = await planTasks({ ...host, files: { ...host.files, read } }, [adding(['cursor'], NOTES)]);
  expect(plan.steps).toMatchObject([{ state: 'ready', otherServers: 1 }]);
});
