import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ensure } from '../../src-main/core/operations/one-task.ts';
import { readServers } from '../../src-main/core/operations/servers.ts';
import { listHistory } from '../../src-main/core/store/history.ts';
import { ACME, add, backdate, hostOf, undo } from '../support/changes.ts';
import { buildFaultyRun } from '../support/faulty-run.ts';
import { everythingIn, FILES, HISTORY, homeOf, leftoversIn } from '../support/home.ts';
import { CLI, runProcess } from '../support/sandbox.ts';
import { adding, perform, switching } from '../support/tasks.ts';
import { sandbox } from '../support/test-sandbox.ts';

const OLD = '{\n  "mcpServers": {\n    "files": { "command": "files-mcp" }\n  }\n}\n';
const addArgs = (name, agent) => ['add', name, '--agent', agent, '--yes', '--output', 'json', '--', ACME.command];

const faultyRun = buildFaultyRun();
const faultyAdd = (box, agent, step = 0, env = {}) => faultyRun(box, [adding([agent], ACME)], step, env);

test.each([
  ['a new file', 'cursor', undefined],
  ['an existing file', 'cursor', OLD],
  ['Claude Code’s locked file', 'claude-code', OLD],
])('killed before each step of writing %s', async (_, agent, old) => {
  const file = FILES[agent];
  const fresh = () => sandbox(old ? { [file]: old } : {});
  const content = (box) => (box.exists(file) ? box.read(file) : undefined);
  const untroubled = fresh();
  await add(untroubled, agent);
  const seen = new Set();

  for (let step = 1; ; step++) {
    const box = fresh();
    const { code, stderr } = await faultyAdd(box, agent, step);
    if (code === 0) break;
    expect([code, stderr]).toEqual([null, '']);
    const wasWritten = content(box) !== old;
    if (wasWritten) expect(content(box)).toBe(content(untroubled));
    seen.add(wasWritten);
    expect(await listHistory(hostOf(box))).toMatchObject({ items: wasWritten ? [{}] : [], problems: [] });

    // Spares the test the ten seconds after which an agent's lock counts as abandoned.
    if (box.exists(`${file}.lock`)) backdate(box.at(`${file}.lock`), 11);
    const { results } = await ensure(hostOf(box), ACME, { agents: [agent] });
    expect([results[0].state, content(box)]).toEqual([wasWritten ? 'noop' : 'applied', content(untroubled)]);
    expect(leftoversIn(box).filter((name) => name !== `${file}.lock`)).toEqual([]);
    expect(fs.readdirSync(box.at(HISTORY))).toHaveLength(old ? 2 : 1);
    await undo(box);
    expect([content(box), leftoversIn(box)]).toEqual([old, []]);
  }
  expect([...seen]).toEqual([false, true]);
});

test('killed before each step of a change to several files, the ledger agrees with each of them', async () => {
  // In Cursor the entry moves into the ledger, in Codex it changes and stays ours, and Gemini CLI gets a new file.
  const tasks = [
    switching('acme', false, ['cursor', 'gemini-cli']),
    { kind: 'edit', name: 'acme', agents: ['codex'], patch: { args: ['other'] } },
  ];
  async function fresh() {
    const box = sandbox({ [FILES.cursor]: OLD });
    const empty = homeOf(box);
    await perform(box, adding(['cursor', 'codex', 'gemini-cli'], ACME));
    return { box, empty, before: homeOf(box) };
  }
  const withoutLeftovers = (home) => Object.entries(home).filter(([name]) => !name.includes('.patchbay-'));
  const untroubled = await fresh();
  await perform(untroubled.box, tasks);
  const seen = new Set();

  for (let step = 1; ; step++) {
    const { box, empty, before } = await fresh();
    const { code, stderr } = await faultyRun(box, tasks, step);
    if (code === 0) break;
    expect([code, stderr]).toEqual([null, '']);
    const written = withoutLeftovers(homeOf(box)).filter(([name, text]) => text !== before[name]);
    seen.add(written.length);
    const { servers } = await readServers(hostOf(box));
    const marksIn = (id) =>
      servers.filter(({ agent, name }) => agent === id && name === 'acme').map(({ marks }) => marks);
    const isAside = written.some(([name]) => name === FILES.cursor);
    expect(marksIn('cursor').map((marks) => marks.includes('disabled'))).toEqual([isAside]);

    // Every other run takes back what was written, and the rest finish the change.
    if (step % 2 === 0 && written.length > 0) {
      await undo(box);
      expect(withoutLeftovers(homeOf(box))).toEqual(Object.entries(before));
    }
    await perform(box, tasks);
    expect([homeOf(box), leftoversIn(box)]).toEqual([homeOf(untroubled.box), []]);
    const { states } = await perform(box, { kind: 'remove', name: 'acme' });
    expect([Object.values(states), homeOf(box)]).toEqual([['applied', 'applied', 'applied'], empty]);
  }
  expect([...seen]).toEqual([0, 1, 2, 3]);
}, 300_000);

