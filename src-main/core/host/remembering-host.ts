import { cached } from '../cached.ts';
import type { ReadHost } from './host.ts';

function remembering<A extends unknown[], R>(look: (...args: A) => Promise<R>): (...args: A) => Promise<R> {
  const answers = new Map<string, Promise<R>>();
  return (...args) => cached(answers, args.join('\0'), () => look(...args));
}

/** Asks the disk once about each path. It suits one reading of many projects, which all depend on the same few files. */
export function rememberingHost(host: ReadHost): ReadHost {
  const { stat, lstat, read, list, realPath } = host.files;
  const files = {
    ...host.files,
    stat: remembering(stat),
    lstat: remembering(lstat),
    read: remembering(read),
    list: remembering(list),
    realPath: remembering(realPath),
  };
  return { ...host, files };
}
