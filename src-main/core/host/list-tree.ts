// Every file below a folder, without reading one.
import { type FileInfo, pathsOf, type ReadHost } from './host.ts';

/**
 * By name from the folder, with forward slashes. A link is listed and not followed. A folder that cannot be read
 * rejects, so that it is never taken for an empty one.
 */
export async function listTree(host: ReadHost, folder: string, leftOut: RegExp): Promise<Map<string, FileInfo>> {
  const { join } = pathsOf(host);
  const files = new Map<string, FileInfo>();
  async function visit(prefix: string): Promise<void> {
    const names = ((await host.files.list(join(folder, prefix))) ?? []).map((name) => prefix + name);
    const visits = names.map(async (name) => {
      const info = leftOut.test(name) ? undefined : await host.files.lstat(join(folder, name));
      if (info?.kind === 'folder') await visit(`${name}/`);
      else if (info && info.kind !== 'other') files.set(name, info);
    });
    await Promise.all(visits);
  }
  await visit('');
  return files;
}
