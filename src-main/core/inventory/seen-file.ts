// One list of entries in one file, with what the ledger knows about them.

import { cached } from '../cached.ts';
import { sameData } from '../formats/data.ts';
import { pathsOf, quietly, type ReadHost } from '../host/host.ts';
import type { Outcome } from '../problem.ts';
import type { Holding } from '../store/holding.ts';
import type { Ledger } from '../store/ledger.ts';
import type { Stranded } from '../store/moved.ts';
import { type Page, pageOf } from '../store/page.ts';
import { type ConfigFile, openSnapshot, realTarget, type Snapshot, takeSnapshot, withEntries } from './config-file.ts';
import type { EntryRef, FileRef } from './entry-ref.ts';
import type { Location } from './locate.ts';
import type { Mended } from './mend-file.ts';
import { leavesProject } from './project-links.ts';

export interface SeenFile {
  ref: FileRef;
  location: Location;
  /** Set for a project's file. */
  project?: string;
  /** The path with links resolved. */
  target: string;
  /** A link on the way leads out of its project. */
  leavesProject?: boolean;
  read: Outcome<ConfigFile>;
  /** Also of a file that cannot be parsed. */
  bytes?: Uint8Array;
  /** Set when `read` holds the repaired file, and not the one on disk. */
  mended?: Mended;
  page: Page;
  /** Those of this list, by name. */
  holdings: ReadonlyMap<string, Holding>;
  /** Those of its holdings that come from the page of the project's former folder. */
  adopted: readonly Stranded[];
}

/** The user's consent: true for every file, or else the paths that it covers. */
export type Consent = boolean | readonly string[];

export function consents(consent: Consent | undefined, path: string): boolean {
  return typeof consent === 'object' ? consent.includes(path) : consent === true;
}

/** Reads each file once, so that all its lists are seen as they were at one moment. */
export interface Reader {
  host: ReadHost;
  ledger: Ledger;
  /** Entries to take for a project's own, since the user says that it is the one that has moved. */
  adoptable: readonly Stranded[];
  snapshotOf(location: Location): Promise<Outcome<Snapshot>>;
  /** Undefined unless the file is to be repaired, and can be. */
  mendedOf(location: Location, bytes: Uint8Array | undefined): Promise<Mended | undefined> | undefined;
}

export function createReader(
  host: ReadHost,
  ledger: Ledger,
  repair?: Consent,
  adoptable: readonly Stranded[] = [],
): Reader {
  const snapshots = new Map<string, Promise<Outcome<Snapshot>>>();
  function snapshotOf({ path, facts }: Location): Promise<Outcome<Snapshot>> {
    return cached(snapshots, path, () => takeSnapshot(host, path, facts));
  }
  // One repair for each agent and file, so that all of the agent's lists in that file see the same text.
  const repairs = new Map<string, Promise<Mended | undefined>>();
  const mendedOf: Reader['mendedOf'] = (location, bytes) => {
    const { agent, path, facts } = location;
    if (!consents(repair, path) || !isLive({ location }) || location.isManaged) return undefined;
    const key = `${agent.id} ${path}`;
    return cached(repairs, key, () => import('./mend-file.ts').then(({ mendFile }) => mendFile(bytes, facts)));
  };
  return { host, ledger, adoptable, snapshotOf, mendedOf };
}

export async function seeFile(reader: Reader, location: Location, project: string | undefined): Promise<SeenFile> {
  const { agent, path, facts } = location;
  const snapshot = await reader.snapshotOf(location);
  const target = snapshot.ok ? snapshot.value.target : ((await quietly(realTarget(reader.host, path))) ?? path);
  const page = pageOf(reader.ledger.pages, { path, target });
  const own = page.holdings.filter(({ container }) => sameData(container, facts.container.at));
  const { relative } = pathsOf(reader.host);
  const adopted = reader.adoptable.filter(
    ({ page: former, holding }) =>
      project !== undefined &&
      relative(holding.project, former.path) === relative(project, path) &&
      sameData(holding.container, facts.container.at) &&
      !own.some(({ name }) => name === holding.name),
  );
  // Of several projects that have moved, the last in which it was switched off is the likeliest.
  const latest = adopted
    .toSorted((a, b) => String(b.holding.changedBy).localeCompare(String(a.holding.changedBy), 'en'))
    .slice(0, 1);
  const taken = latest.map(
    ({ holding }): Holding => ({ ...holding, project, origin: undefined, changedBy: undefined }),
  );
  const mended = snapshot.ok ? await reader.mendedOf(location, snapshot.value.bytes) : undefined;
  return {
    ref: { agent: agent.id, scope: project === undefined ? 'user' : 'project', path, container: facts.container.at },
    location,
    project,
    target,
    leavesProject: !location.isLocal && (await leavesProject(reader.host, project, { path, target })),
    read:
      mended && snapshot.ok
        ? withEntries(path, snapshot.value, mended.document, facts)
        : await openSnapshot(path, snapshot, facts),
    mended,
    bytes: snapshot.ok ? snapshot.value.bytes : undefined,
    page,
    holdings: new Map([...own, ...taken].map((holding) => [holding.name, holding])),
    adopted: latest,
  };
}

/** Whether the agent reads it. */
export function isLive({ location }: Pick<SeenFile, 'location'>): boolean {
  return location.role === 'chosen' || location.role === 'merged';
}

/** A project's file is shared, so a path or a secret from this computer does not belong in it. */
export function isShared({ project, location }: SeenFile): boolean {
  return project !== undefined && !location.isLocal;
}

export function entryRefOf({ ref }: SeenFile, name: string): EntryRef {
  return { ...ref, name };
}

/** A file that cannot be read may hold it, unless its name is plainly not in there. */
export function mayHideServer({ read, bytes, holdings }: SeenFile, name: string): boolean {
  if (read.ok) return false;
  return !bytes || read.problem.code === 'encoding' || holdings.has(name) || Buffer.from(bytes).includes(name);
}

/** In the file, or put aside from it. */
export function holds({ read, holdings }: SeenFile, name: string): boolean {
  return (
    read.ok && (read.value.entries.some((entry) => entry.name === name) || holdings.get(name)?.aside !== undefined)
  );
}
