// What the overview knows of each entry, and the badges that sum it up.
import type { ListedServer, Overview, OverviewFinding, RunningTest, ServerTest } from '../../src-preload/contract.ts';
import type { Status } from '../parts/badge.tsx';
import { isStartable } from '../parts/listed-server.ts';
import { isLost, leastProved, testStatus } from '../parts/test-result.tsx';
import { withTime } from '../parts/words.ts';

/** An entry, or without a name its whole file. */
interface EntryLocation {
  agent?: string;
  path?: string;
  name?: string;
  local?: boolean;
  project?: string;
}

export interface Health {
  /** Worst first. An error in an entry's whole file stops the entry too. */
  findings: OverviewFinding[];
  test?: ServerTest;
}

export function locationKey({ agent, path, name, local, project }: EntryLocation): string {
  return JSON.stringify([agent, path, name, local, local && project]);
}

interface Index {
  findingsAt: Map<string, OverviewFinding[]>;
  testAt: Map<string, ServerTest>;
}

/** An overview can have thousands of entries and as many findings, so each is indexed once. */
const indexes = new WeakMap<Overview, Index>();

export function healthOf(overview: Overview, location: EntryLocation): Health {
  const index = indexes.get(overview) ?? {
    findingsAt: Map.groupBy(overview.findings, (finding) => locationKey({ ...finding, name: finding.server })),
    testAt: new Map(overview.tests.map((test) => [locationKey(test), test])),
  };
  indexes.set(overview, index);
  const { agent, path, name } = location;
  const key = locationKey(location);
  const ofFile = name === undefined ? [] : (index.findingsAt.get(locationKey({ agent, path })) ?? []);
  return { findings: [...ofFile.filter(isError), ...(index.findingsAt.get(key) ?? [])], test: index.testAt.get(key) };
}

export function testsOf(overview: Overview, entries: readonly ListedServer[]): ServerTest[] {
  return entries.flatMap((entry) => healthOf(overview, entry).test ?? []);
}

export function runningTestOf({ testing }: Overview, name: string): RunningTest | undefined {
  return testing?.find((test) => test.name === name);
}

function isError({ severity }: OverviewFinding): boolean {
  return severity === 'error';
}

export function isOn({ marks }: ListedServer): boolean {
  return !marks.includes('disabled') && !marks.includes('unread');
}

/** Whether its agent would start it, and so Test all does. */
export function isInUse(entry: ListedServer): boolean {
  return isStartable(entry) && !entry.marks.includes('shadowed');
}

/**
 * Whether these entries start, as far as that is known. It is green only when every one in use has started, and none
 * has an error.
 */
export function startStatus(overview: Overview, entries: readonly ListedServer[]): Status | undefined {
  const health = entries.map((entry) => healthOf(overview, entry));
  const tests = health.flatMap(({ test }) => test ?? []).sort((a, b) => (a.time ?? '').localeCompare(b.time ?? ''));
  const inState = (wanted: ServerTest['state']): ServerTest[] => tests.filter(({ state }) => state === wanted);
  const [failed, working] = [inState('failed'), inState('working')];
  if (failed[0] && tests.length > 1 && failed.every(isLost))
    return { tone: 'error', label: `Lost in ${failed.length} of ${tests.length}` };
  if (failed[0] && working[0])
    return { tone: 'error', label: withTime(`Fails in ${failed.length} of ${tests.length}`, failed[0].time) };
  if (failed[0]) return testStatus(failed[0]);
  if (entries.some(({ held }) => held?.code === 'blocked-by-policy')) return { tone: 'error', label: 'Blocked' };
  if (health.some(({ findings }) => findings.some(isError))) return { tone: 'error', label: 'Has a problem' };
  const [waiting] = inState('needs-sign-in');
  if (waiting) return testStatus(waiting);
  if (!working[0]) return tests[0] && testStatus(tests[0]);
  const hasUntested = entries.some((entry, index) => isInUse(entry) && health[index]?.test?.state !== 'working');
  return hasUntested
    ? { tone: 'quiet', label: withTime('Partly tested', working[0].time) }
    : testStatus(leastProved(working));
}

function remarkOn(overview: Overview, entries: readonly ListedServer[]): Status | undefined {
  // A sign-in that is needed has the other badge.
  const isWarning = ({ severity, code }: OverviewFinding): boolean =>
    severity === 'warning' && code !== 'needs-sign-in';
  if (entries.some((entry) => healthOf(overview, entry).findings.some(isWarning)))
    return { tone: 'warning', label: 'Has a warning' };
  if (!entries.some(isOn)) return { tone: 'quiet', label: 'Off' };
  if (entries.some((entry) => entry.held && isOn(entry))) return { tone: 'warning', label: 'Not active' };
  return entries.some(({ marks }) => marks.includes('differs'))
    ? { tone: 'info', label: 'Settings differ' }
    : undefined;
}

/** For a server's row in the list. An error stands alone. */
export function serverStatuses(overview: Overview, entries: readonly ListedServer[]): Status[] {
  const start = startStatus(overview, entries);
  if (start?.tone === 'error') return [start];
  const statuses = [remarkOn(overview, entries), start].filter((status) => status !== undefined);
  return statuses.length > 0 ? statuses : [testStatus(undefined)];
}
