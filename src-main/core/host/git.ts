// Read from git's own files, since git may not be installed, and a stranger's repository can make it run commands.
import { pathsOf, quietly, type ReadHost, readText } from './host.ts';
import { resolvePath } from './path-template.ts';

const MAX_TEXT_BYTES = 1 << 20;
const MAX_INDEX_BYTES = 256 << 20;

interface Repository {
  /** The folder that is checked out. */
  top: string;
  /** The folder with the index. */
  own: string;
  /** The folder with the config, which a worktree shares with its main repository. */
  common: string;
}

async function read(host: ReadHost, ...path: string[]): Promise<string | undefined> {
  return (await quietly(readText(host, pathsOf(host).join(...path), MAX_TEXT_BYTES)))?.trim();
}

async function repositoryOf(host: ReadHost, folder: string): Promise<Repository | undefined> {
  const { dirname, join, resolve } = pathsOf(host);
  const info = await quietly(host.files.stat(join(folder, '.git')));
  if (!info) return dirname(folder) === folder ? undefined : repositoryOf(host, dirname(folder));
  // The `.git` of a worktree or a submodule is a file that leads to the real one.
  const link = info.kind === 'folder' ? undefined : await read(host, folder, '.git');
  const own = resolve(folder, link?.match(/^gitdir: (.+)$/)?.[1] ?? '.git');
  const common = link === undefined ? undefined : await read(host, own, 'commondir');
  return { top: folder, own, common: resolve(own, common ?? '.') };
}

/** The top folder of the repository that a folder is in. For a worktree, that of its main one. */
export async function repositoryRoot(host: ReadHost, folder: string): Promise<string | undefined> {
  const { basename, dirname } = pathsOf(host);
  const repository = await repositoryOf(host, folder);
  if (!repository || repository.own === repository.common) return repository?.top;
  return basename(repository.common) === '.git' ? dirname(repository.common) : repository.common;
}

/** An index that cannot be searched, such as one of version 4 with its shortened names, counts as having the file. */
async function isTracked(host: ReadHost, { own }: Repository, name: string): Promise<boolean> {
  const { join } = pathsOf(host);
  const parts = ((await quietly(host.files.list(own))) ?? []).filter((part) => /^(index$|sharedindex\.)/.test(part));
  const wanted = Buffer.from(`${name}\0`);
  for (const part of parts) {
    const bytes = await quietly(host.files.read(join(own, part), MAX_INDEX_BYTES));
    if (!bytes || (bytes[7] ?? 0) > 3) return true;
    const index = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    // In the index, a path comes right after its length, or after the zero that ends its extended flags.
    for (let at = index.indexOf(wanted); at !== -1; at = index.indexOf(wanted, at + 1))
      if ([(wanted.length - 1) & 0xff, 0].includes(index[at - 1] ?? -1)) return true;
  }
  return false;
}

async function globalIgnores(host: ReadHost, { common }: Repository): Promise<string | undefined> {
  const folder = resolvePath(host, '{config}/git')?.path ?? host.home;
  const settings = await Promise.all([
    read(host, common, 'config'),
    read(host, host.home, '.gitconfig'),
    read(host, folder, 'config'),
  ]);
  const named = /^\s*excludesfile\s*=\s*"?([^"\r\n]+)/im.exec(settings.join('\n'))?.[1];
  const path = named?.trim().replace(/^~/, () => host.home);
  return path === undefined ? read(host, folder, 'ignore') : read(host, path);
}

/** The rule nearest to a file wins, but nothing brings a file back from a folder that is ignored. */
async function isIgnored(host: ReadHost, repository: Repository, name: string): Promise<boolean> {
  const { default: ignore } = await import('ignore');
  const rulesOf = (...texts: (string | undefined)[]): ReturnType<typeof ignore> =>
    ignore({ ignorecase: false }).add(texts.join('\n'));
  const { top, common } = repository;
  const steps = name.split('/');
  const layers = [
    { depth: 0, rules: rulesOf(await globalIgnores(host, repository), await read(host, common, 'info', 'exclude')) },
  ];
  for (let end = 1; end <= steps.length; end++) {
    layers.push({ depth: end - 1, rules: rulesOf(await read(host, top, ...steps.slice(0, end - 1), '.gitignore')) });
    const verdicts = layers.map(({ depth, rules }) => {
      // The parent folders are already known not to be ignored, so this file's rules must not exclude them.
      const way = steps.slice(depth, end - 1).map((_, index) => `!/${'*/'.repeat(index + 1)}`);
      return rulesOf()
        .add(rules)
        .add(way)
        .test(steps.slice(depth, end).join('/') + (end < steps.length ? '/' : ''));
    });
    if (verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored) return true;
  }
  return false;
}

/** Whether anything has been committed, added or ignored otherwise since then. */
export async function gitChangedSince(host: ReadHost, path: string, sinceMs: number): Promise<boolean> {
  const { dirname, join, relative, sep } = pathsOf(host);
  const repository = await repositoryOf(host, dirname(path));
  if (!repository) return false;
  const { top, own, common } = repository;
  const steps = relative(top, path).split(sep);
  const files = [
    join(own, 'index'),
    join(own, 'HEAD'),
    join(common, 'info', 'exclude'),
    ...steps.map((_, depth) => join(top, ...steps.slice(0, depth), '.gitignore')),
  ];
  const infos = await Promise.all(files.map((file) => quietly(host.files.stat(file))));
  return infos.some((info) => info !== undefined && info.modifiedMs >= sinceMs);
}

/**
 * Whether the file would be in the next commit of everything. Without `countsUntracked`, only if it is tracked already,
 * as suits a home that is itself a repository of a few chosen files.
 */
export async function gitTakes(host: ReadHost, path: string, countsUntracked: boolean): Promise<boolean> {
  const { dirname, relative, sep } = pathsOf(host);
  const repository = await repositoryOf(host, dirname(path));
  if (!repository) return false;
  const name = relative(repository.top, path).replaceAll(sep, '/');
  return (await isTracked(host, repository, name)) || (countsUntracked && !(await isIgnored(host, repository, name)));
}
