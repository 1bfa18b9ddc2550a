// Parses an entry in any agent's format, and warns of each key that cannot be carried over.

import { listAgents } from '../../catalog/catalog.ts';
import type { EntryForm } from '../../catalog/mcp-facts.ts';
import { isCommandLine, splitCommand } from '../../formats/command-line.ts';
import { type Data, type DataMap, isEmpty, isMap, scalarText, valueAt } from '../../formats/data.ts';
import { fail, type Outcome, type Problem, succeed } from '../../problem.ts';
import { withoutKeyLauncher } from '../key-launcher.ts';
import { piecesOf } from '../values.ts';
import { guessTransport, isWebAddress } from './address.ts';
import { leftOut, type ParsedServer, quotedName, settingLeftOut, type TextServer } from './parsed-server.ts';
import { findClient } from './sign-in-client.ts';

const LOCAL_ROLES = ['command', 'args', 'env', 'envByName'] as const;
type Role = (typeof LOCAL_ROLES)[number] | 'url' | 'headers' | 'headersByName' | 'bearerByName' | 'nest';
type KeyRole = [key: string | undefined, role: Role];

/** Keys that READMEs use for clients that are not in the catalog. */
const OTHER_KEYS: KeyRole[] = [
  ['arguments', 'args'],
  ['server_url', 'url'],
  ['baseUrl', 'url'],
  ['requestInit', 'nest'],
];

function rolesIn(form: EntryForm): KeyRole[] {
  if (form.transport === 'stdio')
    return [[form.within, 'nest'], ...LOCAL_ROLES.map((role): KeyRole => [form[role], role])];
  return [
    [form.url, 'url'],
    [form.headers.at(-2), 'nest'],
    [form.headers.at(-1), 'headers'],
    [form.headersByName, 'headersByName'],
    [form.bearerByName, 'bearerByName'],
  ];
}

let knownRoles: Map<string | undefined, Role> | undefined;

/** The role of a command or address key of any agent. People mix these keys freely. */
function roleOf(key: string): Role | undefined {
  if (!knownRoles) {
    const forms = listAgents().flatMap((agent) => agent.mcp?.file.forms ?? []);
    // Skip conditional forms, whose keys mean nothing out of context.
    knownRoles = new Map([...OTHER_KEYS, ...forms.filter((form) => !form.appliesTo).flatMap(rolesIn)]);
  }
  return knownRoles.get(key);
}

const TAG = /^(type|transport|transport_?type)$/i;
const TRANSPORT = /^(stdio|local|remote|sse|https?|streamable[-_]?http|streamable)$/i;
const DESCRIPTIVE =
  /^(\$schema|id|name|serverName|title|display_?name|description|version|icon|gallery|source|bundled|start_on_launch|_*comment|\/\/.*)$/i;
const START_LIMIT = /^start(?:up)?_?timeout(?:_?(sec|ms))?$/i;

/** An entry's fields, with nested ones moved to the top, as Zed once nested the command. Null fields are dropped. */
function flatten(entry: DataMap): [string, Data][] {
  return Object.entries(entry).flatMap(([key, value]): [string, Data][] => {
    if (value === null) return [];
    if (!isMap(value)) return [[key, value]];
    if (roleOf(key) === 'nest') return flatten(value);
    if (key !== 'command') return [[key, value]];
    return Object.entries(value).map(([inner, field]) => [inner === 'path' ? 'command' : inner, field]);
  });
}

/** A YAML `!!js process.env.NAME` becomes `${env:NAME}`. Undefined for data that is not a scalar. */
function textOf(data: Data | undefined): string | undefined {
  return piecesOf(undefined, 'env', data)
    ?.map((piece) => (piece.kind === 'variable' ? `\${env:${piece.name}}` : piece.raw))
    .join('');
}

function notText(what: string): Outcome<never> {
  const hint = 'Agents take only text there. Write it as text in quotes, the way the server’s instructions describe.';
  return fail('invalid-server', `${what} holds a list or a group of settings.`, hint);
}

function readList(data: Data, what: string): Outcome<string[]> {
  const items = Array.isArray(data) ? data.map(textOf) : undefined;
  if (items?.every((item) => item !== undefined)) return succeed(items);
  if (typeof data === 'string') return succeed(splitCommand(data) ?? [data]);
  return fail('invalid-server', `${what} must be a list of texts.`, 'Put each one in quotes, between [ and ].');
}

