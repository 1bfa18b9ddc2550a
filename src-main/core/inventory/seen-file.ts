// One list of entries in one file, with what the ledger knows about them.
import { sameData } from '../formats/data.ts';
import { quietly, type ReadHost } from '../host/host.ts';
import type { Outcome } from '../problem.ts';
import type { Holding } from '../store/holding.ts';
import type { Ledger } from '../store/ledger.ts';
import { type Page, pageOf } from '../store/page.ts';
import { type ConfigFile, openSnapshot, realTarget, type Snapshot, takeSnapshot } from './config-file.ts';
import type { EntryRef, FileRef } from './entry-ref.ts';
import type { Location } from './locate.ts';

export interface SeenFile {
  ref: FileRef;
  location: Location;
  /** Set for a project's file. */
  project?: string;
  /** The path with links resolved. */
  target: string;
  read: Outcome<ConfigFile>;
  /** Also of a file that cannot be parsed. */
  bytes?: Uint8Array;
  page: Page;
  /** Those of this list, by name. */
  holdings: ReadonlyMap<string, Holding>;
}

/** Reads each file once, so that all its lists are seen as they were at one moment. */
export interface Reader {
  host: ReadHost;
  ledger: Ledger;
  snapshotOf(location: Location): Promise<Outcome<Snapshot>>;
}

export function createReader(host: ReadHost, ledger: Ledger): Reader {
  const snapshots = new Map<string, Promise<Outcome<Snapshot>>>();
  function snapshotOf({ path, facts }: Location): Promise<Outcome<Snapshot>> {
    const snapshot = snapshots.get(path) ?? takeSnapshot(host, path, facts);
    snapshots.set(path, snapshot);
    return snapshot;
  }
  return { host, ledger, snapshotOf };
}

export async function seeFile(reader: Reader, location: Location, project: string | undefined): Promise<SeenFile> {
  const { agent, path, facts } = location;
  const snapshot = await reader.snapshotOf(location);
  const target = snapshot.ok ? snapshot.value.target : ((await quietly(realTarget(reader.host, path))) ?? path);
  const page = pageOf(reader.ledger.pages, { path, target });
  const own = page.holdings.filter(({ container }) => sameData(container, facts.container.at));
  return {
    ref: { agent: agent.id, scope: project === undefined ? 'user' : 'project', path, container: facts.container.at },
    location,
    project,
    target,
    read: await openSnapshot(path, snapshot, facts),
    bytes: snapshot.ok ? snapshot.value.bytes : undefined,
    page,
    holdings: new Map(own.map((holding) => [holding.name, holding])),
  };
}

/** Whether the agent reads it. */
export function isLive({ location }: SeenFile): boolean {
  return location.role === 'chosen' || location.role === 'merged';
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
