// Works out what adding or removing one server does to one file.
import type { Data, DataMap } from '../formats/data.ts';
import { isMap, sameData } from '../formats/data.ts';
import type { Document } from '../formats/document.ts';
import type { ReadHost } from '../host/host.ts';
import { type ConfigFile, openConfig, readConfig } from '../inventory/config-file.ts';
import type { Location } from '../inventory/locate.ts';
import { secretsOf } from '../masking/secrets.ts';
import { type Outcome, type Problem, succeed } from '../problem.ts';
import { type Entry, findEntry, isServerEntry, setEntry } from '../servers/entries.ts';
import { type Dialect, readEntry } from '../servers/read-entry.ts';
import { type Server, sameServer } from '../servers/server.ts';
import { mergeEntry, writeEntry } from '../servers/write-entry.ts';
import { type HistoryRecord, isOfList, recordedSecrets } from '../store/history-record.ts';
import { digest, readBackup, readRecords } from '../store/history-store.ts';
import { type Action, type ChangeBase, type FileChange, propose, refused, withHidden } from './change.ts';
import { renderFile } from './render.ts';

export interface FileRequest {
  location: Location;
  /** All the agents that read this file. */
  agents: string[];
  name: string;
  /** Absent for a removal. */
  server?: Server;
  /** Other definitions that count as ours. When `fine`, one of them needs no update. */
  ours: { server: Server; fine?: boolean }[];
  /** More keys to set in the entry. */
  extras?: DataMap;
  replace: boolean;
  followLink: boolean;
}

export function dialectOf({ agent, facts }: Location): Dialect {
  return { forms: facts.forms, variables: facts.variables ?? agent.mcp?.variables };
}

/** A server as the agent would read it back, since some agents spell two transports alike. */
export function asReadBack(location: Location, server: Server): Server | undefined {
  const entry = writeEntry(location.agent, location.facts, server);
  return entry.ok ? readEntry(dialectOf(location), server.name, entry.value)?.server : undefined;
}

/** Whether history says that we wrote this very server to this file. */
export function isRecorded(
  records: readonly HistoryRecord[],
  location: Location,
  target: string,
  found: Server,
): boolean {
  return records.some(
    (record) =>
      record.target === target &&
      isOfList(record, location.facts) &&
      record.name === found.name &&
      (record.action === 'add' || record.action === 'update') &&
      sameServer(readEntry(dialectOf(location), found.name, record.entryAfter)?.server, found),
  );
}

/** Only history knows whether an empty container or a `null` was there before we added the entry. */
async function documentBeforeAdding(
  host: ReadHost,
  { location, name }: FileRequest,
  file: ConfigFile,
  records: readonly HistoryRecord[],
): Promise<Document | undefined> {
  const additions = records.filter(
    (record) =>
      record.target === file.target &&
      isOfList(record, location.facts) &&
      record.name === name &&
      record.action === 'add',
  );
  const now = additions.length > 0 ? await digest(file.bytes) : undefined;
  const record = additions.find((addition) => addition.after === now);
  const bytes = record && (await readBackup(host, record));
  const document = bytes && (await openConfig(bytes, location.facts));
  if (!document?.ok) return undefined;
  const { format, accepts, container } = location.facts;
  const takesEmpty = format === 'json' ? accepts?.empty : container.at.length > 0;
  return document.value.parsed.data !== undefined || takesEmpty ? document.value : undefined;
}

function conflictOver({ name, server }: FileRequest): Problem {
  if (server) {
    const hint = 'Keep it, replace it, or give your server another name.';
    return { code: 'conflict', message: `There is already a different server named ${name}.`, hint };
  }
  const message = `The server named ${name} was not set up by Patchbay, or has been changed since.`;
  return { code: 'conflict', message, hint: 'Keep it, or remove it anyway.' };
}

interface Decision {
  /** The entry's new value, or none to remove it. */
  value?: Data;
  isForeign: boolean;
}

