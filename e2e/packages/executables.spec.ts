// `patchbay package` in a vendor's own repository, from the installed tarball.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { NtExecutable, NtExecutableResource, Resource } from 'resedit';
import { ROOT, runProcess } from '../support/sandbox.ts';
import { runTool, test } from './installs.ts';

const kindOf = {
  linux: (bytes) => `${bytes.toString('latin1', 1, 4)} ${bytes.readUInt16LE(18).toString(16)}`,
  darwin: (bytes) => `${bytes.toString('hex', 0, 4)} ${bytes.readUInt32LE(4).toString(16)}`,
  win32: (bytes) => {
    const header = bytes.readUInt32LE(60);
    return `${bytes.readUInt16LE(header + 92) === 3 ? 'console' : 'window'} ${bytes.readUInt16LE(header + 4).toString(16)}`;
  },
};

const KINDS = {
  'linux-x64': 'ELF 3e',
  'linux-arm64': 'ELF b7',
  'darwin-x64': 'cffaedfe 1000007',
  'darwin-arm64': 'cffaedfe 100000c',
  'win32-x64': 'console 8664',
  'win32-arm64': 'console aa64',
};

/** Reads a Mach-O program's signature as the kernel does. Gives the pages whose hash is wrong. */
function wrongPages(bytes: Buffer): number[] {
  let command = 32;
  while (bytes.readUInt32LE(command) !== 0x1d) command += bytes.readUInt32LE(command + 4);
  const [start, size] = [8, 12].map((field) => bytes.readUInt32LE(command + field));
  const directory = bytes.subarray(start + bytes.readUInt32BE(start + 16));
  const [magic, hashes, count, limit] = [0, 16, 28, 32].map((field) => directory.readUInt32BE(field));
  const pageBytes = 1 << directory[39];
  expect([magic, limit, start + size, count]).toEqual([0xfade0c02, start, bytes.length, Math.ceil(start / pageBytes)]);
  return [...Array(count).keys()].filter((page) => {
    const hash = createHash('sha256').update(bytes.subarray(page * pageBytes, Math.min(limit, (page + 1) * pageBytes)));
    return !hash.digest().equals(directory.subarray(hashes + 32 * page, hashes + 32 * (page + 1)));
  });
}

test('all six executables are built, and those for Windows and macOS go to the signing command', {
  tag: '@slow',
}, async ({ repository, sandbox }) => {
  const box = sandbox();
  const signer = box.command('tools/my signer', `echo "$1 $(/usr/bin/basename "$2")" >> '${box.at('signed')}'`);
  const flags = ['--target', 'exe', '--system', 'all', '--out', box.at('out'), '--sign', `"${signer}" --made-up`];
  const paths = (await runTool(repository, 'npx', '--no', 'patchbay', 'package', ...flags)).trim().split('\n');
  const systems = Object.keys(KINDS);
  expect(paths).toEqual(systems.map((system) => box.at(`out/${system}/patchbay${/win32/.test(system) ? '.exe' : ''}`)));
  for (const [index, system] of systems.entries()) {
    const bytes = fs.readFileSync(paths[index]);
    expect(kindOf[system.split('-')[0]](bytes)).toBe(KINDS[system]);
    if (system.startsWith('darwin')) expect(wrongPages(bytes), system).toEqual([]);
  }
  expect(box.read('signed')).toBe(`${'--made-up patchbay\n'.repeat(2)}${'--made-up patchbay.exe\n'.repeat(2)}`);
  const { stdout } = await runProcess(paths[0], ['list'], { env: box.env, cwd: box.home });
  expect(stdout).toBe('No agent has a server.\n');
});

test('a vendor’s .exe has their name, version and icon', async ({ repository }) => {
  fs.cpSync(path.join(ROOT, 'examples/acme-notes'), path.join(repository, 'server'), { recursive: true });
  const flags = ['--manifest', 'server/setup-v2.json', '--target', 'exe', '--system', 'win32-x64'];
  const brand = ['--app-version', '1.4.0-beta.2', '--publisher', 'Acme Café'];
  const printed = await runTool(repository, 'npx', '--no', 'patchbay', 'package', ...flags, ...brand);
  expect(printed).toBe(`${repository}/release/acme-notes-setup-1.4.0-beta.2-win32-x64.exe\n`);
  const bytes = fs.readFileSync(printed.trim());
  // The reader refuses a section after the resources, so Bun's own, the last, is not counted.
  bytes[bytes.readUInt32LE(60) + 6]--;
  const { entries } = NtExecutableResource.from(NtExecutable.from(bytes));
  const [version] = Resource.VersionInfo.fromEntries(entries);
  expect(version.getStringValues({ lang: 1033, codepage: 1200 })).toMatchObject({
    FileDescription: 'Acme Notes Setup',
    CompanyName: 'Acme Café',
    ProductVersion: '1.4.0-beta.2',
  });
  expect(Resource.IconGroupEntry.fromEntries(entries).map(({ icons }) => icons.length)).toEqual([4]);
});

for (const [system, lack] of [
  ['darwin-arm64', 'Build it on a Mac'],
  ['win32-x64', 'needs Wine'],
  ['linux-arm64', 'needs dpkg-deb'],
]) {
  test(`the app for ${system} names what this computer lacks`, async ({ repository, sandbox }) => {
    const args = [path.join(repository, 'node_modules/.bin/patchbay'), 'package', '--system', system];
    const { code, stderr } = await runProcess(process.execPath, args, { env: sandbox().env, cwd: repository });
    expect([code, stderr]).toEqual([2, expect.stringContaining(lack)]);
  });
}
