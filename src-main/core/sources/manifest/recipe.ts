// A setup.json as a recipe for this computer.

import type { CatalogOptions } from '../../catalog/catalog.ts';
import { pathsOf, type ReadHost } from '../../host/host.ts';
import { partsOf, type System, systemOf } from '../../host/system.ts';
import { mapValues } from '../../map-values.ts';
import { type Outcome, type Problem, succeed } from '../../problem.ts';
import {
  type Input,
  type Recipe,
  type RecipeServer,
  type Template,
  type TemplatePart,
  templateText,
} from '../recipe.ts';
import { checkManifest } from './check.ts';
import { launchOn, otherSystemsPaths } from './platforms.ts';
import { choicesOf, type Manifest, type ManifestFormer, type ManifestInput, type ManifestServer } from './schema.ts';
import { splitTemplate } from './template.ts';

/** The folders that a manifest's paths are relative to. A pasted one has none. */
export interface ManifestFolders {
  folder?: string;
  /** The app's resources. By default, the manifest's folder. */
  resources?: string;
  /** By default, this computer's. */
  system?: System;
}

function inputOf(host: ReadHost, input: ManifestInput): Input {
  const { id, label, help, link, type = 'text', required = false, env: variable, min, max, message = '' } = input;
  const pattern = input.pattern === undefined ? undefined : { source: input.pattern, message };
  const common = {
    id,
    label,
    help,
    link,
    type,
    required,
    variable,
    min,
    max,
    pattern,
    isMultiple: input.multiple,
    choices: choicesOf(input),
  };
  if (type === 'boolean') return { ...common, default: input.default === true };
  if (typeof input.default !== 'string') return { ...common, default: input.default?.toString() };
  const text = input.default.replaceAll('${home}', () => host.home);
  return { ...common, default: type === 'file' || type === 'folder' ? pathsOf(host).normalize(text) : text };
}

/** Past the start of an address, an answer is percent-encoded. */
function inAddress(template: Template): Template {
  return template.map((part, index) => (part.kind === 'answer' && index > 0 ? { ...part, escape: 'url' } : part));
}

function launchOf(launch: ManifestServer, templateOf: (text: string) => Template): RecipeServer {
  const { name, command = '', args = [], env = {}, url, transport = 'http', headers = {} } = launch;
  if (url !== undefined) {
    const [base = '', query = ''] = url.split(/\?(.*)/s);
    const parameters = query.split('&').filter((pair) => pair !== '');
    const [address = [], ...pairs] = [base, ...parameters].map((text) => inAddress(templateOf(text)));
    return { name, transport, url: address, query: pairs, headers: mapValues(headers, templateOf) };
  }
  const groups = args.map((argument) => {
    if (typeof argument === 'string') return { args: [templateOf(argument)] };
    const when = argument.if === undefined ? undefined : { input: argument.if, isOn: true };
    return { when, args: argument.args.map(templateOf) };
  });
  return { name, transport: 'stdio', command: templateOf(command), args: groups, env: mapValues(env, templateOf) };
}

function formerOf(
  former: ManifestFormer,
  name: string,
  templateOf: (text: string) => Template,
): NonNullable<RecipeServer['formerly']>[number] {
  const first = former.command ?? former.url;
  if (first === undefined) return { name };
  // Folders and answers become wildcards, since they differ from one person's old entry to the next.
  const starred = (text: string): string => templateText(templateOf(text), '*').replaceAll('*/./', '*');
  return {
    name,
    words: [first, ...(former.args ?? [])].map(starred),
    named: Object.keys({ ...former.env, ...former.headers }),
    form: launchOf({ ...former, name }, templateOf),
  };
}

