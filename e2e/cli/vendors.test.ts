// Two vendors' installers on one computer, and a second week with one of them.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { serversIn } from '../support/commands.ts';
import { FILES } from '../support/home.ts';
import { ROOT, runProcess } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';

const LIBRARY = pathToFileURL(path.join(ROOT, 'dist/library/node/terminal.js')).href;
const SETUP = '--agent cursor --yes --no-test';

/** Every product is called Notes, and only its id and its server's name tell it apart. */
function vendor(box, name: string) {
  const manifest = { version: 2, id: name, product: { name: 'Notes' }, servers: { [name]: { command: './serve' } } };
  const source = box.write(`${name}/setup.json`, JSON.stringify(manifest));
  box.command(`${name}/serve`, '');
  box.write(`${name}/helper.py`, 'shipped');
  const options = `{ source: ${JSON.stringify(source)}, command: 'setup', args: process.argv.slice(2), copyFiles: true }`;
  const script = box.write(
    `${name}.mjs`,
    `process.exitCode = await (await import('${LIBRARY}')).runSetup(${options});`,
  );
  return {
    beside: (file: string) => path.join(serversIn(box, FILES.cursor)[name].command, '..', file),
    async run(line: string, code = 0) {
      const result = await runProcess(process.execPath, [script, ...line.split(' ')], { env: box.env, cwd: box.home });
      expect(result.code, result.stdout + result.stderr).toBe(code);
      return result.stdout + result.stderr;
    },
  };
}

test('an installer leaves another product’s change, history and data alone', async () => {
  const box = sandbox();
  const [ours, theirs] = ['ours', 'theirs'].map((name) => vendor(box, name));
  for (const each of [ours, theirs]) await each.run(SETUP);
  const data = [ours, theirs].map(({ beside }) => box.write(beside('notes.db'), 'my notes'));

  expect(await ours.run('undo --yes', 2)).toContain('The latest change is to theirs');
  expect(await ours.run('history --clear --yes', 2)).toContain('also has the changes to theirs');
  expect(await theirs.run('uninstall --yes')).toContain('History still has 2 changes to Notes, with every key');
  await theirs.run('uninstall --yes --clear-history');
  expect(await ours.run('history')).not.toMatch(/theirs/);
  expect(await ours.run('uninstall --yes')).not.toContain(path.relative(box.home, data[1]));
  await ours.run('clean --delete-data --yes');
  expect(data.map(box.exists)).toEqual([false, true]);
});

test.each([
  ['deleted', (file) => fs.rmSync(file)],
  ['emptied', (file) => fs.truncateSync(file)],
])('running the installer again brings back a file that was %s, and keeps the data', async (_, damage) => {
  const box = sandbox();
  const { run, beside } = vendor(box, 'acme');
  await run(SETUP);
  box.write(beside('notes.db'), 'my notes');
  damage(beside('helper.py'));
  await run(SETUP);
  expect(['helper.py', 'notes.db'].map((name) => box.read(beside(name)))).toEqual(['shipped', 'my notes']);
});

test('a script that the server wrote is data like any other, also in the review of an update', async () => {
  const box = sandbox();
  const { run, beside } = vendor(box, 'acme');
  await run(SETUP);
  box.write(beside('notes.py'), 'my notes');
  box.write('acme/helper.py', 'the next version');
  expect(await run(SETUP)).not.toContain('keeps its own files');
  expect(box.read(beside('notes.py'))).toBe('my notes');
});
