// Whether an agent rejects an entry, and how it merges entries of one name.
import type { EntryForm, EntryRules, ValueField } from '../catalog/mcp-facts.ts';
import { type Data, type DataPath, isMap, valueAt } from '../formats/data.ts';
import { showInvisible } from '../formats/invisible.ts';
import { type AgentFile, dialectOf, pathIn, readEntry } from './read-entry.ts';

/** The paths of the lists and maps in which the agent accepts only strings. */
function textCollections(form: EntryForm, { textOnly = [] }: EntryRules): DataPath[] {
  const paths: Partial<Record<ValueField, readonly string[]>> =
    form.transport === 'stdio' ? { args: [form.args ?? form.command], env: [form.env] } : { headers: form.headers };
  return textOnly.flatMap((field) => (paths[field] ? [pathIn(form, ...paths[field])] : []));
}

/** The paths of numbers and booleans where the agent requires strings. */
export function unquotedValues({ facts }: AgentFile, form: EntryForm, entry: Data): DataPath[] {
  return textCollections(form, facts.rules ?? {}).flatMap((path) => {
    const collection = valueAt(entry, path);
    const items = Array.isArray(collection) ? [...collection.entries()] : Object.entries(collection ?? {});
    return items.flatMap(([key, value]) => (/^(number|boolean)$/.test(typeof value) ? [[...path, key]] : []));
  });
}

/** Whether the entry only switches another entry of its name on or off, in an agent that accepts such entries. */
export function isBareSwitch({ facts }: AgentFile, entry: Data): boolean {
  const [key = ''] = facts.disabled ?? [];
  return facts.rules?.takesBareSwitch === true && typeof valueAt(entry, [key]) === 'boolean';
}

/** Explains why an entry matches none of the agent's forms, naming the cause if it is obvious. */
function whyInNoForm(file: AgentFile, name: string, entry: Data): string {
  const { agent, facts } = file;
  const dialect = dialectOf(file);
  const listKey = facts.container.at.at(-1);
  if (name === listKey && isMap(entry) && Object.values(entry).every(isMap))
    return `is a second “${listKey}” inside the first, so ${agent.name} does not see the servers in it`;
  for (const { tag, within } of facts.forms) {
    if (tag?.value === undefined || within !== undefined || !isMap(entry)) continue;
    if (!readEntry(dialect, name, { ...entry, [tag.key]: tag.value })) continue;
    return tag.key in entry
      ? `has a “${tag.key}” that ${agent.name} does not take here, in place of one such as “${tag.value}”`
      : `has no “${tag.key}”, such as “${tag.value}”, which ${agent.name} needs`;
  }
  return `is not in a form that ${agent.name} takes`;
}

/** The reason, as a phrase that continues “The entry …”. Undefined when the agent accepts the entry. */
export function whyRejected(file: AgentFile, name: string, entry: Data): string | undefined {
  const { form } = readEntry(dialectOf(file), name, entry) ?? {};
  if (!form) return whyInNoForm(file, name, entry);
  const { notOnLocal = [], notOnRemote = [], types = {}, whyRefused } = file.facts.rules ?? {};
  const refusal = isMap(entry) && whyRefused?.(entry);
  if (refusal) return refusal;
  const [kind, forbidden] = form.transport === 'stdio' ? ['a command', notOnLocal] : ['an address', notOnRemote];
  const stray = forbidden.find((key) => valueAt(entry, [key]) !== undefined);
  if (stray) return `has “${stray}” beside ${kind}, which ${file.agent.name} does not take`;
  const [unquoted] = unquotedValues(file, form, entry);
  if (unquoted) return `has a value without quotes at “${showInvisible(unquoted.join('.'))}”, where only text is taken`;
  const [mistyped, type] =
    Object.entries(types).find(([key, wanted]) => ![wanted, 'undefined'].includes(typeof valueAt(entry, [key]))) ?? [];
  return mistyped && `has a “${mistyped}” that is not ${type === 'number' ? 'a number' : 'true or false'}`;
}

/** Deep merge in which `upper` wins. Lists are replaced, not joined. */
export function mergeLayers(lower: Data, upper: Data): Data {
  if (!isMap(lower) || !isMap(upper)) return upper;
  const merged = Object.entries(upper).map(([key, value]) => [key, mergeLayers(valueAt(lower, [key]) ?? null, value)]);
  return { ...lower, ...Object.fromEntries(merged) };
}