function serverOf(server: ManifestServer, templateOf: (text: string) => Template): RecipeServer {
  const { agents, folder, startSeconds, blockedTools, allowedTools, enabled, args = [], env = {} } = server;
  // A bridge such as mcp-remote fills in these itself.
  const ownVariables = Object.keys(env).filter((name) => JSON.stringify(args).includes(`$\${${name}}`));
  return {
    ...launchOf(server, templateOf),
    agents,
    folder: folder === undefined ? undefined : templateOf(folder),
    limits: { startSeconds, blockedTools, allowedTools },
    oauth: server.oauth && { ...server.oauth, clientId: templateOf(server.oauth.clientId) },
    isOff: enabled === undefined ? undefined : !enabled,
    formerly: server.formerly?.map((former) => formerOf(former, former.name ?? server.name, templateOf)),
    ownVariables,
    verify: server.verify as RecipeServer['verify'],
  };
}

function obstacleOf(
  { product }: Manifest,
  servers: readonly ManifestServer[],
  lacksFolder: boolean,
): Problem | undefined {
  const missing = servers.find(({ url, command }) => url === undefined && command === undefined);
  if (missing) {
    const message = `${product?.name ?? missing.name} has no server for this kind of computer.`;
    return { code: 'platform-unsupported', message, hint: 'Ask its publisher.' };
  }
  if (!lacksFolder) return undefined;
  const hint = 'Open it from its own folder instead of pasting it.';
  return { code: 'manifest-needs-folder', message: 'This setup file names files that stand beside it.', hint };
}

export function recipeOfManifest(host: ReadHost, manifest: Manifest, place: ManifestFolders): Recipe {
  const { folder, resources, system = systemOf(host) } = place;
  const { platform } = system ? partsOf(system) : host;
  const folders: Record<string, string | undefined> = {
    manifestDir: folder,
    resources: resources ?? folder,
    home: host.home,
  };
  let lacksFolder = false;
  const templateOf = (text: string): Template =>
    splitTemplate(text.replace(/^\.(?=\.?\/)/, '${manifestDir}/.')).map((part): TemplatePart => {
      if (part.kind === 'text') return part;
      if (part.kind === 'env') return { kind: 'reference', variable: part.name };
      if (part.kind === 'input') return { kind: 'answer', input: part.name };
      lacksFolder ||= folders[part.name] === undefined;
      return { kind: 'folder', text: folders[part.name] ?? '' };
    });
  const launches = manifest.servers.map(([, server]) => launchOn(server, platform, system));
  const servers = launches.map((launch) => serverOf(launch, templateOf));
  const { id, product, inputs = [], skills = [], agents, scopes, keychain } = manifest;
  const icon = product?.icon && folder && pathsOf(host).resolve(folder, product.icon);
  return {
    origin: 'manifest',
    id,
    servers,
    inputs: inputs.map((input) => inputOf(host, input)),
    warnings: [],
    product: product && { ...product, icon },
    folder,
    agents,
    scopes,
    ...(keychain && { keychain }),
    obstacle: obstacleOf(manifest, launches, lacksFolder || (folder === undefined && skills.length > 0)),
  };
}

/** A skill that cannot be read is an obstacle, so that the recipe still serves to take things out. */
export async function readManifest(
  host: ReadHost,
  data: unknown,
  options: ManifestFolders & CatalogOptions,
): Promise<Outcome<Recipe>> {
  const manifest = checkManifest(data, options);
  if (!manifest.ok) return manifest;
  const recipe = recipeOfManifest(host, manifest.value, options);
  const { folder, resources = folder, system = systemOf(host) } = options;
  const { skills = [] } = manifest.value;
  const servers = manifest.value.servers.map(([, server]) => server);
  if (folder !== undefined && system && servers.some(({ platforms }) => platforms))
    recipe.otherSystemsPaths = await otherSystemsPaths(host, servers, folder, system);
  if (folder === undefined || skills.length === 0) return succeed(recipe);
  const paths = skills.map((path) =>
    pathsOf(host).resolve(
      folder,
      path.replace('${manifestDir}', () => folder).replace('${resources}', () => resources ?? folder),
    ),
  );
  const read = await (await import('../skill.ts')).readSkills(host, paths);
  return succeed(
    read.ok ? { ...recipe, skills: read.value } : { ...recipe, obstacle: recipe.obstacle ?? read.problem },
  );
}
