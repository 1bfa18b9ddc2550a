// Works out from version 1 records what the ledger would have held, had there been one.
import type { AgentDefinition } from '../catalog/definition.ts';
import { type Data, sameData } from '../formats/data.ts';
import type { ReadHost } from '../host/host.ts';
import { sameServer } from '../servers/compare.ts';
import { addEntry, hasEntries, openConfig } from '../servers/entries.ts';
import { type Origin, originOf } from '../servers/origin.ts';
import { dialectOf, readEntry } from '../servers/read-entry.ts';
import type { Server } from '../servers/server.ts';
import { readBackup } from './history-store.ts';
import { type LedgerFile, ownedByKey, withRecord } from './ledger-file.ts';
import { entryKey, fingerprintOf, type OwnedEntry, placesOfSecrets } from './owned-entry.ts';
import type { ChangeRecord, EntryEdit } from './record.ts';

/** The holding for an entry of a version 1 record. The entry is ours if one of `records` wrote that server there. */
export function ownedFromV1(
  agents: readonly AgentDefinition[],
  records: readonly ChangeRecord[],
  record: ChangeRecord,
  value: Data | undefined,
): OwnedEntry | undefined {
  const [edit] = record.edits;
  if (!edit || value === undefined) return undefined;
  const { container, name } = edit;
  const agent = agents.find(({ id }) => record.agents.includes(id));
  const serverOf = (data: Data | undefined): Server | undefined =>
    agent?.mcp && readEntry(dialectOf({ agent, facts: agent.mcp.file }), name, data)?.server;
  const related = records
    .filter(({ target }) => target === record.target)
    .flatMap(({ edits }) => edits)
    .filter((other) => other.name === name && sameData(other.container.at, container.at));
  const server = serverOf(value);
  const wroteIt = ({ action, after }: EntryEdit): boolean =>
    (action === 'add' || action === 'update') && sameServer(serverOf(after), server);
  return {
    container: container.at,
    name,
    agents: record.agents,
    project: record.project,
    fingerprint: server && related.some(wroteIt) ? fingerprintOf(server) : undefined,
    secrets: placesOfSecrets(
      value,
      related.flatMap(({ secrets }) => secrets ?? []),
    ),
  };
}

async function originFromV1(
  host: ReadHost,
  record: ChangeRecord,
  { name, after }: EntryEdit,
): Promise<Origin | undefined> {
  if (record.before === undefined) return { depth: 0, isNewFile: true, folders: record.createdFolders };
  const bytes = await readBackup(host, record);
  const before = bytes && (await openConfig(bytes, record.layout));
  if (!before?.ok || hasEntries(before.value, record.layout)) return undefined;
  const added = addEntry(before.value, record.layout, name, after ?? null);
  return added.ok ? originOf(before.value, added.value, record.layout) : undefined;
}

/** `records` are those of this page's file that it has not taken in, oldest first. */
export async function takeIn(
  host: ReadHost,
  agents: readonly AgentDefinition[],
  ledgerFile: LedgerFile,
  records: readonly ChangeRecord[],
): Promise<LedgerFile> {
  let result = ledgerFile;
  // Backups are slow to read, so read only those that could show an empty container.
  const hadEntries = new Set<string>();
  for (const record of records) {
    const [edit] = record.edits;
    if (!edit || sameData(edit.before, edit.after)) continue;
    const list = entryKey(edit.container.at, '');
    const own = ownedByKey(result).get(entryKey(edit.container.at, edit.name));
    const sibling = own ?? result.ownedEntries.find(({ container }) => sameData(container, edit.container.at));
    const mayBeFirst = !sibling && edit.before === undefined && !hadEntries.has(list);
    const origin = mayBeFirst ? await originFromV1(host, record, edit) : sibling?.origin;
    if (mayBeFirst && !origin) hadEntries.add(list);
    const owned = ownedFromV1(agents, records, record, edit.after);
    const replaced = edit.action === 'update' && !own?.fingerprint ? edit.before : own?.replaced;
    result = withRecord(result, {
      ...record,
      edits: [{ ...edit, heldAfter: owned && { ...owned, origin, replaced } }],
    });
  }
  return { ...result, takenIn: [...ledgerFile.takenIn, ...records.map(({ id }) => id)] };
}
