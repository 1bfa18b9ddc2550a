// Starts servers as their agents would. Only ever called because the user asked.

import { showInvisible } from '../formats/invisible.ts';
import { groupBy } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import { type Entry, keyCheckOf } from '../inventory/entry.ts';
import { isLive } from '../inventory/entry-list.ts';
import { type InventoryOptions, takeInventory } from '../inventory/inventory.ts';
import { asLoaded } from '../inventory/layers.ts';
import { rejectionOf } from '../inventory/neighbours.ts';
import { checkProject } from '../inventory/project-folder.ts';
import { withStoredKeys } from '../inventory/stored-keys.ts';
import { describeServer } from '../masking/secrets.ts';
import { isBareSwitch } from '../servers/rejection.ts';
import { discoveryOf, forItsAgent } from './agent-verdict.ts';
import { isBarred, NOT_APPROVED, type Permission, permissionFor, type TrustOptions } from './approval.ts';
import { prepareConnection } from './connection.ts';
import { privatePlaceOf } from './finding.ts';
import type { ServerTest } from './server-test.ts';
import { createStarter } from './shared-starts.ts';
import { type TestJob, type TestOptions, verdictWithoutStart } from './test-one.ts';
import { judgeTools, withOfferedTools } from './tool-verdicts.ts';
import { type Start, type Verdict, verdictOf } from './verdict.ts';

export interface Testing extends TestOptions {
  isShellUnknown?: boolean;
  /** Gets each entry's result as soon as there is one, before the other servers' tools are counted in. */
  onResult?(entry: Entry, test: ServerTest): void | Promise<void>;
  /** Cancels the test of this entry alone. */
  signalFor?(entry: Entry): AbortSignal | undefined;
}

/** An entry that its agent would not start is not started, so that no test calls it working. */
function verdictOnEntry(entry: Entry, { approved, confirmed }: Permission): Verdict | undefined {
  const { block, file } = entry;
  const isConfirmed = confirmed?.has(entry);
  if (block && !block.isAssumed && (isBarred(entry) || !isConfirmed)) return verdictOf('untested', block.problem);
  if (!isConfirmed && !approved?.has(entry)) return verdictOf('untested', NOT_APPROVED);
  const isSwitchOver = entry.loaded && isBareSwitch(file.location, entry.raw.value);
  const why = isSwitchOver || file.location.facts.rules?.isAssumed ? undefined : rejectionOf(entry);
  if (!why) return undefined;
  const hint = 'Correct the entry, or remove it.';
  return verdictOf('failed', { code: 'wrong-shape', message: `The entry ${why}.`, hint });
}

/** `withKeys` is the target with its keys from the keychain. */
function jobOf(
  host: ReadHost,
  target: Entry,
  withKeys: Entry,
  permission: Permission,
  options: Testing,
): TestJob | undefined {
  // In a project's folder, `npx` and `python -m` would run the project's code in place of the user's server.
  const isKeptOut = !permission.isProjectTrusted && !permission.confirmed?.has(target);
  const prepared = prepareConnection(host, isKeptOut ? { ...withKeys, seenFrom: undefined } : withKeys);
  const { server } = asLoaded(target);
  if (!prepared || !server) return undefined;
  const launch = describeServer({ ...server, secrets: options.secrets ?? server.secrets });
  const discovery = discoveryOf(target, prepared);
  return {
    target,
    prepared,
    launch,
    verify: keyCheckOf(target),
    discoveryWaitMs: discovery && discovery.waitSeconds * 1000,
  };
}

function testOf(job: TestJob, start: Start): ServerTest {
  const { target, launch } = job;
  const { agent, path } = target.file.location;
  const about = { name: showInvisible(target.raw.name), agent: agent.id, path, ...privatePlaceOf(target.file), launch };
  return withOfferedTools({ ...about, time: new Date().toISOString(), ...forItsAgent(job, start) }, start.offered);
}

/** Starts nothing that `permission` does not name. An entry that no agent understands gets no test. */
export async function testEach(
  host: ReadHost,
  targets: readonly Entry[],
  permission: Permission,
  options: Testing = {},
): Promise<Map<Entry, ServerTest>> {
  const withKeys = await withStoredKeys(host, targets);
  const jobs = targets.flatMap(
    (target, index) => jobOf(host, target, withKeys[index] as Entry, permission, options) ?? [],
  );
  const startFor = createStarter(host, options);
  const tests = new Map<Entry, ServerTest>();
  // One server's entries take turns, since it may not run twice at once. A start that asks `server/discover` goes
  // first, because it usually serves the other agents too.
  const inTurns = [...groupBy(jobs, ({ target }) => target.raw.name).values()].map(async (own) => {
    for (const job of own.toSorted((a, b) => (b.discoveryWaitMs ?? 0) - (a.discoveryWaitMs ?? 0))) {
      const { target, prepared } = job;
      const signals = [options.signal, options.signalFor?.(target)].filter((signal) => signal !== undefined);
      const unstarted = verdictOnEntry(target, permission) ?? verdictWithoutStart(prepared);
      const test = testOf(job, unstarted ?? (await startFor(job, AbortSignal.any(signals))));
      tests.set(target, test);
      await options.onResult?.(target, judgeTools(new Map([[target, test]])).get(target) ?? test);
    }
  });
  await Promise.all(inTurns);
  return judgeTools(new Map(jobs.map(({ target }) => [target, tests.get(target) as ServerTest])));
}

/** Starts the named server wherever these agents have it, in the user's files or else in the project's. */
export async function testServer(
  host: ReadHost,
  name: string,
  options: InventoryOptions & TestOptions & TrustOptions = {},
): Promise<ServerTest[]> {
  const project = await checkProject(host, options.project);
  const { servers } = await takeInventory(host, { ...options, project });
  const targets = servers.filter(({ file, raw }) => raw.name === name && isLive(file) && file.project === project);
  const permission = await permissionFor(host, targets, servers, options);
  return [...(await testEach(host, targets, permission, options)).values()];
}
