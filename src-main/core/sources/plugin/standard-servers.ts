// Converts an Agent Plugin's mcp.json to a recipe's servers. An invalid server is skipped without affecting the others.

import { exists, pathsOf, type ReadHost } from '../../host/host.ts';
import { mapValues } from '../../map-values.ts';
import type { Problem } from '../../problem.ts';
import { toName } from '../../servers/names.ts';
import { checkName, checkServer } from '../../servers/server.ts';
import { readJsonFile } from '../json-file.ts';
import { literal, type RecipeServer, type Template, type TemplatePart } from '../recipe.ts';
import { namesFileIn, type PluginFolders, type PluginServers, skipped, staysInside } from './folders.ts';
import { firstMistake, type LocalServer, serverListSchema, serverSchema } from './schema.ts';

/** Expands only the plugin's two variables. Any other `${…}` stays as it is. */
function templateOf({ root, data }: PluginFolders, text: string): Template {
  const pieces = text.split(/(\$\{PLUGIN_(?:ROOT|DATA)\})/).filter((piece) => piece !== '');
  return pieces.map((piece): TemplatePart => {
    if (piece === '${PLUGIN_ROOT}') return { kind: 'folder', text: root };
    return piece === '${PLUGIN_DATA}' ? { kind: 'folder', text: data } : { kind: 'text', text: piece };
  });
}

function rooted(path: string): string {
  return path.startsWith('./') ? `\${PLUGIN_ROOT}${path.slice(1)}` : path;
}

async function localServerOf(
  host: ReadHost,
  folders: PluginFolders,
  name: string,
  entry: LocalServer,
): Promise<RecipeServer | string> {
  const { command, args = [], env = {}, cwd = '${PLUGIN_ROOT}' } = entry;
  const { root, data, dataFolder } = folders;
  const { join } = pathsOf(host);
  const template = (text: string): Template => templateOf(folders, text);
  const top = cwd.startsWith('${PLUGIN_DATA}') ? data : root;
  const start = join(top, rooted(cwd).replace(/^\$\{\w+\}/, ''));
  if (!(await staysInside(host, top, start))) return 'its cwd leads out of the plugin';
  const isOwnProgram = command.startsWith('./');
  if (isOwnProgram && !(await staysInside(host, root, join(root, command))))
    return 'its command leads out of the plugin';
  const anchored = args.map(async (word) => ((await namesFileIn(host, start, word)) ? `${rooted(cwd)}/${word}` : word));
  return {
    name,
    transport: 'stdio',
    command: isOwnProgram ? template(rooted(command)) : literal(command),
    args: (await Promise.all(anchored)).map((word) => ({ args: [template(word)] })),
    env: mapValues({ ...env, PLUGIN_ROOT: '${PLUGIN_ROOT}', PLUGIN_DATA: '${PLUGIN_DATA}' }, template),
    folder: template(rooted(cwd)),
    dataFolder,
  };
}

/** Returns the server, or a phrase that says why it cannot be used. */
async function serverOf(
  host: ReadHost,
  folders: PluginFolders,
  key: string,
  data: unknown,
): Promise<RecipeServer | string> {
  const parsed = serverSchema.safeParse(data);
  if (!parsed.success) return firstMistake(parsed.error);
  const name = checkName(key).ok ? key : toName(key);
  if (!checkName(name).ok) return 'no agent would take its name';
  const entry = parsed.data;
  if (entry.type === 'stdio') return localServerOf(host, folders, name, entry);
  const checked = checkServer({ name, url: entry.url, headers: entry.headers });
  if (!checked.ok) return checked.problem.message;
  const headers = mapValues(entry.headers ?? {}, literal);
  return { name, transport: entry.type === 'sse' ? 'sse' : 'http', url: literal(entry.url), query: [], headers };
}

export async function readStandardServers(host: ReadHost, folders: PluginFolders): Promise<PluginServers> {
  const path = pathsOf(host).join(folders.root, 'mcp.json');
  const none = (why: string): PluginServers => ({
    servers: [],
    warnings: [skipped('The plugin’s mcp.json', why)],
  });
  if (!(await exists(host, path))) return { servers: [], warnings: [] };
  if (!(await staysInside(host, folders.root, path))) return none('it leads out of the plugin');
  const data = await readJsonFile(host, path);
  if (!data.ok) return none(data.problem.message);
  const list = serverListSchema.safeParse(data.value);
  if (!list.success) return none(firstMistake(list.error));
  const servers: RecipeServer[] = [];
  const warnings: Problem[] = [];
  for (const [key, entry] of Object.entries(list.data.mcpServers)) {
    const server = await serverOf(host, folders, key, entry);
    if (typeof server === 'string') warnings.push(skipped(`The server ${key}`, server));
    else servers.push(server);
  }
  return { servers, warnings };
}
