// Converts a server to an entry in one agent's format.

import type { AgentDefinition } from '../catalog/definition.ts';
import type { EntryForm, FileFacts, RemoteForm, StdioForm, ValueField } from '../catalog/mcp-facts.ts';
import { type Data, type DataMap, isEmpty, isMap, valueAt, withEdit } from '../formats/data.ts';
import { type Failure, fail, type Outcome, succeed } from '../problem.ts';
import { remoteHint } from './by-hand.ts';
import { headersHelperOf, keyLauncherInHelper, withKeyLauncher, yieldingToHelper } from './key-launcher.ts';
import { type AgentFile, bearerPath, dialectOf, pathIn, readEntry } from './read-entry.ts';
import type { RemoteServer, Server, StdioServer, Value } from './server.ts';
import { type SpellingFault, spellValue } from './values.ts';

const TRANSPORT_NAMES = { stdio: 'local', http: 'remote (HTTP)', sse: 'remote (SSE)' };

/** Writes one value in the agent's syntax, and records the first failure. */
type Spell = (field: ValueField, label: string, value: Value) => Data;

function unspellable(agent: string, label: string, fault: SpellingFault, takesReference: boolean): Failure {
  if (fault === 'no-editor-variable') {
    const message = `${agent} does not fill in the editor’s variable in ${label}.`;
    return fail('editor-variable-unsupported', message, 'Give the folder itself to set it up there too.');
  }
  if (fault === 'no-references') {
    const message = `${agent} has no way to take ${label} from that environment variable.`;
    return fail('reference-unsupported', message, 'Give the value itself for this agent.');
  }
  const effect =
    fault === 'would-run' ? 'run part of it as a command' : 'mistake part of it for a variable and change it';
  return fail(
    'value-would-change',
    `${agent} cannot be given ${label} as it is: it would ${effect}.`,
    takesReference
      ? 'Put the value in an environment variable and refer to that, or leave this agent out.'
      : 'Use another value, or leave this agent out.',
  );
}

/** The variable's name, if the value is one variable with just this prefix. Some forms can store that name alone. */
function plainVariable(value: Value | undefined, prefix = ''): string | undefined {
  return typeof value === 'object' && (value.prefix ?? '') === prefix && !value.suffix ? value.fromEnv : undefined;
}

function stdioFields(form: StdioForm, server: StdioServer, spell: Spell): DataMap {
  const command = spell('command', 'the command', server.command);
  const args = server.args.map((value, index) => spell('args', `argument ${index + 1}`, value));
  const variables = Object.entries(server.env);
  const forwarded = variables.filter(([key, value]) => form.envByName !== undefined && plainVariable(value) === key);
  const rest = variables.filter((pair) => !forwarded.includes(pair));
  const env = Object.fromEntries(rest.map(([key, value]) => [key, spell('env', `the value of ${key}`, value)]));
  return {
    ...(form.args ? { [form.command]: command, [form.args]: args } : { [form.command]: [command, ...args] }),
    ...(!isEmpty(env) && { [form.env]: env }),
    ...(form.envByName && forwarded.length > 0 && { [form.envByName]: forwarded.map(([key]) => key) }),
  };
}

function remoteFields(form: RemoteForm, server: RemoteServer, spell: Spell): DataMap {
  const bearerAt = bearerPath(form);
  const bearer = bearerAt && plainVariable(server.headers.Authorization, 'Bearer ');
  const others = Object.entries(yieldingToHelper(form, server.headers)).filter(
    ([key]) => bearer === undefined || key !== 'Authorization',
  );
  const named = others.flatMap(([key, value]) => {
    const variable = plainVariable(value);
    return form.headersByName !== undefined && variable !== undefined ? [[key, variable]] : [];
  });
  const rest = others.filter(([key]) => !named.some(([other]) => other === key));
  const headers = Object.fromEntries(rest.map(([key, value]) => [key, spell('headers', `the header ${key}`, value)]));
  const helper = headersHelperOf(server);
  const fields = {
    [form.url]: spell('url', 'the address', server.url),
    ...(!isEmpty(headers) && (withEdit({}, { path: form.headers, value: headers }) as DataMap)),
    ...(form.headersByName && named.length > 0 && { [form.headersByName]: Object.fromEntries(named) }),
    ...(form.headersHelper && helper !== undefined && { [form.headersHelper]: helper }),
  };
  return bearerAt && bearer !== undefined ? (withEdit(fields, { path: bearerAt, value: bearer }) as DataMap) : fields;
}

export function withName(fields: Readonly<DataMap> | undefined, name: string): DataMap {
  const named = (value: Data): Data => (typeof value === 'string' ? value.replace('{name}', () => name) : value);
  return Object.fromEntries(Object.entries(fields ?? {}).map(([key, value]) => [key, named(value)]));
}

function unsupported(agent: AgentDefinition, server: Server): Failure {
  const message = `There is no known way to put a ${TRANSPORT_NAMES[server.transport]} server in the settings file of ${agent.name}.`;
  const hint = server.transport === 'stdio' ? 'Add it in the agent’s own settings.' : remoteHint(agent, server);
  return fail('transport-unsupported', message, hint);
}

function droppedVariable({ name, mcp }: AgentDefinition, server: Server): Failure | undefined {
  const dropped = Object.keys(server.transport === 'stdio' ? server.env : {}).find((key) => mcp?.dropsEnv?.test(key));
  if (dropped === undefined) return undefined;
  return fail(
    'value-would-change',
    `${name} does not let an entry set ${dropped}, so the server would start without it.`,
    'Set it in a script that starts the server, or leave this agent out.',
  );
}

