import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { config, STDIO_SERVER, stdio } from '../../../e2e/servers/servers.ts';
import { hostOf } from '../../../e2e/support/changes.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { checkMachine } from '../checkup/checkup.ts';
import { planRepairOf } from './checkup.ts';
import { readOneServer } from './one-server.ts';
import { readOverview, testEntries } from './overview.ts';

const WORKS = `process.argv[2] = 'legacy'; await import(${JSON.stringify(STDIO_SERVER)});`;

/** A home whose Claude Code has the server `acme`, with ways to read and test it. */
function computer(entryIn) {
  const box = sandbox({ 'acme.mjs': WORKS });
  box.command('acme', `exec '${process.execPath}' '${box.at('acme.mjs')}'`);
  const entry = entryIn(box);
  box.write('.claude.json', config({ acme: entry }));
  const memory = new Map();
  const read = () => readOverview(hostOf(box), { versionProbe: false }, { tests: memory }, 'salt');
  async function start(ids?: string[]) {
    const reading = await read();
    return testEntries(hostOf(box), reading, ids ?? [...reading.entries.keys()], { memory, confirm: async () => {} });
  }
  async function shown() {
    const { tests, findings } = (await read()).overview;
    const errors = findings.filter(({ severity }) => severity === 'error');
    return [...tests.map(({ state }) => state), ...errors.map(({ code }) => code)];
  }
  return { box, entry, read, start, shown };
}

const byScript = (box) => ({ command: process.execPath, args: [box.at('acme.mjs')] });

describe('a test’s result', () => {
  test('has its time, and stays until its entry changes', async () => {
    const { box, entry, read, start, shown } = computer(() => stdio('crash', 'a'));
    await start();
    const [{ time }] = (await read()).overview.tests;
    expect(Date.now() - Date.parse(time)).toBeLessThan(60_000);
    box.write('.claude.json', config({ other: stdio('legacy'), acme: entry }));
    expect(await shown()).toEqual(['failed', 'server-exited']);
    box.write('.claude.json', config({ acme: { ...entry, env: { A: 'b' } } }));
    expect(await shown()).toEqual([]);
  });

  test.each([
    ['script', byScript, 'acme.mjs', 'script-not-found'],
    ['command', () => ({ command: 'acme' }), 'bin/acme', 'command-not-found'],
  ])('goes when its %s vanishes, and when it is back', async (_, entryIn, file, code) => {
    const { box, start, shown } = computer(entryIn);
    await start();
    expect(await shown()).toEqual(['working']);
    fs.renameSync(box.at(file), box.at('away'));
    expect(await shown()).toEqual([code]);
    await start();
    expect(await shown()).toEqual(['failed', code]);
    fs.renameSync(box.at('away'), box.at(file));
    expect(await shown()).toEqual([]);
  });

  test('goes when a script that crashed is corrected', async () => {
    const { box, start, shown } = computer(byScript);
    box.write('acme.mjs', 'throw new Error("no");');
    await start();
    expect(await shown()).toEqual(['failed', 'server-exited']);
    box.write('acme.mjs', WORKS);
    expect(await shown()).toEqual([]);
  });

  test('is not kept for a script that changed while it ran', async () => {
    const { box, start, shown } = computer(byScript);
    const correct = `(await import('node:fs')).writeFileSync(process.argv[1], ${JSON.stringify(WORKS)});`;
    box.write('acme.mjs', `${correct} throw new Error("no");`);
    await start();
    expect([box.read('acme.mjs'), await shown()]).toEqual([WORKS, []]);
  });

  test('goes when a file that the entry names appears, and stays when that is written to', async () => {
    const { box, start, shown } = computer((own) => ({ ...byScript(own), env: { DB: own.at('notes.db') } }));
    box.write('acme.mjs', `(await import('node:fs')).readFileSync(process.env.DB); ${WORKS}`);
    await start();
    expect(await shown()).toEqual(['failed', 'server-exited']);
    box.write('notes.db', 'one');
    expect(await shown()).toEqual([]);
    await start();
    box.write('notes.db', 'one, two');
    expect(await shown()).toEqual(['working']);
  });
});

test.each([
  ['its full path', (box) => box.at('gone.mjs')],
  ['a relative path', () => './gone.mjs'],
])('a missing script, given by %s, is one error once it is tested', async (_, scriptIn) => {
  const { box } = computer((own) => ({ command: process.execPath, args: [scriptIn(own)] }));
  const { findings } = await checkMachine(hostOf(box), { versionProbe: false, startServers: true });
  expect(findings.filter(({ server }) => server)).toMatchObject([{ code: 'script-not-found', severity: 'error' }]);
});

test('an entry that was edited since it was shown is not started', async () => {
  const { box, read, start } = computer(byScript);
  const ids = [...(await read()).entries.keys()];
  box.write('.claude.json', config({ acme: { command: box.command('other', ': > "$HOME/ran"') } }));
  expect(await start(ids)).toMatchObject({ problem: { code: 'stale' } });
  expect(box.exists('ran')).toBe(false);
});

test('a finding’s id leads to its own repair when others have come before it, and to none once it is repaired', async () => {
  const tilde = { command: process.execPath, args: ['~/acme.mjs'] };
  const { box, read } = computer(() => tilde);
  const [{ id }] = (await read()).overview.findings;
  const repair = async () => planRepairOf(hostOf(box), (await read()).examination, [id]);
  box.write('.claude.json', config({ first: tilde, acme: tilde }));
  expect(await repair()).toMatchObject({ value: { names: ['acme'] } });
  box.write('.claude.json', config({ first: tilde }));
  expect(await repair()).toMatchObject({ problem: { code: 'stale' } });
});

test('a server whose file is broken is in a file that cannot be read, and one that was removed is not', async () => {
  const { box, read } = computer(byScript);
  box.write('.claude.json', `${box.read('.claude.json')}oops`);
  const detailOf = async (name: string) => (await readOneServer(hostOf(box), await read(), name)).detail;
  const unreadable = [{ agent: 'claude-code', path: box.at('.claude.json') }];
  expect(await detailOf('acme')).toMatchObject({ entries: [], unreadable });
  expect(await detailOf('removed')).toMatchObject({ entries: [], unreadable: [] });
});
