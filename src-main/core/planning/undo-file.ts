// Undoes the change to one file: byte for byte if the file is as we left it, and otherwise entry by entry.
import type { CatalogOptions } from '../catalog/catalog.ts';
import { sameData } from '../formats/data.ts';
import { type Document, openDocument } from '../formats/document.ts';
import { digest } from '../hash.ts';
import { appNameOf, exists, isInside, type ReadHost } from '../host/host.ts';
import { type Snapshot, takeSnapshot } from '../inventory/config-file.ts';
import { type Consent, consents } from '../inventory/entry-list.ts';
import { type Outcome, type Problem, succeed, withPath } from '../problem.ts';
import { entryIn, listEntries, namesIn } from '../servers/entries.ts';
import { isChosenLink } from '../store/chosen-links.ts';
import { type EntryEdit, type EntryState, entryState, findEntryState, valueInFile } from '../store/entry-edit.ts';
import { serverActions } from '../store/history.ts';
import { ledgerFilePath, readLedger } from '../store/ledger.ts';
import { type LedgerFile, ledgerFileOf, ownedByKey } from '../store/ledger-file.ts';
import { entryKey, type OwnedEntry, secretsIn } from '../store/owned-entry.ts';
import { type ChangeRecord, readBackup } from '../store/record.ts';
import { type FileJob, type FileOutcome, planFileStep } from './file-step.ts';
import { guardReturningKeys } from './returning-keys.ts';
import { revertEntry } from './revert.ts';
import { type FileStep, privateDataOf, refused, type StepBase, stepOf, withPrivateData } from './step.ts';
import {
  BACKUP_GONE,
  commentsLost,
  folderGone,
  installGone,
  keyGone,
  REPAIR_EDITED,
  REPAIR_STAYS,
  withBackupNamed,
} from './undo-limits.ts';
import { entryValueIn, undoLines } from './undo-lines.ts';

export interface UndoOptions extends CatalogOptions {
  /** By default, the latest change that is not itself an undo and has not been undone. */
  id?: string;
  /** Lets the undo overwrite later changes to the entry. */
  replace?: Consent;
  /** Lets the undo edit the target of a path that has become a symbolic link since. */
  followLinks?: Consent;
  /** Lets the undo put a key back into a file that git would now take. */
  allowSharedKey?: Consent;
}

function open(bytes: Uint8Array | undefined, { layout, edits, isRepaired }: ChangeRecord): Promise<Outcome<Document>> {
  const isOneList = edits.every(({ container }) => sameData(container.at, layout.container.at));
  return openDocument(bytes ?? new Uint8Array(), {
    ...layout,
    focus: isOneList && !isRepaired ? layout.container.at : undefined,
  });
}

/** The file as it was, unless its backup has been pruned or damaged. */
async function backupOf(host: ReadHost, record: ChangeRecord): Promise<Document | undefined> {
  const bytes = record.before === undefined ? new Uint8Array() : await readBackup(host, record);
  const document = bytes && (await open(bytes, record));
  return document?.ok ? document.value : undefined;
}

/** The file as it was before its repair. It does not parse, so it can only be shown and restored whole. */
async function unrepairedOf(
  host: ReadHost,
  record: ChangeRecord,
): Promise<{ bytes: Uint8Array; asWas: Document } | undefined> {
  const bytes = await readBackup(host, record);
  const repaired = bytes && (await (await import('../formats/repair/repair.ts')).repairText(bytes, record.layout));
  return repaired && { bytes, asWas: repaired.asWas };
}

/** The edit that undoes `done`. `now` is the entry as it is, and `original` as it was before `done`. */
async function reverseOf(host: ReadHost, done: EntryEdit, now: EntryState, original: EntryState): Promise<EntryEdit> {
  const { container, name, server } = done;
  const { value, overwrites } = await revertEntry(host, now.value, done.after.value, original.value);
  const isInLedger =
    value !== undefined && (now.isInLedger === done.after.isInLedger ? original.isInLedger : now.isInLedger);
  const isAsItWas = !sameData(value, now.value) || sameData(value, original.value);
  const blank: OwnedEntry = { container: container.at, name, agents: [] };
  const known = (isAsItWas ? original.owned : now.owned) ?? blank;
  const after = { value, isInLedger, owned: { ...known, origin: now.owned?.origin ?? known.origin } };
  const conflict: Problem = {
    code: 'conflict',
    message: `${server} has been changed in this file since, and undoing would lose that.`,
    hint: 'Keep it, or undo anyway.',
  };
  const secrets = [...(done.secrets ?? []), ...secretsIn(now.value, now.owned ? [now.owned] : [], now.owned)];
  return {
    container,
    name,
    server,
    action: 'undo',
    before: now,
    after,
    conflict: overwrites ? conflict : undefined,
    secrets,
  };
}

