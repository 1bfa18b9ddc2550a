// The check for known malware, which comes before anything in a plan runs a package's code.
import { showOnOneLine } from '../formats/invisible.ts';
import { groupBy } from '../group-by.ts';
import { originOf } from '../host/download.ts';
import { exists, type ReadHost, variable } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { withInstalls } from '../inventory/installed-entries.ts';
import { maskText } from '../masking/mask-text.ts';
import { installerVariables } from '../runtimes/provision.ts';
import { runnerRequestOf } from '../runtimes/runner-cache.ts';
import { packageOf } from '../servers/identity.ts';
import { listOf } from '../words.ts';
import { type CheckTarget, type Plan, type Preparation, privateDataOf, withPrivateData } from './step.ts';

export function osvAddressOf(host: ReadHost): { address: string; isUsersOwn: boolean } {
  const own = variable(host, 'PATCHBAY_OSV_URL');
  return { address: own || 'https://api.osv.dev', isUsersOwn: Boolean(own) };
}

/** The package that runs when the entry is tested: an earlier install, or what a runner fetches. */
function targetsOfEntry({ server, ref, install }: Entry): CheckTarget[] {
  if (server?.transport !== 'stdio') return [];
  const users = { servers: [ref.name], paths: [ref.path] };
  if (install && install.kind !== 'bundle') return [{ ...users, name: install.name, install }];
  const request = runnerRequestOf(server);
  if (request) return [{ ...users, name: request.name, runner: { request, env: installerVariables(server) } }];
  const fetched = packageOf(server);
  return fetched && fetched.kind !== 'image' ? [{ ...users, name: showOnOneLine(maskText(fetched.spec)) }] : [];
}

async function targetsOf(host: ReadHost, preparation: Preparation): Promise<CheckTarget[]> {
  const { state, paths } = preparation;
  const { work } = privateDataOf(preparation);
  if (work?.kind === 'install' && work.step.isReused && work.step.install)
    return [{ name: work.step.install.name, servers: work.names, paths, install: work.step.install }];
  if (state !== 'ready' || !work || work.kind === 'check' || work.kind === 'keychain') return [];
  if (work.kind === 'test') return (await withInstalls(host, work.entries)).flatMap(targetsOfEntry);
  if (work.kind === 'data') {
    // To take a server's data, npx installs the package into its cache. An install of ours has its own check.
    const { runner, folder } = work.move.to;
    const isFetched = runner !== undefined && folder.kind !== 'install' && !(await exists(host, folder.path));
    return isFetched ? [{ name: runner.request.name, servers: [work.move.name], paths, runner }] : [];
  }
  const { step, names: servers } = work;
  if (step.job.kind === 'package') return [{ name: step.job.request.name, servers, paths, step }];
  return step.job.kind === 'libraries' ? [{ name: showOnOneLine(step.job.bundle.name), servers, paths, step }] : [];
}

/** One target for all the entries that get the same packages. */
function withoutRepeats(targets: readonly CheckTarget[]): CheckTarget[] {
  const groups = groupBy(targets, ({ name, step, runner, install }) =>
    JSON.stringify([name, step?.id, runner, install?.id]),
  );
  return [...groups.values()].map((same) => ({
    ...same[0],
    servers: [...new Set(same.flatMap(({ servers }) => servers))],
    paths: [...new Set(same.flatMap(({ paths }) => paths))],
  }));
}

/** Puts the check after the runtimes, which it needs, and before the rest. A plan that runs no package gets none. */
export async function withCheck(host: ReadHost, plan: Plan, isWanted = true): Promise<Plan> {
  const targets = withoutRepeats((await Promise.all(plan.preparations.map((own) => targetsOf(host, own)))).flat());
  if (targets.length === 0) return plan;
  const origin = originOf(osvAddressOf(host).address);
  const names = [...new Set(targets.map(({ name }) => name))];
  const what = `${listOf(names)} and all that ${names.length === 1 ? 'it needs' : 'they need'}`;
  const check: Preparation = {
    id: 'check',
    kind: 'check',
    state: isWanted ? 'ready' : 'declined',
    title: 'Check for known malware',
    detail: `Asks OSV, a list of reported packages at ${origin}, about the exact versions of ${what}. No name from a private registry is sent.`,
    origin,
    paths: [...new Set(targets.flatMap(({ paths }) => paths))],
  };
  const preparations = [
    ...plan.preparations.filter(({ kind }) => kind === 'runtime'),
    withPrivateData(check, { work: { kind: 'check', targets } }),
    ...plan.preparations.filter(({ kind }) => kind !== 'runtime'),
  ];
  return { ...plan, preparations };
}
