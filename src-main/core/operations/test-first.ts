// A plan's test, and what follows from it for the files.

import { isLost, type ServerTest } from '../checkup/server-test.ts';
import { testBehindBridges } from '../checkup/test-bridges.ts';
import { type Testing, testEach } from '../checkup/test-servers.ts';
import { compareTools, type ToolChanges } from '../checkup/tool-changes.ts';
import { groupBy } from '../group-by.ts';
import { CANCELLED } from '../host/download.ts';
import type { Host } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { withInstalls } from '../inventory/installed-entries.ts';
import { withStoredKeys } from '../inventory/stored-keys.ts';
import type { Keys } from '../keychain/store.ts';
import type { Withheld } from '../planning/withhold.ts';
import { aboutServer, type Problem } from '../problem.ts';

export interface TestFirstOptions extends Pick<Testing, 'signal' | 'onOutput' | 'isShellUnknown' | 'timeoutMs'> {
  /** Asked before any file is written, when another version has other tools. By default the change goes ahead. */
  confirmToolChanges?(changes: ToolChanges[]): boolean | Promise<boolean>;
}

export interface Tested {
  /** Why no file may be written. */
  failure?: { problem: Problem; cause?: string; toolChanges?: ToolChanges[] };
  tests?: Map<Entry, ServerTest>;
  /** The entries that are not written, because their agents would lose the server. */
  withheld?: Withheld[];
  toolChanges?: ToolChanges[];
  warnings?: Problem[];
}

/** A version that hangs is a reason to upgrade, and must not hold the upgrade up for long. */
const FORMER_TIMEOUT_MS = 20_000;
const GO_AHEAD = 'To go ahead as it is, save it without the test.';

const TOOLS_CHANGED: Problem = {
  code: 'tools-changed',
  message: 'The new version has other tools, so nothing was switched yet.',
  hint: 'Read what changes, and go ahead if you agree.',
};

/**
 * A server that could not be started has not passed. A sign-in can be done in the agent afterwards, but a key that is
 * missing or refused should be corrected now.
 */
export function blocksWriting(test: ServerTest): boolean {
  return test.state === 'needs-sign-in' ? test.signIn === 'key' : test.state !== 'working' && !isLost(test);
}

/** An entry that several agents read is written if one of them gets the server. */
function entriesToWithhold(tests: ReadonlyMap<Entry, ServerTest>): Withheld[] {
  const entries = [...groupBy([...tests], ([{ ref }]) => JSON.stringify([ref.path, ref.name])).values()];
  const lost = entries.filter((readers) => readers.every(([, test]) => isLost(test)));
  const isOneServer = new Set([...tests.keys()].map(({ ref }) => ref.name)).size === 1;
  return lost.flat().map(([{ ref }, test]) => {
    const problem = test.problem as Problem;
    return { ref, problem: isOneServer ? problem : aboutServer(test.name, problem) };
  });
}

function failureIn(tests: readonly ServerTest[]): Tested['failure'] {
  const blocking = tests.filter(blocksWriting);
  // A real failure says more than another agent's entry that was not started.
  const first = blocking.find(({ state }) => state !== 'untested') ?? blocking[0];
  if (!first) return undefined;
  const { state, cause, problem = { code: 'not-tested', message: 'It could not be started.', hint: '' } } = first;
  const hint = `${problem.hint} ${GO_AHEAD}`.trim();
  return { problem: state === 'untested' ? { ...problem, hint } : problem, cause };
}

function notCompared(name: string): Problem {
  const message = `The version of ${name} that was in use did not list its tools, so it is not known which of them change.`;
  return { code: 'not-tested', message, hint: 'Look through the tools of the new version.' };
}

/** Lists the tools of the versions that are about to be replaced. */
export async function testFormer(
  host: Host,
  former: readonly Entry[],
  options: TestFirstOptions,
): Promise<ServerTest[]> {
  const own = {
    ...options,
    onOutput: undefined,
    timeoutMs: Math.min(options.timeoutMs ?? Infinity, FORMER_TIMEOUT_MS),
  };
  return [...(await testEach(host, former, { confirmed: new Set(former) }, own)).values()];
}

export async function testFirst(
  host: Host,
  entries: readonly Entry[],
  former: readonly ServerTest[],
  options: TestFirstOptions,
  comingKeys: Keys,
): Promise<Tested> {
  const planned = await withStoredKeys(host, await withInstalls(host, entries), comingKeys);
  const refused = await testBehindBridges(host, planned, options);
  const others = planned.filter((entry) => !refused.has(entry));
  const tests = new Map([...refused, ...(await testEach(host, others, { confirmed: new Set(planned) }, options))]);
  if (options.signal?.aborted) return { failure: { problem: CANCELLED.problem } };
  const results = [...tests.values()];
  const withheld = entriesToWithhold(tests);
  const [loss] = withheld.length === tests.size ? withheld : [];
  const failure = failureIn(results) ?? (loss && { problem: loss.problem });
  if (failure) return { tests, failure };

  const compared = former.map((old) => {
    const same = results.filter(({ name }) => name === old.name);
    const next = same.find(({ agent }) => agent === old.agent) ?? same[0];
    return { name: old.name, outcome: next ? compareTools(old, next) : 'same' };
  });
  const toolChanges = compared.flatMap(({ outcome }) => (typeof outcome === 'string' ? [] : [outcome]));
  const warnings = compared.flatMap(({ name, outcome }) => (outcome === 'unknown' ? [notCompared(name)] : []));
  if (toolChanges.length === 0) return { tests, withheld, warnings };
  const isAccepted = (await options.confirmToolChanges?.(toolChanges)) ?? true;
  return isAccepted
    ? { tests, withheld, warnings, toolChanges }
    : { tests, failure: { problem: TOOLS_CHANGED, toolChanges } };
}
