import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { ROOT } from '../../e2e/support/sandbox.ts';
import { sandbox } from '../../e2e/support/test-sandbox.ts';
import { brandOf as brandWithKit } from './brand.ts';
import { buildDeb } from './deb.ts';
import { copyVendor, readVendor } from './vendor.ts';

const OWN_ICON = `${ROOT}resources/icon.png`;
const brandOf = (flags, vendor?) => brandWithKit(flags, ROOT, vendor);

function vendorFolder(server = {}, product = {}) {
  const manifest = {
    version: 1,
    product: { name: 'Acme Notes', ...product },
    server: { name: 'acme', command: './bin/serve', ...server },
  };
  const box = sandbox({ 'vendor/acme.json': JSON.stringify(manifest), 'outside.js': '' });
  box.write('vendor/bin/serve', '#!/bin/sh\n', 0o700);
  box.write('vendor/node_modules/lib/index.js', '', 0o600);
  box.write('vendor/.env', 'KEY=made-up');
  return { box, read: () => readVendor(box.host(), 'vendor/acme.json', 'linux-x64') };
}

describe('a vendor’s folder', () => {
  it('is copied with its modules, links and modes, and without what may hold secrets', async () => {
    const { box, read } = vendorFolder();
    box.write('vendor/.git/config', '');
    box.write('vendor/bin/.env.local', '');
    box.write('vendor/key.pem', '-----BEGIN PRIVATE KEY-----');
    box.write('vendor/.venv/pyvenv.cfg', '');
    fs.symlinkSync('/usr/bin/python3', box.at('vendor/.venv/python3'));
    fs.symlinkSync('.env', box.at('vendor/settings'));
    execFileSync('mkfifo', [box.at('vendor/pipe')]);
    fs.symlinkSync('bin/serve', box.at('vendor/serve'));
    const vendor = await read();
    copyVendor(vendor, box.at('copy'));

    expect(vendor.remarks.map((remark) => remark.split(': ')[1]).sort()).toEqual([
      '.env',
      '.git',
      '.venv',
      'bin/.env.local',
      'key.pem',
      'pipe',
      'settings',
    ]);
    expect(fs.readdirSync(box.at('copy')).sort()).toEqual(['acme.json', 'bin', 'node_modules', 'serve', 'setup.json']);
    expect(fs.readdirSync(box.at('copy/bin'))).toEqual(['serve']);
    expect(box.read('copy/setup.json')).toBe(box.read('vendor/acme.json'));
    expect(box.exists('copy/node_modules/lib/index.js')).toBe(true);
    expect(fs.readlinkSync(box.at('copy/serve'))).toBe('bin/serve');
    expect(fs.statSync(box.at('copy/bin/serve')).mode & 0o100).toBe(0o100);
  });

  it.each([
    [{ name: 'not a name' }, {}, 'server.name'],
    [{ command: './missing' }, {}, 'names ./missing, which would not be in the package'],
    [{ args: ['../outside.js'] }, {}, 'names ../outside.js'],
    [{ args: [{ args: ['${manifestDir}/missing'] }] }, {}, 'names ./missing'],
    [{ env: { FILE: './.env' } }, {}, 'names ./.env'],
    [{ command: '${resources}/bin/serve' }, {}, 'Write ${manifestDir} instead'],
    [{ command: undefined, platforms: { win32: { command: 'acme' } } }, {}, 'has no command for'],
    [{ command: 'node', args: ['node_modules/lib/index.js'] }, {}, 'Write ./node_modules/lib/index.js instead'],
    [{}, { icon: 'missing.svg' }, 'names missing.svg'],
  ])('is refused with %j %j', async (server, product, message) => {
    await expect(vendorFolder(server, product).read()).rejects.toThrow(message);
  });

  it.each([
    { command: '${resources}/vendor/bin/serve', args: ['${manifestDir}', './', './bin', '${home}/notes'] },
    { command: 'uv', args: ['run', '--directory', './', 'node_modules/lib/index.js'] },
    { command: 'npx', args: ['-y', 'acme-mcp'] },
    { command: undefined, url: 'https://example.com/mcp' },
  ])('is taken with %j', async (server) => {
    expect([...(await vendorFolder(server).read()).entries.keys()]).toContain('acme.json');
  });

  it('is refused when it has files and allows only projects', async () => {
    const { box, read } = vendorFolder();
    box.write('vendor/acme.json', box.read('vendor/acme.json').replace('{', '{"scopes": ["project"],'));
    await expect(read()).rejects.toThrow('Add "user" to its scopes');
  });

  it('names its files by ${manifestDir} in the package, so that they follow the copy', async () => {
    const { box, read } = vendorFolder({ command: '${resources}/vendor/bin/serve', args: ['$${resources}/vendor'] });
    copyVendor(await read(), box.at('copy'));
    const { server } = JSON.parse(box.read('copy/setup.json'));
    expect(server).toMatchObject({ command: '${manifestDir}/bin/serve', args: ['$${resources}/vendor'] });
  });

  it('has only the programs of the system that it is for, and all of them for npm', async () => {
    const { box, read } = vendorFolder({ platforms: { win32: { command: './bin/serve.exe' } } });
    box.write('vendor/bin/serve.exe', 'MZ');
    expect([...(await read()).entries.keys()]).not.toContain('bin/serve.exe');
    expect([...(await readVendor(box.host(), 'vendor/acme.json')).entries.keys()]).toContain('bin/serve.exe');
    fs.rmSync(box.at('vendor/bin/serve.exe'));
    await expect(readVendor(box.host(), 'vendor/acme.json')).rejects.toThrow('names ./bin/serve.exe');
  });

  it.each([
    ['more than 512 MiB', (box) => fs.truncateSync(box.write('vendor/model.bin', 'x'), 520 << 20)],
    ['a folder that holds it', (box) => fs.symlinkSync('..', box.at('vendor/bin/up'))],
    ['node-linker=hoisted', (box) => fs.symlinkSync('lib', box.at('vendor/node_modules/linked'))],
    ['with the tools that build it', (box) => box.write('vendor/node_modules/patchbay', null)],
    [
      'Write ./bin/serve instead',
      (box) => box.write('vendor/acme.json', box.read('vendor/acme.json').replace('./', `${box.home}/vendor/`)),
    ],
  ])('is refused with “%s”', async (message, spoil) => {
    const { box, read } = vendorFolder();
    spoil(box);
    await expect(read()).rejects.toThrow(message);
  });

  it('is refused when it starts a link', async () => {
    const { box } = vendorFolder({ command: './serve' });
    fs.symlinkSync('bin/serve', box.at('vendor/serve'));
    await expect(readVendor(box.host(), 'vendor/acme.json')).rejects.toThrow('Name ./bin/serve instead');
  });

  it.each(['../outside.js', '/bin/sh', 'missing'])('is refused with a link to %s', async (target) => {
    const { box, read } = vendorFolder();
    fs.symlinkSync(target, box.at('vendor/link'));
    await expect(read()).rejects.toThrow('The link link would lead nowhere');
  });
});

