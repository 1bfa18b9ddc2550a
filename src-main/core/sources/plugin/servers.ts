// The servers of a plugin in one of the agents' own layouts. One that cannot be used is skipped alone.

import { namesBundle, pluginVariables, serversIn } from '../../catalog/plugin-layouts.ts';
import { type Data, type DataMap, isMap, scalarText, valueAt } from '../../formats/data.ts';
import { showInvisible } from '../../formats/invisible.ts';
import { readGivenFile } from '../../host/given-file.ts';
import { exists, isInside, pathsOf, type ReadHost } from '../../host/host.ts';
import { mapValues } from '../../map-values.ts';
import { aboutServer, fail, type Outcome, type Problem, succeed } from '../../problem.ts';
import { readAnyEntry } from '../../servers/any-form/entry.ts';
import type { TextServer } from '../../servers/any-form/parsed-server.ts';
import { usableName } from '../../servers/names.ts';
import { checkServer, withoutCmdWrapper } from '../../servers/server.ts';
import { MAX_BUNDLE_BYTES } from '../bundle/is-bundle.ts';
import { groupsOf } from '../bundle/manifest.ts';
import { freeInputId } from '../input-ids.ts';
import { readJsonFile } from '../json-file.ts';
import {
  inputsUsedBy,
  mapParts,
  type Recipe,
  type RecipeServer,
  type Template,
  templatesOf,
  usesFolder,
} from '../recipe.ts';
import { namesFileIn, type PluginFolders, type PluginServers, skipped, staysInside } from './folders.ts';
import type { PluginManifest } from './manifest.ts';
import { askingForPlaceholders } from './placeholders.ts';
import { createPluginForm, type PluginForm } from './variables.ts';

interface Reader {
  host: ReadHost;
  folders: PluginFolders;
  form: PluginForm;
}

const ROOT = '${PLUGIN_ROOT}';
const SHELL = /(^|\/)(ba|z|da)?sh$/;

function unusable(why: string): Outcome<never> {
  return fail('invalid-plugin', why, 'Its publisher needs to correct it.');
}

async function localServerOf(
  { host, folders: { root, data, dataFolder }, form }: Reader,
  { name, command, args, env }: TextServer & { transport: 'stdio' },
  cwd: string,
): Promise<Outcome<RecipeServer>> {
  const { join, isAbsolute } = pathsOf(host);
  const isRelative = (path: string): boolean => !isAbsolute(path) && !/^[$~]/.test(path);
  const start = (isRelative(cwd) ? `${ROOT}/${cwd}` : cwd).replace(/(?<=.)\/\.?\/?$/, '');
  const startPath = form
    .templateOf(start, 'vital')
    .map((part) => ('text' in part ? part.text : ''))
    .join('');
  const inFull = (word: string): string => (word === '.' ? start : `${start}/${word}`);
  const isOwnProgram = isRelative(command) && /[\\/]/.test(command);
  if (isRelative(cwd) && !(await staysInside(host, root, startPath)))
    return unusable('its cwd leads out of the plugin');
  if (isOwnProgram && !(await staysInside(host, root, join(startPath, command))))
    return unusable('its command leads out of the plugin');

  const program = form.templateOf(isOwnProgram ? inFull(command) : command, 'vital');
  const words: Template[] = [];
  for (const [index, word] of args.entries()) {
    const isScript = SHELL.test(command) && /^-\w*c$/.test(args[index - 1] ?? '');
    const isFile = word === '.' ? cwd !== '' : await namesFileIn(host, startPath, word);
    words.push(form.templateOf(isFile ? inFull(word) : word, isScript ? 'script' : 'optional'));
  }
  const settings = Object.fromEntries(form.settings.map((own) => [own, `\${${own}}`]));
  const variables = mapValues({ ...settings, ...env }, (text) => form.templateOf(text, 'optional'));
  const server: RecipeServer = {
    name,
    transport: 'stdio',
    command: program,
    args: groupsOf(words, form.inputs),
    env: variables,
    folder: cwd === '' ? undefined : form.templateOf(start, 'vital'),
  };
  // A server that needs none of the plugin's folders stays free of them, so that it also suits a project.
  if (!usesFolder(server, root) && !usesFolder(server, data) && !/PLUGIN_(ROOT|DATA)/.test(JSON.stringify([args, env])))
    return succeed(server);
  const own = pluginVariables<Template>([{ kind: 'folder', text: root }], [{ kind: 'folder', text: data }]);
  return succeed({ ...server, env: { ...own, ...variables }, dataFolder });
}

function remoteServerOf({ form }: Reader, server: TextServer & { transport: 'http' | 'sse' }): Outcome<RecipeServer> {
  const { name, transport, url, headers } = server;
  const names = mapValues(headers, () => 'value');
  const checked = checkServer({ name, url: url.includes('${') ? 'https://example.com' : url, headers: names });
  if (!checked.ok) return checked;
  // A parameter whose answer is blank is left out by itself.
  const [base = '', query = ''] = url.includes('${') ? url.split(/\?(.*)/s) : [url];
  const escaped = (pair: string): Template =>
    form.templateOf(pair, 'query').map((part) => (part.kind === 'answer' ? { ...part, escape: 'url' } : part));
  return succeed({
    name,
    transport,
    url: form.templateOf(base, 'vital'),
    query: query.split('&').filter(Boolean).map(escaped),
    headers: mapValues(headers, (text) => form.templateOf(text, 'optional')),
  });
}

