// What comes before a plan's files are written: downloads, installs and a test.
import { showInvisible } from '../formats/invisible.ts';
import { originOf } from '../host/download.ts';
import { type ReadHost, variable } from '../host/host.ts';
import { entryAt } from '../inventory/entry-ref.ts';
import type { InstallStep, PackageJob, PackageQuery } from '../runtimes/install-job.ts';
import { listScripts, type ScriptRule, scriptRuleOf } from '../runtimes/install-scripts.ts';
import { KEYRING_PACKAGE } from '../runtimes/keyring-addon.ts';
import { readNpmSettings } from '../runtimes/npm-settings.ts';
import { RUNTIME_NAMES, releaseFolders, UV_VERSION } from '../runtimes/official-builds.ts';
import type { NeededInstall } from './change-set.ts';
import { planTest } from './plan-test.ts';
import { plannedEntries } from './planned-entries.ts';
import { type Preparation, type Step, withPrivateData } from './step.ts';

type Description = Pick<Preparation, 'kind' | 'title' | 'detail' | 'origin'>;

/** The address that a package comes from, where it is not the installer's usual one. */
export async function registryOf(host: ReadHost, { request, env }: PackageQuery): Promise<string | undefined> {
  const machine = { ...host, env: { ...host.env, ...env } };
  const flagged = (flag: string): string | undefined =>
    request.options.findLast((option) => option.startsWith(`--${flag}=`))?.slice(flag.length + 3);
  if (request.runner === 'uvx')
    return (
      ['index', 'default-index', 'index-url'].map(flagged).find(Boolean) ??
      ['UV_INDEX', 'UV_DEFAULT_INDEX', 'UV_INDEX_URL'].map((name) => variable(machine, name)).find(Boolean)
    )?.replace(/^[\w-]+=/, '');
  const own = await readNpmSettings(machine);
  const setting = (key: string): string | undefined => flagged(key) ?? own(key);
  return setting(`${request.name.split('/')[0]}:registry`) ?? setting('registry');
}

/** Where a package comes from, as it is shown. */
export async function packageOrigin(host: ReadHost, job: PackageQuery): Promise<string> {
  const registry = await registryOf(host, job);
  if (registry !== undefined) return originOf(registry);
  return job.request.runner === 'npx' ? 'the npm registry' : 'the Python package index';
}

const SCRIPT_RULES: Record<ScriptRule, string> = {
  runs: 'Any install scripts of it and its dependencies are run.',
  skips: 'This npm skips install scripts that you have not allowed, and those are named afterwards.',
  'switched-off': 'No install script is run, since npm is set to ignore them.',
  unknown: 'An npm before version 12 runs any install scripts. A later one skips them, and those are named afterwards.',
};

async function describePackage(
  host: ReadHost,
  job: PackageJob,
  { install, installer }: InstallStep,
): Promise<Description> {
  const { name, version, runner } = job.request;
  const kind = job.isBridge ? 'bridge' : 'package';
  const what = job.isBridge ? `the bridge, ${name}` : name;
  if (install) {
    const lack = install.skippedScripts && `, without the install scripts of ${listScripts(install.skippedScripts)}`;
    return { kind, title: `Use ${what} ${install.version}`, detail: `It was installed earlier${lack ?? ''}.` };
  }
  const origin = await packageOrigin(host, job);
  const purpose = job.isBridge
    ? 'It relays between an agent and the server’s address.'
    : 'Once, so that it starts quickly and without a network.';
  const rule = runner === 'npx' ? await scriptRuleOf(host, installer?.program, job.request, job.env) : undefined;
  const isAllowed = job.allowScripts && rule !== undefined && rule !== 'switched-off';
  const more = rule
    ? SCRIPT_RULES[isAllowed ? 'runs' : rule]
    : 'If no Python here suits it, uv downloads one from github.com.';
  const title = `Install ${what}${version ? ` ${version}` : ''}${isAllowed ? ', with its install scripts' : ''}`;
  return { kind, title, detail: `${purpose} From ${origin}. ${more}`, origin };
}

