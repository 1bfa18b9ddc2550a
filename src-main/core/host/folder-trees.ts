// Whole folders on this computer's own disk. Only what is inside the data folder is ever given to these.
import fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { quietly } from './host.ts';

export function removeTree(folder: string): Promise<void> {
  return fs.rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

async function everythingIn(folder: string): Promise<string[]> {
  const entries = await fs.readdir(folder, { withFileTypes: true });
  const each = entries.map(async (entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? [path, ...(await everythingIn(path))] : [path];
  });
  return (await Promise.all(each)).flat();
}

export async function sizeOfTree(folder: string): Promise<number> {
  const paths = (await quietly(everythingIn(folder))) ?? [];
  const sizes = await Promise.all(paths.map(async (path) => (await quietly(fs.lstat(path)))?.size ?? 0));
  return sizes.reduce((sum, size) => sum + size, 0);
}

/** What root has had a program make in a user's folder must be that user's. */
export async function giveTreeToFolderOwner(folder: string): Promise<void> {
  if (process.geteuid?.() !== 0) return;
  const { uid, gid } = await fs.stat(dirname(folder));
  if (uid === 0) return;
  await Promise.all([folder, ...(await everythingIn(folder))].map((path) => quietly(fs.lchown(path, uid, gid))));
}

/** Leaves out the archive's top folder. The library refuses a path or a link that leads out of `folder`. */
export async function unpackTar(bytes: Uint8Array, folder: string): Promise<void> {
  const { extract } = await import('tar');
  // Without waiting for each write, a fault would be reported while files are still being made.
  const unpacking = extract({ cwd: folder, strip: 1, strict: true, preserveOwner: false, sync: true });
  await pipeline(Readable.from(piecesOf(bytes)), unpacking as unknown as NodeJS.WritableStream);
}

function* piecesOf(bytes: Uint8Array): Generator<Uint8Array> {
  const size = 1 << 20;
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}
