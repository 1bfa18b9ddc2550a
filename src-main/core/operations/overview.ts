// The overview that a window shows: a checkup whose entries and findings have ids, so that a request can name them.
import { permissionFor, type TrustOptions } from '../checkup/approval.ts';
import { type Checkup, type CheckupOptions, type Examination, examine, type Known } from '../checkup/checkup.ts';
import { type Finding, findingId } from '../checkup/finding.ts';
import { codeStates, entryContent, remember, type TestMemory } from '../checkup/test-memory.ts';
import { type Testing, testEach } from '../checkup/test-servers.ts';
import { hashOf } from '../hash.ts';
import type { ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { movedProjectServers } from '../inventory/moved-projects.ts';
import { describeEntries, type ListedServer } from '../inventory/server-list.ts';
import { describeCall } from '../planning/plan-test.ts';
import { fail, type Outcome, succeed } from '../problem.ts';
import { projectIdOf } from './projects.ts';

/** The id changes when the entry does, so it stands for exactly the command that was shown. */
export type OverviewEntry = ListedServer & {
  id: string;
  projectId?: string;
  /** The call that a test makes to try the key. */
  call?: string;
};
export type OverviewFinding = Finding & { id: string };

export interface Overview extends Checkup {
  servers: OverviewEntry[];
  findings: OverviewFinding[];
}

/** One reading of the computer. Only `overview` is masked. */
export interface Reading {
  overview: Overview;
  examination: Examination;
  /** By id. */
  entries: ReadonlyMap<string, Entry>;
}

/** Without `ids`, as for a saved report, the entries are numbered. */
export function toOverview(checkup: Checkup, ids: readonly string[] = []): Overview {
  return {
    ...checkup,
    servers: checkup.servers.map((server, index) => ({
      ...server,
      id: ids[index] ?? String(index),
      projectId: server.project && projectIdOf(server.project),
    })),
    findings: checkup.findings.map((finding) => ({ ...finding, id: findingId(finding) })),
  };
}

/** `salt` keeps an id from giving away a short secret in its entry. */
export async function readOverview(
  host: ReadHost,
  options: CheckupOptions,
  known: Known,
  salt: string,
): Promise<Reading> {
  const examination = await examine(host, options, known);
  const { checkup } = examination;
  const stranded = await movedProjectServers(host, examination.inventory);
  const all = [...examination.entries, ...stranded];
  const ids = all.map((entry) => hashOf(salt + entryContent(entry)).slice(0, 20));
  const servers = [...checkup.servers, ...describeEntries(stranded)].map((listed, index) => ({
    ...listed,
    call: describeCall(all[index] as Entry)[0],
  }));
  return {
    overview: toOverview({ ...checkup, servers }, ids),
    examination,
    entries: new Map(all.map((entry, index) => [ids[index] as string, entry])),
  };
}

export interface TestEntriesOptions extends Testing, TrustOptions {
  /** Gets the results. */
  memory: TestMemory;
  /** Gets the entries that need no project's trust before any is started, and may throw to stop the test. */
  confirm(entries: Entry[]): Promise<void>;
}

/** Starts nothing unless every id is in the reading, which should be a fresh one. */
export async function testEntries(
  host: ReadHost,
  { entries, examination }: Reading,
  ids: readonly string[],
  options: TestEntriesOptions,
): Promise<Outcome<undefined>> {
  const targets = ids.flatMap((id) => entries.get(id) ?? []);
  if (targets.length < ids.length)
    return fail(
      'stale',
      'The settings have changed since they were shown, so nothing was started.',
      'Read the commands as they are now, then test again.',
    );
  const permission = await permissionFor(host, targets, examination.entries, options);
  if (permission.approved.size > 0) await options.confirm([...permission.approved]);
  const before = await codeStates(host, targets);
  await testEach(host, targets, permission, {
    ...options,
    async onResult(entry, test) {
      await remember(host, options.memory, new Map([[entry, test]]), before);
      await options.onResult?.(entry, test);
    },
  });
  return succeed(undefined);
}
