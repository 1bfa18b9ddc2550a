// From version 12, npm skips the install scripts of packages that nobody has allowed. Some servers do not start without.
import { isMap, scalarText, valueAt } from '../formats/data.ts';
import { showInvisible } from '../formats/invisible.ts';
import { type Environment, exists, pathsOf, quietly, type ReadHost, withVariables } from '../host/host.ts';
import type { Program } from '../host/windows-shim.ts';
import type { Problem } from '../problem.ts';
import { readStored } from '../store/state-files.ts';
import { firstFew, listOf } from '../words.ts';
import { readNpmSettings } from './npm-settings.ts';
import type { PackageRequest } from './package-request.ts';
import { runnerCacheOf } from './runner-cache.ts';

/** `unknown` is for an npm that is yet to be downloaded, or is behind a version manager's shim. */
export type ScriptRule = 'runs' | 'skips' | 'switched-off' | 'unknown';

const FIRST_NPM_THAT_SKIPS = 12;
const MOST_NAMED = 10;

/** Read from the package.json above npm's own script, which may be the first argument of Node.js. */
async function npmMajorOf(host: ReadHost, { file, args }: Program): Promise<number | undefined> {
  const { join } = pathsOf(host);
  const script = args.find((word) => /np[mx]-cli\.js$/.test(word)) ?? file;
  const real = (await quietly(host.files.realPath(script))) ?? script;
  // On Windows, npm's batch files are beside its node_modules.
  for (const folder of ['../..', '../node_modules/npm']) {
    const manifest = await readStored(host, join(real, folder, 'package.json'));
    if (valueAt(manifest, ['name']) === 'npm') return Number.parseInt(scalarText(valueAt(manifest, ['version'])), 10);
  }
  return undefined;
}

/** What this npm or npx does with install scripts. `env` has the server's own variables. */
export async function scriptRuleOf(
  host: ReadHost,
  npm: Program | undefined,
  { options }: PackageRequest,
  env: Environment,
): Promise<ScriptRule> {
  const setting = await readNpmSettings({ ...host, env: withVariables(host, env) });
  if (options.includes('--ignore-scripts') || setting('ignore-scripts') === 'true') return 'switched-off';
  if (setting('dangerously-allow-all-scripts') === 'true') return 'runs';
  const major = npm && (await npmMajorOf(host, npm));
  if (major === undefined) return 'unknown';
  return major < FIRST_NPM_THAT_SKIPS && setting('strict-allow-scripts') !== 'true' ? 'runs' : 'skips';
}

/** The packages that `npm install` says it has blocked, each as `name@version (event: command)`. */
export function skippedInOutput(printed: string): string[] {
  // npm 11 lists them in the same way, but runs them.
  const [, list = ''] = printed.split(/install scripts (?:blocked because they are )?not covered by allowScripts:/);
  return [...list.matchAll(/^npm (?:warn [\w-]+|error) {3}(\S+ \(.*)/gm)].map(([, line = '']) =>
    line.length > 150 ? `${line.slice(0, 150)}…)` : line,
  );
}

/** npx says nothing of what it skips, so this reads the lock file in its cache. */
export async function skippedByNpx(
  host: ReadHost,
  npx: Program & { env: Environment },
  request: PackageRequest,
): Promise<string[]> {
  if ((await scriptRuleOf(host, npx, request, npx.env)) !== 'skips') return [];
  const { join } = pathsOf(host);
  const folder = (await runnerCacheOf(host, request, npx.env))?.path ?? '';
  const packages = valueAt(await readStored(host, join(folder, 'package-lock.json')), ['packages']);
  const allowed = (await readNpmSettings({ ...host, env: npx.env }))('allow-scripts')?.split(/\s*,\s*/) ?? [];
  const each = Object.entries(isMap(packages) ? packages : {}).map(async ([path, locked]) => {
    const name = path.replace(/^.*node_modules\//, '');
    const exact = `${name}@${scalarText(valueAt(locked, ['version']))}`;
    const isSkipped = valueAt(locked, ['hasInstallScript']) && !allowed.includes(name) && !allowed.includes(exact);
    // The lock file also has optional packages for other systems.
    return isSkipped && (await exists(host, join(folder, path))) ? [exact] : [];
  });
  return (await Promise.all(each)).flat();
}

export function listScripts(skipped: readonly string[]): string {
  return showInvisible(listOf(firstFew(skipped, MOST_NAMED)));
}

/** `lead` is the sentence's start, up to “npm skipped”. */
export function scriptsSkipped(lead: string, skipped: readonly string[]): Problem {
  return {
    code: 'install-scripts-skipped',
    message: `${lead} npm skipped the install scripts of ${listScripts(skipped)}.`,
    hint: 'Such scripts run with all your rights. If you trust their publishers, set it up again and allow them. The command line takes --allow-scripts.',
  };
}