describe('the brand', () => {
  it('is Patchbay’s own without a manifest', () => {
    expect(brandOf({})).toMatchObject({ name: 'Patchbay', id: 'patchbay', icon: OWN_ICON, linuxIcon: OWN_ICON });
  });

  it.each([
    ['Acme Notes', {}, 'Acme Notes Setup', 'acme-notes-setup'],
    ['Zoë’s Café', {}, 'Zoë’s Café Setup', 'zoe-s-cafe-setup'],
    ['笔记', {}, '笔记 Setup', 'acme-setup'],
    ['Acme Notes', { name: 'Notes for Agents' }, 'Notes for Agents', 'notes-for-agents'],
    ['A/B Notes', { name: 'AB Notes', id: 'ab' }, 'AB Notes', 'ab'],
  ])('of %s with %j is %s', async (product, flags, name, id) => {
    expect(brandOf(flags, await vendorFolder({}, { name: product }).read())).toMatchObject({ name, id });
  });

  it('takes the manifest’s PNG everywhere, and its SVG only on Linux', async () => {
    for (const icon of ['icon.png', 'icon.svg']) {
      const { box, read } = vendorFolder({}, { icon });
      const file = box.write(`vendor/${icon}`, fs.readFileSync(OWN_ICON.replace('icon.png', icon)));
      expect(brandOf({}, await read())).toMatchObject({ linuxIcon: file, icon: icon === 'icon.png' ? file : OWN_ICON });
    }
  });

  it.each([
    { name: 'A/B' },
    { name: 'Two\nlines' },
    { name: '' },
    { id: 'Not an id' },
    { appId: 'one' },
    { appVersion: '1.0' },
    { icon: OWN_ICON.replace(/png$/, 'svg') },
    { icon: 'missing.png' },
  ])('is refused with %j', (flags) => {
    expect(() => brandOf(flags)).toThrow(`Give --${Object.keys(flags)[0].replace(/[A-Z]/, '-$&').toLowerCase()} `);
  });
});

it('makes a .deb in which every user can run a server that only its builder could', async () => {
  const { box, read } = vendorFolder({}, { description: 'Two\nlines.' });
  const vendor = await read();
  box.write('app/chrome-sandbox', '', 0o700);
  copyVendor(vendor, box.at('app/resources/vendor'));
  const brand = brandOf({ appVersion: '2.0.0-beta.1' }, vendor);
  const job = { brand, env: { PATH: '/usr/bin' }, signal: new AbortController().signal };
  const deb = await buildDeb(job, box.at('app'), 'arm64', box.root);

  const ask = (...args: string[]) => execFileSync('dpkg-deb', args, { encoding: 'utf8' });
  expect(ask('--field', deb, 'Version', 'Architecture', 'Recommends', 'Description')).toBe(
    'Version: 2.0.0~beta.1\nArchitecture: arm64\nRecommends: xdg-utils, libsecret-tools\nDescription: Two lines.\n',
  );
  const contents = ask('--contents', deb);
  expect(contents).toMatch(/^-rwxr-xr-x root\/root .* \.\/opt\/acme-notes-setup\/resources\/vendor\/bin\/serve$/m);
  expect(contents).toMatch(/^-rw-r--r-- root\/root .*\/lib\/index\.js$/m);
  expect(contents).toMatch(/^-rw-r--r-- root\/root .*\/pixmaps\/acme-notes-setup\.png$/m);
});
