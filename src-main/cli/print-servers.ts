// The table of servers that `list` and `doctor` print.
import { groupBy, type ListedServer, listOf } from '../core/operations/index.ts';
import { type CommandContext, paint, plain, table } from './terminal.ts';

function marksOf({ marks, differences, held }: ListedServer): string[] {
  const words = marks.map((mark) => (mark === 'differs' ? `differs in ${listOf(differences ?? [])}` : mark));
  return held && !marks.includes('disabled') ? [...words, `blocked: ${held.code}`] : words;
}

function scopeOf({ managed, scope }: ListedServer): string {
  return managed ? 'managed' : scope;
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
  return JSON.stringify([remarkOn(entry), mayDiffer && launchOf(entry)]);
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
    scopeOf(entry),
    marks ? paint('yellow', marks) : '-',
    plain(context, launchOf(entry)),
  ];
}

/** `verbose` gives a line to each entry. */
export function serverTable(context: CommandContext, servers: readonly ListedServer[], verbose = false): string[] {
  if (servers.length === 0) return ['No agent has a server.'];
  const entries = servers.toSorted((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
  if (verbose) {
    const rows = entries.map((entry) => entryRow(context, entry));
    return table(['SERVER', 'AGENT', 'SCOPE', 'MARKS', 'STARTS'], rows);
  }
  const rows = [...groupBy(entries, ({ name }) => name)].flatMap(([name, own]) => serverRows(context, name, own));
  return table(['SERVER', 'AGENTS', 'STARTS'], rows);
}
