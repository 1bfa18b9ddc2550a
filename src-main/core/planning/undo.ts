import { type CatalogOptions, findAgent } from '../catalog/catalog.ts';
import { type Data, isMap, sameData, valueAt } from '../formats/data.ts';
import type { Document } from '../formats/document.ts';
import type { ReadHost } from '../host/host.ts';
import { openConfig, readConfig } from '../inventory/config-file.ts';
import { fail, type Outcome, type Problem, succeed } from '../problem.ts';
import { findEntry, setEntry } from '../servers/entries.ts';
import { undoneIds } from '../store/history.ts';
import type { HistoryRecord } from '../store/history-record.ts';
import { digest, readBackup, readRecords } from '../store/history-store.ts';
import {
  type ChangeBase,
  type Consent,
  consents,
  type FileChange,
  type Plan,
  propose,
  refused,
  withHidden,
} from './change.ts';
import { planAgent } from './plan.ts';
import { entryValueIn, undoLines } from './undo-lines.ts';

export interface UndoOptions extends CatalogOptions {
  /** By default, the latest change that is not itself an undo and has not been undone. */
  id?: string;
  /** Lets it overwrite what has been changed in the entry since. */
  replace?: Consent;
  /** Lets it edit the target of a path that has become a symbolic link since. */
  followLinks?: Consent;
}

interface Reverted {
  value?: Data;
  overwrites: boolean;
}

function holdsAllOf(whole: Data | undefined, part: Data | undefined): boolean {
  return isMap(whole) && isMap(part) && Object.keys(part).every((key) => sameData(whole[key], part[key]));
}

/** Takes our change out of a value, field by field, and keeps what others changed since. */
function revert(now: Data | undefined, ours: Data | undefined, original: Data | undefined): Reverted {
  if (sameData(ours, original) || sameData(now, original)) return { value: now, overwrites: false };
  if (sameData(now, ours)) return { value: original, overwrites: false };
  if (!isMap(now) || !isMap(ours) || !isMap(original)) return { value: original, overwrites: true };
  const keys = [...new Set([now, ours, original].flatMap(Object.keys))];
  const fields = keys.map((key) => ({
    key,
    ...revert(valueAt(now, [key]), valueAt(ours, [key]), valueAt(original, [key])),
  }));
  return {
    value: Object.fromEntries(fields.flatMap(({ key, value }) => (value === undefined ? [] : [[key, value]]))),
    overwrites: fields.some((field) => field.overwrites),
  };
}

/** The file as it was, unless its backup has been pruned or damaged. */
async function backupOf(host: ReadHost, record: HistoryRecord): Promise<Document | undefined> {
  const bytes = record.before === undefined ? new Uint8Array() : await readBackup(host, record);
  const document = bytes && (await openConfig(bytes, record.layout));
  return document?.ok ? document.value : undefined;
}

async function workOut(host: ReadHost, record: HistoryRecord, options: UndoOptions): Promise<FileChange> {
  const { path, name, layout, entryAfter } = record;
  const bare: ChangeBase = {
    path,
    agents: record.agents,
    why: 'Patchbay changed this file.',
    warnings: [],
    otherServers: 0,
  };
  const config = await readConfig(host, path, layout);
  if (!config.ok) return refused(bare, config);
  const { document, entries, ...snapshot } = config.value;
  const lookup = findEntry(document, entries, name);
  if (!lookup.ok) return refused(bare, lookup);
  const entry = lookup.value;
  const base = { ...bare, otherServers: entries.length - (entry ? 1 : 0) };

  const backup = await backupOf(host, record);
  const original = (await digest(snapshot.bytes)) === record.after ? backup : undefined;
  const entryBefore = backup ? entryValueIn(backup, layout, name) : record.entryBefore;
  // Keys that the client added to an entry of ours go with it.
  const onlyGrew = entryBefore === undefined && holdsAllOf(entry?.value, entryAfter);
  const { value, overwrites } = revert(onlyGrew ? entryAfter : entry?.value, entryAfter, entryBefore);
  if (!original && sameData(value, entry?.value)) return { ...base, state: 'noop' };
  const edited = original ? succeed(original) : setEntry(document, layout, name, entry, value);
  if (!edited.ok) return refused(base, edited);
  const hadSettings = !original && backup?.parsed.data !== undefined;
  const asText = hadSettings ? undoLines(document, edited.value, { layout, name, backup, entryAfter }) : undefined;

  const conflict: Problem = {
    code: 'conflict',
    message: `${name} has been changed in this file since, and undoing would lose that.`,
    hint: 'Keep it, or undo anyway.',
  };
  const deletesFile = original !== undefined && record.before === undefined;
  return propose(base, {
    action: 'undo',
    before: document,
    after: asText ?? edited.value,
    deletesFile,
    write: {
      before: snapshot,
      layout,
      lockFolder: record.lockFolder,
      entryBefore: entry?.value,
      entryAfter: value,
      folders: deletesFile ? record.createdFolders : [],
      undoes: record.id,
      secrets: record.secrets,
    },
    conflict: overwrites && !consents(options.replace, path) ? conflict : undefined,
    // The user chose this link's target when the change was made.
    followLink: snapshot.target === record.target || consents(options.followLinks, path),
    secrets: record.secrets ?? [],
  });
}

async function planRecord(host: ReadHost, record: HistoryRecord, options: UndoOptions): Promise<FileChange> {
  return withHidden(await workOut(host, record, options), { replan: (later) => planRecord(later, record, options) });
}

export async function planUndo(host: ReadHost, options: UndoOptions = {}): Promise<Outcome<Plan>> {
  const { records } = await readRecords(host);
  const undone = undoneIds(records);
  const inForce = records.filter((record) => !undone.has(record.id));
  const id = options.id ?? inForce.find((record) => record.action !== 'undo')?.batch;
  const batch = inForce.filter((record) => record.batch === id).reverse();
  const [first] = batch;
  if (!first) {
    if (records.some((record) => record.batch === id))
      return fail('already-undone', 'That change has already been undone.', 'Nothing needs doing.');
    const message =
      options.id === undefined ? 'There is no change to undo.' : `There is no change with the id ${options.id}.`;
    return fail('no-such-change', message, 'History lists the changes that can be undone.');
  }
  const takesAway = batch.every(({ action, entryBefore }) => action !== 'repair' && entryBefore === undefined);
  const agents = [...new Set(batch.flatMap((record) => record.agents))].map((agentId) => {
    const agent = findAgent(agentId, options);
    return agent.ok ? planAgent(agent.value, first.project, takesAway) : { id: agentId, name: agentId };
  });
  const files = await Promise.all(batch.map((record) => planRecord(host, record, options)));
  return succeed({
    intent: 'undo',
    name: first.name,
    project: first.project,
    agents,
    files,
    leftOut: [],
    warnings: [],
    notes: [],
  });
}
