// Changes that would do harm unless the user has agreed to it: a key that git would take, and a tool that loses its block.

import { gitTakes } from '../host/git.ts';
import type { ReadHost } from '../host/host.ts';
import type { SeenFile } from '../inventory/seen-file.ts';
import { consents, isShared } from '../inventory/seen-file.ts';
import type { Problem } from '../problem.ts';
import type { Goal } from './goal.ts';
import { isReached } from './goal.ts';
import type { StepOptions } from './step.ts';

function keyInGit(file: SeenFile, name: string): Problem {
  const isProjects = isShared(file);
  return {
    code: 'key-in-git',
    message: `This would put a key of ${name} into a file that git ${isProjects ? 'would take' : 'tracks'}, where everyone with the repository could read it.`,
    hint: isProjects
      ? 'Set it up for all projects, refer to an environment variable, or have git ignore the file.'
      : 'Refer to an environment variable, or take the file out of git.',
  };
}

/** A private part of the user's own file is no project's file. */
export function wouldReachGit(host: ReadHost, file: SeenFile): Promise<boolean> {
  return gitTakes(host, file.target, isShared(file));
}

/** A placeholder is no key, and is what a shared file should have. */
export async function hasRealKey(host: ReadHost, keys: readonly string[]): Promise<boolean> {
  const { isExample } = await import('../sources/answers.ts');
  return keys.some((key) => !isExample(host, key));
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
      return { ...goal, problem: keyInGit(file, goal.server) };
    return consents(given.allowAllTools, path) ? goal : { ...goal, problem: goal.lostLimit };
  });
  return Promise.all(guarded);
}