function describeRuntime(host: ReadHost, kind: 'node' | 'uv' | 'python', { install, why }: InstallStep): Description {
  const name = kind === 'python' ? 'Python' : RUNTIME_NAMES[kind];
  if (install)
    return { kind: 'runtime', title: `Use ${name} ${install.version}`, detail: 'It was downloaded earlier.' };
  const origin = originOf(
    kind === 'python'
      ? (variable(host, 'UV_PYTHON_INSTALL_MIRROR') ?? 'https://github.com')
      : (releaseFolders(host, kind)[0] as string),
  );
  const what = {
    node: 'Its newest long-term release that runs here',
    uv: `Version ${UV_VERSION}`,
    python: 'The build that uv chooses',
  }[kind];
  return {
    kind: 'runtime',
    title: `Get ${name}`,
    detail: `${why} ${what}, from ${origin}, for your servers only.`,
    origin,
  };
}

async function describeKeyring(host: ReadHost): Promise<Description> {
  const origin = await packageOrigin(host, { request: KEYRING_PACKAGE, env: {} });
  const title = `Install ${KEYRING_PACKAGE.name} ${KEYRING_PACKAGE.version}`;
  const detail = `The launcher reaches Credential Manager through it. From ${origin}, and checked by its SHA-256.`;
  return { kind: 'runtime', title, detail, origin };
}

async function describeInstall(host: ReadHost, step: InstallStep): Promise<Description> {
  const { job, state } = step;
  if (job.kind === 'package') return describePackage(host, job, step);
  if (job.kind === 'keyring') return describeKeyring(host);
  if (job.kind === 'data')
    return {
      kind: 'folder',
      title: `${state === 'done' ? 'Use the' : 'Make a'} folder for the data of ${job.name}`,
      detail: 'It is kept when the plugin is updated.',
    };
  if (job.kind !== 'bundle' && job.kind !== 'libraries') return describeRuntime(host, job.kind, step);
  const { info } = job.bundle;
  const name = `${job.bundle.name} ${info?.version ?? ''}`.trim();
  if (job.kind === 'bundle' && !info)
    return {
      kind: 'folder',
      title: `${state === 'done' ? 'Use the copied' : 'Copy the'} files of ${name}`,
      detail: 'Your agents start the server from a folder of your own, which stays when this installer is gone.',
    };
  if (job.kind === 'bundle')
    return state === 'done'
      ? { kind: 'bundle', title: `Use ${name}`, detail: 'It was unpacked earlier.' }
      : {
          kind: 'bundle',
          title: `Unpack ${name}`,
          detail: `From ${info?.origin}. You can delete the bundle afterwards.`,
        };
  if (state === 'done')
    return { kind: 'package', title: `Use the libraries of ${name}`, detail: 'They were installed earlier.' };
  const detail = 'From the Python package index. If no Python here suits it, uv downloads one from github.com.';
  return { kind: 'package', title: `Install the libraries of ${name}`, detail, origin: 'the Python package index' };
}

/** The downloads, installs and test that the entries need. Declined ones are listed, to be allowed later. */
export async function planPreparations(
  host: ReadHost,
  steps: readonly Step[],
  needed: readonly NeededInstall[],
  test: boolean | undefined,
): Promise<Preparation[]> {
  const entries = steps.flatMap((step) => plannedEntries(step));
  const byId = new Map<string, { step: InstallStep; paths: string[]; names: string[] }>();
  for (const { entry, step } of needed) {
    if (step.state !== 'declined' && !entryAt(entries, entry)) continue;
    const id = `${step.job.kind} ${step.id}`;
    const { paths = [], names = [] } = byId.get(id) ?? {};
    byId.set(id, { step, paths: [...new Set([...paths, entry.path])], names: [...new Set([...names, entry.name])] });
  }
  const installs = [...byId].map(async ([id, { step, paths, names }]) => {
    const { title, detail, ...words } = await describeInstall(host, step);
    const shown = { title: showInvisible(title), detail: showInvisible(detail), ...words };
    return withPrivateData({ id, state: step.state, ...shown, paths }, { work: { kind: 'install', step, names } });
  });
  return [...(await Promise.all(installs)), ...(test === undefined ? [] : await planTest(host, steps, test))];
}
