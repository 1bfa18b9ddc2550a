// What follows the files of a plan that moves or restores keys.
import { removeHistoryFiles } from '../applying/history-writes.ts';
import { takeKeysOutOf } from '../applying/keychain-writes.ts';
import type { CatalogOptions } from '../catalog/catalog.ts';
import type { Host } from '../host/host.ts';
import { plannedEntries } from '../planning/planned-entries.ts';
import { keychainWorkOf, type Plan, restoresKeys } from '../planning/step.ts';
import type { Problem } from '../problem.ts';
import { keyIdsOf } from '../servers/key-reference.ts';
import { findKeysInHistory, type MovedKey } from '../store/keys-in-history.ts';
import { removeUnusedKeys } from './unused-keys.ts';

async function takeOutOfCopies(host: Host, moved: readonly MovedKey[], backups: readonly string[]): Promise<Problem[]> {
  if (moved.length === 0) return [];
  const left = await removeHistoryFiles(host, await findKeysInHistory(host, moved));
  for (const backup of backups) if (!(await takeKeysOutOf(host, backup, moved))) left.push(backup);
  return left.map((path) => ({
    code: 'history-not-cleared',
    message: `${path} still holds the key, and could not be changed.`,
    hint: 'Delete it yourself.',
    path,
  }));
}

/** `written` are the paths of the files that are now as planned. Gives what could not be done. */
export async function finishKeys(
  host: Host,
  plan: Plan,
  written: readonly string[],
  { definitions }: CatalogOptions,
): Promise<Problem[]> {
  const { moved = [], backups = [], added = new Map() } = keychainWorkOf(plan) ?? {};
  const done = plan.steps.filter(({ path }) => written.includes(path));
  const referred = new Set(done.flatMap((step) => plannedEntries(step)).flatMap(({ server }) => keyIdsOf(server)));
  const problems = await takeOutOfCopies(
    host,
    moved.filter(({ id = '' }) => referred.has(id)),
    backups,
  );

  const earlier = done.filter(restoresKeys).flatMap((step) => plannedEntries(step, 'before'));
  const ids = [
    ...earlier.flatMap(({ server }) => keyIdsOf(server)),
    ...[...added.keys()].filter((id) => !referred.has(id)),
  ];
  if (earlier.length + ids.length === 0) return problems;
  const removed = await removeUnusedKeys(host, { definitions, servers: earlier.map(({ ref }) => ref.name), ids });
  return removed.ok ? problems : [...problems, removed.problem];
}
