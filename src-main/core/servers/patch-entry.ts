// Changes only the named fields of an entry. Every other value keeps its text, even a value that we could not write.
import type { AgentDefinition } from '../catalog/definition.ts';
import type { RemoteForm, StdioForm } from '../catalog/mcp-facts.ts';
import {
  type Data,
  type DataMap,
  type DataPath,
  isEmpty,
  isMap,
  sameData,
  valueAt,
  withEdit,
} from '../formats/data.ts';
import { fail, type Outcome, succeed } from '../problem.ts';
import { type AgentFile, bearerPath, pathIn, type ReadEntry } from './read-entry.ts';
import { checkServer, type Server, type StdioServer, type Value, type Values } from './server.ts';
import { launchFields } from './write-entry.ts';

/** An omitted field is unchanged. Null removes a variable or a header. */
export interface Patch {
  command?: string;
  /** Replaces the whole list. */
  args?: readonly Value[];
  env?: Readonly<Record<string, Value | null>>;
  url?: string;
  headers?: Readonly<Record<string, Value | null>>;
  /** Values to mask wherever they appear, besides those that look secret. */
  secrets?: readonly string[];
}

type PatchedValues = NonNullable<Patch['env']>;

export function withoutNulls(named: PatchedValues = {}): Values {
  return Object.fromEntries(Object.entries(named).filter((pair): pair is [string, Value] => pair[1] !== null));
}

export function isForLocal({ command, args, env = {} }: Patch): boolean {
  return command !== undefined || args !== undefined || Object.keys(env).length > 0;
}

export function isForRemote({ url, headers = {} }: Patch): boolean {
  return url !== undefined || Object.keys(headers).length > 0;
}

/** Builds a server from the patch, with dummy values for the rest, so that the patch can be validated and written. */
export function patchAsServer(patch: Patch, transport: Server['transport']): Outcome<Server> {
  const { command = 'server', args, url = 'https://server.invalid', secrets } = patch;
  const common = { name: 'server', secrets };
  if (transport === 'stdio') return checkServer({ ...common, command, args, env: withoutNulls(patch.env) });
  return checkServer({ ...common, transport, url, headers: withoutNulls(patch.headers) });
}

/** Sets a map or list, or deletes it if the change empties it. One that was already empty stays. */
function withCollection(fields: Data | undefined, path: DataPath, value: Data): Data | undefined {
  if (!isEmpty(value)) return withEdit(fields, { path, value });
  if (isEmpty(valueAt(fields, path))) return fields;
  const without = withEdit(fields, { path });
  const parent = path.slice(0, -1);
  return parent.length > 0 && isEmpty(valueAt(without, parent)) ? withEdit(without, { path: parent }) : without;
}

/** Copies the named keys of one map from `fresh`. An existing key keeps its position and its letter case. */
function withKeys(
  fields: Data | undefined,
  fresh: DataMap,
  path: DataPath,
  names: readonly string[],
  fold: (name: string) => string,
): Data | undefined {
  const old = valueAt(fields, path);
  let map: Data | undefined = isMap(old) ? old : {};
  for (const name of names) {
    const key = Object.keys(map ?? {}).find((other) => fold(other) === fold(name)) ?? name;
    const value = valueAt(fresh, [...path, name]);
    map = withEdit(map, { path: [key], value });
  }
  return withCollection(fields, path, map ?? {});
}

/** The command and arguments as written in the entry, whether in one list or in two fields. */
function wordsIn(form: StdioForm, fields: Data | undefined): Data[] {
  const command = valueAt(fields, [form.command]) ?? null;
  return form.args ? [command, ...((valueAt(fields, [form.args]) ?? []) as Data[])] : (command as Data[]);
}

