// Makes npx download a package into its cache, as it would at the server's first start, so that data can be copied
// there.
import { type Host, withVariables } from '../../host/host.ts';
import type { ServerCode } from '../../inventory/code-folder.ts';
import { installerFor, runtimeSearchOf } from '../../planning/upgrading.ts';
import { npmCacheOf } from '../../runtimes/runner-cache.ts';
import { randomToken } from '../../store/owner.ts';
import { packageRun } from './install.ts';
import { runInstaller } from './installer.ts';
import { createStage, type InstallResult } from './stage.ts';

export async function fillNpxCache(
  host: Host,
  { request, env }: NonNullable<ServerCode['runner']>,
  work: string,
  signal?: AbortSignal,
): Promise<InstallResult<unknown>> {
  const installer = await installerFor(await runtimeSearchOf(host), request);
  if (!installer.ok) return installer;
  const cache = await npmCacheOf({ ...host, env: withVariables(host, env) });
  const job = { request, env: { ...env, npm_config_cache: cache } };
  const run = await packageRun(host, job, installer.value, await createStage(host, work, randomToken(6)), signal);
  const packages = [request.spec, ...request.extras].map((spec) => `--package=${spec}`);
  return runInstaller(host, run, ['exec', '--yes', ...request.options, ...packages, '--call', 'exit 0']);
}