/** Restores an entry from the backup's lines, which keeps the comments and position that an edit would lose. */
function withOldLines(outcome: FileOutcome, now: Document, backup: Document, record: ChangeRecord): FileOutcome {
  const [edit, second] = record.edits;
  const isPlainEdit = outcome.edits.every(
    ({ before, after }) => !before.owned?.disabledEntry && !after.owned?.disabledEntry,
  );
  if (!edit || second || !isPlainEdit || outcome.deletion || backup.parsed.data === undefined) return outcome;
  const layout = { ...record.layout, container: edit.container };
  const document = undoLines(now, outcome.document, {
    layout,
    name: edit.name,
    backup,
    entryAfter: valueInFile(edit.after),
  });
  return document ? { ...outcome, document, shown: { before: now, after: document } } : outcome;
}

/** Restores the backup's exact bytes, and the owned entries of that time, whose offsets refer to those bytes. */
function restoredFromBackup(
  outcome: FileOutcome,
  now: Document,
  backup: Document,
  record: ChangeRecord,
  ownedBefore: (OwnedEntry | undefined)[],
): FileOutcome {
  const edits = outcome.edits.map((edit) => {
    const index = record.edits.findIndex(({ name, container }) => name === edit.name && container === edit.container);
    return { ...edit, after: { ...edit.after, owned: ownedBefore[index] } };
  });
  const deletion = record.before === undefined ? { folders: record.createdFolders } : undefined;
  const shown = record.before === record.after ? outcome.shown : { before: now, after: backup };
  return { ...outcome, document: backup, shown, edits, deletion, warnings: [] };
}

/** Whether every entry in the file is as in the backup, which means that no later change has added a key. */
function hasOnlyEarlierEntries(document: Document, backup: Document | undefined, { layout }: ChangeRecord): boolean {
  const entries = listEntries(document, layout);
  return (
    backup !== undefined &&
    entries.ok &&
    entries.value.every(({ name, value }) => sameData(value, entryValueIn(backup, layout, name)))
  );
}

/** The permissions to restore. Other users get access again only if the file holds no new key. */
function earlierMode({ modes }: ChangeRecord, { info }: Snapshot, isAsItWas: boolean): number | undefined {
  if (!modes || info?.mode !== modes.after) return undefined;
  return isAsItWas || (modes.before & ~modes.after) === 0 ? modes.before : undefined;
}

/** The entries that had comments in the backup, and would come back without any. */
async function lostComments(step: FileStep, backup: Document, record: ChangeRecord): Promise<Problem[]> {
  const hasComment = (document: Document, { container, name }: EntryEdit): boolean => {
    const raw = entryIn(document, { ...record.layout, container }, name);
    return raw !== undefined && document.parsed.holdsComment(raw.path);
  };
  const commented = record.edits.filter((edit) => hasComment(backup, edit));
  const { after } = privateDataOf(step).write ?? {};
  const result = commented.length > 0 && typeof after === 'object' ? await open(after, record) : undefined;
  return result?.ok
    ? commented.filter((edit) => !hasComment(result.value, edit)).map(({ server }) => commentsLost(server))
    : [];
}

/** The reverse of each edit of the record, and what the ledger had for that entry before the record. */
async function reverseEdits(
  host: ReadHost,
  record: ChangeRecord,
  options: UndoOptions,
  { document, backup, ledgerFile }: { document: Document; backup?: Document; ledgerFile: LedgerFile },
): Promise<Outcome<{ edits: EntryEdit[]; ownedBefore: (OwnedEntry | undefined)[] }>> {
  const { path, target, project } = record;
  const isProjectFile = project !== undefined && isInside(host, project, path);
  const ownedEntries = ownedByKey(ledgerFile);
  const edits: EntryEdit[] = [];
  const ownedBefore: (OwnedEntry | undefined)[] = [];
  for (const done of record.edits) {
    const { container, name, before } = done;
    const layout = { ...record.layout, container };
    const entries = listEntries(document, layout);
    const now = entries.ok
      ? findEntryState({ document, entries: entries.value }, name, ownedEntries.get(entryKey(container.at, name)))
      : entries;
    if (!now.ok) return now;
    const inFile = backup ? entryValueIn(backup, layout, name) : valueInFile(before);
    const owned = before.owned && { origin: now.value.owned?.origin, ...before.owned };
    const reverse = await reverseOf(host, done, now.value, entryState(inFile, owned));
    const gone = await installGone(host, reverse);
    const problem = gone ? await withBackupNamed(host, record, gone) : await keyGone(host, reverse);
    const edit = { ...reverse, problem };
    edits.push(
      consents(options.allowSharedKey, path)
        ? edit
        : await guardReturningKeys(host, target, isProjectFile, edit, Date.parse(record.time)),
    );
    ownedBefore.push(owned);
  }
  return succeed({ edits, ownedBefore });
}

/** For entries that have been moved into the record's file since. */
type AfterMove = Pick<FileJob, 'adopted' | 'warnings'>;

