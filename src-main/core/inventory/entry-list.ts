// One list of entries in one file, with what the ledger knows about them.
import { cached } from '../cached.ts';
import { sameData } from '../formats/data.ts';
import { itemsNamed } from '../group-by.ts';
import { pathsOf, quietly, type ReadHost } from '../host/host.ts';
import type { Outcome } from '../problem.ts';
import type { Server } from '../servers/server.ts';
import { isChosenLink } from '../store/chosen-links.ts';
import type { Ledger } from '../store/ledger.ts';
import { type LedgerFile, ledgerFileOf } from '../store/ledger-file.ts';
import type { MovedEntry, MovedProjectEntry } from '../store/moved.ts';
import type { OwnedEntry } from '../store/owned-entry.ts';
import {
  type ConfigFile,
  leavesProject,
  openSnapshot,
  realTarget,
  type Snapshot,
  takeSnapshot,
  withEntries,
} from './config-file.ts';
import type { EntryRef, FileRef } from './entry-ref.ts';
import type { Location } from './locate.ts';
import type { RepairedFile } from './repair-file.ts';

export interface EntryList {
  ref: FileRef;
  location: Location;
  /** Set for a project's file. */
  project?: string;
  /** The path with links resolved. */
  target: string;
  /** A symlink in the path points outside the project. */
  leavesProject?: boolean;
  /** The path is a link, and the user has chosen before to edit this target. */
  isLinkChosen?: boolean;
  read: Outcome<ConfigFile>;
  /** Set on a project's list of switches when the agent has not been used in that project yet. */
  isUnopened?: boolean;
  /** Set even when the file cannot be parsed. */
  bytes?: Uint8Array;
  /** Set when `read` holds the repaired file, and not the one on disk. */
  repaired?: RepairedFile;
  ledgerFile: LedgerFile;
  /** The ledger's entries for this list, by name. */
  ownedEntries: ReadonlyMap<string, OwnedEntry>;
  /** The owned entries that were taken over from the ledger file of the project's old folder, or of an older file. */
  adopted: readonly MovedEntry[];
}

/** The user's consent: true for every file, or else the paths that it covers. */
export type Consent = boolean | readonly string[];

export function consents(consent: Consent | undefined, path: string): boolean {
  return typeof consent === 'object' ? consent.includes(path) : consent === true;
}

/** Caches each file, so that all lists in it come from the same snapshot. */
export interface FileReader {
  host: ReadHost;
  ledger: Ledger;
  /** Disabled entries of moved projects, which the user wants to switch on in this project. */
  adoptable: readonly MovedProjectEntry[];
  /** Each agent's own lists, which are read once however many projects are. */
  userLists: Map<string, Promise<EntryList[]>>;
  /** By content. Equal entries share one object, so that what is cached for a server is worked out once for all agents. */
  servers: Map<string, Server>;
  /** Its lists are only shown, so a project's section of a large file may be read from an excerpt. */
  isForViewing?: boolean;
  snapshotOf(location: Location): Promise<Outcome<Snapshot>>;
  /** Undefined unless the file is to be repaired, and can be. */
  repairedOf(location: Location, bytes: Uint8Array | undefined): Promise<RepairedFile | undefined>;
}

export function createReader(
  host: ReadHost,
  ledger: Ledger,
  repair: Consent | undefined,
  adoptable: readonly MovedProjectEntry[],
): FileReader {
  const snapshots = new Map<string, Promise<Outcome<Snapshot>>>();
  function snapshotOf({ path, facts }: Location): Promise<Outcome<Snapshot>> {
    return cached(snapshots, path, () => takeSnapshot(host, path, facts));
  }
  // One repair for each agent and file, so that all of the agent's lists in that file see the same text.
  const repairs = new Map<string, Promise<RepairedFile | undefined>>();
  async function repairedOf(location: Location, bytes: Uint8Array | undefined): Promise<RepairedFile | undefined> {
    const { agent, path, facts } = location;
    if (!consents(repair, path) || !isLive({ location }) || location.isManaged) return undefined;
    const key = `${agent.id} ${path}`;
    return cached(repairs, key, () => import('./repair-file.ts').then(({ repairFile }) => repairFile(bytes, facts)));
  }
  return { host, ledger, adoptable, userLists: new Map(), servers: new Map(), snapshotOf, repairedOf };
}

