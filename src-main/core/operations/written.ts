// The entries that a change has just written, so that they can be shown and tested.
import { pathsInPlace } from '../applying/results.ts';
import type { CatalogOptions } from '../catalog/catalog.ts';
import { isLost, type ServerTest } from '../checkup/server-test.ts';
import { recall, remember, type TestMemory } from '../checkup/test-memory.ts';
import { type Testing, testEach } from '../checkup/test-servers.ts';
import { itemsNamed } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { isLive } from '../inventory/entry-list.ts';
import { type EntryRef, entriesNamed, sameEntryRef } from '../inventory/entry-ref.ts';
import { takeInventory } from '../inventory/inventory.ts';
import { asLoaded } from '../inventory/layers.ts';
import { describeServer } from '../masking/secrets.ts';
import { describeCall } from '../planning/plan-test.ts';
import type { Plan } from '../planning/step.ts';
import type { Problem } from '../problem.ts';
import { sameServer } from '../servers/compare.ts';
import type { Applied } from './apply.ts';
import { signInBarrier } from './sign-in-barrier.ts';

/** Holds secrets. Only `launches`, `calls` and `remotes` may be shown. */
export interface Written {
  entries: Entry[];
  /** What a test would start, masked. */
  launches: string[];
  /** The calls that a test would make to try a key. */
  calls: string[];
  /** The entries that connect to an address, where a sign-in may be needed. */
  remotes: (Pick<EntryRef, 'agent' | 'scope' | 'name'> & { barrier?: Problem })[];
  query: CatalogOptions & { agents: string[]; project?: string };
  secrets?: readonly string[];
}

/** `secrets` are texts to mask that the ledger may not know of. */
export async function findWritten(
  host: ReadHost,
  plan: Plan,
  applied: Applied,
  { definitions, secrets }: CatalogOptions & { secrets?: readonly string[] },
): Promise<Written> {
  const query = { definitions, agents: plan.agents.map(({ id }) => id), project: plan.project };
  const paths = pathsInPlace(applied);
  const isTestable = plan.intent === 'add' || plan.intent === 'edit' || plan.intent === 'repair';
  const { servers } = isTestable ? await takeInventory(host, query) : { servers: [] };
  // Leave out a server that was held back by a conflict: it is somebody else's, and must not be started.
  const isWritten = ({ ref }: Entry): boolean =>
    paths.includes(ref.path) &&
    plan.steps.some(({ path, servers }) => path === ref.path && itemsNamed(servers, ref.name).length > 0);
  const found = servers.filter((entry) => isWritten(entry) && isLive(entry.file) && !entry.isInLedger);
  // When a project's plan writes to the user's own file, only that file's section for the project is meant.
  const privatePaths = found.filter(({ file }) => file.location.isLocal).map(({ ref }) => ref.path);
  const entries = found.filter(({ ref, file }) => file.location.isLocal || !privatePaths.includes(ref.path));
  const launches = entries
    .map(asLoaded)
    .flatMap(({ server }) => (server ? [describeServer({ ...server, secrets: secrets ?? server.secrets })] : []));
  const remotes = entries
    .filter(({ server, install }) => install?.isBridge || (server && server.transport !== 'stdio'))
    .map((entry) => {
      const { agent, scope, name } = entry.ref;
      return { agent, scope, name, barrier: signInBarrier(entry) };
    });
  return { entries, launches: [...new Set(launches)], calls: entries.flatMap(describeCall), remotes, query, secrets };
}

/** For entries that were written untested, after an earlier test had shown that an agent loses their server. */
export async function knownLoss(
  host: ReadHost,
  { entries }: Written,
  memory: TestMemory,
): Promise<ServerTest[] | undefined> {
  const tests = [...(await recall(host, memory, entries)).values()];
  return tests.some(isLost) ? tests : undefined;
}

function vanishedTest({ ref, file }: Entry): ServerTest {
  const problem: Problem = {
    code: 'entry-vanished',
    message: `${file.location.agent.name}’s file no longer has what was written.`,
    hint: 'Quit the agent, then set the server up again.',
  };
  return { name: ref.name, agent: ref.agent, path: ref.path, launch: '', state: 'failed', problem, warnings: [] };
}

/** Compares the entries as their agent loads them, since a project's other file can be merged in. */
function startsTheSame(entry: Entry, old: Entry): boolean {
  const [now, then] = [asLoaded(entry).server, asLoaded(old).server];
  return sameEntryRef(entry.ref, old.ref) && (then ? sameServer(now, then) : !now);
}

/**
 * The user has confirmed `launches`, so an entry is tested only if it still starts the same server. The files are read
 * again, since a running agent can overwrite its file.
 */
export async function testWritten(
  host: ReadHost,
  { entries, query, secrets }: Written,
  options: Testing,
  memory: TestMemory = new Map(),
): Promise<ServerTest[]> {
  const { servers } = await takeInventory(host, query);
  const now = (old: Entry): Entry | undefined =>
    entriesNamed(servers, old.ref.name).find((entry) => startsTheSame(entry, old));
  const vanished = entries.filter((entry) => !now(entry)).map(vanishedTest);
  const targets = entries.flatMap((entry) => now(entry) ?? []);
  const tests = await testEach(host, targets, { confirmed: new Set(targets) }, { ...options, secrets });
  await remember(host, memory, tests);
  return [...vanished, ...tests.values()];
}
