// Converts a bundle's manifest.json to a recipe. Vendors' manifests rarely pass the official schema, so unknown keys
// are ignored.

import { JSONC } from '../../catalog/forms.ts';
import { decodeText } from '../../decode-text.ts';
import { type Data, type DataMap, isMap, scalarText, valueAt } from '../../formats/data.ts';
import { openDocument } from '../../formats/document.ts';
import { hashOf } from '../../hash.ts';
import { type Platform, pathsOf, type ReadHost } from '../../host/host.ts';
import { mapValues } from '../../map-values.ts';
import { type Failure, fail, type Outcome, type Problem, succeed } from '../../problem.ts';
import { toName } from '../../servers/names.ts';
import { checkName } from '../../servers/server.ts';
import {
  type ArgumentGroup,
  type Input,
  inputsIn,
  MAX_INPUTS,
  type Recipe,
  type RecipeServer,
  type Template,
  type TemplatePart,
} from '../recipe.ts';
import { type Folders, inputsOf } from './inputs.ts';

/** Where a bundle's files are or will be unpacked, with the user's folders, and which files exist. */
export interface Contents {
  folders: Folders;
  has(name: string): boolean;
}

export interface BundleLaunch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

const PLATFORM_NAMES: Record<Platform, string> = { darwin: 'macOS', linux: 'Linux', win32: 'Windows' };
const IN_BUNDLE = /^\$\{__dirname\}(?:[\\/]|\$\{\/\}|\$\{pathSeparator\})/;

export function invalidBundle(why: string): Failure {
  return fail('invalid-bundle', `The bundle cannot be used: ${why}.`, 'Tell its publisher.');
}

export function textAt(data: Data | undefined, ...path: string[]): string | undefined {
  return scalarText(valueAt(data, path)).trim() || undefined;
}

export function authorOf(manifest: DataMap): string | undefined {
  return textAt(manifest, 'author', 'name') ?? textAt(manifest, 'author');
}

export async function parseManifest(bytes: Uint8Array): Promise<Outcome<DataMap>> {
  const document = await openDocument(Buffer.from(decodeText(bytes)), { format: 'json', accepts: JSONC });
  if (!document.ok) return invalidBundle(`its manifest.json is not valid JSON, at line ${document.problem.line ?? 1}`);
  const { data } = document.value.parsed;
  const isBundleManifest = isMap(data) && isMap(data.server) && textAt(data, 'name') !== undefined;
  return isBundleManifest ? succeed(data) : invalidBundle('its manifest.json has no “name”, or no “server”');
}

/** The default command for a manifest that names only its entry point, as a `uv` bundle may. */
function defaultLaunch(type: string | undefined, entryPoint: string): DataMap {
  if (type === 'uv') return { command: 'uv', args: ['run', '--directory', '${__dirname}', entryPoint] };
  return type === 'node' || type === 'python' ? { command: type, args: [entryPoint] } : { command: entryPoint };
}

/** Each field of a platform's override replaces the general field entirely. */
export function launchOf(manifest: DataMap, platform: Platform): Outcome<BundleLaunch> {
  const config = valueAt(manifest, ['server', 'mcp_config']);
  const override = valueAt(config, ['platform_overrides', platform]);
  const own = { ...(isMap(config) && config), ...(isMap(override) && override) };
  const entryPoint = textAt(manifest, 'server', 'entry_point');
  const defaults =
    own.command === undefined && entryPoint && defaultLaunch(textAt(manifest, 'server', 'type'), entryPoint);
  const { command, args, env } = { ...defaults, ...own } as DataMap;
  if (typeof command !== 'string' || command.trim() === '') return invalidBundle('its manifest names no command');
  const [words, variables] = [args ?? [], env ?? {}];
  const isText = (value: Data): boolean => typeof value !== 'object';
  if (!Array.isArray(words) || !isMap(variables) || !words.every(isText) || !Object.values(variables).every(isText))
    return invalidBundle('the “args” of its manifest must be a list of texts, and its “env” a map of texts');
  return succeed({ command: command.trim(), args: words.map(scalarText), env: mapValues(variables, scalarText) });
}

/** The name in the archive that a word of the command line refers to. */
function nameInBundle(word: string): string {
  return word
    .replace(IN_BUNDLE, '')
    .replace(/\\|\$\{\/\}|\$\{pathSeparator\}/g, '/')
    .replace(/^(\.\/)+/, '');
}

/** The index of `run` in uv's arguments. A flag for the project's folder may come before it. */
export function uvRunAt(args: readonly unknown[]): number | undefined {
  const at = args[0] === '--directory' || args[0] === '--project' ? 2 : 0;
  return args[at] === 'run' ? at : undefined;
}

/** The project's libraries are installed beforehand, so that uv needs no network to start it. */
function uvProjectFlags(args: readonly string[]): string[] {
  const hasFlag = (flag: RegExp): boolean => args.some((word) => flag.test(word));
  return [
    ...(hasFlag(/^--(no-sync|(all-)?(extra|group))/) ? [] : ['--no-sync']),
    ...(hasFlag(/^--(directory|project)/) ? [] : ['--directory', '${__dirname}']),
  ];
}

