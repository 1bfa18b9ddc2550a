// Has uv resolve a package's or a bundle's tree. To learn what a package without a wheel needs, uv builds it, which
// runs its code. So building is off, and is allowed for one release at a time, once that release has been checked.
import { parse as parseToml } from 'smol-toml';
import { scalarText, valueAt } from '../../formats/data.ts';
import { type Host, pathsOf, readText } from '../../host/host.ts';
import { fail, succeed } from '../../problem.ts';
import type { PackageQuery } from '../../runtimes/install-job.ts';
import { environmentIn } from '../../runtimes/install-layout.ts';
import { atVersion } from '../../runtimes/package-request.ts';
import type { Bundle } from '../../servers/bundle.ts';
import { normalizePythonName } from '../../servers/parse-command.ts';
import { type InstallerRun, MAX_LOCK_BYTES, runInstaller } from './installer.ts';
import { type PackageTree, sourceOf, type TreePackage } from './package-tree.ts';
import { readPythonFacts } from './python-facts.ts';
import type { InstallResult } from './stage.ts';
import { unzip } from './unzip.ts';
import { withEnvironment, writeRequirements } from './uv.ts';

type Resolved = InstallResult<PackageTree>;

/** Whether uv may build this release. */
export type MayBuild = (release: TreePackage) => Promise<boolean>;

interface Compiled extends PackageTree {
  packages: (TreePackage & { index?: string })[];
  defaultIndex?: string;
}

/** The package, and perhaps the range, that uv found only as source code. */
const WITHOUT_WHEEL = [
  /([\w.-]+(?:[=<>!]\S+)?)\s+ha(?:s|ve)\s+no\s+usable\s+wheels/,
  /Wheels are required for `(.+?)`/,
];
const NEEDS_BUILD = /no\s+usable\s+wheels|building\s+(from\s+)?source.*\sdisabled/is;

const NOT_WITHOUT_BUILD = fail(
  'not-checked',
  'Its versions cannot be worked out without running its code.',
  'It can be installed without the check.',
);

/** `flags` have the Python to resolve for. */
async function compile(
  host: Host,
  run: InstallerRun,
  specs: readonly string[],
  flags: readonly string[],
  job?: PackageQuery,
): Promise<InstallResult<Compiled>> {
  const input = await writeRequirements(host, run.stage, specs.join('\n'));
  const output = `${input}.out`;
  const format = ['--no-header', '--no-annotate', '--emit-index-url', '--emit-index-annotation', '-o', output];
  const done = await runInstaller(host, run, [
    'pip',
    'compile',
    ...format,
    ...flags,
    ...(job?.request.options ?? []),
    input,
  ]);
  if (!done.ok) return done;
  const text = (await readText(host, output, MAX_LOCK_BYTES)) ?? '';
  const defaultIndex = /^--index-url (\S+)/m.exec(text)?.[1];
  // Each requirement starts a line, and its index follows in an indented comment.
  const packages = text.split(/^(?=\w)/m).flatMap((block): Compiled['packages'] => {
    const [, name, version = ''] = /^(\w[\w.-]*)(?:\[.*?\])?(?:==([^\s;]+))?/.exec(block) ?? [];
    const index = /# from (\S+)/.exec(block)?.[1];
    const source = index && version ? sourceOf(index, defaultIndex, job) : 'direct';
    return name ? [{ name: normalizePythonName(name), version, source, index }] : [];
  });
  return succeed({ packages, defaultIndex, lock: text.replace(/^--(extra-)?index-url .*/gm, '') });
}

/**
 * `resolve` gets the releases that it may build, and `lookUp` finds a release without looking at what it needs. After a
 * refusal, the tree holds just the release that was refused.
 */
async function withCheckedBuilds(
  resolve: (built: readonly TreePackage[]) => Promise<Resolved>,
  lookUp: (spec: string) => Promise<Resolved>,
  mayBuild: MayBuild,
): Promise<Resolved> {
  const built: TreePackage[] = [];
  for (;;) {
    const resolved = await resolve(built);
    if (resolved.ok) return resolved;
    const printed = resolved.printed ?? '';
    if (!NEEDS_BUILD.test(printed)) return resolved;
    const spec = WITHOUT_WHEEL.map((pattern) => pattern.exec(printed)?.[1]).find(Boolean);
    const found = spec === undefined ? undefined : await lookUp(spec);
    const release = found?.ok ? found.value.packages[0] : undefined;
    if (!release || built.some(({ name }) => name === release.name)) return NOT_WITHOUT_BUILD;
    if (!(await mayBuild(release))) return succeed({ packages: [release], lock: '' });
    built.push(release);
  }
}

