// Has npm resolve a package's tree into a lock file, which unpacks nothing and runs no script.
import { membersOf, scalarText, valueAt } from '../../formats/data.ts';
import { jsonIn, tryParseJson } from '../../formats/json-in-text.ts';
import { type Host, pathsOf, readText } from '../../host/host.ts';
import { succeed } from '../../problem.ts';
import type { PackageQuery } from '../../runtimes/install-job.ts';
import { type InstallerRun, MAX_LOCK_BYTES, runInstaller } from './installer.ts';
import { installArguments, LOCK_FLAGS, PROJECT_FLAGS, startNpmProject } from './npm.ts';
import { type PackageTree, type ReleaseFacts, sourceOf, type TreePackage } from './package-tree.ts';
import type { InstallResult } from './stage.ts';

const DEPENDENCY_FIELDS = ['dependencies', 'optionalDependencies', 'peerDependencies'];

/** `settings` are npm's own, from all its files, variables and flags. */
export function packagesInLock(lock: unknown, settings: unknown, job: PackageQuery): TreePackage[] {
  const locked = new Map(membersOf(valueAt(lock, ['packages'])));
  const field = (path: string, key: string): string => scalarText(valueAt(locked.get(path), [key]));
  const setting = (key: string): string => scalarText(valueAt(settings, [key]));
  // An alias has the folder of its own name, and the real one in `name`.
  const nameAt = (path: string): string => field(path, 'name') || path.replace(/^(.*\/)?node_modules\//, '');
  const specs = [...locked.values()].flatMap((own) =>
    DEPENDENCY_FIELDS.flatMap((key) => membersOf(valueAt(own, [key]))),
  );
  const askedFor = new Set(specs.map(([, spec]) => spec));

  function sourceAt(path: string): TreePackage['source'] {
    const parentEnd = path.lastIndexOf('/node_modules/');
    // A bundled package comes inside the tarball of the one above it.
    if (field(path, 'inBundle') && parentEnd > 0) return sourceAt(path.slice(0, parentEnd));
    const resolved = field(path, 'resolved');
    if (
      !path.startsWith('node_modules/') ||
      (askedFor.has(resolved) && resolved !== '') ||
      !/^(https?:|$)/.test(resolved)
    )
      return 'direct';
    const ofScope = setting(`${nameAt(path).split('/')[0]}:registry`);
    return ofScope ? sourceOf(ofScope, undefined) : sourceOf(setting('registry'), setting('registry'), job);
  }
  return [...locked.keys()]
    .filter((path) => path !== '' && !field(path, 'link'))
    .map((path) => ({ name: nameAt(path), version: field(path, 'version'), source: sourceAt(path) }));
}

export async function resolveNpmTree(
  host: Host,
  job: PackageQuery,
  given: InstallerRun,
): Promise<InstallResult<PackageTree>> {
  const { name, options } = job.request;
  const run = await startNpmProject(host, job, given);
  const flags = ['--package-lock-only', '--ignore-scripts', ...LOCK_FLAGS];
  const [resolved, settings] = await Promise.all([
    runInstaller(host, run, installArguments(job.request, flags)),
    runInstaller(host, run, ['config', 'list', '--json', ...options]),
  ]);
  if (!resolved.ok) return resolved;
  if (!settings.ok) return settings;
  // Where peer dependencies clash, npm's first lock can be one that `npm ci` refuses. Reading it again completes it.
  const completed = await runInstaller(host, run, ['install', ...PROJECT_FLAGS, ...flags, ...options]);
  if (!completed.ok) return completed;
  const text = (await readText(host, pathsOf(host).join(run.stage.folder, 'package-lock.json'), MAX_LOCK_BYTES)) ?? '';
  const lock = tryParseJson(text);
  const ownField = (key: string): string | undefined =>
    scalarText(valueAt(lock, ['packages', `node_modules/${name}`, key])) || undefined;
  const version = ownField('version');

  async function readFacts(signal: AbortSignal): Promise<ReleaseFacts> {
    const args = ['view', `${name}@${version}`, `time[${version}]`, '--json=false', ...options];
    const asked = await runInstaller(host, { ...run, signal }, args);
    const published = asked.ok ? /^\d{4}-\d\d-\d\dT\S+/m.exec(asked.value)?.[0] : undefined;
    return { deprecated: ownField('deprecated'), published };
  }
  return succeed({ packages: packagesInLock(lock, jsonIn(settings.value), job), version, lock: text, readFacts });
}