async function undoStepFor(
  host: ReadHost,
  record: ChangeRecord,
  options: UndoOptions,
  afterMove?: AfterMove,
): Promise<FileStep> {
  const { path, layout } = record;
  const servers = serverActions(record.edits.map(({ server }) => ({ server, action: 'undo' })));
  const bare: StepBase = { path, agents: record.agents, why: `${appNameOf(host)} changed this file.`, servers };
  const gone = await folderGone(host, record);
  if (gone) return refused(bare, { ok: false, problem: await withBackupNamed(host, record, gone) });
  const snapshot = await takeSnapshot(host, path, layout);
  if (!snapshot.ok) return refused(bare, snapshot);
  const opened = await open(snapshot.value.bytes, record);
  if (!opened.ok) return refused(bare, withPath(path, opened));
  const document = opened.value;
  const isLost = record.ledgerFile !== undefined && !(await exists(host, ledgerFilePath(host, record.ledgerFile.id)));
  const ledger = await readLedger(host, { ...options, checksHistory: isLost });
  const ledgerFile = ledgerFileOf(ledger.files, { path, target: snapshot.value.target });

  const unrepaired = record.isRepaired ? await unrepairedOf(host, record) : undefined;
  const backup = record.before === record.after || record.isRepaired ? undefined : await backupOf(host, record);

  const planned = await reverseEdits(host, record, options, { document, backup, ledgerFile });
  if (!planned.ok) return refused(bare, planned);
  const { edits, ownedBefore } = planned.value;
  const edited = new Set(record.edits.map(({ name }) => name));
  const isListOfServers = record.edits[0]?.name === record.edits[0]?.server;
  const otherServers = isListOfServers ? namesIn(document, layout).filter((name) => !edited.has(name)).length : 0;

  const hash = await digest(snapshot.value.bytes);
  const isUntouched =
    hash === record.after &&
    !edits.some(({ problem }) => problem) &&
    edits.every(({ before }, index) => sameData(before.value, record.edits[index]?.after.value)) &&
    // An entry that has since moved to the ledger needs the file, and its container, to return to.
    ledgerFile.ownedEntries.every(
      ({ disabledEntry, changedBy = '' }) => !disabledEntry || changedBy <= record.id || record.before !== undefined,
    );
  const replace = consents(options.replace, path);
  // A repair that changed no entry can only be undone as a whole file.
  const isOnlyRepair = record.edits.length === 0;
  const restoresBytes = (isUntouched || isOnlyRepair) && (backup ?? unrepaired) !== undefined;
  if (isOnlyRepair && hash === record.before) return stepOf(bare, 'noop');
  if (isOnlyRepair && !restoresBytes) return refused(bare, { ok: false, problem: BACKUP_GONE });
  const named = (problem: Problem): Promise<Problem> => withBackupNamed(host, record, problem);
  const refine = (outcome: FileOutcome): FileOutcome => {
    const restored = restoresBytes
      ? {
          ...restoredFromBackup(outcome, document, (backup ?? unrepaired?.asWas) as Document, record, ownedBefore),
          bytes: unrepaired?.bytes,
        }
      : backup
        ? withOldLines(outcome, document, backup, record)
        : outcome;
    const isAsItWas = restoresBytes || hasOnlyEarlierEntries(restored.document, backup, record);
    return { ...restored, mode: earlierMode(record, snapshot.value, isAsItWas) };
  };
  const job = {
    ...afterMove,
    appName: appNameOf(host),
    base: { ...bare, otherServers },
    snapshot: snapshot.value,
    document,
    layout,
    secretKeys: record.secretKeys,
    ledgerFile,
    project: record.project,
    edits,
    replace,
    // The user chose this link's target when the change was made.
    followLink:
      snapshot.value.target === record.target ||
      consents(options.followLinks, path) ||
      (await isChosenLink(host, path, snapshot.value.target)),
    undo: { of: record.id, refine },
  };
  const step = planFileStep(job, restoresBytes);
  if (step.state === 'ready' && isOnlyRepair && !isUntouched && !replace)
    return withPrivateData(
      { ...step, state: 'conflict', problem: await named(REPAIR_EDITED) },
      { plainDiff: privateDataOf(step).plainDiff, overwritten: hash },
    );
  if (restoresBytes || hash === record.before || (step.state !== 'ready' && step.state !== 'noop')) return step;
  const lost = backup ? await lostComments(step, backup, record) : [];
  step.warnings.push(...(await Promise.all([...(record.isRepaired ? [REPAIR_STAYS] : []), ...lost].map(named))));
  return step;
}

export async function planFileUndo(
  host: ReadHost,
  record: ChangeRecord,
  options: UndoOptions,
  afterMove?: AfterMove,
): Promise<FileStep> {
  return withPrivateData(await undoStepFor(host, record, options, afterMove), {
    replan: (later) => planFileUndo(later, record, options, afterMove),
  });
}
