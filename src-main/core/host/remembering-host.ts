import { cached } from '../cached.ts';
import type { ReadHost } from './host.ts';

const results = new WeakMap<ReadHost, Map<string, Promise<unknown>>>();

/** With a remembering host, work that does not depend on the project is done once for each key. */
export function once<R>(host: ReadHost, key: string, work: () => Promise<R>): Promise<R> {
  const known = results.get(host);
  return known ? (cached(known, key, work) as Promise<R>) : work();
}

function remembering<R>(look: (path: string) => Promise<R>): (path: string) => Promise<R> {
  const answers = new Map<string, Promise<R>>();
  return (path) => cached(answers, path, () => look(path));
}

/** Asks the disk once about each path. It suits one reading of many projects, which all depend on the same few files. */
export function rememberingHost(host: ReadHost): ReadHost {
  const { files } = host;
  const stat = remembering(files.stat);
  const contents = new Map<string, ReturnType<typeof files.read>>();

  /** Most paths are missing, which `stat` tells far more cheaply than the error of an `open`. */
  async function read(path: string, maxBytes: number): Promise<Uint8Array | undefined> {
    const info = await stat(path);
    if (info && (info.kind !== 'file' || info.size > maxBytes)) return files.read(path, maxBytes);
    return info && cached(contents, path, () => files.read(path, maxBytes));
  }
  const [lstat, list, realPath] = [remembering(files.lstat), remembering(files.list), remembering(files.realPath)];
  const own = { ...host, files: { ...files, stat, lstat, list, realPath, read } };
  results.set(own, new Map());
  return own;
}
