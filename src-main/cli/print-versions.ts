import type { PackageVersion } from '../core/operations/newer.ts';
import { type CommandContext, paint, plain, print, table } from './terminal.ts';

function stateOf({ kind, newer, newest }: PackageVersion): string {
  if (kind === 'unpinned') return paint('yellow', 'unpinned');
  if (newest === undefined) return `${kind}, ${paint('red', 'not checked')}`;
  return `${kind}, ${newer ? paint('yellow', 'outdated') : 'up to date'}`;
}

export function printVersions(context: CommandContext, versions: readonly PackageVersion[]): void {
  const rows = versions.map((row) => [
    ...[row.name, row.package, row.version ?? '', row.newest ?? ''].map((text) => plain(context, text)),
    stateOf(row),
    row.agents.join(', '),
  ]);
  const notes = [
    versions.some(({ kind, newer }) => kind === 'pinned' && newer) &&
      `A pinned server is moved only by name: ${context.command} upgrade NAME`,
    versions.some(({ kind }) => kind === 'unpinned') &&
      'An unpinned server may get other code at any start. Name a version in its command, or add it again with --install.',
  ].filter((note) => note !== false);
  if (versions.length === 0) print('No server starts a package or an image.', '');
  else
    print(
      ...table(['SERVER', 'PACKAGE', 'VERSION', 'NEWEST', 'STATE', 'AGENTS'], rows),
      '',
      ...notes,
      ...(notes.length > 0 ? [''] : []),
    );
}