/** The command or address fields of one form. */
export function launchFields(
  agent: AgentDefinition,
  file: FileFacts,
  form: EntryForm,
  server: Server,
): Outcome<DataMap> {
  const variables = file.variables ?? agent.mcp?.variables;
  let failure = droppedVariable(agent, server);
  const spell: Spell = (field, label, value) => {
    const spelling = spellValue(variables, field, value, server.pasted?.editorVariables);
    if ('data' in spelling) return spelling.data;
    const takesReference = variables?.reference !== undefined && variables.fields.includes(field);
    failure ??= unspellable(agent.name, label, spelling.fault, takesReference);
    return null;
  };
  const fields =
    server.transport === 'stdio'
      ? stdioFields(form as StdioForm, withKeyLauncher(server), spell)
      : remoteFields(form as RemoteForm, server, spell);
  return failure ?? succeed(fields);
}

/** `like` is the form of the entry that is being updated, so that its nesting is kept. */
export function writeEntry(
  agent: AgentDefinition,
  file: FileFacts,
  server: Server,
  like?: EntryForm,
): Outcome<DataMap> {
  const forms = file.forms.filter((candidate) => candidate.transport === server.transport);
  const kept = like?.appliesTo && forms.includes(like) ? like : undefined;
  const form = kept ?? forms.find((candidate) => candidate.within === like?.within) ?? forms[0];
  if (!form) return unsupported(agent, server);
  const launch = launchFields(agent, file, form, server);
  if (!launch.ok) return launch;
  const fields = { ...(form.tag?.value !== undefined && { [form.tag.key]: form.tag.value }), ...launch.value };
  const { nameAt } = file.container;
  const start = withName(form.fixed, server.name);
  const named = (nameAt ? withEdit(start, { path: nameAt, value: server.name }) : start) as DataMap;
  if (!form.within) return succeed({ ...named, ...fields });
  const nested = named[form.within];
  return succeed({ ...named, [form.within]: { ...(isMap(nested) && nested), ...fields } });
}

/** The server as the agent would read it back. Some agents write two transports the same way. */
export function asReadBack(file: AgentFile, server: Server): Server | undefined {
  const entry = writeEntry(file.agent, file.facts, server);
  return entry.ok ? readEntry(dialectOf(file), server.name, entry.value)?.server : undefined;
}

/** The paths of an entry's command or address fields. All other keys belong to the agent or the user. */
export function ownedPaths(form: EntryForm): string[][] {
  const asPath = (key: string | undefined): string[] | undefined => (key === undefined ? undefined : [key]);
  const paths =
    form.transport === 'stdio'
      ? [form.command, form.args, form.env, form.envByName, form.tag?.key].map(asPath)
      : [[form.url], asPath(form.headersByName), bearerPath(form), asPath(form.tag?.key), [...form.headers]];
  return paths.filter((path) => path !== undefined).map((path) => pathIn(form, ...path));
}

/** Where the entry names our launcher as its helper for headers. A helper of the user's own is not ours to change. */
export function keyHelperPaths(form: EntryForm, entry: Data | undefined): string[][] {
  const path = form.transport !== 'stdio' && form.headersHelper ? pathIn(form, form.headersHelper) : undefined;
  return path && keyLauncherInHelper(valueAt(entry, path)) ? [path] : [];
}

/** An updated entry: our fields from `fresh`, everything else from `old`. */
export function mergeEntry(file: FileFacts, old: DataMap, oldForm: EntryForm, fresh: DataMap): DataMap {
  const oldPaths = new Set(ownedPaths(oldForm).map((path) => path.join('/')));
  let merged: Data | undefined = old;
  const forms = file.forms.includes(oldForm) ? file.forms : [oldForm, ...file.forms];
  for (const path of forms.flatMap(ownedPaths)) {
    const [before, value] = [valueAt(old, path), valueAt(fresh, path)];
    // An explicit default, such as "env": {}, means the same as an omitted key, so it stays.
    const isDefault = value === undefined && (isEmpty(before) || before === '' || !oldPaths.has(path.join('/')));
    if (!isDefault) merged = withEdit(merged, { path, value });
  }
  for (const path of forms.flatMap((form) => [...keyHelperPaths(form, old), ...keyHelperPaths(form, fresh)]))
    merged = withEdit(merged, { path, value: valueAt(fresh, path) });
  return merged as DataMap;
}

/** Some agents' entries hold their own name, in one place or several. */
export function renameEntry({ container: { nameAt }, forms }: FileFacts, entry: DataMap, name: string): DataMap {
  const fixed = forms.flatMap((form) => Object.entries(form.fixed ?? {}));
  const naming = fixed.filter(([key, value]) => key in entry && typeof value === 'string' && value.includes('{name}'));
  const renamed = { ...entry, ...withName(Object.fromEntries(naming), name) };
  return nameAt ? (withEdit(renamed, { path: nameAt, value: name }) as DataMap) : renamed;
}

/** Whether the file has one form for HTTP and SSE, so that its agent tries both. */
export function triesBothTransports(place: AgentFile): boolean {
  const sse: Server = { name: 'any', transport: 'sse', url: 'http://a.invalid', headers: {} };
  return asReadBack(place, sse)?.transport === 'http';
}
