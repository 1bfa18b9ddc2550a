// The question about a project's servers, in the same words on a terminal and in a dialog.
import type { ProjectServer } from '../checkup/approval.ts';
import { groupBy } from '../group-by.ts';
import { MASK } from '../masking/mask-text.ts';

export const PROJECT_QUESTION = 'Do you trust this project to start these?';

function linesOf({ name, launch, settings, variables }: ProjectServer): string[] {
  return [
    `${name}: ${launch}`,
    ...(settings.length > 0 ? [`${name} sets ${settings.join(', ')}.`] : []),
    ...(variables.length > 0 ? [`${name} is given your ${variables.join(', ')}.`] : []),
  ];
}

export function projectLines(servers: readonly ProjectServer[]): string[] {
  const isPartlyHidden = servers.some(({ launch, settings }) => launch.includes(MASK) || settings.length > 0);
  return [
    'These servers come with the project, and no installed agent is known to have approved them.',
    ...[...groupBy(servers, ({ path }) => path)].flatMap(([path, own]) => ['', `In ${path}:`, ...own.flatMap(linesOf)]),
    '',
    'A command can do all that you can on this computer.',
    ...(isPartlyHidden ? ['Values that could be keys are hidden here, so read the file too.'] : []),
  ];
}
