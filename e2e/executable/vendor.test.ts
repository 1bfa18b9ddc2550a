// A vendor's executable, whose server is a program for each system.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { vendorExecutable } from '../support/executable.ts';
import { FILES, homeOf } from '../support/home.ts';
import { runProcess } from '../support/sandbox.ts';
import { KEYS, openTerminal } from '../support/terminal.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { KEY } from '../support/vendor.ts';
import { tinyServer } from '../support/zips.ts';

const INSTALLED = '.local/share/patchbay/installed';

/** Its program has no executable bit, as after a build on Windows. */
function release(box, version: string) {
  const write = (name: string, text: string) => box.write(path.join(box.root, 'vendor', name), text);
  write('bin/linux/serve', tinyServer(version).replace('/usr/bin/env node', process.execPath));
  write('bin/windows/serve.exe', 'MZ');
  write('.env', 'KEY=made-up');
  const platforms = { linux: { command: './bin/linux/serve' }, win32: { command: './bin/windows/serve.exe' } };
  const manifest = {
    version: 2,
    id: 'acme',
    product: { name: 'Acme', version },
    servers: { acme: { platforms, env: { ACME_KEY: '${input:key}' } } },
    inputs: [{ id: 'key', label: 'Acme key', type: 'secret', required: true }],
  };
  return vendorExecutable(write('setup.json', JSON.stringify(manifest)));
}

test('a missing temporary folder, setup, an upgrade and uninstall, with the installer gone in between', async () => {
  const box = sandbox({ [FILES.codex]: '# Mine\n' });
  box.env.TMPDIR = box.write(path.join(box.root, 'tmp'), null);
  box.command('codex', 'echo 1.0.0');
  const before = homeOf(box);
  const start = async (file: string, ...args: string[]) => {
    const { code, stdout, stderr } = await runProcess(file, args, { env: box.env, cwd: box.home });
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  };
  const program = () => /^command = "(.*)"$/m.exec(box.read(FILES.codex))[1];
  const tested = async () =>
    JSON.parse((await box.cli(['doctor', '--start-servers', '--output', 'json'])).stdout).tests;

  const first = await release(box, '1.0.0');
  expect(path.basename(first)).toBe('acme-setup-1.0.0-linux-x64');
  const withoutFolder = (...args: string[]) =>
    runProcess(first, args, { env: { ...box.env, TMPDIR: box.at('missing') }, cwd: box.home });
  expect(await withoutFolder('--version')).toEqual({ code: 0, stdout: '1.0.0\n', stderr: '' });
  expect(await withoutFolder('licenses')).toMatchObject({ code: 0, stdout: expect.stringContaining('MIT') });
  expect(await withoutFolder()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('could not be unpacked into ~/missing'),
  });
  const setup = openTerminal(box, [], undefined, [first]);
  await setup.answer('Acme key', `${KEY}${KEYS.enter}`);
  await setup.answer('Which agents', KEYS.enter);
  await setup.answer('Go ahead with all of this?', 'y\n');
  const { code, screen } = await setup.finished();
  expect([code, screen]).toEqual([0, expect.stringContaining('acme answered')]);
  expect(screen).not.toContain(KEY);
  expect(screen).toContain(`To take it back: ${first} undo`);
  fs.renameSync(first, `${first}-gone`);
  expect(fs.readdirSync(box.env.TMPDIR)).toEqual([]);
  const copy = path.join(program(), '../../..');
  expect(copy).toContain(box.at(INSTALLED));
  expect(fs.readdirSync(copy, { recursive: true }).sort()).toEqual([
    'bin',
    'bin/linux',
    'bin/linux/serve',
    'setup.json',
  ]);
  expect(await tested()).toMatchObject([{ state: 'working' }]);
  fs.writeFileSync(path.join(copy, 'notes.db'), 'my notes');

  const second = await release(box, '2.0.0');
  await start(second, '--yes');
  expect(box.read(program())).toContain('2.0.0');
  expect(box.read(path.join(program(), '../../../notes.db'))).toBe('my notes');
  expect(box.read(FILES.codex)).toContain(KEY);
  expect(await tested()).toMatchObject([{ state: 'working' }]);

  expect(await start(`${first}-gone`, '--dry-run')).toContain('would put the older 1.0.0 in its place');
  expect(await start(second, 'uninstall', '--yes')).toContain('Its data is kept');
  await start(second, 'clean', '--delete-data', '--yes');
  expect(homeOf(box)).toEqual({ ...before, '.local/share': null });
});
