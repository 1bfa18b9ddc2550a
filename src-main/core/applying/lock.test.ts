import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { add, backdate } from '../../../e2e/support/changes.ts';
import { watchedWriter } from '../../../e2e/support/faulty-writer.ts';
import { everythingIn, FILES, leftoversIn } from '../../../e2e/support/home.ts';
import { sandbox } from '../../../e2e/support/test-sandbox.ts';
import { newOwner } from '../store/owner.ts';
import { siblingPath, withLock } from './lock.ts';

const FILE = FILES.cursor;
const deadOwner = () => newOwner().replace(/^\d+/, String(spawnSync(process.execPath, ['-v'], { env: {} }).pid));

function lockedBy(owner, age = 0) {
  const box = sandbox({ [FILE]: '{}' });
  for (const kind of ['lock', 'tmp']) backdate(box.write(siblingPath(FILE, owner, kind), ''), age);
  return box;
}

test.each([
  ['whose owner is dead', deadOwner, 0],
  ['that is five minutes old', newOwner, 301],
  ['from the future', newOwner, -3600],
])('a lock %s is cleared', async (_, owner, age) => {
  const box = lockedBy(owner(), age);
  expect([(await add(box, 'cursor')).state, leftoversIn(box)]).toEqual(['applied', []]);
});

test('a lock that stays held is respected', async () => {
  const held = [
    ['cursor', lockedBy(newOwner(), 200)],
    ['cursor', lockedBy(deadOwner().replace(/-\w+-/, '-elsewhere-'))],
    ['claude-code', sandbox({ '.claude.json': '{}', '.claude.json.lock': null })],
    ['cline', sandbox({ [FILES.cline]: '{}', [`${FILES.cline}.lock/owner.1`]: '' })],
  ];
  const attempts = held.map(async ([agent, box]) => {
    const before = everythingIn(box);
    expect((await add(box, agent)).problem.code).toBe('locked');
    expect([box.read(FILES[agent]), everythingIn(box)]).toEqual(['{}', before]);
  });
  await Promise.all(attempts);
});

test.each([
  ['cursor', siblingPath(FILE, newOwner(), 'lock'), ' '],
  ['claude-code', '.claude.json.lock', null],
  ['cline', `${FILES.cline}.lock`, null],
])('%s: a lock that is let go is waited for', async (agent, lock, content) => {
  const box = sandbox({ [FILES[agent]]: '{}', [lock]: content });
  const adding = add(box, agent);
  await sleep(300);
  expect(box.read(FILES[agent])).toBe('{}');
  fs.rmSync(box.at(lock), { recursive: true });
  expect([(await adding).state, leftoversIn(box)]).toEqual(['applied', []]);
});

test.each([
  ['claude-code', '', null],
  ['cline', '/owner.1', ''],
])('the lock that %s abandoned is cleared', async (agent, inside, content) => {
  const box = sandbox({ [`${FILES[agent]}.lock${inside}`]: content });
  backdate(box.at(`${FILES[agent]}.lock`), 11);
  expect([(await add(box, agent)).state, leftoversIn(box)]).toEqual(['applied', []]);
});

/** Cline takes its lock by renaming a folder with a file in it. */
function clineTakes(box) {
  box.write('staged/owner.1', '');
  fs.renameSync(box.at('staged'), box.at('file.lock'));
}

const lockOf = (box, holdsFile) => ({ target: box.at('file'), agentLock: { path: box.at('file.lock'), holdsFile } });

test('while we hold Claude Code’s lock, it is an empty folder', async () => {
  const box = sandbox();
  expect(await withLock(box.host(), lockOf(box, false), async () => fs.readdirSync(box.at('file.lock')))).toEqual([]);
});

test('while we hold Cline’s lock, Cline cannot take it', async () => {
  const box = sandbox();
  await withLock(box.host(), lockOf(box, true), async () => expect(() => clineTakes(box)).toThrow(/ENOTEMPTY|EEXIST/));
  expect(leftoversIn(box)).toEqual([]);
});

test('when Cline takes the folder before our file is in it, we wait', async () => {
  const box = sandbox();
  const events = [];
  const writer = watchedWriter(box.host().writer, (step, path) => {
    if (step !== 'create' || !path.includes('file.lock') || events.length > 0) return;
    clineTakes(box);
    events.push('taken');
    setTimeout(() => {
      fs.rmSync(box.at('file.lock'), { recursive: true });
      events.push('let go');
    }, 200);
  });
  await withLock({ ...box.host(), writer }, lockOf(box, true), async () => events.push('ours'));
  expect(events).toEqual(['taken', 'let go', 'ours']);
});
