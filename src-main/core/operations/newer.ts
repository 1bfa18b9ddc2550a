// Which version each server's package is at, and whether its registry has a newer one.

import pLimit from 'p-limit';
import isGreater from 'semver/functions/gt.js';
import validVersion from 'semver/functions/valid.js';
import { packageRun } from '../applying/install/install.ts';
import { newestNpmVersion } from '../applying/install/npm.ts';
import { createStage, withWorkFolder } from '../applying/install/stage.ts';
import { newestPythonVersion } from '../applying/install/uv.ts';
import { showInvisible } from '../formats/invisible.ts';
import { groupBy } from '../group-by.ts';
import { dataFolder } from '../host/data-folder.ts';
import { CANCELLED } from '../host/download.ts';
import type { Host, ReadHost } from '../host/host.ts';
import { systemFailure } from '../host/system-failure.ts';
import type { Entry } from '../inventory/entry.ts';
import { isLive } from '../inventory/entry-list.ts';
import { type InventoryOptions, takeInventory } from '../inventory/inventory.ts';
import { serverWithKeys } from '../inventory/stored-keys.ts';
import { maskText } from '../masking/mask-text.ts';
import { packageOrigin } from '../planning/preparations.ts';
import {
  type FixedPackage,
  fixedPackageOf,
  installerFor,
  notInstalled,
  runtimeSearchOf,
} from '../planning/upgrading.ts';
import { fail, type Outcome, type Problem, succeed } from '../problem.ts';
import type { PackageQuery } from '../runtimes/install-job.ts';
import { installerVariables } from '../runtimes/provision.ts';
import { unpinnedPackageOf } from '../runtimes/unpinned.ts';
import type { StdioServer } from '../servers/server.ts';

/** The entries of one server that get one package in one way. */
export interface PackageVersion {
  /** The server's name. */
  name: string;
  /** The package or image. */
  package: string;
  /**
   * `installed`: by Patchbay. `pinned`: the command names one version. `unpinned`: it names none, a tag such as
   * `latest`, or a range, so any start may bring other code.
   */
  kind: 'installed' | 'pinned' | 'unpinned';
  agents: string[];
  /** The oldest version that an entry starts. Absent when it is unpinned. */
  version?: string;
  /** Where a newer version is looked for. */
  origin?: string;
  /** Set once the registry has answered. */
  newest?: string;
  /** `newest`, when that is newer than `version`. */
  newer?: string;
  /** Why the registry gave no answer. */
  problem?: Problem;
}

/** What registries have answered, by the question. */
export type KnownVersions = Map<string, Outcome<string>>;

export interface VersionOptions extends InventoryOptions {
  /** Only the server of this name. */
  name?: string;
  /** Has earlier answers, and gets the new ones. */
  known?: KnownVersions;
  signal?: AbortSignal;
}

interface Row extends Pick<PackageVersion, 'name' | 'package' | 'kind' | 'agents'> {
  /** The entry with the oldest version. */
  oldest?: FixedPackage;
}

const LOOKUPS_AT_ONCE = 4;

/** Python's versions are not all semantic ones, so those are compared number by number. */
function isNewer(version: string, than: string): boolean {
  if (validVersion(version) && validVersion(than)) return isGreater(version, than);
  return version.localeCompare(than, 'en', { numeric: true }) > 0;
}

function rowOf(entry: Entry): Row[] {
  const about = { name: entry.ref.name, agents: [entry.ref.agent] };
  const oldest = fixedPackageOf(entry);
  if (oldest) return [{ ...about, package: oldest.request.name, kind: entry.install ? 'installed' : 'pinned', oldest }];
  const { server, file, install } = entry;
  const unpinned = server && isLive(file) && !file.location.isManaged && !install && unpinnedPackageOf(server);
  return unpinned ? [{ ...about, package: showInvisible(maskText(unpinned)), kind: 'unpinned' }] : [];
}

async function readRows(host: ReadHost, { name, definitions, agents, project }: VersionOptions): Promise<Row[]> {
  const { servers } = await takeInventory(host, { definitions, agents, project, readsKeys: true });
  const each = servers.filter(({ ref }) => ref.name === (name ?? ref.name)).flatMap(rowOf);
  const groups = groupBy(each, (row) => JSON.stringify([row.name, row.kind, row.package]));
  return [...groups]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([, rows]) => ({
      ...rows.reduce((a, b) => (isNewer(a.oldest?.version ?? '', b.oldest?.version ?? '') ? b : a)),
      agents: [...new Set(rows.flatMap((row) => row.agents))],
    }));
}