/** Besides a map, instructions use `["NAME=value"]` and `[{"name", "value"}]`. */
function pairsOf(data: Data): [string, Data][] | undefined {
  if (isMap(data)) return Object.entries(data);
  if (!Array.isArray(data)) return undefined;
  const pairs = data.map((item): [string, Data] | undefined => {
    const [, name, value = ''] = (typeof item === 'string' && /^([\w.-]+)(?:=|: ?)(.*)$/s.exec(item)) || [];
    if (name !== undefined) return [name, value];
    const own = valueAt(item, ['name']) ?? valueAt(item, ['key']);
    return typeof own === 'string' ? [own, valueAt(item, ['value']) ?? null] : undefined;
  });
  return pairs.every((pair) => pair !== undefined) ? pairs : undefined;
}

interface NamedTexts {
  values: [string, string][];
  warnings: Problem[];
}

function readNamed(groups: readonly Data[], noun: 'variable' | 'header'): Outcome<NamedTexts> {
  const named: NamedTexts = { values: [], warnings: [] };
  for (const group of groups) {
    const pairs = pairsOf(group);
    if (!pairs) return fail('invalid-server', `The ${noun}s cannot be read.`, 'Write them as { "NAME": "value" }.');
    for (const [name, value] of pairs) {
      const what = `The ${noun} ${quotedName(name)}`;
      const text = textOf(value);
      if (value === null) named.warnings.push(leftOut(what, 'It had no value.'));
      else if (text === undefined) return notText(what);
      else named.values.push([name, text]);
    }
  }
  return succeed(named);
}

type Fields = (role: Role) => Data[];
type PastedLaunch = Pick<ParsedServer, 'server' | 'warnings'>;

function readLocal(name: string, fields: Fields): Outcome<PastedLaunch> {
  const [given = ''] = fields('command');
  const written = typeof given === 'string' ? given.trim() : given;
  // Some entries put the whole command line in `command`.
  const isLine = typeof written === 'string' && isCommandLine(written);
  const line = readList(isLine || Array.isArray(written) ? written : [written], 'The command');
  if (!line.ok) return line;
  const args = readList(fields('args')[0] ?? [], 'The arguments');
  if (!args.ok) return args;
  const env = readNamed(fields('env'), 'variable');
  if (!env.ok) return env;
  const forwarded = fields('envByName')
    .flat()
    .flatMap((variable) => (typeof variable === 'string' ? [[variable, `\${env:${variable}}`]] : []));
  const [command = '', ...rest] = [...line.value, ...args.value];
  const variables = Object.fromEntries([...forwarded, ...env.value.values]);
  return succeed({
    server: withoutKeyLauncher({ name, transport: 'stdio', command, args: rest, env: variables }),
    warnings: env.value.warnings,
  });
}

function readRemote(name: string, fields: Fields, tag: string | undefined): Outcome<PastedLaunch> {
  const url = scalarText(fields('url')[0]).trim();
  const headers = readNamed(fields('headers'), 'header');
  if (!headers.ok) return headers;
  const byName = readNamed(fields('headersByName'), 'header');
  if (!byName.ok) return byName;
  const all = [
    ...headers.value.values,
    ...byName.value.values.map(([header, variable]) => [header, `\${env:${variable}}`]),
    ...fields('bearerByName').map((variable) => ['Authorization', `Bearer \${env:${scalarText(variable)}}`]),
  ];
  const transport = tag === undefined ? guessTransport(url) : tag === 'sse' ? 'sse' : 'http';
  const server: TextServer = { name, transport, url, headers: Object.fromEntries(all) };
  return succeed({ server, warnings: headers.value.warnings });
}

/** Whether dropping this key would lose a setting, so that the user must be told. */
function isWorthAWarning(key: string, value: Data): boolean {
  if (!isSet(value) || DESCRIPTIVE.test(key) || TAG.test(key)) return false;
  if (key === 'tools' && Array.isArray(value)) return !value.includes('*');
  return /^(enabled?|isActive)$/.test(key) ? value !== true : !(/^(disabled|trust)$/.test(key) && value === false);
}

function warningFor(key: string): Problem {
  if (!/^(disabled|enabled?|isActive)$/.test(key)) return settingLeftOut(key);
  return leftOut(`The setting ${quotedName(key)}`, 'The server was switched off there, and is set up switched on.');
}

function startSecondsOf([key, value]: [string, Data]): number | undefined {
  const [whole, unit] = START_LIMIT.exec(key) ?? [];
  const amount = Number(scalarText(value).replaceAll('_', ''));
  if (!whole || !(amount > 0)) return undefined;
  const isMilliseconds = unit === undefined ? amount >= 1000 : unit.toLowerCase() === 'ms';
  return Math.ceil(isMilliseconds ? amount / 1000 : amount);
}

