import type { Command } from 'commander';
import { firstFew, type HistoryItem, isInside, listHistory } from '../../core/operations/index.ts';
import type { WriteFlags } from '../confirm-plan.ts';
import { examples, withWriteFlags } from '../flags.ts';
import type { HistoryOutput } from '../json/schemas.ts';
import { type CommandContext, EXIT, paint, plain, print, printJson, problemText, table } from '../terminal.ts';

function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

/** A switch is stored as an update of the file. Call it a switch when every server was switched the same way. */
function changeWord(servers: HistoryItem['servers'], fileAction: string): string {
  if (servers.length > 0 && servers.every(({ action }) => action === 'switch-on')) return 'switch on';
  if (servers.length > 0 && servers.every(({ action }) => action === 'switch-off')) return 'switch off';
  return fileAction;
}

/** Every row is padded to the longest cell, and one change may name hundreds of servers. */
function namesText(names: string): string {
  return firstFew(names.split(', '), 3).join(', ');
}

export function define(command: Command): void {
  withWriteFlags(command)
    .description('list the changes that were made')
    .option('--clear', 'delete every record and backup, so that old keys are gone from the disk')
    .addHelpText('after', examples(command, 'history', 'history --clear'));
}

export async function run(context: CommandContext, flags: WriteFlags & { clear?: boolean }): Promise<number> {
  if (flags.clear) return (await import('../clear-history.ts')).clear(context, flags);
  const { items, problems } = await listHistory(context.host);
  if (context.json) {
    const changes = items.map(({ isAboutTools: _, keyAction: __, ...item }) => ({
      ...item,
      files: item.files.map((file) => ({ ...file, agents: file.agents.map(({ id }) => id) })),
    }));
    printJson({ schema: 'patchbay.history/v1', changes, problems } satisfies HistoryOutput);
    return EXIT.done;
  }
  const rows = items.flatMap(({ id, time, name, project, servers, isAboutTools, keyAction, files }) =>
    files.map(({ path, action, undone }, index) => {
      const change = isAboutTools
        ? 'switch tools'
        : keyAction && action !== 'undo'
          ? `${keyAction} key`
          : changeWord(servers, action);
      const isElsewhere = project !== undefined && !isInside(context.host, project, path);
      return [
        ...(index === 0 ? [plain(context, id), localTime(time), plain(context, namesText(name))] : ['', '', '']),
        undone ? paint('dim', `${change} (undone)`) : change,
        plain(context, isElsewhere ? `${path}, for ${project}` : path),
      ];
    }),
  );
  const lines =
    items.length > 0
      ? table(['ID', 'WHEN', 'SERVER', 'CHANGE', 'FILE'], rows)
      : [`${context.app.name} has not changed any file yet.`];
  print(...lines, ...problems.map((problem) => problemText(context, problem)));
  return EXIT.done;
}
