// Reads any description of a server as recipes, for the app, the command line and the library alike. Nothing is
// downloaded, written or run.
import type { CatalogOptions } from '../catalog/catalog.ts';
import { decodeText } from '../decode-text.ts';
import { showInvisible } from '../formats/invisible.ts';
import { MAX_SOURCE_BYTES, readGivenFile } from '../host/given-file.ts';
import { pathsOf, quietly, type ReadHost } from '../host/host.ts';
import type { System } from '../host/system.ts';
import { fail, type Outcome, type Problem, succeed, withPath } from '../problem.ts';
import { whyTemporary } from '../runtimes/runtime.ts';
import { isBundle, MAX_BUNDLE_BYTES } from '../sources/bundle/is-bundle.ts';
import { contentsAt } from '../sources/folder.ts';
import type { ReadOptions } from '../sources/paste/readers.ts';
import { findManifest, type PluginPlace } from '../sources/plugin/manifest.ts';
import { readSource } from '../sources/read-source.ts';
import type { Recipe } from '../sources/recipe.ts';
import { numberedList, waysByServer } from './recommend.ts';
import type { SetupQuery } from './setup-query.ts';

/** A file or a folder; a file's content without its path, as when it is dropped; or pasted text. */
export type Source = { path: string } | { bytes: Uint8Array; fileName: string } | { text: string };

export interface ReadRecipeOptions extends CatalogOptions {
  /** What `${resources}` stands for in a setup.json. By default, the file's folder. */
  resources?: string;
  /** Copies the server's files to a permanent folder. By default, only from a known temporary one. */
  copyFiles?: boolean;
  /** The installer's version, which that copy is noted with. By default, the product's. */
  version?: string;
  /** The system whose `platforms` of a setup.json apply. By default, this computer's. */
  system?: System;
  /** Accepts a text as a server even when it does not look like one. */
  asGiven?: boolean;
}

/** Whether the full path is a folder, or a file that is read together with its folder. */
export async function standsForFolder(host: ReadHost, path: string): Promise<boolean> {
  if (!pathsOf(host).isAbsolute(path)) return false;
  const contents = await contentsAt(host, path);
  return !(contents.ok && 'file' in contents.value && contents.value.file === path);
}

/** The file that a vendor's package is made from, or a plugin's folder. */
export async function sourceToPackage(host: ReadHost, path: string): Promise<Outcome<string>> {
  const contents = await contentsAt(host, path);
  if (!contents.ok) return contents;
  const found = contents.value;
  if ('file' in found) return succeed(found.file);
  if ('bundle' in found)
    return fail('wrong-use', 'This is a bundle’s folder.', 'Pack it as an .mcpb file, and package that.');
  const { root, isSkill } = found.plugin;
  if (!isSkill && (await findManifest(host, root))) return succeed(root);
  return fail('wrong-use', 'This has no manifest to take a name from.', 'Write a plugin.json or a setup.json for it.');
}

function asList(recipe: Outcome<Recipe>): Outcome<Recipe[]> {
  return recipe.ok ? succeed([recipe.value]) : recipe;
}

async function readBytes(
  host: ReadHost,
  bytes: Uint8Array,
  origin: string,
  options: ReadOptions,
): Promise<Outcome<Recipe[]>> {
  if (isBundle(origin, bytes))
    return asList(await (await import('../sources/read-zip.ts')).readZip(host, bytes, origin));
  return readSource(host, decodeText(bytes), { ...options, fileName: pathsOf(host).basename(origin) });
}

async function readFile(host: ReadHost, path: string, options: ReadRecipeOptions): Promise<Outcome<Recipe[]>> {
  const folder = pathsOf(host).dirname(path);
  const isLarge = isBundle(path, await quietly(host.files.readStart(path, 4)));
  const bytes = await readGivenFile(host, path, isLarge ? MAX_BUNDLE_BYTES : MAX_SOURCE_BYTES);
  const recipes = bytes.ok ? await readBytes(host, bytes.value, path, { ...options, folder }) : bytes;
  return recipes.ok ? recipes : withPath(path, recipes);
}

async function readPluginAt(host: ReadHost, place: PluginPlace): Promise<Outcome<Recipe[]>> {
  return asList(await (await import('../sources/plugin/read-plugin.ts')).readPlugin(host, place));
}

/** A folder with both is its server.json, unless that cannot be used. */
async function besidePlugin(host: ReadHost, read: Outcome<Recipe[]>, plugin: PluginPlace): Promise<Outcome<Recipe[]>> {
  if (!read.ok) return readPluginAt(host, plugin);
  const note: Problem = {
    code: 'setting-left-out',
    message: 'The folder’s server.json is used, and not the plugin that it also has.',
    hint: `For the plugin and its skills, open ${showInvisible(pathsOf(host).join(plugin.root, plugin.manifest ?? ''))}.`,
  };
  return succeed(read.value.map((recipe) => ({ ...recipe, warnings: [...recipe.warnings, note] })));
}

async function readPath(host: ReadHost, path: string, options: ReadRecipeOptions): Promise<Outcome<Recipe[]>> {
  const contents = await contentsAt(host, path);
  if (!contents.ok) return contents;
  const found = contents.value;
  if ('file' in found) {
    const read = await readFile(host, found.file, options);
    return found.plugin ? besidePlugin(host, read, found.plugin) : read;
  }
  if ('bundle' in found)
    return asList(await (await import('../sources/bundle/read-bundle.ts')).readBundleFolder(host, found.bundle));
  return readPluginAt(host, found.plugin);
}

/** At least one recipe. A README may hold several servers, and a server.json several ways to start one. */
export async function openSource(
  host: ReadHost,
  source: Source,
  options: ReadRecipeOptions = {},
): Promise<Outcome<Recipe[]>> {
  if ('text' in source) return readSource(host, source.text, options);
  if ('bytes' in source) return readBytes(host, source.bytes, source.fileName, options);
  const path = pathsOf(host).resolve(host.cwd, source.path);
  const recipes = await readPath(host, path, options);
  // Only a setup.json or a plugin has a folder of its own, and each is one recipe.
  const withFolder = recipes.ok ? recipes.value.find(({ folder }) => folder !== undefined) : undefined;
  if (!withFolder || !(options.copyFiles ?? whyTemporary(path) !== undefined)) return recipes;
  return asList(
    await (await import('../sources/permanent-copy.ts')).withPermanentCopy(host, withFolder, options.version),
  );
}

/** The recipe to take when nobody can be asked: the recommended way, if they are all ways to one server. */
export async function defaultRecipe(
  host: ReadHost,
  recipes: readonly Recipe[],
  options: SetupQuery,
): Promise<Outcome<Recipe>> {
  const recommended = (await waysByServer(host, recipes, options)).map(([first]) => first);
  if (recommended.length === 1) return succeed(recommended[0] as Recipe);
  const message = `There are several servers in this:${numberedList(recipes, recommended)}`;
  return fail('wrong-use', message, 'Give a file that has only the one to add.');
}

export async function readRecipe(
  host: ReadHost,
  path: string,
  options: ReadRecipeOptions = {},
): Promise<Outcome<Recipe>> {
  const recipes = await openSource(host, { path }, options);
  return recipes.ok ? defaultRecipe(host, recipes.value, options) : recipes;
}

export { recipeOfParsed } from '../sources/paste/recipe.ts';