const BLOCKS_TOOLS = /^(disabled|exclude|blocked)[-_]?tools$/i;
const ALLOWS_TOOLS = /^(enabled|include)[-_]?tools$/i;

function isToolLimit([key, value]: [string, Data]): boolean {
  const isNames = Array.isArray(value) && value.length > 0 && value.every((tool) => typeof tool === 'string');
  return isNames && (BLOCKS_TOOLS.test(key) || ALLOWS_TOOLS.test(key));
}

function toolLimitsOf(pairs: readonly [string, Data][]): ParsedServer['limits'] {
  const given = pairs.filter(isToolLimit);
  const namesUnder = (kind: RegExp): string[] | undefined =>
    given.find(([key]) => kind.test(key))?.[1] as string[] | undefined;
  return given.length > 0
    ? { blockedTools: namesUnder(BLOCKS_TOOLS), allowedTools: namesUnder(ALLOWS_TOOLS) }
    : undefined;
}

function isLocalKey(key: string): boolean {
  return LOCAL_ROLES.some((role) => role === roleOf(key));
}

function isSet(value: Data): boolean {
  return !isEmpty(value) && value !== '';
}

export function isLaunchKey(key: string): boolean {
  return roleOf(key) !== undefined;
}

/** The entry without its command or address. Undefined if keys of the other transport would be lost. */
export function besidesLaunch(entry: DataMap, isRemote: boolean): DataMap | undefined {
  const pairs = flatten(entry).filter(([key]) => !TAG.test(key));
  const isLost = pairs.some(([key, value]) => isLaunchKey(key) && isLocalKey(key) === isRemote && isSet(value));
  return isLost ? undefined : Object.fromEntries(pairs.filter(([key]) => !isLaunchKey(key)));
}

export interface EntryReading {
  parsed: Outcome<ParsedServer>;
  /** The entry's type is not a transport, as in a hook or a build task. */
  isOtherType: boolean;
  /** The entry's type is a transport, or it has only keys that a server has. */
  isPlainlyServer: boolean;
}

/** Undefined when the entry has neither a command nor an address. */
export function readAnyEntry(name: string, entry: Data | undefined): EntryReading | undefined {
  if (!isMap(entry)) return undefined;
  const pairs = flatten(entry);
  const fields: Fields = (role) =>
    pairs.flatMap(([key, value]) => (roleOf(key) === role && isSet(value) ? [value] : []));
  const tags = pairs.flatMap(([key, value]) =>
    TAG.test(key) && typeof value === 'string' ? [value.toLowerCase()] : [],
  );
  const hasCommand = fields('command').some((value) => typeof value === 'string' || Array.isArray(value));
  const hasUrl = typeof fields('url')[0] === 'string';
  if (!hasCommand && !hasUrl) return undefined;

  const isRemote = !hasCommand || (hasUrl && tags.some((tag) => /http|sse|remote/.test(tag)));
  const isUsed = (key: string): boolean => isLaunchKey(key) && roleOf(key) !== 'nest' && isLocalKey(key) !== isRemote;
  const { oauth, rest } = isRemote ? findClient(entry) : { oauth: undefined, rest: entry };
  const unused = flatten(rest).filter(
    (pair) => !isUsed(pair[0]) && isWorthAWarning(...pair) && startSecondsOf(pair) === undefined && !isToolLimit(pair),
  );
  // Gemini CLI's `httpUrl` key implies the transport.
  const tag = pairs.some(([key]) => key === 'httpUrl') ? 'http' : tags.find((value) => value !== 'remote');
  const launch = isRemote ? readRemote(name, fields, tag) : readLocal(name, fields);
  const startSeconds = pairs.map(startSecondsOf).find((seconds) => seconds !== undefined);
  const warnings = unused.map(([key]) => warningFor(key));
  const isOtherType = tags.some((value) => !TRANSPORT.test(value));
  const hasLaunch = !isRemote || isWebAddress(scalarText(fields('url')[0]));
  const settings = { startSeconds, oauth, limits: toolLimitsOf(pairs) };
  return {
    parsed: launch.ok
      ? succeed({ ...launch.value, warnings: [...launch.value.warnings, ...warnings], ...settings })
      : launch,
    isOtherType,
    isPlainlyServer: hasLaunch && !isOtherType && (tags.length > 0 || unused.length === 0),
  };
}