/** An agent does not start the server in the bundle's folder, so the bundle's files need absolute paths. */
function withFullPaths({ command, args, env }: BundleLaunch, { has }: Contents, platform: Platform): BundleLaunch {
  const inFull = (word: string): string => `\${__dirname}/${nameInBundle(word)}`;
  const program = platform === 'win32' && has(`${nameInBundle(command)}.exe`) ? `${command}.exe` : command;
  const isFile = (word: string): boolean => /[./\\]/.test(word) && has(nameInBundle(word));
  const runAt = command === 'uv' && has('pyproject.toml') ? uvRunAt(args) : undefined;
  const words = args.map((word, index) => {
    if (word === '.' && /^--(directory|project)$/.test(args[index - 1] ?? '')) return '${__dirname}';
    return isFile(word) ? inFull(word) : word;
  });
  return {
    command: has(nameInBundle(program)) ? inFull(program) : program,
    args: runAt === undefined ? words : words.toSpliced(runAt + 1, 0, ...uvProjectFlags(args)),
    env,
  };
}

function templateOf(host: ReadHost, folders: Folders, inputs: Map<string, Input>, text: string): Template {
  return text
    .split(/(\$\{[^}]*\})/)
    .filter((piece) => piece !== '')
    .map((piece): TemplatePart => {
      const name = /^\$\{([^}]*)\}$/.exec(piece)?.[1] ?? '';
      const folder = folders.get(name);
      if (folder !== undefined) return { kind: 'folder', text: folder };
      if (name === '/' || name === 'pathSeparator') return { kind: 'text', text: pathsOf(host).sep };
      if (!name.startsWith('user_config.')) return { kind: 'text', text: piece };
      // A setting that the manifest does not declare is never answered, so its value is left out.
      return { kind: 'answer', input: inputs.get(name.slice('user_config.'.length))?.id ?? name };
    });
}

/** Groups a flag with its value, so that a blank setting does not leave a flag that would swallow the next argument. */
export function groupsOf(args: readonly Template[], inputs: readonly Input[]): ArgumentGroup[] {
  const isFlag = (template: Template | undefined): boolean =>
    template?.length === 1 && template[0]?.kind === 'text' && /^--?[a-z][\w-]*$/i.test(template[0].text);
  const mayBeBlank = (template: Template | undefined): boolean =>
    inputsIn(template ?? []).some((id) => !inputs.some((input) => input.id === id && input.required));
  const standsAlone = ([first]: Template = []): boolean => first?.kind === 'text' && !/^\w+=/.test(first.text);
  const isValue = (index: number): boolean =>
    isFlag(args[index - 1]) && mayBeBlank(args[index]) && !standsAlone(args[index]);
  return args.flatMap((_, index) => {
    if (isValue(index + 1)) return [{ args: args.slice(index, index + 2) }];
    return isValue(index) ? [] : [{ args: args.slice(index, index + 1) }];
  });
}

function obstacleOf(
  host: ReadHost,
  manifest: DataMap,
  { command, args }: BundleLaunch,
  { has }: Contents,
): Problem | undefined {
  const platforms = valueAt(manifest, ['compatibility', 'platforms']);
  if (Array.isArray(platforms) && platforms.length > 0 && !platforms.includes(host.platform)) {
    const message = `This bundle is not made for ${PLATFORM_NAMES[host.platform]}.`;
    return { code: 'platform-unsupported', message, hint: 'Ask its publisher for one that is.' };
  }
  const missing = [command, ...args.slice(0, 1)]
    .filter((word) => IN_BUNDLE.test(word))
    .map(nameInBundle)
    .find((name, index) => !has(name) && !name.includes('${') && (index === 0 || /\.\w+$/.test(name)));
  return missing === undefined ? undefined : invalidBundle(`it lacks ${missing}, which its manifest starts`).problem;
}

export function recipeOfBundleManifest(host: ReadHost, manifest: DataMap, contents: Contents): Outcome<Recipe> {
  const given = launchOf(manifest, host.platform);
  if (!given.ok) return given;
  const launch = withFullPaths(given.value, contents, host.platform);
  const declared = inputsOf(host, contents.folders, manifest.user_config);
  if (declared.size > MAX_INPUTS) return invalidBundle(`it has more than ${MAX_INPUTS} settings`);
  const inputs = [...declared.values()];
  const template = (text: string): Template => templateOf(host, contents.folders, declared, text);
  const own = textAt(manifest, 'name') as string;
  const name = checkName(own).ok ? own : toName(own.replace(/^@/, '')) || 'server';
  const server: RecipeServer = {
    name,
    transport: 'stdio',
    command: template(launch.command),
    args: groupsOf(launch.args.map(template), inputs),
    env: mapValues(launch.env, template),
  };
  return succeed({
    origin: 'bundle',
    // Another author's bundle of the same name is not an update, and must not get the saved keys.
    id: `bundle/${name}/${hashOf(authorOf(manifest) ?? '').slice(0, 8)}`,
    servers: [server],
    inputs,
    warnings: [],
    product: { name: (textAt(manifest, 'display_name') ?? own).slice(0, 60) },
    // The files are in this user's data folder, which other users of a project do not have.
    scopes: ['user'],
    obstacle: obstacleOf(host, manifest, launch, contents),
  });
}
