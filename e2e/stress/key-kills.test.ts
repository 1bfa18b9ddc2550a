// A run that moves, changes or restores keys is killed before each write and each call to the keychain.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listHistory } from '../../src-main/core/store/history.ts';
import { backdate, hostOf, undo } from '../support/changes.ts';
import { buildFaultyRun } from '../support/faulty-run.ts';
import { everythingIn, FILES, filesHolding, leftoversIn } from '../support/home.ts';
import { startKeyring } from '../support/keyring.ts';
import { entriesIn, entryWith, givenTo, startEntry } from '../support/launched.ts';
import { adding } from '../support/tasks.ts';
import { sandbox } from '../support/test-sandbox.ts';

const [OLD, NEW] = ['made-up-old-0123456789', 'made-up-new-0123456789'];
const AGENTS = ['claude-code', 'claude-desktop'];
const PATHS = AGENTS.map((agent) => FILES[agent]);
const MOVE = { kind: 'keys', name: 'notes', action: 'move' };
const CHANGE = { kind: 'edit', name: 'notes', patch: { env: { NOTES_TOKEN: NEW } } };
const RESTORE = { kind: 'keys', name: 'notes', action: 'restore' };

const faultyRun = buildFaultyRun();

/** After each kill, every server must get one of `keys`. `check` judges what running the task again leaves. */
async function killAtEachStep(counted: string, earlier: object[], task: object, keys: string[], check) {
  const box = sandbox();
  const keyring = await startKeyring({ ...box, home: box.write(path.join(box.root, 'session'), null) });
  onTestFinished(keyring.stop);
  const { args, env } = entryWith(OLD);
  const server = { name: 'notes', command: box.command('notes-mcp', args[1]), args: args.slice(3), env };
  for (const own of [adding(AGENTS, server), ...earlier]) await faultyRun(box, [own]);
  const saved = path.join(box.root, 'saved');
  fs.cpSync(box.home, saved, { recursive: true });
  const [ids, stored] = [keyring.ids(), keyring.keys()];
  const startAll = () => Promise.all(PATHS.map((file) => startEntry(box, entriesIn(box, file)[0])));

  for (let step = 1; ; step++) {
    const { code, stderr } = await faultyRun(box, [task], step, { COUNTED_STEPS: counted });
    expect([code ?? 0, stderr]).toEqual([0, '']);
    for (const given of await startAll()) expect(keys.map(givenTo), `step ${step}`).toContainEqual(given);

    // Spares the test the ten seconds after which an agent's lock counts as abandoned.
    const lock = `${PATHS[0]}.lock`;
    if (box.exists(lock)) backdate(box.at(lock), 11);
    const again = await faultyRun(box, [task]);
    const { items, problems } = await listHistory(hostOf(box));
    const left = leftoversIn(box).filter((name) => name !== lock);
    expect.soft({ code: again.code, problems, left, given: await startAll() }, `step ${step}`).toEqual({
      code: 0,
      problems: [],
      left: [],
      given: PATHS.map(() => givenTo(keys.at(-1))),
    });
    await check({ box, keyring, items, at: `step ${step}` });
    if (code === 0) return step;

    fs.rmSync(box.home, { recursive: true });
    fs.cpSync(saved, box.home, { recursive: true });
    keyring.clear();
    for (const id of ids) keyring.store(id, stored[0]);
  }
}

describe.each([
  {
    kind: 'call to the keychain, and each write that others can see',
    counted: '^(run|rename|hardLink|remove)$',
    tags: [],
  },
  { kind: 'step', counted: '', tags: ['slow'] },
])('killed before each $kind', ({ counted, tags }) => {
  const options = { tags, timeout: 1_800_000 };

  test('of a move', options, async () => {
    const steps = await killAtEachStep(counted, [], MOVE, [OLD], ({ box, keyring, items, at }) => {
      expect.soft([filesHolding(box, OLD), keyring.keys(), items.length > 0], at).toEqual([[], [OLD], true]);
    });
    expect(steps).toBeGreaterThan(10);
  });

  test('of a change of key', options, async () => {
    const steps = await killAtEachStep(counted, [MOVE], CHANGE, [OLD, NEW], async ({ box, keyring, at }) => {
      expect.soft([filesHolding(box, 'made-up-'), [...new Set(keyring.keys())]], at).toEqual([[], [NEW, OLD]]);
      const moved = box.read(PATHS[0]);
      await undo(box);
      const given = await startEntry(box, entriesIn(box, PATHS[0])[0]);
      expect.soft([box.read(PATHS[0]), given], at).toEqual([moved, givenTo(OLD)]);
    });
    expect(steps).toBeGreaterThan(5);
  });

  test('of a restore', options, async () => {
    const steps = await killAtEachStep(counted, [MOVE], RESTORE, [OLD], ({ box, keyring, items, at }) => {
      const ofKeychain = everythingIn(box).filter((name) => name.includes('keychain'));
      const referring = PATHS.filter((file) => box.read(file).includes('keychain'));
      expect.soft([keyring.ids(), ofKeychain, referring, items.length > 1], at).toEqual([[], [], [], true]);
    });
    expect(steps).toBeGreaterThan(10);
  });
});
