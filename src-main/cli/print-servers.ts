// The table of servers that `list` and `doctor` print.
import { groupBy, type ListedServer, listOf } from '../core/operations/index.ts';
import { type CommandContext, paint, plain, table } from './terminal.ts';

function marksOf({ marks, differences, held, offIn }: ListedServer): string[] {
  const words = [
    ...marks.flatMap((mark) => (mark === 'differs' ? `differs in ${listOf(differences ?? [])}` : mark)),
    ...(offIn ? [`off in ${listOf(offIn)}`] : []),
  ];
  return held && !marks.includes('disabled') ? [...words, `blocked: ${held.code}`] : words;
}

function scopeOf({ managed, scope, project, plugin }: ListedServer): string {
  const place = project === undefined ? scope : `project ${project}`;
  if (plugin) return `${plugin.kind} ${plugin.name}${project === undefined ? '' : `, ${place}`}`;
  return managed ? 'managed' : place;
}

function launchOf({ installed, launch }: ListedServer): string {
  if (!installed) return launch ?? '-';
  const { kind, name, version, original } = installed;
  const what = {
    package: `installed, ${version}`,
    bridge: `through ${name} ${version}`,
    bundle: `the bundle ${name} ${version}`,
  };
  return `${original ?? launch ?? ''}  (${what[kind]})`;
}

/** What sets an entry apart from an ordinary one in the user's own settings. */
function remarkOn(entry: ListedServer): string {
  return [scopeOf(entry), ...marksOf(entry)].filter((word) => word !== 'user').join(', ');
}

/** Entries that share a line. Unless they are marked, their commands differ at most by a full path or a bridge. */
function lineKey(entry: ListedServer): string {
  const mayDiffer = entry.marks.some((mark) => mark === 'differs' || mark === 'unread');
  return JSON.stringify([
    remarkOn(entry),
    mayDiffer && launchOf(entry),
    entry.installed?.kind !== 'bridge' && entry.installed?.version,
  ]);
}

/** One line for a server's ordinary entries, and one below it for each kind of exception. */
function serverRows(context: CommandContext, name: string, entries: readonly ListedServer[]): string[][] {
  const lines = [...groupBy(entries, lineKey).values()]
    .map((group) => ({
      agents: [...new Set(group.map(({ agent }) => agent))].join(', '),
      remark: remarkOn(group[0]),
      launch: group.map(launchOf).reduce((shortest, next) => (next.length < shortest.length ? next : shortest)),
    }))
    .sort((a, b) => Number(a.remark !== '') - Number(b.remark !== ''));
  return lines.map(({ agents, remark, launch }, index) => [
    index === 0 ? plain(context, name) : '',
    remark ? `${agents} ${paint('yellow', plain(context, `(${remark})`))}` : agents,
    index > 0 && launch === lines[0]?.launch ? '' : plain(context, launch),
  ]);
}

function entryRow(context: CommandContext, entry: ListedServer): string[] {
  const marks = plain(context, marksOf(entry).join(', '));
  const { name, agent } = entry;
  return [
    plain(context, name),
    agent,
    plain(context, scopeOf(entry)),
    marks ? paint('yellow', marks) : '-',
    plain(context, launchOf(entry)),
  ];
}

/** `verbose` gives a line to each entry. Projects are named only with `everywhere`, since there is else just one. */
export function serverTable(
  context: CommandContext,
  servers: readonly ListedServer[],
  verbose = false,
  everywhere = false,
): string[] {
  if (servers.length === 0) return ['No agent has a server.'];
  const entries = servers
    .map((entry) => (everywhere ? entry : { ...entry, project: undefined }))
    .toSorted((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
  if (verbose) {
    const rows = entries.map((entry) => entryRow(context, entry));
    return table(['SERVER', 'AGENT', 'SCOPE', 'MARKS', 'STARTS'], rows);
  }
  const rows = [...groupBy(entries, ({ name }) => name)].flatMap(([name, own]) => serverRows(context, name, own));
  return table(['SERVER', 'AGENTS', 'STARTS'], rows);
}
