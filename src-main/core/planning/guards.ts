// Changes that would do harm unless the user has agreed to it: a key that git would take, and a tool that loses its block.

import type { ReadHost } from '../host/host.ts';
import type { SeenFile } from '../inventory/seen-file.ts';
import { consents, isShared } from '../inventory/seen-file.ts';
import { timeOfId } from '../store/record.ts';
import type { Goal } from './goal.ts';
import { isReached } from './goal.ts';
import { hasRealKey, keyInGit, wouldReachGit } from './key-in-git.ts';
import type { StepOptions } from './step.ts';

/** For an entry that comes back from the ledger. The ledger has no time for one that ours replaced. */
function whenEntryLeft({ action, from, to }: Goal): number | undefined {
  if (to.value === undefined || to.isInLedger) return undefined;
  if (action === 'remove') return 0;
  return from.isInLedger ? timeOfId(from.owned?.changedBy ?? '0') : undefined;
}

/** Holds back the goals that need a consent which was not given. */
export async function withGuards(
  host: ReadHost,
  file: SeenFile,
  goals: readonly Goal[],
  given: StepOptions,
): Promise<Goal[]> {
  const { path } = file.ref;
  const gainsKey = ({ newKeys = [] }: Goal): boolean => newKeys.length > 0 && !given.writesAsGiven;
  const isExposed = goals.some(gainsKey) && !consents(given.allowSharedKey, path) && (await wouldReachGit(host, file));
  const guarded = goals.map(async (goal): Promise<Goal> => {
    if (goal.problem || isReached(goal)) return goal;
    if (isExposed && gainsKey(goal) && (await hasRealKey(host, goal.newKeys ?? [])))
      return { ...goal, problem: keyInGit(isShared(file), goal.server) };
    const leftMs = whenEntryLeft(goal);
    if (leftMs !== undefined && !given.writesAsGiven && !consents(given.allowSharedKey, path)) {
      const { withReturningKeysHeld } = await import('./returning-keys.ts');
      const held = await withReturningKeysHeld(host, { target: file.target, isProjects: isShared(file) }, goal, leftMs);
      if (held.problem) return held;
    }
    return consents(given.allowAllTools, path) ? goal : { ...goal, problem: goal.lostLimit };
  });
  return Promise.all(guarded);
}
