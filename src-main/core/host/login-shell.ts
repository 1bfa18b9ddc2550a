import { fail, type Outcome, succeed } from '../problem.ts';
import { searchPathOf } from './find-command.ts';
import { type Environment, pathsOf, type ReadHost, type RunLimits, variable } from './host.ts';

/** Start-up files can test this, to skip slow or interactive work. */
const SIGNAL_VARIABLE = 'PATCHBAY_RESOLVING_ENVIRONMENT';
const NOT_ADOPTED = new Set([SIGNAL_VARIABLE, 'HOME', 'PWD', 'OLDPWD', 'SHLVL', '_']);

// Without -i, zsh and bash skip the files where version managers are set up.
function flagsFor(shell: string): string[] {
  if (/^t?csh$/.test(shell)) return ['-ic'];
  return shell.startsWith('pwsh') ? ['-Login', '-Command'] : ['-i', '-l', '-c'];
}

/**
 * The environment that a terminal would have: the host's own, overlaid with what the login shell sets.
 * An app started by double-click has neither the user's PATH nor their overrides.
 */
export async function readLoginEnvironment(
  host: ReadHost,
  limits: RunLimits = { timeoutMs: 10_000 },
): Promise<Outcome<Environment>> {
  const shell = variable(host, 'SHELL');
  if (host.platform === 'win32' || shell === undefined) return succeed(host.env);

  // Start-up files print banners, so the output is framed by markers.
  const marker = `patchbay${Math.random().toString(36).slice(2)}`;
  const script = `/bin/sh -c 'printf ${marker}; /usr/bin/env -0; printf ${marker}'`;
  const args = [...flagsFor(pathsOf(host).basename(shell)), script];
  const env = { ...host.env, [SIGNAL_VARIABLE]: '1' };
  const result = await host.run({ file: shell, args, env, cwd: host.home }, limits);
  const frames = 'fault' in result ? [] : result.stdout.split(marker);
  const listing = frames.length >= 3 ? frames.at(-2) : undefined;
  if (!listing) {
    const what = 'fault' in result && result.fault === 'timed-out' ? 'took too long to start' : 'gave no answer';
    return fail(
      'login-shell-failed',
      `Your shell ${what}, so agents that only a terminal can find may be missing here.`,
      `Make its start-up files skip slow or interactive work when ${SIGNAL_VARIABLE} is set.`,
      { path: shell },
    );
  }
  const pairs = listing
    .split('\0')
    .map((line): [string, string] => [line.slice(0, Math.max(0, line.indexOf('='))), line.slice(line.indexOf('=') + 1)])
    .filter(([name]) => name !== '' && !NOT_ADOPTED.has(name));
  const merged = { ...host.env, ...Object.fromEntries(pairs) };
  const folders = new Set([...searchPathOf({ ...host, env: merged }), ...searchPathOf(host)]);
  return succeed({ ...merged, PATH: [...folders].join(':') });
}
