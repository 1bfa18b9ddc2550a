// Finds the records and backups that hold a key in plain text.
import pLimit from 'p-limit';
import { quietly, type ReadHost } from '../host/host.ts';
import { isDistinctive } from '../masking/find-keys.ts';
import { literalPattern } from '../pattern.ts';
import { type HistoryFile, listHistoryFiles } from './history-store.ts';
import { MAX_FILE_BYTES } from './record.ts';

export interface MovedKey {
  key: string;
  /** Its id in the keychain, once it has one. */
  id?: string;
  /** The server's name. */
  server: string;
}

/** Backups can be large. */
const READ_AT_ONCE = 4;

/** Enough of a key to know it by. */
const LONGEST_PATTERN = 200;

/** Each format and agent escapes other characters, so a few of any kind may stand for those of a key. */
function patternOf(key: string): string {
  const core = key.slice(0, LONGEST_PATTERN).replace(/^[^\w.-]+|[^\w.-]+$/g, '');
  if (core === '') return literalPattern(key.slice(0, LONGEST_PATTERN));
  return core.replace(/([\w.-]+)|[^\w.-]+/g, (run, word?: string) =>
    word ? literalPattern(word) : `[^]{1,${run.length * 12}}?`,
  );
}

function patternForAll(keys: readonly string[]): RegExp {
  return new RegExp([...new Set(keys)].map(patternOf).join('|') || '(?!)');
}

/** A key that could be an ordinary word counts only in a text that also names its server. */
export function createKeySearch(moved: readonly MovedKey[]): (text: string) => boolean {
  const distinctive = patternForAll(moved.map(({ key }) => key).filter(isDistinctive));
  const others = moved
    .filter(({ key }) => !isDistinctive(key))
    .map(({ key, server }) => ({ server, pattern: patternForAll([key]) }));
  return (text) =>
    distinctive.test(text) || others.some(({ server, pattern }) => text.includes(server) && pattern.test(text));
}

export async function pathsWithKeys(
  host: ReadHost,
  paths: readonly string[],
  moved: readonly MovedKey[],
): Promise<string[]> {
  if (moved.length === 0) return [];
  const holdsKey = createKeySearch(moved);
  const each = await pLimit(READ_AT_ONCE).map(paths, async (path) => {
    const bytes = await quietly(host.files.read(path, MAX_FILE_BYTES));
    // Dropping zero bytes lets the same search work on UTF-16.
    return holdsKey(
      Buffer.from(bytes ?? [])
        .toString()
        .replaceAll('\0', ''),
    )
      ? [path]
      : [];
  });
  return each.flat();
}

/**
 * What must be deleted, newest first: each backup that holds one of the keys, and all of each change that has one in a
 * record. A change that loses only a backup can still be undone, entry by entry.
 */
export async function findKeysInHistory(host: ReadHost, moved: readonly MovedKey[]): Promise<HistoryFile[]> {
  const files = await listHistoryFiles(host);
  const found = new Set(
    await pathsWithKeys(
      host,
      files.map(({ path }) => path),
      moved,
    ),
  );
  const batches = new Set(
    files.filter(({ kind, path }) => found.has(path) && kind !== 'backup').map(({ batch }) => batch),
  );
  return files.filter(({ batch, path }) => found.has(path) || batches.has(batch));
}
