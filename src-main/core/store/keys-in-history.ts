// Finds the records and backups that hold a key in plain text.
import pLimit from 'p-limit';
import { quietly, type ReadHost } from '../host/host.ts';
import { isDistinctive } from '../masking/find-keys.ts';
import { literalPattern } from '../pattern.ts';
import { type HistoryFile, listHistoryFiles } from './history-store.ts';
import { MAX_FILE_BYTES } from './record.ts';

export interface MovedKey {
  key: string;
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

/**
 * What must be deleted, newest first: each backup that holds one of the keys, and all of each change that has one in a
 * record. A change that loses only a backup can still be undone, entry by entry.
 */
export async function findKeysInHistory(host: ReadHost, moved: readonly MovedKey[]): Promise<HistoryFile[]> {
  if (moved.length === 0) return [];
  const files = await listHistoryFiles(host);
  const holdsKey = createKeySearch(moved);
  const found = await pLimit(READ_AT_ONCE).map(files, async ({ path }) => {
    const bytes = await quietly(host.files.read(path, MAX_FILE_BYTES));
    // Dropping zero bytes lets the same search work on UTF-16.
    return holdsKey(
      Buffer.from(bytes ?? [])
        .toString()
        .replaceAll('\0', ''),
    );
  });
  const batches = new Set(
    files.filter(({ kind }, index) => found[index] && kind !== 'backup').map(({ batch }) => batch),
  );
  return files.filter(({ batch }, index) => found[index] || batches.has(batch));
}
