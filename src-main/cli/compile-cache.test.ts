import fs from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../e2e/support/test-sandbox.ts';
import { privateCacheFolder } from './compile-cache.ts';

const uid = process.geteuid();
const FOLDER = `tmp/patchbay-compile-cache-${uid}`;

test.each([0o700, 0o1777])('the cache gets an owner-only folder, and finds it again (parent mode %i)', (mode) => {
  const box = sandbox();
  const parent = box.write('tmp', null, mode);
  expect([privateCacheFolder(parent, uid), privateCacheFolder(parent, uid)]).toEqual([box.at(FOLDER), box.at(FOLDER)]);
  expect(fs.statSync(box.at(FOLDER)).mode & 0o777).toBe(0o700);
});

test.each([
  ['others can write to the folder', (box) => box.write(FOLDER, null, 0o777)],
  ['others can replace the folder', (box) => box.write('tmp', null, 0o777)],
  ['the folder is a link', (box) => fs.symlinkSync(box.write('elsewhere', null, 0o700), box.at(FOLDER))],
  ['a file is in its place', (box) => box.write(FOLDER, '', 0o600)],
  ['there is no temporary folder', (box) => fs.rmdirSync(box.at('tmp'))],
])('there is no cache when %s', (_, prepare) => {
  const box = sandbox();
  const parent = box.write('tmp', null, 0o1777);
  prepare(box);
  expect(privateCacheFolder(parent, uid)).toBeUndefined();
});

test('a folder that another user has made is not used', () => {
  const box = sandbox();
  box.write(`tmp/patchbay-compile-cache-${uid + 1}`, null, 0o700);
  expect(privateCacheFolder(box.write('tmp', null, 0o1777), uid + 1)).toBeUndefined();
});
