// Test results, each kept for as long as what it rested on is unchanged.
import { type Data, withEdit } from '../formats/data.ts';
import { pathsOf, quietly, type ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { asLoaded } from '../inventory/layers.ts';
import { keyIdsOf } from '../servers/key-reference.ts';
import { limitPath } from '../servers/limits.ts';
import { prepareConnection } from './connection.ts';
import { type CheckLaunch, createLaunchCheck } from './launch-check.ts';
import { scriptOf } from './launch-findings.ts';
import type { ServerTest } from './server-test.ts';
import { judgeTools } from './tool-verdicts.ts';

/** By entry. `basis` has secrets in it, so this stays in the core. */
export type TestMemory = Map<string, { basis: string; test: ServerTest }>;

function keyOf({ ref }: Entry): string {
  return JSON.stringify(ref);
}

/** Changes when the entry is edited, switched or blocked. It has the entry's secrets in it. */
export function entryContent(entry: Entry, value: Data | undefined = asLoaded(entry).raw.value): string {
  const keys = keyIdsOf(asLoaded(entry).server).map((id) => entry.keys?.get(id));
  const state = [entry.ref, value, entry.disabled, entry.block?.problem.code, keys, entry.keyProblem?.code];
  return JSON.stringify(state, (_, value) => (typeof value === 'bigint' ? String(value) : value));
}

/** The tools' switches are applied whenever a result is read, so it outlives a change to them. */
function withoutToolSwitches(entry: Entry): Data | undefined {
  const { file, form, raw } = asLoaded(entry);
  const paths = (['blockedTools', 'allowedTools'] as const).map((limit) => limitPath(file.location, form, limit));
  return paths.reduce<Data | undefined>(
    (data, path) => (path ? withEdit(data, { path, value: undefined }) : data),
    raw.value,
  );
}

/** The entry, with the size and time of its program and its script. */
async function codeState(host: ReadHost, check: CheckLaunch, entry: Entry): Promise<string> {
  const connection = prepareConnection(host, entry)?.connection;
  const content = entryContent(entry, withoutToolSwitches(entry));
  if (connection?.transport !== 'stdio') return content;
  const program = (await check(connection)).invocation?.file;
  const stamps = [program, scriptOf(connection)].map(async (path) => {
    const info = path && (await quietly(host.files.stat(pathsOf(host).resolve(connection.cwd, path))));
    return info && [path, info.size, info.modifiedMs];
  });
  return content + JSON.stringify(await Promise.all(stamps));
}

/** Which of the entry's full paths exist. A server may write to them, so their content does not count. */
async function pathsState(host: ReadHost, entry: Entry): Promise<string> {
  const connection = prepareConnection(host, entry)?.connection;
  const { server } = asLoaded(entry);
  if (connection?.transport !== 'stdio' || server?.transport !== 'stdio') return '';
  const kinds = [connection.folder && connection.cwd, ...connection.args, ...Object.values(server.env)]
    .filter((word): word is string => typeof word === 'string' && pathsOf(host).isAbsolute(word))
    .map(async (path) => (await quietly(host.files.stat(path)))?.kind);
  return (await Promise.all(kinds)).join();
}

/** Taken before a test, so that code which is edited while the test runs does not get its result. */
export async function codeStates(host: ReadHost, entries: readonly Entry[]): Promise<Map<Entry, string>> {
  const check = createLaunchCheck(host);
  return new Map(
    await Promise.all(entries.map(async (entry) => [entry, await codeState(host, check, entry)] as const)),
  );
}

/** The results that still hold. */
export async function recall(
  host: ReadHost,
  memory: TestMemory,
  entries: readonly Entry[],
): Promise<Map<Entry, ServerTest>> {
  const tested = entries.filter((entry) => memory.has(keyOf(entry)));
  const tests = new Map<Entry, ServerTest>();
  for (const [entry, code] of await codeStates(host, tested)) {
    const kept = memory.get(keyOf(entry));
    if (kept?.basis === code + (await pathsState(host, entry))) tests.set(entry, kept.test);
  }
  return judgeTools(tests);
}

/** A test that was cancelled before any output does not replace an earlier result. */
export async function remember(
  host: ReadHost,
  memory: TestMemory,
  tests: ReadonlyMap<Entry, ServerTest>,
  before?: ReadonlyMap<Entry, string>,
): Promise<void> {
  const code = before ?? (await codeStates(host, [...tests.keys()]));
  for (const [entry, test] of tests) {
    // The paths are looked at afterwards, since a server's first start often creates one.
    const basis = code.get(entry) + (await pathsState(host, entry));
    const saysNothing = test.problem?.code === 'cancelled' && test.output === undefined;
    if (!saysNothing || memory.get(keyOf(entry))?.basis !== basis) memory.set(keyOf(entry), { basis, test });
  }
}
