// Normalises a server.json's `runtimeArguments`, which publishers use in many ways.
import type { DataMap } from '../formats/data.ts';
import { isRunnerArgument, withoutVersion } from '../servers/parse-command.ts';
import { textOf } from './registry-inputs.ts';

function wordOf(item: DataMap | undefined): string {
  return (item && (textOf(item, item.type === 'named' ? 'name' : 'value') ?? textOf(item, 'valueHint'))) ?? '';
}

export function isSeparator(item: DataMap | undefined): boolean {
  return wordOf(item) === '--';
}

/** Joins a flag and its value, such as `-e` and `NAME`, when they are listed as two items. */
function withValuesJoined(items: readonly DataMap[]): DataMap[] {
  const takesNext = (index: number): boolean => {
    const [item, next] = [items[index], items[index + 1]];
    const lacksValue = item !== undefined && (item.type !== 'named' || textOf(item, 'value') === undefined);
    return lacksValue && next?.type !== 'named' && next?.value !== undefined && isRunnerArgument('', wordOf(item));
  };
  return items.flatMap((item, index) => {
    if (takesNext(index)) return [{ ...items[index + 1], type: 'named', name: wordOf(item) }];
    return takesNext(index - 1) ? [] : [item];
  });
}

/**
 * Some publishers spell out the whole command, so drop the words that Patchbay adds itself. Others list the server's
 * own flags here, which npx would swallow, even `--read-only`. Those are returned as `misplaced`, as is whatever
 * follows dnx's `--`.
 */
export function sortRuntimeArguments(
  items: readonly DataMap[],
  added: { command: string; words: readonly string[]; identifier: string; variables: readonly string[] },
): Record<'runtime' | 'misplaced', DataMap[]> {
  const isAddedAnyway = (item: DataMap): boolean => {
    const word = wordOf(item);
    const forwards = /^(-e|--env)$/.test(word) && added.variables.includes(textOf(item, 'value') ?? '');
    return (
      forwards ||
      added.words.includes(word) ||
      `/${withoutVersion(word)}`.endsWith(`/${withoutVersion(added.identifier)}`)
    );
  };
  const own = withValuesJoined(items).filter((item) => !isAddedAnyway(item));
  const separatorAt = added.command === 'dnx' ? own.findIndex(isSeparator) : -1;
  if (separatorAt !== -1) return { runtime: own.slice(0, separatorAt), misplaced: own.slice(separatorAt + 1) };
  const isMisplaced = (item: DataMap): boolean =>
    /^(npx|uvx)$/.test(added.command) && !isRunnerArgument(wordOf(item), '');
  return { runtime: own.filter((item) => !isMisplaced(item)), misplaced: own.filter(isMisplaced) };
}
