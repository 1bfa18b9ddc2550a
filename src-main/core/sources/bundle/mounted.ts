// Shows an archive as a folder, so that what reads a plugin's folder also reads its zip.

import { nameTreeOf } from '../../formats/links.ts';
import { contentOf, type ZipEntry } from '../../formats/zip.ts';
import { type FileInfo, type FileReader, isInside, pathsOf, type ReadHost } from '../../host/host.ts';
import { systemError } from '../../host/node-files.ts';

export function withArchiveAt(host: ReadHost, folder: string, entries: readonly ZipEntry[]): ReadHost {
  const { relative, join, sep } = pathsOf(host);
  const { resolve, files, folders } = nameTreeOf(entries);

  /** `inside` gets the name in the archive, with links followed. Any other path is the computer's own. */
  function either<Rest extends unknown[], Result>(
    outside: (path: string, ...rest: Rest) => Promise<Result | undefined>,
    inside: (name: string, ...rest: Rest) => Result | Promise<Result>,
  ): typeof outside {
    return async (path, ...rest) => {
      if (!isInside(host, folder, path)) return outside(path, ...rest);
      const name = resolve(relative(folder, path).replaceAll(sep, '/'));
      return name !== undefined && (files.has(name) || folders.has(name)) ? inside(name, ...rest) : undefined;
    };
  }
  function stat(name: string): FileInfo {
    const file = files.get(name);
    const mode = file?.isExecutable === false ? 0o644 : 0o755;
    return { kind: file ? 'file' : 'folder', size: file?.size ?? 0, mode, uid: 0, gid: 0, modifiedMs: 0 };
  }
  async function read(name: string, maxBytes: number): Promise<Uint8Array> {
    const file = files.get(name);
    if (!file || file.size > maxBytes) throw systemError(file ? 'EFBIG' : 'EFTYPE');
    const content = await contentOf(file);
    if (!content.ok) throw systemError('EIO');
    return content.value;
  }
  const mounted: FileReader = {
    ...host.files,
    stat: either(host.files.stat, stat),
    lstat: either(host.files.lstat, stat),
    read: either(host.files.read, read),
    list: either(host.files.list, (name) => [...(folders.get(name) ?? [])]),
    realPath: either(host.files.realPath, (name) => join(folder, name)),
  };
  return { ...host, files: mounted };
}
