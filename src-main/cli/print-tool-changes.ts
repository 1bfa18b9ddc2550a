// Which tools come, go or change with another version of a server.
import type { ToolChanges } from '../core/operations/index.ts';
import { type CommandContext, paint, plain, print } from './terminal.ts';

/** A description is an instruction to the model, so it is shown whole. */
function quoted(context: CommandContext, label: string, description: string | undefined): string[] {
  return (description ?? '(no description)')
    .split('\n')
    .map((line, index) => `      ${index === 0 ? label : ' '.repeat(label.length)}${plain(context, line)}`);
}

export function printToolChanges(context: CommandContext, { server, added, removed, changed }: ToolChanges): void {
  const changes = changed.flatMap(({ before, after, hasOtherInputs }) => {
    const notes = [
      hasOtherInputs && 'it takes other inputs',
      before.isReadOnly !== after.isReadOnly && `it ${after.isReadOnly ? 'now' : 'no longer'} says that it only reads`,
    ].filter(Boolean);
    return [
      `  ${paint('yellow', 'changed')}  ${plain(context, after.name)}${notes.length > 0 ? `: ${notes.join(', and ')}` : ''}`,
      ...(before.description === after.description
        ? []
        : [...quoted(context, 'Before: ', before.description), ...quoted(context, 'Now:    ', after.description)]),
    ];
  });
  print(
    paint('bold', `The tools of ${plain(context, server)} change with this version:`),
    ...added.flatMap(({ name, description }) => [
      `  ${paint('green', 'new')}      ${plain(context, name)}`,
      ...quoted(context, '', description),
    ]),
    ...removed.map(({ name }) => `  ${paint('red', 'gone')}     ${plain(context, name)}`),
    ...changes,
    '',
  );
}
