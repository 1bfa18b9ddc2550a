// What a plan that was stopped can be tried again with, or without.

import { malwareProblem } from '../applying/install/check-result.ts';
import { isLost } from '../checkup/server-test.ts';
import type { ReadHost } from '../host/host.ts';
import { withInstalls } from '../inventory/installed-entries.ts';
import { type Plan, privateDataOf } from '../planning/step.ts';
import { aboutServer, type Problem } from '../problem.ts';
import { withOlderSdk } from '../runtimes/older-sdk.ts';
import type { Applied } from './apply.ts';
import { blocksWriting } from './test-first.ts';

export interface SecondTry {
  /** The servers that stopped the plan, each with a problem that names it. */
  failed: { name: string; problem: Problem }[];
  /** The names of those that uv could start with the older Python SDK. */
  olderSdk: string[];
}

export async function secondTryFor(
  host: ReadHost,
  plan: Plan,
  { stopped, checks = [], tests = [] }: Applied,
): Promise<SecondTry> {
  const preparation = plan.preparations.find(({ id }) => id === stopped?.step);
  const work = preparation && privateDataOf(preparation).work;
  if (!stopped || !work || stopped.toolChanges || stopped.problem.code === 'cancelled')
    return { failed: [], olderSdk: [] };
  if (work.kind === 'check') {
    const failed = checks.flatMap((check) => {
      const problem = malwareProblem([check]);
      return problem ? check.servers.map((name) => ({ name, problem: aboutServer(name, problem) })) : [];
    });
    return { failed, olderSdk: [] };
  }
  if (work.kind === 'keychain') return { failed: [], olderSdk: [] };
  if (work.kind !== 'test') {
    const names = work.kind === 'install' ? work.names : [work.move.name];
    return { failed: names.map((name) => ({ name, problem: aboutServer(name, stopped.problem) })), olderSdk: [] };
  }
  const failed = tests.filter((test) => blocksWriting(test) || isLost(test));
  const problems = new Map(failed.map(({ name, problem = stopped.problem }) => [name, problem]));
  const curable = (await withInstalls(host, work.entries)).filter(
    ({ ref, original, server }) =>
      problems.get(ref.name)?.code === 'needs-older-sdk' && withOlderSdk(original ?? server, host.platform),
  );
  return {
    failed: [...problems].map(([name, problem]) => ({ name, problem: aboutServer(name, problem) })),
    olderSdk: [...new Set(curable.map(({ ref }) => ref.name))],
  };
}
