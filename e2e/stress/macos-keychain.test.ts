// macOS's keychain, against a stand-in for `security`, with bash as /bin/sh. Nothing here runs on a Mac.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { applyPlan, planTasks } from '../../src-main/core/index.ts';
import { everythingIn, FILES, filesHolding } from '../support/home.ts';
import { AWKWARD_KEYS, asSh, entriesIn, givenTo, settingsWith, startEntry } from '../support/launched.ts';
import { macHost } from '../support/mac.ts';
import { ROOT } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';

const FILE = FILES['claude-code'];
const KEY = 'made-up-0123456789';
const MOVE = { kind: 'keys', action: 'move' };
const RESTORE = { kind: 'keys', action: 'restore' };

function setUp(keys = [KEY]) {
  const settings = settingsWith(keys);
  const box = sandbox({ [FILE]: settings });
  const folder = path.join(box.root, 'keychain');
  const items = box.write(path.join(folder, 'items'), null);
  const become = (state: string) => box.write(path.join(folder, 'state'), state);
  become('unlocked');
  const log = box.write(path.join(box.root, 'arguments.log'), '');
  const logging = (name: string, program: string) => box.command(name, `echo "$@" >> '${log}'; exec ${program} "$@"`);
  const standIn = `'${process.execPath}' '${ROOT}e2e/support/security.mjs' '${folder}'`;
  logging(`${box.env.PATCHBAY_SYSTEM_ROOT}/usr/bin/security`, standIn);
  for (const name of ['awk', 'base64', 'sed', 'sleep']) logging(name, `/usr/bin/${name}`);
  box.command('timeout', 'exit 127');
  const sh = logging(path.join(box.root, 'sh'), asSh(box, 'bash'));
  const own = (word: string) => (word === '/bin/sh' ? sh : word);
  const mac = macHost(box);
  const run = (given, limits) => mac.run({ ...given, file: own(given.file), args: given.args.map(own) }, limits);
  const host = { ...mac, run };
  return {
    box,
    settings,
    items,
    become,
    ids: () => fs.readdirSync(items).map((name) => name.replace('patchbay ', '')),
    /** The arguments of every program that has run, but for the servers. */
    allArguments: () => box.read(log),
    startAll: () => Promise.all(entriesIn(box, FILE).map((entry) => startEntry(box, entry, sh))),
    /** Gives the codes of what went wrong. */
    async perform(task) {
      const { results, unreached, stopped } = await applyPlan(host, await planTasks(host, [task]));
      const problems = [stopped?.problem, ...unreached, ...results.map(({ problem }) => problem)];
      return [...new Set(problems.flatMap((problem) => problem?.code ?? []))];
    },
  };
}

test('keys are moved, arrive whole, are changed and restored, and are never among a program’s arguments', async () => {
  const keys = [KEY, `${AWKWARD_KEYS.join()}\n`, 'made-up-longest-'.padEnd(2800, 'x')];
  const { box, settings, ids, perform, startAll, allArguments } = setUp(keys);
  expect(await perform(MOVE)).toEqual([]);
  expect([ids().length, filesHolding(box, 'made-up-')]).toEqual([keys.length, []]);
  expect(entriesIn(box, FILE)[0].args[0]).toBe(box.at('Library/Application Support/Patchbay/keychain/launch.sh'));
  expect(await startAll()).toEqual(keys.map(givenTo));

  const [moved, next] = [box.read(FILE), 'made-up-changed-é'];
  expect(await perform({ kind: 'edit', name: 'notes-0', patch: { env: { NOTES_TOKEN: next } } })).toEqual([]);
  expect([box.read(FILE), await startEntry(box, entriesIn(box, FILE)[0])]).toEqual([moved, givenTo(next)]);

  expect(await perform(RESTORE)).toEqual([]);
  expect([box.read(FILE), ids()]).toEqual([settings.replaceAll(KEY, next), []]);
  expect(allArguments()).toContain('find-generic-password');
  for (const form of ['made-up-', btoa('made-u')]) expect(allArguments()).not.toContain(form);
});

test('a key of 4 KB, which `security` would cut short, is refused', async () => {
  const { box, settings, ids, perform } = setUp(['made-up-'.padEnd(4096, 'x')]);
  const before = everythingIn(box);
  expect(await perform(MOVE)).toEqual(['key-too-long']);
  expect([everythingIn(box), box.read(FILE), ids()]).toEqual([before, settings, []]);
});

test.each([
  ['locked', 'keychain-locked', 'the keychain is locked.'],
  ['cancelled', 'keychain-locked', 'the keychain is locked.'],
  ['asking', 'keychain-slow', 'the keychain did not answer, and may be locked.'],
])('a keychain that is %s stops a start, a move and a restore with its cause', async (state, code, cause) => {
  const [moved, plain] = [setUp(), setUp()];
  await moved.perform(MOVE);
  const before = [moved, plain].map(({ box }) => [everythingIn(box), box.read(FILE)]);
  for (const { become } of [moved, plain]) become(state);
  expect(await Promise.all([moved.startAll(), moved.perform(RESTORE), plain.perform(MOVE)])).toEqual([
    [{ code: 1, stdout: '', stderr: `The key ${moved.ids()[0]} cannot be read: ${cause}\n` }],
    [code],
    [code],
  ]);
  expect([moved, plain].map(({ box }) => [everythingIn(box), box.read(FILE)])).toEqual(before);
  expect(plain.ids()).toEqual([]);
});

test('a key that was typed over in Keychain Access is used as it is, and a deleted one starts no server', async () => {
  const { box, settings, items, ids, perform, startAll } = setUp();
  const item = () => path.join(items, `patchbay ${ids()[0]}`);
  // It is also valid Base64.
  const typed = 'madeUp0123456789abcd';
  await perform(MOVE);
  fs.writeFileSync(item(), typed);
  expect(await startAll()).toEqual([givenTo(typed)]);
  expect([await perform(RESTORE), box.read(FILE)]).toEqual([[], settings.replaceAll(KEY, typed)]);

  await perform(MOVE);
  const [[id], moved] = [ids(), box.read(FILE)];
  fs.rmSync(item());
  expect(await startAll()).toEqual([{ code: 1, stdout: '', stderr: `The key ${id} is not in the keychain.\n` }]);
  expect([await perform(RESTORE), box.read(FILE)]).toEqual([['key-missing'], moved]);
});
