// Switching on, putting back and undoing bring earlier keys into a file, which git may have come to take meanwhile.

import { gitChangedSince, gitTakes } from '../host/git.ts';
import type { ReadHost } from '../host/host.ts';
import { keysOf } from '../masking/keys.ts';
import { textsIn } from '../store/owned-entry.ts';
import { type Goal, valueInFile } from './goal.ts';
import { hasRealKey, keyInGit } from './key-in-git.ts';
import { meantServer } from './repair-entry.ts';

/** `leftMs` is when the key left the file. While git is as it was then, the key is no more exposed than before. */
export async function withReturningKeysHeld(
  host: ReadHost,
  { target, isProjects }: { target: string; isProjects: boolean },
  goal: Goal,
  leftMs: number,
): Promise<Goal> {
  const server = goal.problem ? undefined : meantServer(goal.name, valueInFile(goal.to));
  const present = textsIn(valueInFile(goal.from));
  const keys = (server ? keysOf({ ...server, secrets: goal.marked }) : []).filter(
    (key) => !present.some(({ text }) => text.includes(key)),
  );
  const isExposed =
    keys.length > 0 &&
    (await gitChangedSince(host, target, leftMs)) &&
    (await gitTakes(host, target, isProjects)) &&
    (await hasRealKey(host, keys));
  return isExposed ? { ...goal, problem: keyInGit(isProjects, goal.server) } : goal;
}
