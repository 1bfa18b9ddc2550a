import { constants, promises as fs, lstatSync, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import { errorCode, type FileInfo, type FileReader, type FileWriter, quietly } from './host.ts';

async function unlessMissing<T>(attempt: Promise<T>): Promise<T | undefined> {
  try {
    return await attempt;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCode(error))) return undefined;
    throw error;
  }
}

function infoOf(stats: Stats): FileInfo {
  const other = stats.isSymbolicLink() ? 'link' : 'other';
  const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : other;
  const { size, uid, gid } = stats;
  return { kind, size, uid, gid, mode: stats.mode & 0o7777, modifiedMs: stats.mtimeMs };
}

function infoIfAny(stats: Stats | undefined): FileInfo | undefined {
  return stats && infoOf(stats);
}

export function systemError(code: string): Error {
  return Object.assign(new Error(code), { code });
}

async function readRegular(
  path: string,
  read: (file: FileHandle, size: number) => Promise<Uint8Array>,
): Promise<Uint8Array> {
  // Without O_NONBLOCK, opening a pipe waits for a writer that may never come.
  const file = await fs.open(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw systemError('EFTYPE');
    return await read(file, stats.size);
  } finally {
    await file.close();
  }
}

function readAt(path: string, offset: number, length: number): Promise<Uint8Array | undefined> {
  const read = async (file: FileHandle): Promise<Uint8Array> => {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, offset);
    return buffer.subarray(0, bytesRead);
  };
  return unlessMissing(readRegular(path, read));
}

export const nodeReader: FileReader = {
  stat: (path) => unlessMissing(fs.stat(path).then(infoOf)),
  lstat: (path) => unlessMissing(fs.lstat(path).then(infoOf)),
  read: (path, maxBytes) =>
    unlessMissing(
      readRegular(path, (file, size) => (size > maxBytes ? Promise.reject(systemError('EFBIG')) : file.readFile())),
    ),
  readStart: (path, length) => readAt(path, 0, length),
  readAt,
  list: (path) => unlessMissing(fs.readdir(path)),
  realPath: (path) => unlessMissing(fs.realpath(path)),
  linkTarget: (path) => fs.readlink(path),
  canWrite: async (path) => (await quietly(fs.access(path, constants.W_OK).then(() => true))) ?? false,
};

async function atOnce<T>(look: () => T): Promise<T | undefined> {
  try {
    return look();
  } catch (error) {
    return unlessMissing(Promise.reject(error));
  }
}

/**
 * For a program with no window to keep answering. Most of the paths that are looked at do not exist, and
 * the asynchronous calls build an error for each.
 */
export const blockingReader: FileReader = {
  ...nodeReader,
  stat: (path) => atOnce(() => infoIfAny(statSync(path, { throwIfNoEntry: false }))),
  lstat: (path) => atOnce(() => infoIfAny(lstatSync(path, { throwIfNoEntry: false }))),
  list: (path) => atOnce(() => statSync(path, { throwIfNoEntry: false }) && readdirSync(path)),
  realPath: (path) => atOnce(() => realpathSync.native(path)),
};

/** What root makes in a user's folder must be that user's, or their own programs could not open it. */
async function giveToFolderOwner(path: string): Promise<void> {
  if (process.geteuid?.() !== 0) return;
  const { uid, gid } = await fs.stat(dirname(path));
  // Some disks have no owners to set.
  if (uid !== 0) await quietly(fs.lchown(path, uid, gid));
}

export const nodeWriter: FileWriter = {
  async create(path) {
    const file = await fs.open(path, 'wx', 0o600);
    await giveToFolderOwner(path);
    return {
      write: (bytes) => file.writeFile(bytes),
      async setOwner(uid, gid) {
        const stats = await file.stat();
        if (stats.uid !== uid || stats.gid !== gid) await file.chown(uid, gid);
      },
      setMode: (mode) => file.chmod(mode),
      flush: () => file.sync(),
      close: () => file.close(),
    };
  },
  createFolder: (path) => fs.mkdir(path, 0o700).then(() => giveToFolderOwner(path)),
  rename: (from, to) => fs.rename(from, to),
  hardLink: (from, to) => fs.link(from, to),
  remove: (path) => unlessMissing(fs.unlink(path)),
  removeEmptyFolder: (path) => unlessMissing(fs.rmdir(path)),
  async flushFolder(path) {
    // Windows and some network disks cannot flush a folder; the rename has happened all the same.
    const folder = await quietly(fs.open(path, 'r'));
    if (folder) await quietly(folder.sync().finally(() => folder.close()));
  },
};
