// Notes every path that a reading looks at, and can tell later which of them have changed.
//
// It compares `stat` results and holds no system watcher. So a file that does not exist yet, is replaced by a rename,
// is a link or is on a network disk needs no special case, no folder is kept open, and there is nothing to release.
import { cached, quietly, type ReadHost } from '../../core/operations/index.ts';

export interface FileWatch {
  /** Read through this. */
  host: ReadHost;
  changedPaths(): Promise<string[]>;
}

export function watchReads(host: ReadHost): FileWatch {
  const { files } = host;
  /** Each path with what `stat` said of it at the first look. */
  const looks = new Map<string, { path: string; isListed: boolean; stamp: Promise<string> }>();

  async function stampOf(path: string, isListed: boolean, stat = files.stat(path)): Promise<string> {
    const info = await quietly(stat);
    // A folder's time changes with every file that is made in it, which matters only if it was listed.
    const content = info?.kind === 'file' || isListed ? [info?.size, info?.modifiedMs] : [];
    return [info?.kind, info?.mode, ...content].join();
  }

  /** The stamp is taken first, so that a change during the reading counts as one. */
  function noting<A extends unknown[], R>(
    look: (path: string, ...rest: A) => Promise<R>,
    isListed = false,
  ): (path: string, ...rest: A) => Promise<R> {
    return async (path, ...rest) => {
      await cached(looks, `${isListed} ${path}`, () => ({ path, isListed, stamp: stampOf(path, isListed) })).stamp;
      return look(path, ...rest);
    };
  }

  const watched = {
    ...files,
    // Most looks are of this kind, and each is its own stamp.
    stat(path: string) {
      const stat = files.stat(path);
      cached(looks, `false ${path}`, () => ({ path, isListed: false, stamp: stampOf(path, false, stat) }));
      return stat;
    },
    lstat: noting(files.lstat),
    read: noting(files.read),
    readStart: noting(files.readStart),
    list: noting(files.list, true),
  };
  return {
    host: { ...host, files: watched },
    async changedPaths() {
      const changed = [...looks.values()].map(async ({ path, isListed, stamp }) =>
        (await stamp) === (await stampOf(path, isListed)) ? [] : [path],
      );
      return (await Promise.all(changed)).flat();
    },
  };
}
