// What an agent's own log last says of a server. It is the one witness that is not our model of the agent.
import type { AgentDefinition } from '../catalog/definition.ts';
import type { LogEvent, LogFacts } from '../catalog/logs.ts';
import { readRows } from '../catalog/read-database.ts';
import { decodeText } from '../decode-text.ts';
import { groupBy } from '../group-by.ts';
import { quietly, type ReadHost, readPart } from '../host/host.ts';
import { findPaths, resolvePath } from '../host/path-template.ts';
import type { Entry } from '../inventory/entry.ts';
import { isLive } from '../inventory/entry-list.ts';
import type { LastSeen } from '../inventory/server-list.ts';
import { prepareConnection } from './connection.ts';
import { causeIn, cleanOutput } from './output.ts';

const NEWEST_FILES = 5;
const TAIL_BYTES = 512 << 10;
const LONGEST_LINE = 8000;
const TIME = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?/;

interface LogFile {
  path: string;
  size: number;
  modifiedMs: number;
  /** Set for a file of one server's own: its name as the path spells it. */
  owner?: string;
}

type Timed = LogEvent & { timeMs: number };

/** Newest first. A name becomes a wildcard, so that a hundred servers cost one search. */
async function findLogs(host: ReadHost, agent: AgentDefinition, log: LogFacts, project?: string): Promise<LogFile[]> {
  const found = log.files.map(async (spec) => {
    const pattern = resolvePath(host, spec, { home: agent.home, project })?.path;
    if (pattern === undefined) return [];
    const segments = pattern.split(/[\\/]/);
    const at = segments.findIndex((segment) => segment.includes('{name}'));
    const [before = '', after = ''] = segments[at]?.split('{name}') ?? [];
    const paths = (await quietly(findPaths(host, pattern.replace('{name}', '*')))) ?? [];
    const files = paths.map(async (path): Promise<LogFile[]> => {
      const info = await quietly(host.files.stat(path));
      const owner = path.split(/[\\/]/)[at]?.slice(before.length, -after.length || undefined);
      return info ? [{ path, size: info.size, modifiedMs: info.modifiedMs, owner }] : [];
    });
    return (await Promise.all(files)).flat();
  });
  return (await Promise.all(found)).flat().sort((a, b) => b.modifiedMs - a.modifiedMs);
}

async function eventsIn(
  host: ReadHost,
  { table, read }: LogFacts,
  { path, size, modifiedMs }: LogFile,
): Promise<Timed[]> {
  if (table) {
    const rows = await readRows(host, path, table.name, (row) => read(String(row[table.text])) !== undefined);
    return rows
      .reverse()
      .map((row) => ({ ...read(String(row[table.text])), timeMs: Number(row[table.seconds]) * 1000 }) as Timed);
  }
  const offset = Math.max(0, size - TAIL_BYTES);
  const lines = decodeText(await quietly(readPart(host, path, offset, TAIL_BYTES))).split(/[\r\n]+/);
  // A line that was cut could hold part of a secret, which masking would not know.
  const whole = lines.slice(offset > 0 ? 1 : 0).filter(({ length }) => length <= LONGEST_LINE);
  return whole.flatMap((line) => {
    const event = read(line);
    // A time without a zone is local, which is how it is parsed.
    const stated = /"time(stamp)?":"([^"]*)"/.exec(line)?.[2] ?? TIME.exec(line)?.[0] ?? '';
    return event ? [{ ...event, timeMs: Date.parse(stated) || modifiedMs }] : [];
  });
}

function lastIn(events: readonly Timed[], path: string, secrets: () => readonly string[]): LastSeen | undefined {
  const end = events.findLastIndex(({ kind }) => kind === 'connected' || kind === 'failed');
  const last = events[end];
  const time = last && new Date(last.timeMs).toJSON();
  if (!last || !time) return undefined;
  if (last.kind === 'connected') return { state: 'connected', time, path };
  const start = events.slice(0, end).findLastIndex(({ kind }) => kind === 'started' || kind === 'connected');
  // If the server connected in this attempt, it did start, whatever the log says afterwards.
  const isMarked = events.some(({ kind }) => kind === 'started');
  if (isMarked && events[start]?.kind === 'connected') return lastIn(events.slice(0, start + 1), path, secrets);
  const attempt = events.slice(start + 1, end + 1);
  const textsOf = (kind: LogEvent['kind']): string[] =>
    attempt.flatMap((event) => (event.kind === kind ? (event.text ?? []) : []));
  // If the log does not mark where an attempt starts, use only the last failure.
  const failure = events[start]?.kind === 'started' ? textsOf('failed')[0] : last.text;
  const detail = causeIn(cleanOutput(textsOf('printed').join('\n') || (failure ?? ''), secrets()));
  return { state: 'failed', time, path, detail };
}

/** For each entry that its agent uses, and that the agent's log names. */
export async function readLastSeen(host: ReadHost, entries: readonly Entry[]): Promise<Map<Entry, LastSeen>> {
  const seen = new Map<Entry, LastSeen>();
  const inUse = entries.filter(
    ({ file, overriddenBy }) => isLive(file) && !overriddenBy && file.location.agent.mcp?.log,
  );
  for (const own of groupBy(inUse, ({ ref }) => ref.agent).values()) {
    const { agent } = own[0].file.location;
    const log = agent.mcp?.log as LogFacts;
    const byOwner = groupBy(await findLogs(host, agent, log, own[0].seenFrom), ({ owner }) => owner ?? '');
    const read = new Map<LogFile, Timed[]>();
    for (const entry of own) {
      const { name } = entry.ref;
      const files = byOwner.get(log.inPath?.(name) ?? name) ?? byOwner.get('') ?? [];
      for (const file of files.slice(0, NEWEST_FILES)) {
        const events = read.get(file) ?? (await eventsIn(host, log, file));
        read.set(file, events);
        const about = events.filter((event) => (event.name ?? name) === name);
        const last = lastIn(about, file.path, () => prepareConnection(host, entry)?.secrets ?? []);
        if (!last) continue;
        seen.set(entry, last);
        break;
      }
    }
  }
  return seen;
}
