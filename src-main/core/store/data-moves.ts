// Notes of where a server's data was copied. They tell a file that an old version writes later from a stale copy. The
// launcher of an npm install reads and updates these notes too.
import * as z from 'zod/mini';
import { dataFolder, movesFolder } from '../host/data-folder.ts';
import { pathsOf, quietly, type ReadHost } from '../host/host.ts';
import type { CodeFolder } from './classify-files.ts';
import { matches, text } from './fields.ts';
import { readEach, readStored, storedBytes } from './state-files.ts';

const MOVE_FORMAT = 'patchbay.data-move/v1';

const folderSchema = z.object({ kind: z.enum(['install', 'npx', 'uvx']), path: text });
const moveSchema = z.object({
  format: z.literal(MOVE_FORMAT),
  from: folderSchema,
  to: folderSchema,
  timeMs: z.number(),
  /** By file name, the stamps in `from` and in `to` when they last had the same content. */
  files: z.record(text, z.tuple([text, text])),
});

export type DataMove = Omit<z.infer<typeof moveSchema>, 'format'>;

export function movePath(host: ReadHost, { from, to }: Pick<DataMove, 'from' | 'to'>): string {
  const { basename, join } = pathsOf(host);
  return join(movesFolder(host), `${basename(to.path)}+${basename(from.path)}.json`);
}

function withPaths(move: DataMove, change: (path: string) => string): DataMove {
  const changed = ({ kind, path }: CodeFolder): CodeFolder => ({ kind, path: change(path) });
  return { ...move, from: changed(move.from), to: changed(move.to) };
}

/** Paths are stored relative to the data folder, so that they stay right when the home is renamed. */
export function moveBytes(host: ReadHost, move: DataMove): Uint8Array {
  const stored = withPaths(move, (path) => pathsOf(host).relative(dataFolder(host), path));
  return storedBytes({ format: MOVE_FORMAT, ...stored });
}

/**
 * Oldest first. With `about`, only the notes that name one of those folders. A damaged note is skipped, and its data
 * then counts as not moved.
 */
export async function readMoves(host: ReadHost, about?: readonly CodeFolder[]): Promise<DataMove[]> {
  const { basename, join, resolve } = pathsOf(host);
  const names = (await quietly(host.files.list(movesFolder(host)))) ?? [];
  const parts = about?.map(({ path }) => basename(path));
  const stored = await readEach(
    names.filter((name) => name.endsWith('.json') && (!parts || parts.some((part) => name.includes(part)))),
    (name) => readStored(host, join(movesFolder(host), name)),
  );
  return stored
    .filter((data) => matches(moveSchema, data))
    .map((move) => withPaths(move, (path) => resolve(dataFolder(host), path)))
    .sort((a, b) => a.timeMs - b.timeMs);
}
