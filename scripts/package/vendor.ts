// A vendor's source and the folder around it, which a packaged app or installer finds in its `vendor` folder.
import fs from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { isInside, type ReadHost } from '../../src-main/core/host/host.ts';
import { KEY_FILE } from '../../src-main/core/host/read-tree.ts';
import { readRecipe, sourceInFolder } from '../../src-main/core/operations/open-source.ts';
import { PACKAGED_NAMES, VENDOR_FOLDER } from '../../src-main/core/operations/packaged-source.ts';
import { orThrow } from '../../src-main/core/problem.ts';
import { type Recipe, type Template, templatesOf } from '../../src-main/core/sources/recipe.ts';
import { refuse } from './refuse.ts';

export type Target = 'app' | 'npm';

export interface Vendor {
  recipe: Recipe;
  /** Absent for a plugin, which is its whole folder. */
  file?: string;
  /** The whole folder is shipped. A bundle or a server.json has no folder. */
  folder?: string;
  /** Relative to the folder, parents first. */
  entries: string[];
  leftOut: string[];
}

/** Stands for `${resources}` while a manifest is checked. */
const RESOURCES = '<resources>';

const MAX_ICON_BYTES = 1 << 20;

function listFolder(host: ReadHost, folder: string): Pick<Vendor, 'entries' | 'leftOut'> {
  const entries: string[] = [];
  const leftOut: string[] = [];
  function visit(parent: string): void {
    for (const entry of fs.readdirSync(join(folder, parent), { withFileTypes: true })) {
      const name = join(parent, entry.name);
      // These tend to hold the publisher's own secrets, and everybody who gets the app could read them.
      if (entry.name === '.git' || KEY_FILE.test(entry.name)) {
        leftOut.push(name);
        continue;
      }
      entries.push(name);
      if (entry.isDirectory()) visit(name);
      if (!entry.isSymbolicLink()) continue;
      const target = fs.readlinkSync(join(folder, name));
      if (isAbsolute(target) || !isInside(host, folder, resolve(folder, parent, target))) {
        refuse(`The link ${name} would lead nowhere in the app.`, 'Put a copy of its target in its place.');
      }
    }
  }
  visit('');
  return { entries, leftOut };
}

/** The file beside the manifest that a value names, as `./name`. */
function ownFileIn([first, ...rest]: Template, folder: string, target: Target): string | undefined {
  const tail = rest.map((part) => (part.kind === 'text' ? part.text : '${')).join('');
  if ([first, ...rest].some((part) => part?.kind === 'folder' && part.text === RESOURCES)) {
    if (target === 'npm' || !`${tail}/`.includes(`/${VENDOR_FOLDER}/`))
      refuse('In this package, ${resources} is not where the manifest’s files are.', 'Write ${manifestDir} instead.');
  }
  if (first?.kind !== 'folder' || ![folder, RESOURCES].includes(first.text) || tail.includes('${')) return undefined;
  const name = first.text === RESOURCES ? tail.slice(VENDOR_FOLDER.length + 1) : tail;
  return /^\/\.\.?\//.test(name) ? name.slice(1) : `.${name}`;
}

/** A path that works beside the manifest must still work once the folder has been moved into the package. */
function checkPaths(host: ReadHost, { recipe, entries }: Vendor, folder: string, target: Target): void {
  const shipped = new Set(['', ...entries].map((name) => resolve(folder, name)));
  function statShipped(name: string): fs.Stats {
    const path = resolve(folder, name);
    const real = fs.existsSync(path) && isInside(host, folder, path) ? fs.realpathSync(path) : undefined;
    if (real && shipped.has(real)) return fs.statSync(path);
    return refuse(`The manifest names ${name}, which would not be in the package.`, `Put it inside ${folder}.`);
  }

  const icon = recipe.product?.icon && relative(folder, recipe.product.icon);
  if (icon && statShipped(icon).size > MAX_ICON_BYTES) refuse(`${icon} is larger than 1 MiB.`, 'Use a smaller icon.');
  for (const skill of recipe.skills ?? []) statShipped(relative(folder, skill.folder));
  for (const server of recipe.servers) {
    for (const template of [...templatesOf(server), server.folder ?? []]) {
      const name = ownFileIn(template, folder, target);
      const stats = name === undefined ? undefined : statShipped(name);
      if (name !== undefined && target === 'npm' && fs.lstatSync(resolve(folder, name)).isSymbolicLink()) {
        const real = relative(folder, fs.realpathSync(resolve(folder, name)));
        refuse(`The manifest names ${name}, which is a link, and npm ships none.`, `Name ./${real} instead.`);
      }
      const isCommand = server.transport === 'stdio' && template === server.command;
      if (stats && isCommand && host.platform !== 'win32' && (stats.mode & 0o100) === 0)
        refuse(`The server’s command, ${name}, is not executable.`, 'Run chmod +x on it.');
    }
  }
}

function checkRecipe({ origin, download, obstacle, warnings }: Recipe, platform: string): void {
  if (origin === 'paste')
    refuse(
      'This is no setup.json, bundle, server.json or Agent Plugin.',
      'Write a setup.json for this server, and package that.',
    );
  if (download) refuse('This server.json only says where a bundle is.', 'Download the bundle, and package that.');
  if (obstacle?.code === 'platform-unsupported')
    refuse(`The manifest has no command for ${platform}.`, `Add one under platforms.${platform}.`);
  const fault = obstacle ?? warnings.find(({ code }) => code === 'plugin-part-skipped');
  if (fault) refuse(fault.message, 'Correct it, then package again.');
}

/** Throws a `UsageError` for a source that would fail once it is packaged. */
export async function readVendor(host: ReadHost, given: string, target: Target = 'app'): Promise<Vendor> {
  const named = resolve(host.cwd, given);
  const path = fs.existsSync(named) ? join(fs.realpathSync(dirname(named)), basename(named)) : named;
  const isFolder = fs.statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const source = isFolder ? orThrow(await sourceInFolder(host, fs.realpathSync(path))) : path;
  const recipe = orThrow(await readRecipe(host, source, { resources: RESOURCES, copyFiles: false }));
  checkRecipe(recipe, host.platform);
  const { folder } = recipe;
  if (folder === undefined) return { recipe, file: source, entries: [], leftOut: [] };
  const vendor = { recipe, file: recipe.origin === 'plugin' ? undefined : source, folder, ...listFolder(host, folder) };
  checkPaths(host, vendor, folder, target);
  return vendor;
}

/** electron-builder's own copying leaves out a server's node_modules. Modes and links are kept. */
export function copyVendor({ recipe, file, folder = '', entries }: Vendor, destination: string): void {
  fs.mkdirSync(destination, { recursive: true });
  for (const name of entries) {
    const [from, to] = [join(folder, name), join(destination, name)];
    const stats = fs.lstatSync(from);
    if (stats.isDirectory()) fs.mkdirSync(to);
    else if (stats.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(from), to);
    else fs.copyFileSync(from, to);
  }
  // The folder may hold other sources, which the app would otherwise find first.
  const name = PACKAGED_NAMES[recipe.origin === 'plugin' || recipe.origin === 'bundle' ? recipe.origin : 'manifest'];
  const names = Object.values(PACKAGED_NAMES);
  for (const earlier of names.slice(0, names.indexOf(name))) fs.rmSync(join(destination, earlier), { force: true });
  if (file === undefined) return;
  fs.rmSync(join(destination, name), { force: true });
  fs.copyFileSync(file, join(destination, name));
}
