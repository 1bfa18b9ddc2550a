// Whole folders on this computer's own disk. Only a folder inside the data folder is ever removed or unpacked.
import fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { errorCode, quietly } from './host.ts';

export function removeTree(folder: string): Promise<void> {
  return fs.rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

/**
 * Copies a file or a link with its mode. Where the disk can, the two share their blocks. The copy has today's time,
 * since, in an install with no file list, an older file would be taken for part of the package.
 */
export function copyFile(from: string, to: string): Promise<void> {
  return fs.cp(from, to, { verbatimSymlinks: true, mode: fs.constants.COPYFILE_FICLONE });
}

async function everythingIn(folder: string): Promise<string[]> {
  // Another run may be removing its own folder meanwhile.
  const entries = (await quietly(fs.readdir(folder, { withFileTypes: true }))) ?? [];
  const each = entries.map(async (entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? [path, ...(await everythingIn(path))] : [path];
  });
  return (await Promise.all(each)).flat();
}

export async function sizeOfTree(folder: string): Promise<number> {
  const paths = await everythingIn(folder);
  const sizes = await Promise.all(paths.map(async (path) => (await quietly(fs.lstat(path)))?.size ?? 0));
  return sizes.reduce((sum, size) => sum + size, 0);
}

/**
 * When running as root, gives the files that an installer made to the owner of the user's folder. Skips links, since they
 * may point to files that should belong to root.
 */
export async function giveTreeToFolderOwner(folder: string, withContents = true): Promise<void> {
  if (process.geteuid?.() !== 0 || !(await quietly(fs.lstat(folder)))?.isDirectory()) return;
  const { uid, gid } = await fs.stat(dirname(folder));
  if (uid === 0) return;
  const contents = withContents ? await everythingIn(folder) : [];
  await Promise.all([folder, ...contents].map((path) => quietly(fs.lchown(path, uid, gid))));
}

/** Also changes the owner of the folder's parents, which the installer may have made too. */
export async function giveTreeUnder(top: string, names: readonly string[]): Promise<void> {
  for (let depth = 1; depth <= names.length; depth++)
    await giveTreeToFolderOwner(join(top, ...names.slice(0, depth)), depth === names.length);
}

/** Leaves out the archive's top folder. False when it is damaged, or a path or a link leads out of `folder`. */
export async function unpackTar(bytes: Uint8Array, folder: string): Promise<boolean> {
  const { extract } = await import('tar');
  // Wait for each write, or an error would be reported while files are still being created.
  const unpacking = extract({ cwd: folder, strip: 1, strict: true, preserveOwner: false, sync: true });
  try {
    await pipeline(Readable.from(piecesOf(bytes)), unpacking as unknown as NodeJS.WritableStream);
    return true;
  } catch (error) {
    if (/^(TAR|Z)_/.test(errorCode(error))) return false;
    throw error;
  }
}

function* piecesOf(bytes: Uint8Array): Generator<Uint8Array> {
  const size = 1 << 20;
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}
