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
import { headersHelperOf, withKeyLauncher } from './key-launcher.ts';
import { keyIdsOf } from './key-reference.ts';
import { type AgentFile, bearerPath, dialectOf, pathIn, type ReadEntry } from './read-entry.ts';
import {
  checkServer,
  type KeyLauncher,
  lineOf,
  namedValuesOf,
  type RemoteServer,
  type Server,
  type StdioServer,
  type Value,
  type Values,
} from './server.ts';
import { piecesOf } from './values.ts';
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

/** A patch that may make the entry refer to keys in the keychain. By default the entry keeps the launcher that it has. */
export interface KeyPatch extends Patch {
  keyLauncher?: KeyLauncher;
}

type PatchedValues = NonNullable<Patch['env']>;

function withoutNulls(named: PatchedValues = {}): Values {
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

/** The server as it is after the patch. It has a launcher only while it refers to a key. */
export function patchedServer(server: Server, patch: KeyPatch): Server {
  const spelled = (name: string): string =>
    Object.keys(namedValuesOf(server)).find((own) => own.toLowerCase() === name.toLowerCase()) ?? name;
  const { command, args, url, env, headers = {}, secrets = [] } = patch;
  const respelled = Object.fromEntries(Object.entries(headers).map(([name, value]) => [spelled(name), value]));
  const next: Server =
    server.transport === 'stdio'
      ? {
          ...server,
          command: command ?? server.command,
          args: args ?? server.args,
          env: withoutNulls({ ...server.env, ...env }),
        }
      : { ...server, url: url ?? server.url, headers: withoutNulls({ ...server.headers, ...respelled }) };
  const keyLauncher = keyIdsOf(next).length > 0 ? (patch.keyLauncher ?? server.keyLauncher) : undefined;
  return { ...next, keyLauncher, secrets: [...(server.secrets ?? []), ...secrets] };
}

/** The patch that turns a server into another of its kind. It names only what differs. */
export function patchBetween(old: Server, next: Server): KeyPatch {
  const [was, now] = [namedValuesOf(old), namedValuesOf(next)];
  const names = Object.keys({ ...was, ...now }).filter((name) => !sameData(was[name], now[name]));
  const named = Object.fromEntries(names.map((name) => [name, now[name] ?? null]));
  const common = { secrets: next.secrets, keyLauncher: next.keyLauncher };
  const isSameLine = sameData(lineOf(old), lineOf(next));
  if (next.transport !== 'stdio') return { ...common, headers: named, url: isSameLine ? undefined : next.url };
  return { ...common, env: named, ...(!isSameLine && { command: next.command, args: next.args }) };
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

/** An unchanged word keeps its text, because it may use a variable that only the agent knows. */
function withLaunch(
  file: AgentFile,
  form: StdioForm,
  fields: Data | undefined,
  old: StdioServer,
  { command, args }: StdioServer,
): Outcome<Data | undefined> {
  const [oldValues, oldWords] = [[old.command, ...old.args], wordsIn(form, fields)];
  const kept = [command, ...args].map((value, index) => {
    const at = oldValues.findIndex((other) => sameData(other, value));
    // Some agents quote arguments and not the command, so plain text that moves between the two is written again.
    const pieces =
      (at === 0) === (index === 0)
        ? undefined
        : piecesOf(dialectOf(file).variables, at === 0 ? 'command' : 'args', oldWords[at]);
    return pieces?.every(({ kind }) => kind === 'text') ? undefined : oldWords[at];
  });
  const fresh = launchFields(file.agent, file.facts, form, {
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

export function patchEntry(file: AgentFile, entry: Data, { server, form }: ReadEntry, patch: KeyPatch): Outcome<Data> {
  const { agent, facts } = file;
  if (server.transport === 'stdio' ? isForRemote(patch) : isForLocal(patch)) return wrongKind(agent, server);
  const own = patchAsServer({ ...patch, command: undefined, args: undefined }, server.transport);
  const fresh = own.ok ? launchFields(agent, facts, form, own.value) : own;
  if (!fresh.ok) return fresh;
  const fields = valueAt(entry, pathIn(form)) as DataMap;
  const withFields = (value: Data | undefined): Outcome<Data> =>
    succeed(withEdit(entry, { path: pathIn(form), value }) ?? entry);
  const next = patchedServer(server, patch);
  if (form.transport !== 'stdio') {
    const patched = patchRemote(form, fields, fresh.value, patch);
    if (!form.headersHelper || !(server.keyLauncher ?? next.keyLauncher)) return withFields(patched);
    return withFields(withEdit(patched, { path: [form.headersHelper], value: headersHelperOf(next as RemoteServer) }));
  }
  const named = patchLocal(form, fields, fresh.value, patch);
  const isSameLauncher = sameData(server.keyLauncher, next.keyLauncher);
  if (patch.command === undefined && patch.args === undefined && isSameLauncher) return withFields(named);
  const [was, now] = [server, next].map(withKeyLauncher) as [StdioServer, StdioServer];
  const patched = withLaunch(file, form, named, was, now);
  return patched.ok ? withFields(patched.value) : patched;
}
