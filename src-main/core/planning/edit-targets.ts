// Which of the entries with one name an edit applies to, and to which values. A key must not go to another program.
import { sameData } from '../formats/data.ts';
import type { Entry } from '../inventory/entry.ts';
import type { EntryList } from '../inventory/entry-list.ts';
import { originalServer, originalServerWithFolder } from '../inventory/installed-entries.ts';
import { isInOwnSyntax } from '../inventory/portable.ts';
import { keysInValue } from '../masking/keys.ts';
import type { Problem } from '../problem.ts';
import { groupByIdentity, sameIdentity } from '../servers/identity.ts';
import type { Patch } from '../servers/patch-entry.ts';
import { namedValuesOf, type Server, type Value } from '../servers/server.ts';

function namedIn({ env, headers }: Patch): Record<string, Value | null> {
  return { ...env, ...headers };
}

/** Header names are case-insensitive. */
function namedValueOf(server: Server | undefined, name: string): Value | undefined {
  const fold = (key: string): string => (server?.transport === 'stdio' ? key : key.toLowerCase());
  return Object.entries(server ? namedValuesOf(server) : {}).find(([key]) => fold(key) === fold(name))?.[1];
}

/** The server that a new command line or address would start. */
function serverStartedBy({ command, args = [], url }: Patch): Server | undefined {
  if (url !== undefined) return { name: '', transport: 'http', url, headers: {} };
  return command === undefined ? undefined : { name: '', transport: 'stdio', command, args, env: {} };
}

export function otherProgramWarning({ ref, file }: Entry): Problem {
  return {
    code: 'other-server',
    message: `In ${describeLocation(file)}, ${ref.name} is another program, so it stays as it is.`,
    hint: 'To change that one too, choose it by itself.',
    path: ref.path,
  };
}

export function describeLocation({ location, project }: EntryList): string {
  return location.isLocal ? `${location.agent.name}’s private settings for ${project}` : location.agent.name;
}

/**
 * The entries of the program that the edit means: `chosen`, or the program that a new command starts, or the one that
 * already has the variable. Undefined when that is not clear.
 */
export function editTargets(entries: readonly Entry[], patch: Patch, chosen: readonly Server[]): Entry[] | undefined {
  const programs = groupByIdentity(entries.filter(originalServer), originalServerWithFolder);
  const unreadable = entries.filter((entry) => !originalServer(entry));
  if (programs.length < 2 && chosen.length === 0) return [...entries];
  const names = Object.keys(namedIn(patch));
  const launch = serverStartedBy(patch);
  const startsOneOf =
    (servers: readonly (Server | undefined)[]) =>
    (group: readonly Entry[]): boolean =>
      group.some((entry) => servers.some((server) => sameIdentity(server, originalServerWithFolder(entry))));
  const valuesOf = (group: readonly Entry[]): Value[] =>
    group.flatMap((entry) => names.flatMap((name) => namedValueOf(originalServer(entry), name) ?? []));
  const withVariable = programs.filter((group) => valuesOf(group).length > 0);
  const meant =
    chosen.length > 0
      ? programs.filter(startsOneOf(chosen))
      : launch
        ? programs.filter(startsOneOf([launch]))
        : withVariable.slice(0, 1);
  // Another way to run the same service, such as its container image, is recognised by having the same key.
  const sharesKey = (group: readonly Entry[]): boolean =>
    patch.command === undefined &&
    patch.args === undefined &&
    patch.url === undefined &&
    valuesOf(group).some((value) => meant.flatMap(valuesOf).some((own) => sameData(own, value)));
  const targets = programs.filter((group) => meant.includes(group) || sharesKey(group));
  const isUnclear =
    chosen.length === 0 && (meant.length === 0 || (!launch && !withVariable.every((group) => targets.includes(group))));
  return isUnclear ? undefined : [...targets.flat(), ...unreadable];
}

/** Drops any key that would overwrite a reference or a prompted variable, as those keep it out of the file. */
export function keepingReferences(entry: Entry, patch: Patch): { patch: Patch; warnings: Problem[] } {
  const server = originalServer(entry);
  const isKept = ([name, value]: [string, Value | null]): boolean => {
    const old = namedValueOf(server, name);
    if (old === undefined || typeof value !== 'string' || keysInValue(name, value, patch.secrets).length === 0)
      return false;
    return typeof old !== 'string' || isInOwnSyntax(entry, server?.transport === 'stdio' ? 'env' : 'headers', old);
  };
  const kept = Object.entries(namedIn(patch))
    .filter(isKept)
    .map(([name]) => name);
  const without = (values: Patch['env']): Patch['env'] =>
    values && Object.fromEntries(Object.entries(values).filter(([name]) => !kept.includes(name)));
  const warnings = kept.map(
    (name): Problem => ({
      code: 'reference-kept',
      message: `In ${describeLocation(entry.file)}, ${name} is not stored in the file, and stays so.`,
      hint: 'Give it the new value where it comes from: in its environment variable, or when the agent asks.',
      path: entry.ref.path,
    }),
  );
  return { patch: { ...patch, env: without(patch.env), headers: without(patch.headers) }, warnings };
}
