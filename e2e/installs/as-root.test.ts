// What root makes in a user's home is that user's, also when npm, uv or the server made it.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { everythingIn } from '../support/home.ts';
import { ADD, machine, NPX } from './machine.ts';
import { pythonBundle, uvBundle } from './python-bundles.ts';

// Anybody else can only make files of their own.
const USER = process.getuid() === 0 ? 65534 : process.getuid();

test.each([
  ['npm', ['node'], ['--install', ...NPX]],
  ['npx, in a test alone', ['node'], NPX],
  ['a uv and a Python that are downloaded', [], ['--install', '--', 'uvx', 'notes-py']],
  ['a Python that the person’s uv downloads', ['uv'], ['--install', '--from', 'uv.mcpb']],
  ['a bundle whose test compiles it', ['python'], ['--from', 'python.mcpb']],
] as const)('%s', async (_, own, source) => {
  const { box, run } = await machine(...own);
  box.env.npm_config_script_shell = '/bin/sh';
  box.write('python.mcpb', await pythonBundle());
  box.write('uv.mcpb', await uvBundle());
  for (const path of [box.root, box.home, ...everythingIn(box).map(box.at)]) fs.lchownSync(path, USER, -1);
  await run([...ADD, '--test', ...source]);
  expect(
    everythingIn(box)
      .filter((name) => fs.lstatSync(box.at(name)).uid !== USER)
      .slice(0, 8),
  ).toEqual([]);
});

test('a link in the home gives nothing away', async () => {
  const { box, run } = await machine('node');
  const outside = box.write('../outside/file', '');
  fs.symlinkSync(box.at('../outside'), box.at('.npm'));
  fs.chownSync(box.home, USER, -1);
  await run([...ADD, '--install', ...NPX]);
  expect(fs.statSync(outside).uid).toBe(process.getuid());
});
