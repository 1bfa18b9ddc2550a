// A server's data: every file in the folder of its code that did not come with it, or has been changed since.

import type { FileInfo, ReadHost } from '../host/host.ts';
import { pathsOf } from '../host/host.ts';
import { listTree } from '../host/list-tree.ts';
import { RECEIPT_FILE, readInstall } from './installs.ts';
import type { ShippedFiles } from './shipped-files.ts';
import { environmentIn, hashOfFile, REPRODUCIBLE, readFileList, readPythonRecords, stampOf } from './shipped-files.ts';

/** Where a server's code runs from: one of our installs, or the cache of the runner that starts it. */
export interface CodeFolder {
  kind: 'install' | 'npx' | 'uvx';
  path: string;
}

export interface DataFile {
  /** The same in every version's folder. */
  name: string;
  path: string;
  info: FileInfo;
  /** Nothing says for sure that it did not come with the code. */
  isDoubtful: boolean;
}

export interface FolderContents {
  folder: CodeFolder;
  data: ReadonlyMap<string, DataFile>;
  /** Of any of its files, data or not. */
  infoOf(name: string): FileInfo | undefined;
  pathOf(name: string): string;
}

/** A changed file of this kind never replaces the one that another version came with. */
export const CODE_FILE =
  /\.([cm]?[jt]sx?|map|node|wasm|py[id]?|pth|so|dylib|dll|exe|sh|cmd|ps1)$|(^|\/)(\.?package(-lock)?\.json|manifest\.json|pyproject\.toml|\.bin\/[^/]+)$/;
const PACKAGE_DOCUMENT =
  /(^|\/)(readme|licen[cs]e|changelog|history|notice|authors|security|contributing)(\.(md|txt))?$/i;
/** No server writes these, so a late time on one means that the folder was copied without its times. */
const NEVER_REWRITTEN = /(^|\/)(package\.json|manifest\.json|start\.cjs)$/;
const NPX_OWN = /^package(-lock)?\.json$/;
/** What uv makes in an environment besides its packages. */
const ENVIRONMENT_TOOLING =
  /^((bin|Scripts|include)\/|(pyvenv\.cfg|CACHEDIR\.TAG|\.gitignore|\.lock|lib64)$)|\/_virtualenv\.\w+$/;
const PYTHON_FOLDER = /\blib\/python3\.\d+\w?(?=\/)/;
const ANY_PYTHON = 'lib/python3';
const LONGEST_INSTALL_MS = 6 * 60 * 60_000;
const CLOCK_SLACK_MS = 2000;

type Verdict = 'shipped' | 'data' | 'doubtful';
type Judge = (name: string, info: FileInfo) => Verdict | Promise<Verdict>;
type Tree = ReadonlyMap<string, FileInfo>;

function byList(host: ReadHost, folder: string, list: ShippedFiles): Judge {
  return async (name, info) => {
    const [stamp, hash] = (Object.hasOwn(list, name) && list[name]) || [];
    if (stamp === undefined) return 'data';
    if (stamp === stampOf(info)) return 'shipped';
    // The time alone may differ, as in a home that was copied.
    const isSameSize = stamp.startsWith(`${info.size} `);
    return isSameSize && hash === (await hashOfFile(host, pathsOf(host).join(folder, name), info)) ? 'shipped' : 'data';
  };
}

/** For a folder with no list. npm and our own unpacking give each file the time at which they wrote it. */
function byTime(tree: Tree, installedMs: number | undefined, isCopied: boolean): Judge {
  const isLate = ([name, { modifiedMs }]: [string, FileInfo]): boolean =>
    NEVER_REWRITTEN.test(name) && modifiedMs > (installedMs ?? 0) + CLOCK_SLACK_MS;
  const since = isCopied || [...tree].some(isLate) ? undefined : installedMs;
  return (name, { modifiedMs }) => {
    if (since !== undefined && modifiedMs > since) return 'data';
    if (since !== undefined && modifiedMs > since - LONGEST_INSTALL_MS) return 'shipped';
    return CODE_FILE.test(name) || PACKAGE_DOCUMENT.test(name) ? 'shipped' : 'doubtful';
  };
}

