// Which of a server's data files are copied from one version's folder to another's. No content is ever lost.
import { groupBy } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import { CODE_FILE, type CodeFolder } from './classify-files.ts';
import type { DataMove } from './data-moves.ts';
import { type DataFile, type FolderContents, seenFrom } from './server-data.ts';
import { hashOfFile, stampOf } from './shipped-files.ts';

/** SQLite's side files belong to one state of their database, so they are copied all together or not at all. */
export const SIDE_FILE = /-(wal|shm|journal)$/;

export interface DataComparison {
  /** The source's files to copy. */
  taken: DataFile[];
  /** The target's own changed files that the copies replace. They are kept under another name. */
  displaced: DataFile[];
  /** The target's side files that the source no longer has. */
  obsolete: DataFile[];
  /** The source's files whose content the target does not get. */
  left: DataFile[];
  /** The stamps of the files that need no copy. */
  settled: DataMove['files'];
}

/**
 * `switch`: the server moves to the target, and must find its data there. `join`: the same, but other entries use the
 * target, so the target's data stays. `catch-up`: copies only what the source has written since the switch.
 */
export type MoveKind = 'switch' | 'join' | 'catch-up';

/** The stamps from when the two folders last had the same files, in whichever direction the data was copied. */
function lastSyncedStamps(moves: readonly DataMove[], from: CodeFolder, to: CodeFolder): Map<string, [string, string]> {
  const between = (start: CodeFolder, end: CodeFolder): [string, [string, string]][] =>
    Object.entries(moves.find((move) => move.from.path === start.path && move.to.path === end.path)?.files ?? {});
  const back = between(to, from).map(([name, [own, other]]): [string, [string, string]] => [name, [other, own]]);
  return new Map([...back, ...between(from, to)]);
}

async function sameContent(host: ReadHost, left: DataFile, right: Pick<DataFile, 'path' | 'info'>): Promise<boolean> {
  if (left.info.size !== right.info.size) return false;
  if (left.info.kind === 'link' && right.info.kind === 'link')
    return (await host.files.linkTarget(left.path)) === (await host.files.linkTarget(right.path));
  const hash = await hashOfFile(host, left.path, left.info);
  return hash !== undefined && hash === (await hashOfFile(host, right.path, right.info));
}

function byDatabase({ data }: FolderContents): Map<string, DataFile[]> {
  return groupBy([...data.values()], ({ name }) => name.replace(SIDE_FILE, ''));
}

export async function compareData(
  host: ReadHost,
  from: FolderContents,
  target: FolderContents,
  moves: readonly DataMove[],
  kind: MoveKind,
): Promise<DataComparison> {
  const to = seenFrom(from, target);
  const synced = lastSyncedStamps(moves, from.folder, to.folder);
  const isNewInSource = ({ name, info }: DataFile): boolean => synced.get(name)?.[0] !== stampOf(info);
  // A file that was copied out of the target, and not written since, is only an old copy.
  const isNewInTarget = ({ name, info }: DataFile): boolean =>
    synced.get(name)?.[1] !== stampOf(info) &&
    !moves.some((move) => move.from.path === to.folder.path && move.files[name]?.[0] === stampOf(info));
  const hitsShippedFile = ({ name, isDoubtful }: DataFile): boolean =>
    (isDoubtful || CODE_FILE.test(name)) && to.infoOf(name) !== undefined && !to.data.has(name);
  const result: DataComparison = { taken: [], displaced: [], obsolete: [], left: [], settled: {} };
  const targets = byDatabase(to);

  for (const [database, files] of byDatabase(from)) {
    const own = targets.get(database) ?? [];
    const differing: DataFile[] = [];
    for (const file of files) {
      const info = to.infoOf(file.name);
      const known = synced.get(file.name);
      if (known && !isNewInSource(file) && (to.data.has(file.name) || kind === 'catch-up'))
        result.settled[file.name] = known;
      else if (info && (await sameContent(host, file, { path: to.pathOf(file.name), info })))
        result.settled[file.name] = [stampOf(file.info), stampOf(info)];
      else differing.push(file);
    }
    const changed = own.filter(isNewInTarget);
    if (differing.length === 0) {
      if (!to.infoOf(database)) result.left.push(...files);
    } else if (differing.some(hitsShippedFile) || (changed.length > 0 && kind !== 'switch')) {
      result.left.push(...differing);
    } else {
      result.taken.push(...files);
      result.displaced.push(...(changed.length > 0 ? own : []));
      result.obsolete.push(...(changed.length > 0 ? [] : own.filter(({ name }) => !from.data.has(name))));
    }
  }
  return result;
}
