// Node 22 and later can keep compiled code between runs, and compile a file again when its text has changed.
import { existsSync, lstatSync, mkdirSync, statSync } from 'node:fs';
import nodeModule from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const WRITABLE_BY_OTHERS = 0o022;
/** In a folder with this bit, such as /tmp, others cannot rename or delete what is not theirs. */
const STICKY = 0o1000;

/**
 * Makes the cache's folder in `parent`. Undefined if another user could put code there, as they could in Node's default
 * folder, which has the same name for everybody.
 */
export function privateCacheFolder(parent: string, uid: number): string | undefined {
  const folder = join(parent, `patchbay-compile-cache-${uid}`);
  try {
    const outer = statSync(parent);
    if (![0, uid].includes(outer.uid) || (outer.mode & WRITABLE_BY_OTHERS && !(outer.mode & STICKY))) return undefined;
    if (!existsSync(folder)) mkdirSync(folder, 0o700);
    const own = lstatSync(folder);
    return own.isDirectory() && own.uid === uid && !(own.mode & WRITABLE_BY_OTHERS) ? folder : undefined;
  } catch {
    // Without a cache, the program only starts more slowly.
    return undefined;
  }
}

/** It applies to the files that are loaded afterwards. Windows gets none, since a folder's owner cannot be checked there. */
export function startCompileCache(): void {
  const { enableCompileCache } = nodeModule as { enableCompileCache?(folder: string): unknown };
  if (!enableCompileCache || !process.geteuid) return;
  const folder = privateCacheFolder(tmpdir(), process.geteuid());
  if (folder !== undefined) enableCompileCache(folder);
}
