// Test results, each kept for as long as what it rested on is unchanged.
import { pathsOf, quietly, type ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { asLoaded } from '../inventory/layers.ts';
import { prepareConnection } from './connection.ts';
import { type CheckLaunch, createLaunchCheck } from './launch-check.ts';
import { scriptOf } from './launch-findings.ts';
import type { ServerTest } from './test-servers.ts';

/** By entry. `basis` has secrets in it, so this stays in the core. */
export type TestMemory = Map<string, { basis: string; test: ServerTest }>;

function keyOf({ ref }: Entry): string {
  return JSON.stringify(ref);
}

/** Changes when the entry is edited, switched or blocked. It has the entry's secrets in it. */
export function entryState(entry: Entry): string {
  const state = [entry.ref, asLoaded(entry).raw.value, entry.disabled, entry.block?.problem.code];
  return JSON.stringify(state, (_, value) => (typeof value === 'bigint' ? String(value) : value));
}

/** The entry, its program and script, and whether the other paths that it names exist. */
async function basisOf(host: ReadHost, check: CheckLaunch, entry: Entry): Promise<string> {
  const connection = prepareConnection(host, entry)?.connection;
  if (connection?.transport !== 'stdio') return entryState(entry);
  const { isAbsolute, resolve } = pathsOf(host);
  const { cwd, folder, args } = connection;
  const program = (await check(connection)).invocation?.file;
  const code = [program, scriptOf(connection)].map(async (path) => {
    const info = path === undefined ? undefined : await quietly(host.files.stat(resolve(cwd, path)));
    return info && [path, info.size, info.modifiedMs];
  });
  // A server may write to these, so their content does not count.
  const { server } = asLoaded(entry);
  const values = Object.values(server?.transport === 'stdio' ? server.env : {});
  const others = [folder && cwd, ...args, ...values]
    .filter((word): word is string => typeof word === 'string' && isAbsolute(word))
    .map(async (path) => (await quietly(host.files.stat(path)))?.kind);
  return entryState(entry) + JSON.stringify(await Promise.all([...code, ...others]));
}

/** The results that still hold. */
export async function recall(
  host: ReadHost,
  memory: TestMemory,
  entries: readonly Entry[],
): Promise<Map<Entry, ServerTest>> {
  const check = createLaunchCheck(host);
  const tests = new Map<Entry, ServerTest>();
  for (const entry of entries) {
    const kept = memory.get(keyOf(entry));
    if (kept && kept.basis === (await basisOf(host, check, entry))) tests.set(entry, kept.test);
  }
  return tests;
}

/** A test that was cancelled before any output does not replace an earlier result. */
export async function remember(
  host: ReadHost,
  memory: TestMemory,
  tests: ReadonlyMap<Entry, ServerTest>,
): Promise<void> {
  const check = createLaunchCheck(host);
  for (const [entry, test] of tests) {
    const basis = await basisOf(host, check, entry);
    const saysNothing = test.problem?.code === 'cancelled' && test.output === undefined;
    if (!saysNothing || memory.get(keyOf(entry))?.basis !== basis) memory.set(keyOf(entry), { basis, test });
  }
}
