// Whether a key in a file would reach git, and the problem to report.
import { gitTakes } from '../host/git.ts';
import type { ReadHost } from '../host/host.ts';
import { type EntryList, isShared } from '../inventory/entry-list.ts';
import type { Problem } from '../problem.ts';

export function keyInGit(isProjectFile: boolean, name: string): Problem {
  return {
    code: 'key-in-git',
    message: `This would put a key of ${name} into a file that git ${isProjectFile ? 'would take' : 'tracks'}, where everyone with the repository could read it.`,
    hint: isProjectFile
      ? 'Set it up for all projects, refer to an environment variable, or have git ignore the file.'
      : 'Refer to an environment variable, or take the file out of git.',
  };
}

/** A project's private section of the user's own file does not count as a project's file. */
export function wouldReachGit(host: ReadHost, file: EntryList): Promise<boolean> {
  return gitTakes(host, file.target, isShared(file));
}

/** A placeholder is not a key, and belongs in a shared file. */
export async function hasRealKey(host: ReadHost, keys: readonly string[]): Promise<boolean> {
  const { isPlaceholder } = await import('../sources/answers.ts');
  return keys.some((key) => !isPlaceholder(host, key));
}