function patchLocal(form: StdioForm, fields: DataMap, fresh: DataMap, patch: Patch): Data | undefined {
  const names = Object.keys(patch.env ?? {});
  const result = withKeys(fields, fresh, [form.env], names, String);
  if (!form.envByName) return result;
  const path = [form.envByName];
  const [old = [], wanted = []] = [fields, fresh].map((map) => [valueAt(map, path) ?? []].flat());
  const kept = old.filter((name) => wanted.includes(name) || !names.includes(name as string));
  return withCollection(result, path, [...new Set([...kept, ...wanted])]);
}

function patchRemote(form: RemoteForm, fields: DataMap, fresh: DataMap, patch: Patch): Data | undefined {
  const names = Object.keys(patch.headers ?? {});
  const lower = (name: string): string => name.toLowerCase();
  let result = withKeys(fields, fresh, form.headers, names, lower);
  if (form.headersByName) result = withKeys(result, fresh, [form.headersByName], names, lower);
  const bearerAt = bearerPath(form);
  if (bearerAt && names.map(lower).includes('authorization'))
    result = withEdit(result, { path: bearerAt, value: valueAt(fresh, bearerAt) });
  return patch.url === undefined ? result : withEdit(result, { path: [form.url], value: fresh[form.url] });
}

type Spell = (server: Server) => Outcome<DataMap>;

/** An unchanged word keeps its text, because it may use a variable that only the agent knows. */
function withLaunch(
  form: StdioForm,
  fields: Data | undefined,
  old: StdioServer,
  { command = old.command, args = old.args }: Patch,
  spell: Spell,
): Outcome<Data | undefined> {
  const [oldValues, oldWords] = [[old.command, ...old.args], wordsIn(form, fields)];
  const kept = [command, ...args].map((value) => oldWords[oldValues.findIndex((other) => sameData(other, value))]);
  const fresh = spell({
    ...old,
    command: kept[0] === undefined ? command : 'server',
    args: args.map((value, index) => (kept[index + 1] === undefined ? value : '')),
    env: {},
  });
  if (!fresh.ok) return fresh;
  const words = wordsIn(form, fresh.value).map((word, index) => kept[index] ?? word);
  if (!form.args) return succeed(withEdit(fields, { path: [form.command], value: words }));
  const withCommand = withEdit(fields, { path: [form.command], value: words[0] });
  const needsNoList = words.length === 1 && valueAt(fields, [form.args]) === undefined;
  return succeed(needsNoList ? withCommand : withEdit(withCommand, { path: [form.args], value: words.slice(1) }));
}

function wrongKind(agent: AgentDefinition, { name, transport }: Server): Outcome<never> {
  const [is, lacks] = transport === 'stdio' ? ['local', 'address or headers'] : ['remote', 'command or variables'];
  const hint = 'Leave this agent out, or add the server again to replace it.';
  return fail('other-kind-of-server', `In ${agent.name}, ${name} is a ${is} server, which has no ${lacks}.`, hint);
}

export function patchEntry(
  { agent, facts }: AgentFile,
  entry: Data,
  { server, form }: ReadEntry,
  patch: Patch,
): Outcome<Data> {
  if (server.transport === 'stdio' ? isForRemote(patch) : isForLocal(patch)) return wrongKind(agent, server);
  const spell: Spell = (part) => launchFields(agent, facts, form, part);
  const own = patchAsServer({ ...patch, command: undefined, args: undefined }, server.transport);
  const fresh = own.ok ? spell(own.value) : own;
  if (!fresh.ok) return fresh;
  const fields = valueAt(entry, pathIn(form)) as DataMap;
  const withFields = (value: Data | undefined): Outcome<Data> =>
    succeed(withEdit(entry, { path: pathIn(form), value }) ?? entry);
  if (form.transport !== 'stdio') return withFields(patchRemote(form, fields, fresh.value, patch));
  const named = patchLocal(form, fields, fresh.value, patch);
  if (patch.command === undefined && patch.args === undefined) return withFields(named);
  const patched = withLaunch(form, named, server as StdioServer, patch, spell);
  return patched.ok ? withFields(patched.value) : patched;
}
