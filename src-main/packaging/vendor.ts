// A vendor's source and the folder around it, which a packaged app or installer finds in its `vendor` folder.
import fs from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { decodeText } from '../core/decode-text.ts';
import { isInside, type ReadHost } from '../core/host/host.ts';
import { partsOf, SYSTEMS, type System } from '../core/host/system.ts';
import { readRecipe, sourceToPackage } from '../core/operations/open-source.ts';
import { PACKAGED_NAMES, VENDOR_FOLDER } from '../core/operations/packaged-source.ts';
import { orThrow } from '../core/problem.ts';
import { readBundle } from '../core/sources/bundle/read-bundle.ts';
import { COPY_LIMITS } from '../core/sources/permanent-copy.ts';
import {
  type Recipe,
  type RecipeServer,
  type Template,
  templatesOf,
  templateText,
  usesFolder,
} from '../core/sources/recipe.ts';
import { refuse } from './refuse.ts';
import { bytesOf, listVendorFiles, type VendorFiles } from './vendor-files.ts';

export interface Vendor extends VendorFiles {
  recipe: Recipe;
  /** Absent for a plugin, which is its whole folder. */
  file?: string;
  /** The whole folder is shipped. A bundle or a server.json has no folder. */
  folder?: string;
}

/** Stands for `${resources}` while a manifest is checked. */
const RESOURCES = '<resources>';
/** In the app's resources, this is the manifest's folder. */
const VENDOR_IN_RESOURCES = new RegExp(`(?<!\\$)\\$\\{resources\\}/${VENDOR_FOLDER}`, 'g');

const MAX_ICON_BYTES = 1 << 20;

/** The file beside the manifest that a value names, as `./name`. */
function ownFileIn([first, ...rest]: Template, folder: string): string | undefined {
  const tail = templateText(rest, '${');
  if ([first, ...rest].some((part) => part?.kind === 'folder' && part.text === RESOURCES)) {
    if (!`${tail}/`.includes(`/${VENDOR_FOLDER}/`))
      refuse('In this package, ${resources} is not where the manifest’s files are.', 'Write ${manifestDir} instead.');
  }
  if (first?.kind !== 'folder' || ![folder, RESOURCES].includes(first.text) || tail.includes('${')) return undefined;
  const name = first.text === RESOURCES ? tail.slice(VENDOR_FOLDER.length + 1) : tail;
  return /^\/\.\.?\//.test(name) ? name.slice(1) : `.${name}`;
}

/** A path in a manifest that is not marked as one is taken on the user's computer, where the file is not. */
function checkUnmarkedPaths(server: RecipeServer, { entries }: VendorFiles, folder: string): void {
  for (const [part, ...rest] of templatesOf(server)) {
    if (part?.kind !== 'text' || rest.length > 0) continue;
    const name = relative(folder, resolve(folder, part.text));
    const isBare = /\.\w+$/.test(name) && !usesFolder(server, folder);
    if (entries.has(name) && (isAbsolute(part.text) || isBare))
      refuse(
        `Users will not have ${part.text}, which the manifest names.`,
        `Write ./${name.replaceAll(sep, '/')} instead.`,
      );
  }
}

function checkSize({ otherSystemsPaths = [] }: Recipe, { entries }: VendorFiles, folder: string): void {
  const isOwn = ([name]: [string, number]): boolean =>
    !otherSystemsPaths.some((other) => `${name.replaceAll(sep, '/')}/`.startsWith(`${other}/`));
  const own = [...entries].filter(isOwn);
  const { mostFiles, maxBytes } = COPY_LIMITS;
  if (own.length >= mostFiles || bytesOf(own) > maxBytes)
    refuse(
      `${folder} has more than ${mostFiles} files, or more than ${maxBytes >> 20} MiB.`,
      'Keep only what is needed in it.',
    );
}

/** A path that works beside the manifest must still work once the folder has been moved into the package. */
function checkPaths(host: ReadHost, recipe: Recipe, { entries }: VendorFiles, folder: string): void {
  const shipped = new Set(['', ...entries.keys()].map((name) => resolve(folder, name)));
  function statShipped(name: string): fs.Stats {
    const path = resolve(folder, name);
    const real = fs.existsSync(path) && isInside(host, folder, path) ? fs.realpathSync(path) : undefined;
    if (real && shipped.has(real)) return fs.statSync(path);
    return refuse(`The manifest names ${name}, which would not be in the package.`, `Put it inside ${folder}.`);
  }

  if (recipe.scopes?.includes('user') === false && recipe.servers.some((server) => usesFolder(server, folder)))
    refuse(
      'The manifest allows only projects, but its files go to a user’s own folder, which a project cannot share.',
      'Add "user" to its scopes.',
    );
  const icon = recipe.product?.icon && relative(folder, recipe.product.icon);
  if (icon && statShipped(icon).size > MAX_ICON_BYTES) refuse(`${icon} is larger than 1 MiB.`, 'Use a smaller icon.');
  for (const skill of recipe.skills ?? []) statShipped(relative(folder, skill.folder));
  for (const server of recipe.servers) {
    for (const template of [...templatesOf(server), server.folder ?? []]) {
      const name = ownFileIn(template, folder);
      if (name === undefined) continue;
      statShipped(name);
      // A link becomes a copy, and a script would then miss the files beside its original.
      if (fs.lstatSync(resolve(folder, name)).isSymbolicLink()) {
        const real = relative(folder, fs.realpathSync(resolve(folder, name)));
        refuse(`The manifest names ${name}, which is a link, and links are not installed.`, `Name ./${real} instead.`);
      }
    }
  }
}

