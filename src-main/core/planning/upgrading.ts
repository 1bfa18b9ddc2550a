// Moves the entries that start a package to another version. An old install stays, for undo.

import { groupBy } from '../group-by.ts';
import { createCommandFinder } from '../host/find-command.ts';
import { appNameOf, type ReadHost } from '../host/host.ts';
import { staleFailure } from '../host/system-failure.ts';
import type { Entry } from '../inventory/entry.ts';
import { isLive } from '../inventory/entry-list.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { serverWithKeys } from '../inventory/stored-keys.ts';
import { type Failure, fail, type Outcome, succeed } from '../problem.ts';
import { findNode, findUv, type RuntimeSearch } from '../runtimes/find-runtime.ts';
import type { Installer, InstallStep } from '../runtimes/install-job.ts';
import { withOlderSdk } from '../runtimes/older-sdk.ts';
import { atVersion, type PackageRequest, packageRequestOf } from '../runtimes/package-request.ts';
import { packageStep } from '../runtimes/provision.ts';
import { runnerRequestOf } from '../runtimes/runner-cache.ts';
import { withoutWrapper } from '../servers/launcher.ts';
import type { StdioServer, Value } from '../servers/server.ts';
import { type Install, listInstalls } from '../store/installs.ts';
import { type ChangeSet, joinChangeSets } from './change-set.ts';
import { changesToPatch } from './editing.ts';
import type { Selection } from './switch-and-remove.ts';

/** An entry that starts an installed package. Bridges are excluded, since Patchbay chooses their version. */
type PackageEntry = Entry & { install: Install; server: StdioServer; original: StdioServer };

function isInstalled(entry: Entry): entry is PackageEntry {
  return entry.original?.transport === 'stdio';
}

/** A package whose version is fixed: by an install, or by the command that asks npx or uvx for it. */
export interface FixedPackage {
  entry: Entry;
  request: PackageRequest;
  version: string;
}

export function fixedPackageOf(entry: Entry): FixedPackage | undefined {
  const { server, install, file } = entry;
  if (!server || !isLive(file) || file.location.isManaged || (install && !isInstalled(entry))) return undefined;
  const request = runnerRequestOf(entry.original ?? server);
  const version = install?.version ?? request?.version;
  return request && version !== undefined ? { entry, request, version } : undefined;
}

export function notInstalled(host: ReadHost, name: string): Failure {
  const message = `No server named ${name} starts a package that ${appNameOf(host)} installed.`;
  return fail(
    'not-installed',
    message,
    'To update a bundle, open a newer one. To have an npx or uvx server installed, add it again with --install.',
  );
}

export async function runtimeSearchOf(host: ReadHost): Promise<RuntimeSearch> {
  return { host, finder: createCommandFinder(host), installs: await listInstalls(host), mayDownload: false };
}

export async function installerFor(search: RuntimeSearch, { runner }: PackageRequest): Promise<Outcome<Installer>> {
  const { installer, step } = runner === 'npx' ? await findNode(search, [], true) : await findUv(search);
  if (installer && step?.state !== 'declined') return succeed(installer);
  return fail(
    'command-not-found',
    `${step?.why} It is needed to look for a version.`,
    'Add the server again, and allow the download.',
  );
}

export interface Upgrade {
  version: string;
  /** The package that the version is of, where entries of one name start several. By default, the first installed. */
  package?: string;
  allowScripts?: boolean;
  /** Also gives a Python server version 1 of the SDK. */
  olderSdk?: boolean;
}

async function stepFor(
  search: RuntimeSearch,
  entry: PackageEntry,
  { version, allowScripts, olderSdk }: Upgrade,
): Promise<Outcome<InstallStep>> {
  const original = serverWithKeys(entry) as StdioServer;
  const server = (olderSdk && withOlderSdk(original, search.host.platform)) || original;
  // Never undefined, since the install was made from this command.
  const request = atVersion(packageRequestOf(server) as PackageRequest, version);
  const installer = await installerFor(search, request);
  if (!installer.ok) return installer;
  const step = await packageStep(
    search,
    { server, packages: 'install', allowScripts, inUse: [entry.install] },
    request,
  );
  return succeed({ ...step, installer: installer.value });
}