function decide(
  request: FileRequest,
  file: ConfigFile,
  entry: Entry | undefined,
  records: readonly HistoryRecord[],
): Outcome<Decision> {
  const { location, server, name, extras } = request;
  const found = entry && readEntry(dialectOf(location), name, entry.value);
  const matches = (other: Server): boolean => sameServer(asReadBack(location, other), found?.server);
  const known = request.ours.filter((other) => matches(other.server));
  const isCurrent = server !== undefined && (matches(server) || known.some((other) => other.fine));
  if (isCurrent) return succeed({ value: { ...(entry?.value as DataMap), ...extras }, isForeign: false });

  const isOurs = found !== undefined && (known.length > 0 || isRecorded(records, location, file.target, found.server));
  const isForeign = entry !== undefined && !isOurs;
  if (!server) return succeed({ isForeign });
  const fresh = writeEntry(location.agent, location.facts, server, isOurs ? found.form : undefined);
  if (!fresh.ok) return fresh;
  // A foreign entry is replaced whole: its variables and permissions were meant for another program.
  const value =
    isOurs && isMap(entry?.value) ? mergeEntry(location.facts, entry.value, found.form, fresh.value) : fresh.value;
  return succeed({ value: { ...value, ...extras }, isForeign });
}

function warningsFor({ location, name }: FileRequest, value: Data | undefined): Problem[] {
  const [key, off] = location.facts.disabled ?? [];
  if (key === undefined || !isMap(value) || value[key] !== off) return [];
  const message = `${name} is switched off in ${location.agent.name}, and stays so.`;
  return [{ code: 'server-disabled', message, hint: 'Switch it on in the agent’s MCP settings.' }];
}

async function workOut(host: ReadHost, request: FileRequest, read?: Outcome<ConfigFile>): Promise<FileChange> {
  const { location, name, server } = request;
  const { path, why, facts } = location;
  const bare: ChangeBase = { path, why, agents: request.agents, warnings: [], otherServers: 0 };
  const config = read ?? (await readConfig(host, path, facts));
  if (!config.ok) return refused(bare, config);
  const { document, entries, ...snapshot } = config.value;
  const lookup = findEntry(document, entries, name);
  if (!lookup.ok) return refused(bare, lookup);
  const entry = lookup.value;
  const records = entry ? (await readRecords(host)).records : [];
  const decision = decide(request, config.value, entry, records);
  if (!decision.ok) return refused(bare, decision);

  const { value, isForeign } = decision.value;
  const otherServers = entries.filter((other) => other !== entry && isServerEntry(facts, other)).length;
  const base = { ...bare, otherServers, warnings: warningsFor(request, value) };
  const bom = document.bom && !facts.rejectsBom;
  const isSame = sameData(entry?.value, value);
  if (isSame && (bom === document.bom || !server)) return { ...base, state: 'noop' };

  const deletesFile = !server && location.isOwnFile && entries.length === 1 && !snapshot.isLink;
  const original = server || deletesFile ? undefined : await documentBeforeAdding(host, request, config.value, records);
  const edited = deletesFile
    ? await openConfig(undefined, facts)
    : original
      ? succeed(original)
      : setEntry(document, facts, name, entry, value);
  if (!edited.ok) return refused(base, edited);

  const action: Action = !server ? 'remove' : !entry ? 'add' : isSame ? 'repair' : 'update';
  const old = entry && readEntry(dialectOf(location), name, entry.value)?.server;
  const marked = [
    ...((server ?? request.ours[0]?.server)?.secrets ?? []),
    ...recordedSecrets(records, name).filter((secret) => document.text.includes(JSON.stringify(secret).slice(1, -1))),
  ];
  const servers = [server, old, ...request.ours.map((other) => other.server)];
  return propose(base, {
    action,
    before: document,
    after: { ...edited.value, bom },
    deletesFile,
    write: {
      before: snapshot,
      layout: facts,
      lockFolder: facts.lockFolder === true,
      entryBefore: entry?.value,
      entryAfter: value,
      secrets: marked.length > 0 ? [...new Set(marked)] : undefined,
    },
    conflict: isForeign && !request.replace ? conflictOver(request) : undefined,
    followLink: request.followLink,
    secrets: [...marked, ...servers.flatMap((known) => (known ? secretsOf(known) : []))],
    plainValues: server?.pasted?.plainValues,
  });
}

/** `read` saves reading the file again when the caller already has. */
export async function planFile(host: ReadHost, request: FileRequest, read?: Outcome<ConfigFile>): Promise<FileChange> {
  const change = await workOut(host, request, read);
  withHidden(change, { replan: (later) => planFile(later, request) });
  if (change.state !== 'refused' || !request.server) return change;
  const snippet = await renderFile(request.location.agent, request.location.facts, request.server);
  return snippet.ok
    ? withHidden(Object.assign(change, { snippet: snippet.value.masked }), { snippet: snippet.value.text })
    : change;
}