export async function readEntryList(
  reader: FileReader,
  location: Location,
  project: string | undefined,
): Promise<EntryList> {
  const { agent, path, facts } = location;
  const snapshot = await reader.snapshotOf(location);
  const target = snapshot.ok ? snapshot.value.target : ((await quietly(realTarget(reader.host, path))) ?? path);
  const ledgerFile = ledgerFileOf(reader.ledger.files, { path, target });
  const own = ledgerFile.ownedEntries.filter(({ container }) => sameData(container, facts.container.at));
  const { relative } = pathsOf(reader.host);
  const adopted = reader.adoptable.filter(
    ({ ledgerFile: former, owned }) =>
      project !== undefined &&
      relative(owned.project, former.path) === relative(project, path) &&
      sameData(owned.container, facts.container.at) &&
      !own.some(({ name }) => name === owned.name),
  );
  // If several projects have moved, the one where the server was switched off last is the likeliest.
  const latest = adopted
    .toSorted((a, b) => String(b.owned.changedBy).localeCompare(String(a.owned.changedBy), 'en'))
    .slice(0, 1);
  const taken = latest.map(({ owned }): OwnedEntry => ({ ...owned, project, origin: undefined, changedBy: undefined }));
  const repaired = snapshot.ok ? await reader.repairedOf(location, snapshot.value.bytes) : undefined;
  const isOutside = !location.isLocal && (await leavesProject(reader.host, project, { path, target }));
  const isLink = isOutside || (snapshot.ok && snapshot.value.isLink);
  return {
    ref: { agent: agent.id, scope: project === undefined ? 'user' : 'project', path, container: facts.container.at },
    location,
    project,
    target,
    leavesProject: isOutside,
    isLinkChosen: isLink && (await isChosenLink(reader.host, path, target)),
    read:
      repaired && snapshot.ok
        ? withEntries(path, snapshot.value, repaired.document, facts)
        : await openSnapshot(path, snapshot, facts),
    repaired,
    bytes: snapshot.ok ? snapshot.value.bytes : undefined,
    ledgerFile,
    ownedEntries: new Map([...own, ...taken].map((owned) => [owned.name, owned])),
    adopted: latest,
  };
}

/** Among many projects, only the files count that an agent reads, and that are there or have an entry in the ledger. */
export async function isWorthViewing({ host, ledger }: FileReader, { role, path }: Location): Promise<boolean> {
  if (role === 'ignored') return false;
  const isMissing = await quietly(host.files.stat(path).then((info) => info === undefined));
  return !isMissing || ledger.files.some((file) => file.ownedEntries[0] && [file.path, file.target].includes(path));
}

/** Whether the agent reads this file. */
export function isLive({ location }: Pick<EntryList, 'location'>): boolean {
  return location.role === 'chosen' || location.role === 'merged';
}

/** A project's file is shared, so a path or a secret from this computer does not belong in it. */
export function isShared({ project, location }: EntryList): boolean {
  return project !== undefined && !location.isLocal;
}

export function entryRefOf({ ref }: EntryList, name: string): EntryRef {
  return { ...ref, name };
}

/** An unreadable file may contain the server, unless the name appears nowhere in its bytes. */
export function mayHideServer({ read, bytes, ownedEntries }: EntryList, name: string): boolean {
  if (read.ok) return false;
  return !bytes || read.problem.code === 'encoding' || ownedEntries.has(name) || Buffer.from(bytes).includes(name);
}

/** Whether we wrote the entry for other agents alone, in a file that this one may not read. */
export function isForOthers({ location, ownedEntries }: EntryList, name: string): boolean {
  const { agents = [] } = ownedEntries.get(name) ?? {};
  return location.successor === 'perhaps-read' && agents.length > 0 && !agents.includes(location.agent.id);
}

/** Whether the list has this server, either in the file or saved in the ledger while it is off. */
export function hasServer(list: EntryList, name: string): boolean {
  const { read, ownedEntries } = list;
  return (
    read.ok &&
    !isForOthers(list, name) &&
    (itemsNamed(read.value.entries, name).length > 0 || ownedEntries.get(name)?.disabledEntry !== undefined)
  );
}
