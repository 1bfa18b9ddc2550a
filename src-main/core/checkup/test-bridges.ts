// A bridge that is not signed in opens the browser and answers nothing, so its server is asked first.
import type { ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { serverWithKeys } from '../inventory/stored-keys.ts';
import { describeServer, hiddenValuesOf } from '../masking/secrets.ts';
import { createLaunchCheck } from './launch-check.ts';
import type { ServerTest } from './server-test.ts';
import { type TestOptions, testOne } from './test-one.ts';
import { verdictIn } from './verdict.ts';

/** Tests the server behind each bridge. Gives results only for those that need a sign-in or do not answer. */
export async function testBehindBridges(
  host: ReadHost,
  entries: readonly Entry[],
  options: TestOptions,
): Promise<Map<Entry, ServerTest>> {
  const tests = new Map<Entry, ServerTest>();
  for (const target of entries) {
    const { ref, keyProblem } = target;
    const original = target.original && serverWithKeys(target);
    if (keyProblem || !original || original.transport === 'stdio') continue;
    const { transport, url, headers } = original;
    if (Object.values(headers).some((value) => typeof value !== 'string')) continue;
    const connection = { transport, url, headers: headers as Record<string, string>, triesSse: false };
    const prepared = { connection, secrets: hiddenValuesOf(original), unset: [], needsAgent: false };
    const launch = describeServer(original);
    const job = { target: { ...target, server: original }, prepared, launch };
    const verdict = verdictIn(await testOne(host, createLaunchCheck(host), job, options));
    const about = { name: ref.name, agent: ref.agent, path: ref.path, launch, time: new Date().toISOString() };
    if (verdict.state !== 'working') tests.set(target, { ...about, ...verdict });
  }
  return tests;
}
