// Finds the servers in parsed settings, among hooks, models and whatever else has a `command` or a `url`.
import { type Data, type DataMap, isMap, scalarText, valueAt } from '../../formats/data.ts';
import { type Outcome, succeed } from '../../problem.ts';
import { isPageAddress, isWebAddress } from '../../servers/any-form/address.ts';
import { type EntryReading, readAnyEntry } from '../../servers/any-form/entry.ts';
import type { DeclaredInput, ParsedServer } from '../../servers/any-form/parsed-server.ts';

const SERVERS = /(^|\.)(mcp|mcp[_.-]?servers|servers|context_servers|extensions|(sse|shttp|stdio)_servers)$/i;
/** Keys that wrap one entry, and are not its name. */
const WRAPPER = /^(config|transport|insert|server|settings|mcp_config)$/;
const NO_SERVERS = /^(hooks|statusLine|scripts|tasks|arguments|params|repository|services|inputs|models|provider)$/i;
const MAX_DEPTH = 12;

function declaredInputs(data: Data | undefined): DeclaredInput[] {
  const list = valueAt(data, ['inputs']) ?? valueAt(data, ['mcp', 'inputs']);
  return (Array.isArray(list) ? list.filter(isMap) : []).map((item) => {
    const options = Array.isArray(item.options) ? item.options : [];
    const choices = options.map((option) => scalarText(valueAt(option, ['value']) ?? option));
    return {
      id: scalarText(item.id),
      type: item.password === true ? 'secret' : choices.length > 0 ? 'choice' : 'text',
      help: typeof item.description === 'string' ? item.description : undefined,
      default: typeof item.default === 'string' ? item.default : undefined,
      choices: choices.length > 0 ? choices : undefined,
    };
  });
}

/** Outside a list of servers, an entry counts only if it clearly looks like a server. */
function isServer({ parsed, isOtherType, isPlainlyServer }: EntryReading, isAmongServers: boolean): boolean {
  if (isAmongServers) return true;
  if (isOtherType || !parsed.ok) return isPlainlyServer;
  const { server } = parsed.value;
  if (server.transport !== 'stdio')
    return isWebAddress(server.url) && !isPageAddress(server.url) && (isPlainlyServer || /mcp|sse/.test(server.url));
  return isPlainlyServer || server.args.length > 0;
}

interface Position {
  /** The nearest key that can be a name. */
  name: string;
  depth: number;
  isAmongServers: boolean;
}

function search(data: Data | undefined, at: Position): Outcome<ParsedServer>[] {
  const depth = at.depth + 1;
  if (depth > MAX_DEPTH) return [];
  if (Array.isArray(data)) return data.flatMap((item) => search(item, { ...at, name: '', depth }));
  if (!isMap(data)) return [];
  const names = [valueAt(data, ['config', 'serverName']), at.name, data.name, data.id];
  const name = String(names.find((candidate) => typeof candidate === 'string' && candidate !== '') ?? '');
  const { inputs: _, ...entry }: DataMap = data;
  const reading = readAnyEntry(name, entry);
  if (reading && isServer(reading, at.isAmongServers)) return [reading.parsed];

  const keys = Object.keys(data).filter((key) => at.isAmongServers || !NO_SERVERS.test(key));
  // A whole settings file is searched only where its servers are.
  const lists = keys.filter((key) => SERVERS.test(key));
  return (lists.length > 0 && !at.isAmongServers ? lists : keys).flatMap((key) => {
    const isList = SERVERS.test(key);
    const inner = isList ? '' : WRAPPER.test(key) && !at.isAmongServers ? name : key;
    return search(data[key], { name: inner, depth, isAmongServers: at.isAmongServers || isList });
  });
}

/** `name` names an entry that has no name. It comes from a link or a command, so the entry then counts as a server. */
export function findServers(data: Data | undefined, name = ''): Outcome<ParsedServer>[] {
  const inputs = declaredInputs(data);
  return search(data, { name, depth: 0, isAmongServers: name !== '' }).map((found) =>
    found.ok ? succeed({ ...found.value, inputs }) : found,
  );
}
