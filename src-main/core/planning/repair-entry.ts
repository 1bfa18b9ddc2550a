// The smallest change to an entry's data that repairs one fault, worked out from the entry as it is now.

import type { EntryForm } from '../catalog/mcp-facts.ts';
import { type Data, type DataMap, type DataPath, isEmpty, isMap, valueAt, withEdit } from '../formats/data.ts';
import { inexactNumbers } from '../formats/document.ts';
import { itemsNamed } from '../group-by.ts';
import { isOffInEntry } from '../inventory/entry.ts';
import type { EntryList } from '../inventory/entry-list.ts';
import type { Location } from '../inventory/locate.ts';
import { mapValues } from '../map-values.ts';
import { besidesLaunch, isLaunchKey, readAnyEntry } from '../servers/any-form/entry.ts';
import { findVariables } from '../servers/any-form/variables.ts';
import { dialectOf, isMarkedOff, readEntry } from '../servers/read-entry.ts';
import { unquotedValues, whyRejected } from '../servers/rejection.ts';
import { checkServer, namedValuesOf, type Server, type Value } from '../servers/server.ts';
import { reference } from '../servers/values.ts';
import { writeEntry } from '../servers/write-entry.ts';

export type EntryFault =
  | { kind: 'shape' }
  /** Replaces each key of the map by its value, in the command line and the folder. */
  | { kind: 'words'; replacements: ReadonlyMap<string, readonly string[]> };

/** One plain variable becomes a reference. Anything more involved stays as the text that was written. */
function withReference(text: string): Value {
  const [only, ...more] = findVariables(text);
  if (only?.kind !== 'environment' || only.fallback !== undefined || more.length > 0) return text;
  return reference(only.name, text.slice(0, only.start), text.slice(only.end));
}

/** What an entry was meant to start, when it is written in another agent's form. */
export function intendedServer(name: string, entry: Data | undefined): Server | undefined {
  const parsed = readAnyEntry(name, entry)?.parsed;
  if (!parsed?.ok) return undefined;
  const { server } = parsed.value;
  if (server.transport !== 'stdio') return { ...server, headers: mapValues(server.headers, withReference) };
  return { ...server, args: server.args.map(withReference), env: mapValues(server.env, withReference) };
}

/** Names what the agent loses. Some agents accept a field of another agent's form, and silently ignore it. */
export function lostValues(name: string, entry: Data, server: Server | undefined): string | undefined {
  const count = (of: Server): number => Object.values(namedValuesOf(of)).length;
  const mayLack = server && (count(server) === 0 || (server.transport === 'stdio' && server.args.length === 0));
  const meant = mayLack && intendedServer(name, entry);
  if (!meant || (meant.transport === 'stdio') !== (server.transport === 'stdio')) return undefined;
  if (
    meant.transport === 'stdio' &&
    server.transport === 'stdio' &&
    !server.keyLauncher &&
    'args' in (entry as DataMap)
  )
    if (server.args.length === 0 && !isEmpty(valueAt(entry, ['args']))) return 'arguments';
  return count(server) === 0 && count(meant) > 0 ? (server.transport === 'stdio' ? 'variables' : 'headers') : undefined;
}

/** Keeps the written form of numbers in the arguments, variables and headers, which are about to become text. */
function withNumbersAsWritten({ read }: EntryList, name: string, entry: Data): Data {
  const own = read.ok ? itemsNamed(read.value.entries, name)[0] : undefined;
  const edits = own && read.ok ? inexactNumbers(read.value.document, own.path) : [];
  const isValue = ({ path }: { path: DataPath }): boolean =>
    path.length > 1 && isLaunchKey(String(path.at(-2))) && typeof valueAt(entry, path) === 'number';
  return edits.filter(isValue).reduce<Data | undefined>(withEdit, entry) ?? entry;
}

function withQuotes(location: Location, name: string, entry: Data): Data {
  const form = readEntry(dialectOf(location), name, entry)?.form;
  const edits = (form ? unquotedValues(location, form, entry) : []).map((path) => ({
    path,
    value: String(valueAt(entry, path)),
  }));
  const types = Object.entries(location.facts.rules?.types ?? {});
  const unquoted = types.flatMap(([key]) => {
    const text = valueAt(entry, [key]);
    return typeof text === 'string' && /^(true|false|[1-9]\d*)$/.test(text)
      ? [{ path: [key], value: JSON.parse(text) }]
      : [];
  });
  return [...edits, ...unquoted].reduce<Data | undefined>(withEdit, entry) ?? entry;
}

/** The entry in the agent's own spelling. Keys that are not about starting the server are kept. */
function respelled(location: Location, name: string, entry: DataMap): Data | undefined {
  const meant = intendedServer(name, entry);
  const others = meant && besidesLaunch(entry, meant.transport !== 'stdio');
  // The name is not checked: the entry keeps it, even if we would not allow it.
  if (!meant || !others || !checkServer({ ...meant, name: 'any' }).ok) return undefined;
  const fresh = writeEntry(location.agent, location.facts, meant);
  if (!fresh.ok) return undefined;
  const needsList = location.facts.forms.some((form) => form.transport === 'stdio' && form.argsRequired);
  const launch = Object.entries(fresh.value).filter(([key, value]) => !isEmpty(value) || needsList || key in entry);
  const result = { ...Object.fromEntries(launch), ...others };
  const [key, off] = location.facts.disabled ?? [];
  return isMarkedOff(entry) && key !== undefined && !isOffInEntry(location, result)
    ? { ...result, [key]: off ?? null }
    : result;
}

function reshaped(location: Location, name: string, entry: Data): Data | undefined {
  const isValid = (value: Data | undefined): boolean =>
    value !== undefined &&
    !whyRejected(location, name, value) &&
    !lostValues(name, value, readEntry(dialectOf(location), name, value)?.server);
  const quoted = withQuotes(location, name, entry);
  if (isValid(quoted)) return quoted;
  const result = isMap(quoted) ? respelled(location, name, quoted) : undefined;
  return isValid(result) ? result : undefined;
}

function withWords(form: EntryForm, entry: Data, replacements: ReadonlyMap<string, readonly string[]>): Data {
  const keys = form.transport === 'stdio' ? [form.command, form.args ?? form.command, 'cwd'] : [];
  const replaced = (word: Data): readonly Data[] => (typeof word === 'string' && replacements.get(word)) || [word];
  const edits = [...new Set(keys)].flatMap((key) => {
    const path: DataPath = form.within ? [form.within, key] : [key];
    const value = valueAt(entry, path);
    if (value === undefined) return [];
    return [{ path, value: Array.isArray(value) ? value.flatMap(replaced) : replaced(value)[0] }];
  });
  return edits.reduce<Data | undefined>(withEdit, entry) ?? entry;
}

/** Undefined when the entry's meaning is in doubt, or the agent cannot take it in any form. */
export function repairEntry(file: EntryList, name: string, entry: Data, fault: EntryFault): Data | undefined {
  const { location } = file;
  if (fault.kind === 'shape') return reshaped(location, name, withNumbersAsWritten(file, name, entry));
  const form = readEntry(dialectOf(location), name, entry)?.form;
  return form && withWords(form, entry, fault.replacements);
}