test('what root makes in a user’s home is that user’s', async () => {
  const box = sandbox();
  // Anybody else can only make files of their own.
  const user = process.getuid() === 0 ? 65534 : process.getuid();
  if (process.getuid() === 0) for (const each of [box.root, box.home]) fs.chownSync(each, user, user);
  for (const agent of ['codex', 'zed']) expect((await box.cli(addArgs('acme', agent))).code).toBe(0);
  expect(everythingIn(box)).toEqual(expect.arrayContaining(['.codex', '.config', FILES.zed, HISTORY]));
  expect(everythingIn(box).filter((name) => fs.statSync(box.at(name)).uid !== user)).toEqual([]);
});

describe('a disk that takes no more', () => {
  const LIMIT = 8192;
  const limited = async (box, args) => {
    const script = `ulimit -f ${LIMIT / 512} && exec "$@"`;
    const run = await runProcess('/bin/sh', ['-c', script, 'sh', process.execPath, CLI, ...args], { env: box.env });
    return { code: run.code, ...JSON.parse(run.stdout).results[0].problem };
  };

  test.each([
    ['the new file', OLD.padEnd(LIMIT - 8), addArgs('acme', 'cursor'), /could not be written/],
    [
      'the backup',
      OLD.replace('{ "command"', `{${' '.repeat(LIMIT)}"command"`),
      ['remove', 'files', '--agent', 'cursor', '--force', '--yes', '--output', 'json'],
      /no backup could be kept/,
    ],
  ])('of %s', async (_, old, args, words) => {
    const box = sandbox({ [FILES.cursor]: old });
    expect(await limited(box, args)).toMatchObject({ code: 'disk-full', message: expect.stringMatching(words) });
    expect(box.read(FILES.cursor)).toBe(old);
    expect(everythingIn(box).filter((name) => fs.statSync(box.at(name)).isFile())).toEqual([FILES.cursor]);
    expect((await box.cli(args)).code).toBe(0);
  });
});

test.each([
  ['reading the file', FILES.cursor, 0o200, /could not be read/],
  ['writing in its folder', '.cursor', 0o500, /could not be written/],
  ['writing history', '.local', 0o500, /no backup could be kept/],
])('permission is denied for %s', async (_, name, mode, words) => {
  const box = sandbox({ [FILES.cursor]: OLD, '.local': null });
  // Nothing is denied to root, so there the program runs as nobody.
  const env = process.getuid() === 0 ? { RUN_AS: '65534' } : {};
  const paths = [box.root, box.home, ...everythingIn(box).map(box.at)];
  if (env.RUN_AS) for (const each of paths) fs.chownSync(each, 65534, 65534);
  fs.chmodSync(box.at(name), mode);
  const { stdout } = await faultyAdd(box, 'cursor', 0, env);
  fs.chmodSync(box.at(name), 0o700);
  expect(JSON.parse(stdout).problem).toMatchObject({
    code: 'permission-denied',
    message: expect.stringMatching(words),
  });
  expect([box.read(FILES.cursor), leftoversIn(box)]).toEqual([OLD, []]);
});

test.each([
  ['a new file', 'cursor', undefined],
  ['Claude Code’s existing file', 'claude-code', OLD],
])('20 parallel additions to %s are all kept', async (_, agent, old) => {
  const box = sandbox(old ? { [FILES[agent]]: old } : {});
  const names = Array.from({ length: 20 }, (_, index) => `server-${index}`);
  const runs = await Promise.all(names.map((name) => box.cli(addArgs(name, agent))));
  expect(runs.filter(({ code }) => code !== 0)).toEqual([]);
  const { mcpServers } = JSON.parse(box.read(FILES[agent]));
  expect(Object.keys(mcpServers).sort()).toEqual([...(old ? ['files'] : []), ...names.sort()]);
  expect([(await listHistory(hostOf(box))).items.length, leftoversIn(box)]).toEqual([20, []]);
});

// Counts up in the file the way Claude Code writes: under its lock folder, through a rename.
const BUSY_AGENT = `
  const fs = require('node:fs'), file = process.argv[1];
  let writes = 0;
  const timer = setInterval(() => {
    try { fs.mkdirSync(file + '.lock'); } catch { return; }
    fs.writeFileSync(file + '.new', JSON.stringify({ ...JSON.parse(fs.readFileSync(file)), ['write' + ++writes]: true }));
    fs.renameSync(file + '.new', file);
    fs.rmdirSync(file + '.lock');
    if (writes === 1) console.log();
  }, 5);
  process.stdin.resume().on('end', () => { clearInterval(timer); console.log(writes); });`;

test('an agent that keeps rewriting its file neither blocks us nor loses a write', async () => {
  const box = sandbox({ '.claude.json': OLD });
  const agent = spawn(process.execPath, ['-e', BUSY_AGENT, box.at('.claude.json')], { env: box.env });
  onTestFinished(() => void agent.kill());
  await once(agent.stdout, 'data');
  for (const name of ['one', 'two', 'three']) expect((await box.cli(addArgs(name, 'claude-code'))).code).toBe(0);
  agent.stdin.end();
  const [writes] = await once(agent.stdout, 'data');
  const { mcpServers, ...theirs } = JSON.parse(box.read('.claude.json'));
  expect(Object.keys(mcpServers)).toEqual(['files', 'one', 'two', 'three']);
  expect(Object.keys(theirs)).toHaveLength(Number(writes));
});
