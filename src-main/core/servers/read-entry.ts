// Parses an entry into a server, the way its agent does.
import type { AgentDefinition } from '../catalog/definition.ts';
import type { EntryForm, FileFacts, RemoteForm, StdioForm, ValueField, VariableSyntax } from '../catalog/mcp-facts.ts';
import { type Data, type DataMap, isMap, membersOf, scalarText, valueAt } from '../formats/data.ts';
import { asKeyLauncher, keyLauncherInHelper, withoutYielding } from './key-launcher.ts';
import type { Server, Value } from './server.ts';
import { literalOrReference, piecesOf, reference, type ValuePiece } from './values.ts';

export interface Dialect {
  forms: readonly EntryForm[];
  variables?: VariableSyntax;
  takesNull?: boolean;
}

/** One kind of file, as one agent reads it. */
export interface AgentFile {
  agent: AgentDefinition;
  facts: FileFacts;
}

export function dialectOf({ agent, facts }: AgentFile): Dialect {
  const { forms, olderForms, variables = agent.mcp?.variables, takesNull } = facts;
  return { forms: olderForms ? [...forms, ...olderForms] : forms, variables, takesNull };
}

export interface ReadEntry {
  server: Server;
  form: EntryForm;
}

/** Decides what a value becomes: by default a literal or a reference. */
export type Interpret = (pieces: ValuePiece[], field: ValueField) => Value;
type Read = (field: ValueField, data: Data | undefined) => Value | undefined;

/** A command or address cannot be a reference, so its text is taken as written. */
const asWritten: Interpret = (pieces, field) => {
  const value = literalOrReference(pieces);
  const mustBeText = typeof value !== 'string' && (field === 'command' || field === 'url');
  return mustBeText ? pieces.map((piece) => piece.raw).join('') : value;
};

function readMap(data: Data | undefined, field: ValueField, read: Read): Record<string, Value> | undefined {
  if (data === undefined) return {};
  if (!isMap(data)) return undefined;
  const entries = Object.entries(data).map(([key, value]) => [key, read(field, value)]);
  return entries.every(([, value]) => value !== undefined) ? Object.fromEntries(entries) : undefined;
}

function readStdio(
  form: StdioForm,
  fields: DataMap,
  name: string,
  read: Read,
  byName: (variable: string) => Value,
): Server | undefined {
  const written = fields[form.command];
  const argsData = form.args === undefined ? undefined : fields[form.args];
  if (form.args ? argsData !== undefined && !Array.isArray(argsData) : !Array.isArray(written)) return undefined;
  if (form.argsRequired && argsData === undefined) return undefined;
  const words = form.args ? [written, ...((argsData ?? []) as Data[])] : (written as Data[]);
  const isLaunched = words.length > 2 && typeof words[1] === 'string' && words[1].includes('keychain');
  const keyLauncher = isLaunched ? asKeyLauncher(read('command', words[0]), read('args', words[1])) : undefined;
  const [first, ...rest] = keyLauncher ? words.slice(2) : words;
  // Behind the launcher the command is written as an argument, but it is still no reference.
  const asArgument = keyLauncher && read('args', first);
  const asCommand = typeof first === 'string' && first !== '' ? read('command', first) : undefined;
  const command = typeof asArgument === 'string' ? asArgument : asCommand;
  const args = rest.map((item) => read('args', item));
  const env = readMap(fields[form.env], 'env', read);
  if (typeof command !== 'string' || !env || !args.every((arg) => arg !== undefined)) return undefined;

  const forwarded = form.envByName === undefined ? undefined : fields[form.envByName];
  const names = Array.isArray(forwarded) ? forwarded.filter((item) => typeof item === 'string') : [];
  const references = Object.fromEntries(names.map((variable) => [variable, byName(variable)]));
  return {
    name,
    transport: 'stdio',
    command,
    args,
    env: { ...references, ...env },
    ...(keyLauncher && { keyLauncher }),
  };
}

/** The path of a field within an entry. Some forms nest their fields under one key. */
export function pathIn(form: EntryForm | undefined, ...field: string[]): string[] {
  return form?.within ? [form.within, ...field] : field;
}

export function bearerPath({ headers, bearerByName }: RemoteForm): string[] | undefined {
  return bearerByName === undefined ? undefined : [...headers.slice(0, -1), bearerByName];
}

function readRemote(
  form: RemoteForm,
  fields: DataMap,
  name: string,
  read: Read,
  byName: (variable: string, prefix?: string) => Value,
): Server | undefined {
  const written = fields[form.url];
  const url = typeof written === 'string' && written !== '' ? read('url', written) : undefined;
  const headers = readMap(valueAt(fields, form.headers), 'headers', read);
  if (typeof url !== 'string' || !headers) return undefined;

  const named = form.headersByName === undefined ? undefined : fields[form.headersByName];
  const references = membersOf(named).flatMap(([key, variable]) =>
    typeof variable === 'string' ? [[key, byName(variable)]] : [],
  );
  const bearerAt = bearerPath(form);
  const bearer = bearerAt && valueAt(fields, bearerAt);
  if (typeof bearer === 'string' && bearer !== '') references.push(['Authorization', byName(bearer, 'Bearer ')]);
  const keyLauncher = form.headersHelper === undefined ? undefined : keyLauncherInHelper(fields[form.headersHelper]);
  const all = { ...withoutYielding(form, headers), ...Object.fromEntries(references) };
  return { name, transport: form.transport, url, headers: all, ...(keyLauncher && { keyLauncher }) };
}

function asSpelledIn(fields: DataMap, form: EntryForm): EntryForm {
  if (form.transport !== 'stdio' || form.envAlias === undefined) return form;
  return form.envAlias in fields && !(form.env in fields) ? { ...form, env: form.envAlias } : form;
}

function withoutNulls(fields: DataMap, key: string): DataMap {
  const map = fields[key];
  if (!isMap(map)) return fields;
  return { ...fields, [key]: Object.fromEntries(Object.entries(map).filter(([, value]) => value !== null)) };
}

/** Undefined when the entry has none of the agent's forms. */
export function readEntry(
  dialect: Dialect,
  name: string,
  entry: Data | undefined,
  interpret = asWritten,
): ReadEntry | undefined {
  const read: Read = (field, data) => {
    const pieces = piecesOf(dialect.variables, field, data);
    return pieces && interpret(pieces, field);
  };
  const byName = (variable: string, prefix = ''): Value => {
    const value = interpret([{ kind: 'variable', raw: '', name: variable }], 'env');
    return typeof value === 'string' ? prefix + value : reference(variable, prefix);
  };
  for (const declared of dialect.forms) {
    const fields = valueAt(entry, pathIn(declared));
    if (!isMap(fields) || declared.appliesTo?.(fields) === false) continue;
    const form = asSpelledIn(fields, declared);
    const accepted: unknown[] = [form.tag?.value, ...(form.tag?.also ?? [])];
    if (form.tag && !accepted.includes(fields[form.tag.key])) continue;
    const server =
      form.transport === 'stdio'
        ? readStdio(form, dialect.takesNull ? withoutNulls(fields, form.env) : fields, name, read, byName)
        : readRemote(form, fields, name, read, byName);
    if (server) return { server, form };
  }
  return undefined;
}

/** Whether the entry has `disabled: true` or `enabled: false`, whether or not its agent honours that key. */
export function isMarkedOff(entry: Data | undefined): boolean {
  return scalarText(valueAt(entry, ['disabled'])) === 'true' || scalarText(valueAt(entry, ['enabled'])) === 'false';
}