async function usualJudge(host: ReadHost, { kind, path }: CodeFolder, tree: Tree): Promise<Judge> {
  const { basename, join } = pathsOf(host);
  if (kind !== 'install') {
    // npm writes this file last, and then npx notes its packages in the folder's own package.json.
    const others = new Map([...tree].filter(([name]) => !NPX_OWN.test(name)));
    const judge = byTime(others, tree.get('node_modules/.package-lock.json')?.modifiedMs, false);
    return (name, info) => (NPX_OWN.test(name) ? 'shipped' : judge(name, info));
  }
  const [list, install] = await Promise.all([readFileList(host, path), readInstall(host, basename(path))]);
  if (list) return byList(host, path, list);
  // A plugin's data folder and a Python package's install come with nothing else.
  if (install?.kind === 'data' || install?.kind === 'pypi') return () => 'data';
  const installedMs = install && Date.parse(install.time) + 1;
  const receipt = await host.files.lstat(join(path, RECEIPT_FILE));
  return byTime(tree, installedMs, (receipt?.modifiedMs ?? 0) > (installedMs ?? 0) + CLOCK_SLACK_MS);
}

async function judgeFor(host: ReadHost, folder: CodeFolder, tree: Tree): Promise<Judge> {
  const usual = await usualJudge(host, folder, tree);
  const environment = environmentIn(tree);
  if (environment === undefined) return usual;
  const records = await readPythonRecords(host, folder.path, tree);
  const lastInstallMs = Math.max(
    ...[...tree].flatMap(([name, { modifiedMs }]) => (name.endsWith('.dist-info/RECORD') ? [modifiedMs] : [])),
  );
  return async (name, info) => {
    if (!name.startsWith(environment)) return usual(name, info);
    if (ENVIRONMENT_TOOLING.test(name.slice(environment.length)) || name.includes('.dist-info/')) return 'shipped';
    const known = records.get(name);
    if (!known) return records.has(name) ? 'shipped' : 'data';
    if (known.size === info.size && info.modifiedMs <= lastInstallMs) return 'shipped';
    return known.hash === (await hashOfFile(host, pathsOf(host).join(folder.path, name), info)) ? 'shipped' : 'data';
  };
}

/** Rejects when a part of the folder cannot be read. A folder that is not there is empty. */
export async function readContents(host: ReadHost, folder: CodeFolder): Promise<FolderContents> {
  const { join } = pathsOf(host);
  const tree = await listTree(host, folder.path, REPRODUCIBLE);
  const judge = await judgeFor(host, folder, tree);
  // uvx's cache is an environment itself, and two versions may have different Pythons.
  const prefix = folder.kind === 'uvx' ? 'env/' : '';
  const python = [...tree.keys()].map((own) => PYTHON_FOLDER.exec(own)?.[0]).find(Boolean) ?? ANY_PYTHON;
  const ownNameOf = (name: string): string =>
    (name.startsWith(prefix) ? name.slice(prefix.length) : name).replace(`${ANY_PYTHON}/`, `${python}/`);
  const data = new Map<string, DataFile>();
  for (const [own, info] of [...tree].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const verdict = await judge(own, info);
    const name = prefix + own.replace(PYTHON_FOLDER, ANY_PYTHON);
    if (verdict !== 'shipped')
      data.set(name, { name, path: join(folder.path, own), info, isDoubtful: verdict === 'doubtful' });
  }
  return {
    folder,
    data,
    infoOf: (name) => tree.get(ownNameOf(name)),
    pathOf: (name) => join(folder.path, ownNameOf(name)),
  };
}

export function lastWriteIn({ data }: FolderContents): number {
  return [...data.values()].reduce((latest, { info }) => Math.max(latest, info.modifiedMs), 0);
}
