// A vendor's manifest and the folder around it, which the packaged app finds in resources/vendor.
import fs from 'node:fs';
import { basename, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { ReadHost } from '../../src-main/core/host/host.ts';
import { orThrow } from '../../src-main/core/problem.ts';
import { loadManifest } from '../../src-main/core/sources/manifest/load.ts';
import type { ManifestV1 } from '../../src-main/core/sources/manifest/schema.ts';
import { refuse } from './refuse.ts';

export interface Vendor {
  manifest: ManifestV1;
  file: string;
  folder: string;
  /** Relative to the folder, parents first. */
  entries: string[];
  leftOut: string[];
}

/** These tend to hold the publisher's own secrets, and everybody who gets the app could read them. */
const PRIVATE = /^(\.git|\.npmrc|\.env(\..*)?)$/;
const MAX_ICON_BYTES = 1 << 20;

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

function listFolder(folder: string): Pick<Vendor, 'entries' | 'leftOut'> {
  const entries: string[] = [];
  const leftOut: string[] = [];
  function visit(parent: string): void {
    for (const entry of fs.readdirSync(join(folder, parent), { withFileTypes: true })) {
      const name = join(parent, entry.name);
      if (PRIVATE.test(entry.name)) {
        leftOut.push(name);
        continue;
      }
      entries.push(name);
      if (entry.isDirectory()) visit(name);
      if (!entry.isSymbolicLink()) continue;
      const target = fs.readlinkSync(join(folder, name));
      if (isAbsolute(target) || !isInside(folder, resolve(folder, parent, target))) {
        refuse(`The link ${name} would lead nowhere in the app.`, 'Put a copy of its target in its place.');
      }
    }
  }
  visit('');
  return { entries, leftOut };
}

/** A path that works beside the manifest must still work once the folder has been moved into the app. */
function checkPaths({ manifest, folder, entries }: Vendor, platform: ReadHost['platform']): void {
  const shipped = new Set(['', ...entries].map((name) => resolve(folder, name)));
  function statShipped(name: string): fs.Stats {
    const path = resolve(folder, name);
    const real = fs.existsSync(path) && isInside(folder, path) ? fs.realpathSync(path) : undefined;
    if (real && shipped.has(real)) return fs.statSync(path);
    return refuse(`The manifest names ${name}, which would not be in the app.`, `Put it inside ${folder}.`);
  }

  const { icon } = manifest.product;
  if (icon && statShipped(icon).size > MAX_ICON_BYTES) refuse(`${icon} is larger than 1 MiB.`, 'Use a smaller icon.');
  const { command, url, args = [], env = {} } = { ...manifest.server, ...manifest.server.platforms?.[platform] };
  if (command === undefined && url === undefined) {
    refuse(`The manifest has no command for ${platform}.`, `Add server.platforms.${platform}.`);
  }
  const words = args.flatMap((argument) => (typeof argument === 'string' ? argument : argument.args));
  for (const template of [command ?? '', ...words, ...Object.values(env)]) {
    if (/\$\{resources\}(?!\/vendor(\/|$))/.test(template)) {
      refuse('In this app, ${resources} is not where the manifest’s files are.', 'Write ${manifestDir} instead.');
    }
    const name = template.replace(/^(\$\{manifestDir\}|\$\{resources\}\/vendor)(?=\/)/, '.');
    if (!/^\.\.?\//.test(name) || name.includes('${')) continue;
    const { mode } = statShipped(name);
    if (template === command && platform !== 'win32' && (mode & 0o100) === 0) {
      refuse(`The server’s command, ${name}, is not executable.`, 'Run chmod +x on it.');
    }
  }
}

/** Throws a `UsageError` for a manifest that would fail in the packaged app. */
export async function readVendor(host: ReadHost, given: string): Promise<Vendor> {
  const setup = orThrow(await loadManifest(host, given));
  if (setup.manifest.version !== 1)
    return refuse('An app is packaged from a setup file of version 1.', 'Give one with a `product` and one `server`.');
  const folder = fs.realpathSync(setup.folder as string);
  const vendor = { manifest: setup.manifest, file: join(folder, basename(given)), folder, ...listFolder(folder) };
  checkPaths(vendor, host.platform);
  return vendor;
}

/** electron-builder's own copying leaves out a server's node_modules. Modes and links are kept. */
export function copyVendor({ file, folder, entries }: Vendor, destination: string): void {
  fs.mkdirSync(destination, { recursive: true });
  for (const name of entries) {
    const [from, to] = [join(folder, name), join(destination, name)];
    const stats = fs.lstatSync(from);
    if (stats.isDirectory()) fs.mkdirSync(to);
    else if (stats.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(from), to);
    else fs.copyFileSync(from, to);
  }
  fs.rmSync(join(destination, 'setup.json'), { force: true });
  fs.copyFileSync(file, join(destination, 'setup.json'));
}