/** A repository often lacks the built file that its release has. */
async function missingFileWarnings({ host, folders: { root } }: Reader, server: RecipeServer): Promise<Problem[]> {
  for (const [first, rest, more] of templatesOf(server).slice(0, 2)) {
    if (first?.kind !== 'folder' || first.text !== root || rest?.kind !== 'text' || more) continue;
    if (await exists(host, pathsOf(host).join(root, rest.text))) continue;
    const message = `The plugin lacks ${showInvisible(rest.text.slice(1))}, which this server starts.`;
    return [{ code: 'plugin-file-missing', message, hint: 'Build it first, or get the publisher’s release.' }];
  }
  return [];
}

async function serverOf(reader: Reader, key: string, entry: Data): Promise<Outcome<PluginServers>> {
  const { cwd, ...fields } = isMap(entry) ? entry : { cwd: '' };
  const { note, _meta, ...launch } = fields as DataMap;
  const parsed = readAnyEntry(key, launch)?.parsed ?? unusable('it has neither a command nor an address');
  if (!parsed.ok) return parsed;
  const { server: given, startSeconds, limits, oauth, warnings } = parsed.value;
  if (/^wss?$/.test(scalarText(launch.type))) return unusable('it needs a WebSocket, which few agents have');
  const plain = reader.host.platform === 'win32' ? given : (withoutCmdWrapper(given) as TextServer);
  const named = { ...plain, name: usableName(plain) };
  const server =
    named.transport === 'stdio' ? await localServerOf(reader, named, scalarText(cwd)) : remoteServerOf(reader, named);
  if (!server.ok) return server;
  const client = oauth && { ...oauth, clientId: reader.form.templateOf(oauth.clientId, 'optional') };
  const asking = askingForPlaceholders(server.value, named, reader.form.inputs, reader.host.home);
  const all = [...warnings, ...asking.warnings, ...(await missingFileWarnings(reader, server.value))];
  return succeed({
    servers: [{ ...asking.server, startSeconds, limits, oauth: client }],
    warnings: all.map((warning) => aboutServer(named.name, warning)),
  });
}

async function bundledServers({ host, form }: Reader, path: string): Promise<Outcome<PluginServers>> {
  const bytes = await readGivenFile(host, path, MAX_BUNDLE_BYTES);
  if (!bytes.ok) return bytes;
  const read = await (await import('../bundle/read-bundle.ts')).readBundle(host, bytes.value, { origin: path });
  if (!read.ok) return read;
  const { servers, inputs, bundle, obstacle }: Recipe = read.value;
  if (obstacle) return { ok: false, problem: obstacle };
  const ids = new Map<string, string>();
  for (const input of inputs) {
    const id = freeInputId(form.inputs, input.id);
    ids.set(input.id, id);
    form.inputs.push({ ...input, id });
  }
  const renamed = servers.map((server) =>
    mapParts(server, (part) => (part.kind === 'answer' ? { ...part, input: ids.get(part.input) ?? part.input } : part)),
  );
  return succeed({ servers: renamed.map((server) => ({ ...server, bundle })), warnings: [] });
}

async function serversOfList(reader: Reader, list: Data | undefined): Promise<Outcome<PluginServers>> {
  const found: PluginServers = { servers: [], warnings: [] };
  for (const [key, entry] of Object.entries(serversIn(valueAt(list, ['mcp_servers']) ?? list)).filter(
    ([own]) => own !== '$schema',
  )) {
    const read = await serverOf(reader, key, entry);
    found.servers.push(...(read.ok ? read.value.servers : []));
    found.warnings.push(...(read.ok ? read.value.warnings : [skipped(`The server ${key}`, read.problem.message)]));
  }
  return succeed(found);
}

async function serversOfFile(reader: Reader, name: string, manifestPath: string): Promise<Outcome<PluginServers>> {
  const { host, folders } = reader;
  const { resolve, dirname } = pathsOf(host);
  if (/^https?:/.test(name))
    return fail('invalid-plugin', 'it would have to be downloaded', 'Download it, then open that file too.');
  const fromRoot = resolve(folders.root, name.replace(/^\$\{\w*PLUGIN_ROOT\}/, '.'));
  // Some publishers write the path from the manifest's own folder.
  const path = isInside(host, folders.root, fromRoot) ? fromRoot : resolve(dirname(manifestPath), name);
  if (!(await staysInside(host, folders.root, path))) return unusable('it leads out of the plugin');
  if (namesBundle(name)) return bundledServers(reader, path);
  const list = await readJsonFile(host, path);
  if (list.ok && !isMap(list.value)) return unusable('it holds no servers');
  return list.ok ? serversOfList(reader, list.value) : list;
}

export async function readPluginServers(
  host: ReadHost,
  folders: PluginFolders,
  { path, fields, serverSources }: PluginManifest,
): Promise<PluginServers> {
  const reader = { host, folders, form: createPluginForm(host, folders, fields) };
  // Of two servers with one name, the later wins.
  const byName = new Map<string, RecipeServer>();
  const warnings = new Map<string, Problem>();
  for (const source of serverSources) {
    const read =
      typeof source === 'string' ? await serversOfFile(reader, source, path) : await serversOfList(reader, source);
    for (const server of read.ok ? read.value.servers : []) byName.set(server.name, server);
    const own = read.ok
      ? read.value.warnings
      : [skipped(`The plugin’s ${source}`, read.problem.message, read.problem.hint)];
    for (const warning of own) warnings.set(warning.message, warning);
  }
  const servers = [...byName.values()];
  const used = servers.flatMap(inputsUsedBy);
  return {
    servers,
    inputs: reader.form.inputs.filter(({ id }) => used.includes(id)),
    warnings: [...warnings.values()],
  };
}
