// Tells the files that a server's code came with from those that it wrote.
import { valueAt } from '../formats/data.ts';
import { type FileInfo, pathsOf, type ReadHost } from '../host/host.ts';
import { RECEIPT_FILE, readInstall } from './installs.ts';
import type { ShippedFiles } from './shipped-files.ts';
import { environmentIn, hashOfFile, readFileList, readPythonRecords, stampOf } from './shipped-files.ts';
import { readStored } from './state-files.ts';

/** Where a server's code runs from: one of our installs, or the cache of the runner that starts it. */
export interface CodeFolder {
  kind: 'install' | 'npx' | 'uvx';
  path: string;
}

/** A changed file of this kind never replaces the one that another version came with. */
export const CODE_FILE =
  /\.([cm]?[jt]sx?|map|node|wasm|py[id]?|pth|so|dylib|dll|exe|sh|cmd|ps1)$|(^|\/)(\.?package(-lock)?\.json|manifest\.json|pyproject\.toml|\.bin\/[^/]+)$/;
const PACKAGE_DOCUMENT =
  /(^|\/)(readme|licen[cs]e|changelog|history|notice|authors|security|contributing)(\.(md|txt))?$/i;
/** No server writes these files, so a late time on one means that the folder was copied without its times. */
const NEVER_REWRITTEN = /(^|\/)(package\.json|manifest\.json|start\.cjs)$/;
const NPX_OWN = /^(node_modules\/\.)?package(-lock)?\.json$/;
const NPX_LOCK = 'node_modules/.package-lock.json';
/** What uv makes in an environment besides its packages. */
const ENVIRONMENT_TOOLING =
  /^((bin|Scripts|include)\/|(pyvenv\.cfg|CACHEDIR\.TAG|\.gitignore|\.lock|lib64)$)|\/_virtualenv\.\w+$/;
const LONGEST_INSTALL_MS = 6 * 60 * 60_000;
const CLOCK_SLACK_MS = 2000;

type FileOrigin = 'shipped' | 'data' | 'doubtful';
type Classifier = (name: string, info: FileInfo) => FileOrigin | Promise<FileOrigin>;
export type Tree = ReadonlyMap<string, FileInfo>;

function byList(host: ReadHost, folder: string, list: ShippedFiles): Classifier {
  return async (name, info) => {
    const [stamp, hash] = (Object.hasOwn(list, name) && list[name]) || [];
    if (stamp === undefined) return 'data';
    if (stamp === stampOf(info)) return 'shipped';
    // The time alone may differ, as in a home that was copied.
    const isSameSize = stamp.startsWith(`${info.size} `);
    return isSameSize && hash === (await hashOfFile(host, pathsOf(host).join(folder, name), info)) ? 'shipped' : 'data';
  };
}

/** For a folder with no list of shipped files. npm and our own unpacking date each file when they write it. */
function byTime(tree: Tree, installedMs: number | undefined, isCopied: boolean): Classifier {
  const isLate = ([name, { modifiedMs }]: [string, FileInfo]): boolean =>
    NEVER_REWRITTEN.test(name) && modifiedMs > (installedMs ?? 0) + CLOCK_SLACK_MS;
  const since = isCopied || [...tree].some(isLate) ? undefined : installedMs;
  return (name, { modifiedMs }) => {
    if (since !== undefined && modifiedMs > since) return 'data';
    if (since !== undefined && modifiedMs > since - LONGEST_INSTALL_MS) return 'shipped';
    return CODE_FILE.test(name) || PACKAGE_DOCUMENT.test(name) ? 'shipped' : 'doubtful';
  };
}

/**
 * npm unpacks the packages, links their commands, runs their install scripts, and writes its lock. It may write that
 * lock again at every start, so what is older than the lock can be data too.
 */
async function npxClassifier(host: ReadHost, folder: string, tree: Tree): Promise<Classifier> {
  const { join } = pathsOf(host);
  const [lock, asked] = await Promise.all(
    [NPX_LOCK, 'package.json'].map((name) => readStored(host, join(folder, name))),
  );
  const lockedMs = tree.get(NPX_LOCK)?.modifiedMs;
  const files = new Map([...tree].filter(([name]) => !NPX_OWN.test(name)));
  const unpackedMs = [...files].reduce(
    (latest, [name, { modifiedMs }]) =>
      /\/(\.bin\/[^/]+|package\.json)$/.test(name) ? Math.max(latest, modifiedMs) : latest,
    0,
  );
  const byLock = byTime(files, lockedMs, false);
  return async (name, info) => {
    if (NPX_OWN.test(name)) return 'shipped';
    const verdict = await byLock(name, info);
    if (verdict !== 'shipped' || info.modifiedMs <= unpackedMs || CODE_FILE.test(name)) return verdict;
    const [owner = '', ownerName = ''] = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(name) ?? [];
    if (valueAt(lock, ['packages', owner, 'hasInstallScript']) !== true) return 'data';
    // An install script may have built the file. In a library, nothing else could have written it.
    return valueAt(asked, ['dependencies', ownerName]) === undefined ? 'shipped' : 'doubtful';
  };
}

async function baseClassifier(host: ReadHost, { kind, path }: CodeFolder, tree: Tree): Promise<Classifier> {
  const { basename, join } = pathsOf(host);
  if (kind !== 'install') return npxClassifier(host, path, tree);
  const [list, install] = await Promise.all([readFileList(host, path), readInstall(host, basename(path))]);
  if (list) return byList(host, path, list);
  // A plugin's data folder ships no files, and a Python install ships none outside its environment.
  if (install?.kind === 'data' || install?.kind === 'pypi') return () => 'data';
  const installedMs = install && Date.parse(install.time) + 1;
  const receipt = await host.files.lstat(join(path, RECEIPT_FILE));
  return byTime(tree, installedMs, (receipt?.modifiedMs ?? 0) > (installedMs ?? 0) + CLOCK_SLACK_MS);
}

export async function classifierFor(host: ReadHost, folder: CodeFolder, tree: Tree): Promise<Classifier> {
  const usual = await baseClassifier(host, folder, tree);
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
