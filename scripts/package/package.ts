// `npm run package`: the double-click app for this system, plain or under a vendor's name, or a vendor's npm package.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { isInside } from '../../src-main/core/host/host.ts';
import { createHost } from '../../src-main/core/host/node-host.ts';
import { UsageError } from '../../src-main/core/problem.ts';
import { findElectron, ROOT } from '../electron-runtime.ts';
import { type Brand, brandOf, OWN_ICON } from './brand.ts';
import { buildInstaller } from './builder.ts';
import { buildTarball } from './npm-tarball.ts';
import { refuse } from './refuse.ts';
import { readVendor, type Vendor } from './vendor.ts';

const USAGE = `npm run package -- [--manifest SOURCE] [--target app|npm] [--name NAME] [--id ID] [--app-version VERSION]
                   [--publisher TEXT] [--out FOLDER]
  for an app:      [--icon PNG] [--app-id ID] [--allow-other-electron]
  for npm:         [--npm-name NAME]
SOURCE is a setup.json, a bundle, a server.json or an Agent Plugin's folder.`;

const text = { type: 'string' } as const;
const FLAGS = {
  manifest: text,
  target: text,
  'npm-name': text,
  name: text,
  icon: text,
  id: text,
  'app-id': text,
  'app-version': text,
  publisher: text,
  out: text,
  'allow-other-electron': { type: 'boolean' },
  help: { type: 'boolean' },
} as const;

type Flags = ReturnType<typeof parseArgs<{ options: typeof FLAGS }>>['values'];

function readFlags(): Flags {
  try {
    return parseArgs({ options: FLAGS }).values;
  } catch (error) {
    return refuse((error as Error).message, USAGE);
  }
}

function buildApp(brand: Brand, vendor: Vendor | undefined, work: string, flags: Flags): Promise<string> {
  const runtime = findElectron();
  if (runtime.source !== 'download' && !flags['allow-other-electron']) {
    refuse(
      `This Electron is the ${runtime.source}, not the release that package-lock.json names, and may lack its security fixes.`,
      'Package where Electron can be downloaded, or pass --allow-other-electron.',
    );
  }
  if (process.platform === 'linux' && spawnSync('dpkg-deb', ['--version']).error) {
    refuse('dpkg-deb is not installed.', 'Install your system’s dpkg package.');
  }

  if (vendor && (process.platform === 'linux' ? brand.linuxIcon : brand.icon) === OWN_ICON) {
    console.error('The app gets Patchbay’s icon. For your own, pass --icon with a square PNG of at least 512 pixels.');
  }

  // A workflow passes a secret that is not set as empty text, which electron-builder would take for a certificate.
  for (const [name, value] of Object.entries(process.env)) {
    if (value === '' && /^(WIN_CSC|CSC|APPLE)_/.test(name)) delete process.env[name];
  }
  return buildInstaller({ brand, vendor, runtime, work });
}

async function makePackage(): Promise<void> {
  const flags = readFlags();
  if (flags.help) return console.log(USAGE);
  const { target = 'app', manifest } = flags;
  if (target !== 'app' && target !== 'npm') refuse(`"${target}" is no target.`, 'Give --target app or --target npm.');
  if (target === 'npm' && manifest === undefined)
    refuse('An npm package is the installer of one product.', 'Give --manifest.');
  const host = createHost({ env: process.env });
  const vendor = manifest === undefined ? undefined : await readVendor(host, manifest, target);
  const brand = brandOf(flags, vendor);
  const out = resolve(flags.out ?? join(ROOT, 'release'));
  if (vendor?.folder !== undefined && isInside(host, vendor.folder, out)) {
    refuse(`All of ${vendor.folder} is shipped, and ${out} is inside it.`, 'Give the manifest a folder of its own.');
  }
  for (const name of vendor?.leftOut ?? []) console.error(`Left out, since it may hold secrets: ${name}`);
  const work = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'patchbay-package-')));
  try {
    const installer = await (target === 'npm' && vendor
      ? buildTarball(brand, vendor, work, flags['npm-name'])
      : buildApp(brand, vendor, work, flags));
    fs.mkdirSync(out, { recursive: true });
    fs.copyFileSync(installer, join(out, basename(installer)));
    console.log(join(out, basename(installer)));
  } finally {
    fs.rmSync(work, { recursive: true, force: true, maxRetries: 5 });
  }
}

try {
  await makePackage();
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(`${error.problem.message.trimEnd()}\n${error.problem.hint}`);
  process.exitCode = 2;
}
