// Whether a project's servers may be started: by `--trust-project`, or by the user's answer.
import type { TrustOptions } from '../core/operations/index.ts';
import { PROJECT_QUESTION, projectLines } from '../core/operations/project-question.ts';
import { ask, type CommandContext, canAsk, plain, print } from './terminal.ts';

export interface TrustFlags {
  trustProject?: boolean;
  /** `--yes` agrees to the changes that were shown, not to starting a project's commands. */
  yes?: boolean;
}

/** `clearProgress` makes room for the question. */
export function projectTrust(
  context: CommandContext,
  flags: TrustFlags,
  clearProgress?: () => void,
): TrustOptions['trustProject'] {
  if (flags.trustProject) return true;
  return (servers) => {
    clearProgress?.();
    const lines = projectLines(servers).map((line) => plain(context, line));
    if (canAsk(context) && !flags.yes) {
      print(...lines);
      return ask(context, PROJECT_QUESTION);
    }
    const wayForward = 'They were not started. If you trust this project, add --trust-project.';
    process.stderr.write(`${[...lines, wayForward].join('\n')}\n\n`);
    return false;
  };
}