/** `noBinary` is the command's own spelling of that flag. */
function buildFlags(built: readonly TreePackage[], noBinary: string): string[] {
  return built.flatMap(({ name, version }) => [noBinary, name, '--upgrade-package', `${name}==${version}`]);
}

export async function resolvePythonTree(
  host: Host,
  job: PackageQuery,
  run: InstallerRun,
  mayBuild: MayBuild,
): Promise<Resolved> {
  const { request } = job;
  const python = ['--python', environmentIn(host, run.stage.folder)];
  const ownIn = ({ packages }: Compiled): Compiled['packages'][number] | undefined =>
    packages.find(({ name }) => name === normalizePythonName(request.name));
  const lookUp = (spec: string): Promise<InstallResult<Compiled>> =>
    compile(host, run, [spec], [...python, '--no-deps'], job);

  async function resolve(spec: string, built: readonly TreePackage[]): Promise<Resolved> {
    const flags = [...python, '--only-binary', ':all:', ...buildFlags(built, '--no-binary')];
    const compiled = await compile(host, run, [spec, ...request.extras], flags, job);
    if (!compiled.ok) return compiled;
    const own = ownIn(compiled.value);
    const readFacts: PackageTree['readFacts'] = own && ((signal) => readPythonFacts(host, own, signal));
    return succeed({ ...compiled.value, version: own?.version, readFacts });
  }
  const resolveSpec = (spec: string): Promise<Resolved> =>
    withCheckedBuilds((built) => resolve(spec, built), lookUp, mayBuild);

  return withEnvironment(host, run, request, async () => {
    const [tree, found] = await Promise.all([resolveSpec(request.spec), lookUp(request.spec)]);
    const newest = found.ok ? ownIn(found.value)?.version : undefined;
    if (!tree.ok || !tree.value.version || !newest || newest === tree.value.version) return tree;
    // With building off, uv passes over a newest release that has no wheel, which uvx would take.
    const atNewest = await resolveSpec(atVersion(request, newest).spec);
    return atNewest.ok ? atNewest : tree;
  });
}

/** Locks a copy of the bundle's project, so that a stop leaves nothing unpacked. uv keeps to a lock that it came with. */
export async function resolveLibraries(
  host: Host,
  bundle: Bundle,
  run: InstallerRun,
  mayBuild: MayBuild,
): Promise<Resolved> {
  const { join } = pathsOf(host);
  const project = join(run.stage.scratch, 'project');
  const unpacked = await unzip(host, bundle.entries, project, { signal: run.signal, onProgress: () => undefined });
  if (!unpacked.ok) return unpacked;

  async function resolve(built: readonly TreePackage[]): Promise<Resolved> {
    const flags = ['--directory', project, '--no-build', ...buildFlags(built, '--no-binary-package')];
    const locked = await runInstaller(host, run, ['lock', ...flags]);
    if (!locked.ok) return locked;
    // Asked outside the project, since an index that the bundle names is not the user's default.
    const usual = await compile(host, run, [], []);
    const lock = (await readText(host, join(project, 'uv.lock'), MAX_LOCK_BYTES)) ?? '';
    const packages = [parseToml(lock).package ?? []].flat().flatMap((own): TreePackage[] => {
      const field = (...path: string[]): string => scalarText(valueAt(own, path));
      if (field('source', 'virtual') || field('source', 'editable')) return [];
      const index = field('source', 'registry');
      const source = index ? sourceOf(index, usual.ok ? usual.value.defaultIndex : undefined) : 'direct';
      return [{ name: field('name'), version: field('version'), source }];
    });
    return succeed({ packages, lock });
  }
  return withCheckedBuilds(resolve, (spec) => compile(host, run, [spec], ['--no-deps']), mayBuild);
}
