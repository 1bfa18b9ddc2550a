// Follows renamed projects and homes, since the ledger and history know files by their paths.
import { exists, isInside, pathsOf, type ReadHost } from '../host/host.ts';
import type { LedgerFile } from './ledger-file.ts';
import type { OwnedEntry } from './owned-entry.ts';

/** Maps a path in a folder that has moved to today's, and leaves any other path as it is. */
export type FolderMove = (old: string) => string;

export function folderMove(host: ReadHost, from: string, to: string): FolderMove {
  const { join, relative } = pathsOf(host);
  return (old) => (isInside(host, from, old) ? join(to, relative(from, old)) : old);
}

/** The same path in today's home, when it was in a home that has been renamed. */
async function inNewHome(host: ReadHost, path: string): Promise<string | undefined> {
  if (isInside(host, host.home, path) || (await exists(host, path))) return undefined;
  const { join, sep } = pathsOf(host);
  const steps = path.split(sep);
  for (let start = 2; start < steps.length; start++) {
    const candidate = join(host.home, ...steps.slice(start));
    if (await exists(host, candidate)) return candidate;
  }
  return undefined;
}

/** From the former home to today's. Undefined when this file has not moved. */
export async function findHomeMove(
  host: ReadHost,
  path: string,
  project: string | undefined,
): Promise<FolderMove | undefined> {
  const anchor = project !== undefined && isInside(host, project, path) ? project : path;
  const moved = await inNewHome(host, anchor);
  if (moved === undefined) return undefined;
  return folderMove(host, anchor.slice(0, -pathsOf(host).relative(host.home, moved).length), host.home);
}

export function movedEntry(owned: OwnedEntry, move: FolderMove): OwnedEntry {
  const { project, origin } = owned;
  return {
    ...owned,
    project: project && move(project),
    origin: origin && { ...origin, folders: origin.folders?.map(move) },
  };
}

/** A config file that already has a ledger file in the new home keeps that one. */
export async function withHomeMoved(
  host: ReadHost,
  ledgerFile: LedgerFile,
  ledgerFiles: readonly LedgerFile[],
): Promise<LedgerFile> {
  const move =
    ledgerFile.ownedEntries[0] && (await findHomeMove(host, ledgerFile.path, ledgerFile.ownedEntries[0].project));
  if (!move || ledgerFiles.some(({ path }) => path === move(ledgerFile.path))) return ledgerFile;
  const ownedEntries = ledgerFile.ownedEntries.map((owned) => movedEntry(owned, move));
  return { ...ledgerFile, path: move(ledgerFile.path), target: move(ledgerFile.target), ownedEntries };
}

/** An entry that is now in another file, with the ledger file that still has it. */
export interface MovedEntry {
  ledgerFile: LedgerFile;
  owned: OwnedEntry;
}

/** A disabled entry that the ledger keeps for a project whose folder is gone. */
export interface MovedProjectEntry extends MovedEntry {
  owned: OwnedEntry & { project: string };
}

export async function findMovedProjectEntries(
  host: ReadHost,
  ledger: { files: readonly LedgerFile[] },
): Promise<MovedProjectEntry[]> {
  const kept = ledger.files.flatMap((ledgerFile) =>
    ledgerFile.ownedEntries.flatMap(({ project, ...owned }) =>
      owned.disabledEntry && project !== undefined && isInside(host, project, ledgerFile.path)
        ? [{ ledgerFile, owned: { ...owned, project } }]
        : [],
    ),
  );
  const areThere = await Promise.all(kept.map(({ owned }) => exists(host, owned.project)));
  return kept.filter((_, index) => !areThere[index]);
}
