// A server's data: every file in the folder of its code that did not come with it, or has been changed since.
import { posix } from 'node:path';
import { isMap, valueAt } from '../formats/data.ts';
import { type FileInfo, pathsOf, type ReadHost } from '../host/host.ts';
import { listTree } from '../host/list-tree.ts';
import { type CodeFolder, classifierFor } from './classify-files.ts';
import { REPRODUCIBLE } from './shipped-files.ts';
import { readStored } from './state-files.ts';

export interface DataFile {
  /** The file's relative path, which is the same in every version's folder. */
  name: string;
  path: string;
  info: FileInfo;
  /** The file may have come with the code. */
  isDoubtful: boolean;
}

export interface FolderContents {
  folder: CodeFolder;
  data: ReadonlyMap<string, DataFile>;
  /** The folder of the file that starts the server, as a prefix of file names. */
  programFolder?: string;
  hasCodeUnder(prefix: string): boolean;
  /** Looks up any file in the folder, data or not. */
  infoOf(name: string): FileInfo | undefined;
  pathOf(name: string): string;
}

const PYTHON_FOLDER = /\blib\/python3\.\d+\w?(?=\/)/;
const ANY_PYTHON = 'lib/python3';

/** The folder of the file that a bundle or an npm package starts with. */
async function programFolderIn(host: ReadHost, folder: string): Promise<string | undefined> {
  const read = async (name: string, ...at: string[]): Promise<unknown> =>
    valueAt(await readStored(host, pathsOf(host).join(folder, name)), at);
  const firstOf = (value: unknown): [string, unknown] | [] => (isMap(value) && Object.entries(value)[0]) || [];
  const [name] = firstOf(await read('package.json', 'dependencies'));
  const top = name === undefined ? 'bundle' : `node_modules/${name}`;
  const given = await (name === undefined
    ? read(`${top}/manifest.json`, 'server', 'entry_point')
    : read(`${top}/package.json`, 'bin'));
  const program = firstOf(given)[1] ?? given;
  return typeof program === 'string' ? `${posix.join(top, program, '..')}/` : undefined;
}

/** Rejects when a part of the folder cannot be read. A folder that is not there is empty. */
export async function readContents(host: ReadHost, folder: CodeFolder): Promise<FolderContents> {
  const { join } = pathsOf(host);
  const tree = await listTree(host, folder.path, REPRODUCIBLE);
  const classify = await classifierFor(host, folder, tree);
  // uvx's cache is an environment itself, and two versions may have different Pythons.
  const prefix = folder.kind === 'uvx' ? 'env/' : '';
  const python = [...tree.keys()].map((own) => PYTHON_FOLDER.exec(own)?.[0]).find(Boolean) ?? ANY_PYTHON;
  const ownNameOf = (name: string): string =>
    (name.startsWith(prefix) ? name.slice(prefix.length) : name).replace(`${ANY_PYTHON}/`, `${python}/`);
  const data = new Map<string, DataFile>();
  for (const [own, info] of [...tree].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const verdict = await classify(own, info);
    const name = prefix + own.replace(PYTHON_FOLDER, ANY_PYTHON);
    if (verdict !== 'shipped')
      data.set(name, { name, path: join(folder.path, own), info, isDoubtful: verdict === 'doubtful' });
  }
  return {
    folder,
    data,
    programFolder: await programFolderIn(host, folder.path),
    hasCodeUnder: (start) => [...tree.keys()].some((own) => own.startsWith(start) && !data.has(own)),
    infoOf: (name) => tree.get(ownNameOf(name)),
    pathOf: (name) => join(folder.path, ownNameOf(name)),
  };
}

export function lastWriteIn({ data }: FolderContents): number {
  return [...data.values()].reduce((latest, { info }) => Math.max(latest, info.modifiedMs), 0);
}

/**
 * `to`, with its files named as in `from`. A version that has moved its program, as from `build` to `dist`, looks for
 * its data beside the program.
 */
export function seenFrom(from: FolderContents, to: FolderContents): FolderContents {
  const [old, fresh] = [from.programFolder, to.programFolder];
  if (!old || !fresh || old === fresh || to.hasCodeUnder(old)) return to;
  const moved = (name: string, start: string, end: string): string =>
    name.startsWith(start) ? end + name.slice(start.length) : name;
  const files = [...to.data.values()].map((file) => ({ ...file, name: moved(file.name, fresh, old) }));
  return {
    ...to,
    programFolder: old,
    data: new Map(files.map((file) => [file.name, file])),
    infoOf: (name) => to.infoOf(moved(name, old, fresh)),
    pathOf: (name) => to.pathOf(moved(name, old, fresh)),
  };
}