function jobOf({ entry, request }: FixedPackage): PackageQuery {
  return { request, env: installerVariables(serverWithKeys(entry) as StdioServer) };
}

function questionOf(fixed: FixedPackage): string {
  const { request, env } = jobOf(fixed);
  return JSON.stringify([request.runner, request.version ? request.name : request.spec, request.options, env]);
}

async function describe(host: ReadHost, { oldest, ...row }: Row, known?: KnownVersions): Promise<PackageVersion> {
  if (!oldest) return row;
  const { version } = oldest;
  const asked = { ...row, version, origin: await packageOrigin(host, jobOf(oldest)) };
  const answer = known?.get(questionOf(oldest));
  if (!answer?.ok) return { ...asked, problem: answer?.problem };
  return { ...asked, newest: answer.value, newer: isNewer(answer.value, version) ? answer.value : undefined };
}

async function askRegistry(host: Host, fixed: FixedPackage, signal?: AbortSignal): Promise<Outcome<string>> {
  const { entry, request } = fixed;
  const installer = await installerFor(await runtimeSearchOf(host), request);
  if (!installer.ok) return installer;
  const newest = await withWorkFolder(host, async (work) => {
    const own = await packageRun(host, jobOf(fixed), installer.value, await createStage(host, work, 'newer'), signal);
    const run = { ...own, failure: `The newest version of ${request.name} could not be looked up` };
    return request.runner === 'npx'
      ? newestNpmVersion(host, request, run)
      : newestPythonVersion(host, entry.install?.folder, request, run);
  }).catch((error) => systemFailure(error, `Nothing could be written in ${dataFolder(host)}`, dataFolder(host)));
  if (!newest.ok) return { ok: false, problem: newest.problem };
  return newest.value === undefined
    ? fail('download-failed', `The registry names no version of ${request.name}.`, 'Try again later.')
    : succeed(newest.value);
}

/** Asks no registry. */
export async function listVersions(host: ReadHost, options: VersionOptions = {}): Promise<PackageVersion[]> {
  return Promise.all((await readRows(host, options)).map((row) => describe(host, row, options.known)));
}

/** Asks the registry of each installed or pinned package. One that does not answer stops no other. */
export async function checkVersions(host: Host, options: VersionOptions = {}): Promise<PackageVersion[]> {
  const { signal, known = new Map() } = options;
  const rows = await readRows(host, options);
  const questions = groupBy(
    rows.flatMap(({ oldest }) => oldest ?? []),
    questionOf,
  );
  await pLimit(LOOKUPS_AT_ONCE).map(questions, async ([question, [fixed]]) => {
    const answer = signal?.aborted ? undefined : await askRegistry(host, fixed, signal);
    if (answer && !signal?.aborted) known.set(question, answer);
  });
  return Promise.all(rows.map((row) => describe(host, row, known)));
}

export interface Versions {
  /** The package's name. */
  name: string;
  /** The oldest version that an entry starts. */
  installed: string;
  /** Absent when `installed` is the newest. */
  newer?: string;
}

/** The package that an upgrade of the server moves: an installed one, or else a pinned one. */
export function upgradable(host: ReadHost, name: string, rows: readonly PackageVersion[]): Outcome<PackageVersion> {
  const row = rows.find(({ kind }) => kind === 'installed') ?? rows.find(({ kind }) => kind === 'pinned');
  if (!row) return notInstalled(host, name);
  return row.newest === undefined ? { ok: false, problem: row.problem ?? CANCELLED.problem } : succeed(row);
}

export async function findNewer(
  host: Host,
  name: string,
  options: InventoryOptions & { signal?: AbortSignal } = {},
): Promise<Outcome<Versions>> {
  const found = upgradable(host, name, await checkVersions(host, { ...options, name }));
  if (!found.ok) return found;
  const { version = '', newer } = found.value;
  return succeed({ name: found.value.package, installed: version, newer });
}
