// `change-record/v1`: one entry to a record, no position in its batch, and no ledger beside it.
import * as z from 'zod/mini';
import type { AgentDefinition } from '../../catalog/definition.ts';
import { type Data, sameData } from '../../formats/data.ts';
import { groupBy } from '../../group-by.ts';
import type { ReadHost } from '../../host/host.ts';
import { secretKeysOf } from '../../masking/secret-keys.ts';
import { sameServer } from '../../servers/compare.ts';
import { addEntry, hasEntries, openConfig } from '../../servers/entries.ts';
import { type Origin, originOf } from '../../servers/origin.ts';
import { dialectOf, readEntry } from '../../servers/read-entry.ts';
import type { Server } from '../../servers/server.ts';
import { type EntryEdit, type EntryState, entryState, isNoop } from '../entry-edit.ts';
import { matches, text, texts } from '../fields.ts';
import { type LedgerFile, ownedByKey, withRecord } from '../ledger-file.ts';
import { entryKey, fingerprintOf, type OwnedEntry, placesOfSecrets } from '../owned-entry.ts';
import { type ChangeRecord, COMMON_FIELDS, MAX_RECORDS, readBackup } from '../record.ts';
import type { Migration } from './migration.ts';

interface RecordV1 extends Omit<ChangeRecord, 'edits'> {
  name: string;
  entryBefore?: Data;
  entryAfter?: Data;
  secrets?: readonly string[];
  lockFolder?: boolean;
}

const schema = z.object({
  ...COMMON_FIELDS,
  format: z.literal('patchbay.change-record/v1'),
  name: text,
  secrets: z.optional(texts),
});

function parse(id: string, data: unknown): ChangeRecord | undefined {
  if (!matches(schema, data)) return undefined;
  const { name, entryBefore, entryAfter, secrets, lockFolder, layout, ...common } = data as unknown as RecordV1;
  const [before, after] = [entryState(entryBefore, undefined), entryState(entryAfter, undefined)];
  const edit = { container: layout.container, name, server: name, action: common.action, before, after, secrets };
  // The repair of a whole file had an empty name.
  const edits = name === '' ? [] : [edit];
  return {
    ...common,
    id,
    folder: 'history',
    position: 0,
    layout: { ...layout, lockFolder },
    secretKeys: secretKeysOf(),
    edits,
    ledgerFile: undefined,
  };
}

/** What the ledger would have had for an entry. The entry is ours if one of `records` wrote that server there. */
function ownedOf(
  agents: readonly AgentDefinition[],
  records: readonly ChangeRecord[],
  record: ChangeRecord,
  { value }: EntryState,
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
    (action === 'add' || action === 'update') && sameServer(serverOf(after.value), server);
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

function complete(records: readonly ChangeRecord[], agents: readonly AgentDefinition[]): ChangeRecord[] {
  const [oldest] = records;
  // In a full history, the oldest change may have lost its first records. A gap in the positions tells undo so.
  const pruned = records.length >= MAX_RECORDS && !oldest?.id.endsWith('-000') ? oldest?.batch : undefined;
  return [...groupBy(records, ({ batch }) => batch)].flatMap(([batch, own]) =>
    own.map((record, index) => ({
      ...record,
      position: index + Number(batch === pruned),
      edits: record.edits.map((edit) => ({
        ...edit,
        before: { ...edit.before, owned: ownedOf(agents, records, record, edit.before) },
      })),
    })),
  );
}

async function originIn(host: ReadHost, record: ChangeRecord, { name, after }: EntryEdit): Promise<Origin | undefined> {
  if (record.before === undefined) return { depth: 0, isNewFile: true, folders: record.createdFolders };
  const bytes = await readBackup(host, record);
  const before = bytes && (await openConfig(bytes, record.layout));
  if (!before?.ok || hasEntries(before.value, record.layout)) return undefined;
  const added = addEntry(before.value, record.layout, name, after.value ?? null);
  return added.ok ? originOf(before.value, added.value, record.layout) : undefined;
}

async function intoLedger(
  host: ReadHost,
  ledgerFile: LedgerFile,
  records: readonly ChangeRecord[],
  agents: readonly AgentDefinition[],
): Promise<LedgerFile> {
  let result = ledgerFile;
  // Backups are slow to read, so read only those that could show an empty container.
  const hadEntries = new Set<string>();
  for (const record of records) {
    const [edit] = record.edits;
    if (!edit || isNoop(edit)) continue;
    const list = entryKey(edit.container.at, '');
    const own = ownedByKey(result).get(entryKey(edit.container.at, edit.name));
    const sibling = own ?? result.ownedEntries.find(({ container }) => sameData(container, edit.container.at));
    const mayBeFirst = !sibling && edit.before.value === undefined && !hadEntries.has(list);
    const origin = mayBeFirst ? await originIn(host, record, edit) : sibling?.origin;
    if (mayBeFirst && !origin) hadEntries.add(list);
    const owned = ownedOf(agents, records, record, edit.after);
    const replaced = edit.action === 'update' && !own?.fingerprint ? edit.before.value : own?.replaced;
    const after = { ...edit.after, owned: owned && { ...owned, origin, replaced } };
    result = withRecord(result, { ...record, edits: [{ ...edit, after }] });
  }
  return result;
}

export const CHANGE_RECORD_V1: Migration = { parse, complete, intoLedger };
