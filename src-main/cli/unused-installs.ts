// Lists the installs that are to be removed, and asks about their data.
import type { UnusedInstall } from '../core/operations/unused.ts';
import { ask, type CommandContext, plain, table } from './terminal.ts';

export function titleOf({ name, version }: UnusedInstall): string {
  return `${name} ${version}`.trim();
}

function dataLines(context: CommandContext, install: UnusedInstall): string[] {
  const heading = `${titleOf(install)} has the only copy of this data:`;
  return ['', plain(context, heading), ...install.data.map((path) => `  ${plain(context, path)}`)];
}

export function installLines(context: CommandContext, unused: readonly UnusedInstall[]): string[] {
  const rows = unused.map(({ name, version, bytes, folder }) => [
    name,
    version,
    `${Math.ceil(bytes / 1e6)} MB`,
    plain(context, folder),
  ]);
  return [
    ...table([], rows),
    ...unused.flatMap((install) => (install.data.length > 0 ? dataLines(context, install) : [])),
  ];
}

/** `--yes` alone deletes no data. On a terminal, the user is asked about each server's data. */
export async function dataToDelete(
  context: CommandContext,
  unused: readonly UnusedInstall[],
  flags: { yes?: boolean; deleteData?: boolean },
): Promise<string[]> {
  const agreed: string[] = [];
  for (const install of unused.filter(({ data }) => data.length > 0)) {
    const question = plain(context, `Delete the data of ${titleOf(install)} too? That cannot be undone.`);
    if (flags.deleteData || (!flags.yes && (await ask(context, question)))) agreed.push(...install.data);
  }
  return agreed;
}