function checkRecipe({ origin, download, obstacle, warnings }: Recipe, system: System): void {
  if (origin === 'paste')
    refuse(
      'This is no setup.json, bundle, server.json or Agent Plugin.',
      'Write a setup.json for this server, and package that.',
    );
  if (download) refuse('This server.json only says where a bundle is.', 'Download the bundle, and package that.');
  if (obstacle?.code === 'platform-unsupported' && origin === 'manifest')
    refuse(
      `The manifest has no command for ${system}.`,
      `Add one under platforms.${system}, or give another --system.`,
    );
  const fault = obstacle ?? warnings.find(({ code }) => code === 'plugin-part-skipped');
  if (fault) refuse(fault.message, 'Correct it, then package again.');
}

/** The recipe that the package will find on a computer of that system. */
async function readOn(host: ReadHost, source: string, system: System): Promise<Recipe> {
  const recipe = orThrow(await readRecipe(host, source, { resources: RESOURCES, copyFiles: false, system }));
  if (recipe.origin !== 'bundle') return recipe;
  const { platform } = partsOf(system);
  return orThrow(await readBundle({ ...host, platform }, fs.readFileSync(source), { origin: source }));
}

function findSource(host: ReadHost, given: string): Promise<string> {
  const named = resolve(host.cwd, given);
  const path = fs.existsSync(named) ? join(fs.realpathSync(dirname(named)), basename(named)) : named;
  const isFolder = fs.statSync(path, { throwIfNoEntry: false })?.isDirectory();
  return sourceToPackage(host, isFolder ? fs.realpathSync(path) : path).then(orThrow);
}

/** The systems that the source has a server for. */
export async function systemsServedBy(host: ReadHost, given: string): Promise<System[]> {
  const source = await findSource(host, given);
  const served: System[] = [];
  for (const system of SYSTEMS)
    if ((await readOn(host, source, system)).obstacle?.code !== 'platform-unsupported') served.push(system);
  return served.length > 0
    ? served
    : refuse('This has no server for any system.', 'Give it a command, then package again.');
}

/** With no `system`, it is for all that the source supports. Throws a `UsageError` if it would fail once packaged. */
export async function readVendor(host: ReadHost, given: string, system?: System): Promise<Vendor> {
  const source = await findSource(host, given);
  const recipes: Recipe[] = [];
  for (const each of system ? [system] : await systemsServedBy(host, given)) {
    const recipe = await readOn(host, source, each);
    checkRecipe(recipe, each);
    recipes.push(recipe);
  }
  const recipe = recipes[0] as Recipe;
  const { folder } = recipe;
  if (folder === undefined) return { recipe, file: source, entries: new Map(), remarks: [] };
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    refuse('This is a zip of a plugin or a skill.', 'Unpack it, and package its folder.');
  const listed = listVendorFiles(host, folder, (system && recipe.otherSystemsPaths) ?? []);
  if (listed.entries.has(join('node_modules', 'patchbay')))
    refuse(
      `All of ${folder} would be shipped, with the tools that build it.`,
      'Give the manifest a folder of its own.',
    );
  for (const each of recipes) {
    checkPaths(host, each, listed, folder);
    checkSize(each, listed, folder);
    for (const server of each.servers) checkUnmarkedPaths(server, listed, folder);
  }
  return { recipe, file: recipe.origin === 'plugin' ? undefined : source, folder, ...listed };
}

/** electron-builder's own copying leaves out a server's node_modules. Modes and links are kept. */
export function copyVendor({ recipe, file, folder = '', entries }: Vendor, destination: string): void {
  fs.mkdirSync(destination, { recursive: true });
  for (const name of entries.keys()) {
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
  const bytes = fs.readFileSync(file);
  // Only `${manifestDir}` follows the files to the data folder.
  const content =
    recipe.origin === 'manifest' ? decodeText(bytes).replace(VENDOR_IN_RESOURCES, '$${manifestDir}') : bytes;
  fs.writeFileSync(join(destination, name), content);
}