async function changesToUseInstall(
  host: ReadHost,
  inventory: Inventory,
  entry: PackageEntry,
  step: InstallStep,
): Promise<ChangeSet> {
  const { install, ref } = entry;
  const server = withoutWrapper(entry.server) as StdioServer;
  const moved = (word: Value): Value =>
    typeof word === 'string'
      ? word.replace(/(?<=installed[\\/])[^\\/]+/g, (id) => (id === install.id ? step.id : id))
      : word;
  const patch = { command: moved(server.command) as string, args: server.args.map(moved) };
  const command = step.job.kind === 'package' ? step.job.request.command : undefined;
  // Policy must be checked against the command that the new install replaces.
  const upgraded = { ...entry, install: { ...install, id: step.id, command } };
  const changeSet = await changesToPatch(host, inventory, upgraded, patch, false);
  return { ...changeSet, installs: [{ entry: ref, step }] };
}

async function changesToInstall(
  host: ReadHost,
  inventory: Inventory,
  entries: readonly [PackageEntry, ...PackageEntry[]],
  upgrade: Upgrade,
): Promise<ChangeSet> {
  const step = await stepFor(await runtimeSearchOf(host), entries[0], upgrade);
  if (!step.ok) return { unreached: [step.problem] };
  return joinChangeSets(
    await Promise.all(entries.map((entry) => changesToUseInstall(host, inventory, entry, step.value))),
  );
}

/** For an entry that names its version to npx or uvx. */
function changesToPin(
  host: ReadHost,
  inventory: Inventory,
  { entry, request }: FixedPackage,
  { version, olderSdk }: Upgrade,
): Promise<ChangeSet> {
  const { command } = atVersion(request, version);
  const at = command.findIndex((word, index) => word !== request.command[index]);
  const server = withoutWrapper(entry.server as StdioServer) as StdioServer;
  const args =
    at === -1 ? server.args : server.args.with(server.args.indexOf(request.command[at] ?? ''), command[at] ?? '');
  const cured = olderSdk ? withOlderSdk({ ...server, args }, host.platform) : undefined;
  return changesToPatch(host, inventory, entry, { args: cured?.args ?? args }, false);
}

export async function changesToUpgrade(
  host: ReadHost,
  inventory: Inventory,
  { name, agents }: Selection,
  upgrade: Upgrade,
): Promise<ChangeSet> {
  if (!/^\d[\w.+!-]*$/.test(upgrade.version))
    return { unreached: [fail('invalid-version', 'That is not a version.', 'Give one such as 1.2.3.').problem] };
  const fixed = inventory.servers
    .filter(({ ref }) => ref.name === name && agents.some(({ id }) => id === ref.agent))
    .flatMap((entry) => fixedPackageOf(entry) ?? []);
  // The version belongs to one package. Entries of the same name that start another package stay as they are.
  const meant = upgrade.package ?? (fixed.find(({ entry }) => entry.install) ?? fixed[0])?.request.name;
  const same = fixed.filter(({ request }) => request.name === meant);
  if (same.length === 0) return { unreached: [notInstalled(host, name).problem] };
  const installed = same.map(({ entry }) => entry).filter(isInstalled);
  const byInstall = [...groupBy(installed, ({ install }) => install.id).values()];
  // Beside an install, an entry that names its own version is meant to stay on it.
  const each =
    installed.length > 0
      ? byInstall.map((entries) => changesToInstall(host, inventory, entries, upgrade))
      : same.map((pinned) => changesToPin(host, inventory, pinned, upgrade));
  return joinChangeSets(await Promise.all(each));
}

/** An installed package is installed again in the same version, beside the old install. */
export async function changesForOlderSdk(host: ReadHost, inventory: Inventory, entry: Entry): Promise<ChangeSet> {
  if (isInstalled(entry))
    return changesToInstall(host, inventory, [entry], { version: entry.install.version, olderSdk: true });
  const cured = withOlderSdk(entry.server, host.platform);
  if (!cured) return { unreached: [staleFailure(entry.ref.path).problem] };
  return changesToPatch(host, inventory, entry, { args: cured.args }, false);
}
