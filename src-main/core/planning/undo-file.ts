// Takes back the change to one file: to the very bytes where the file is as we left it, and otherwise entry by entry.

import { type CatalogOptions, listAgents } from '../catalog/catalog.ts';
import { type Data, sameData } from '../formats/data.ts';
import { type Document, openDocument } from '../formats/document.ts';
import { digest } from '../hash.ts';
import type { ReadHost } from '../host/host.ts';
import { exists, isInside } from '../host/host.ts';
import type { Snapshot } from '../inventory/config-file.ts';
import { takeSnapshot } from '../inventory/config-file.ts';
import { type Consent, consents } from '../inventory/seen-file.ts';
import { secretKeysOf } from '../masking/secret-keys.ts';
import { type Outcome, type Problem, succeed, withPath } from '../problem.ts';
import { entryIn, listEntries, namesIn } from '../servers/entries.ts';
import { serverActions } from '../store/history.ts';
import { readBackup } from '../store/history-store.ts';
import { ledgerFilePath, readLedger } from '../store/ledger.ts';
import type { LedgerFile } from '../store/ledger-file.ts';
import { ledgerFileOf, ownedByKey } from '../store/ledger-file.ts';
import { entryKey, type OwnedEntry, secretsIn } from '../store/owned-entry.ts';
import type { ChangeRecord, EntryEdit } from '../store/record.ts';
import { ownedFromV1 } from '../store/take-in.ts';
import { type FileOutcome, planFileStep } from './file-step.ts';
import { type EntryState, type Goal, stateOf } from './goal.ts';
import { withReturningKeysHeld } from './returning-keys.ts';
import { revertEntry } from './revert.ts';
import { type FileStep, hiddenOf, refused, type StepBase, stepOf, withHidden } from './step.ts';
import {
  BACKUP_GONE,
  commentsLost,
  folderGone,
  installGone,
  REPAIR_EDITED,
  REPAIR_STAYS,
  withBackupNamed,
} from './undo-limits.ts';
import { entryValueIn, undoLines } from './undo-lines.ts';

export interface UndoOptions extends CatalogOptions {
  /** By default, the latest change that is not itself an undo and has not been undone. */
  id?: string;
  /** Lets it overwrite what has been changed in the entry since. */
  replace?: Consent;
  /** Lets it edit the target of a path that has become a symbolic link since. */
  followLinks?: Consent;
  /** Lets it put a key back into a file that git has come to take. */
  allowSharedKey?: Consent;
}

function open(bytes: Uint8Array | undefined, { layout, edits, isMended }: ChangeRecord): Promise<Outcome<Document>> {
  const isOneList = edits.every(({ container }) => sameData(container.at, layout.container.at));
  return openDocument(bytes ?? new Uint8Array(), {
    ...layout,
    focus: isOneList && !isMended ? layout.container.at : undefined,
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

function recordedState(inFile: Data | undefined, owned: OwnedEntry | undefined): EntryState {
  const aside = inFile === undefined ? owned?.aside : undefined;
  return { value: aside ? aside.value : inFile, isInLedger: aside !== undefined, owned };
}

async function goalOf(host: ReadHost, edit: EntryEdit, from: EntryState, original: EntryState): Promise<Goal> {
  const { container, name, server } = edit;
  const ours = recordedState(edit.after, edit.heldAfter);
  const { value, overwrites } = await revertEntry(host, from.value, ours.value, original.value);
  const isInLedger =
    value !== undefined && (from.isInLedger === ours.isInLedger ? original.isInLedger : from.isInLedger);
  const isAsItWas = !sameData(value, from.value) || sameData(value, original.value);
  const blank: OwnedEntry = { container: container.at, name, agents: [] };
  const known = (isAsItWas ? original.owned : from.owned) ?? blank;
  const owned = { ...known, origin: from.owned?.origin ?? known.origin };
  const conflict: Problem = {
    code: 'conflict',
    message: `${server} has been changed in this file since, and undoing would lose that.`,
    hint: 'Keep it, or undo anyway.',
  };
  const marked = [...(edit.secrets ?? []), ...secretsIn(from.value, from.owned ? [from.owned] : [], from.owned)];
  return {
    container,
    name,
    server,
    action: 'undo',
    from,
    to: { value, isInLedger, owned },
    conflict: overwrites ? conflict : undefined,
    marked,
  };
}

/**
 * Restores an entry from the backup's lines, which keeps its comments and position. An edit of the data would lose
 * those.
 */
function withOldLines(outcome: FileOutcome, now: Document, backup: Document, record: ChangeRecord): FileOutcome {
  const [edit, second] = record.edits;
  const isPlainEdit = outcome.edits.every(({ heldBefore, heldAfter }) => !heldBefore?.aside && !heldAfter?.aside);
  if (!edit || second || !isPlainEdit || outcome.deletion || backup.parsed.data === undefined) return outcome;
  const layout = { ...record.layout, container: edit.container };
  const document = undoLines(now, outcome.document, { layout, name: edit.name, backup, entryAfter: edit.after });
  return document ? { ...outcome, document, shown: { before: now, after: document } } : outcome;
}

/** Restores the backup's exact bytes, with the holdings of that time, whose offsets refer to those bytes. */
function restoredFromBackup(
  outcome: FileOutcome,
  now: Document,
  backup: Document,
  record: ChangeRecord,
  held: (OwnedEntry | undefined)[],
): FileOutcome {
  const edits = outcome.edits.map((edit) => {
    const index = record.edits.findIndex(({ name, container }) => name === edit.name && container === edit.container);
    return { ...edit, heldAfter: held[index] };
  });
  const deletion = record.before === undefined ? { folders: record.createdFolders } : undefined;
  const shown = record.before === record.after ? outcome.shown : { before: now, after: backup };
  return { ...outcome, document: backup, shown, edits, deletion, warnings: [] };
}

/** Whether every server in the file is as the backup has it, so that no later change has brought a key. */
function hasOnlyEarlierEntries(document: Document, backup: Document | undefined, { layout }: ChangeRecord): boolean {
  const entries = listEntries(document, layout);
  return (
    backup !== undefined &&
    entries.ok &&
    entries.value.every(({ name, value }) => sameData(value, entryValueIn(backup, layout, name)))
  );
}

/** The permissions to go back to. A file is opened to others again only while it holds no new key. */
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
  const { after } = hiddenOf(step).write ?? {};
  const result = commented.length > 0 && typeof after === 'object' ? await open(after, record) : undefined;
  return result?.ok
    ? commented.filter((edit) => !hasComment(result.value, edit)).map(({ server }) => commentsLost(server))
    : [];
}

/** One goal for each edit of the record, and what the ledger had for that entry before it. */
async function undoGoals(
  host: ReadHost,
  record: ChangeRecord,
  all: readonly ChangeRecord[],
  options: UndoOptions,
  { document, backup, page: ledgerFile }: { document: Document; backup?: Document; page: LedgerFile },
): Promise<Outcome<{ goals: Goal[]; heldBefore: (OwnedEntry | undefined)[] }>> {
  const { path, target, project } = record;
  const isProjects = project !== undefined && isInside(host, project, path);
  const ownedEntries = ownedByKey(ledgerFile);
  const goals: Goal[] = [];
  const heldBefore: (OwnedEntry | undefined)[] = [];
  for (const edit of record.edits) {
    const own = { ...record.layout, container: edit.container };
    const entries = listEntries(document, own);
    const from = entries.ok
      ? stateOf(
          { document, entries: entries.value },
          edit.name,
          ownedEntries.get(entryKey(edit.container.at, edit.name)),
        )
      : entries;
    if (!from.ok) return from;
    const inFile = backup ? entryValueIn(backup, own, edit.name) : edit.before;
    const earlier = record.page ? edit.heldBefore : ownedFromV1(listAgents(options), all, record, inFile);
    const held = earlier && { origin: from.value.owned?.origin, ...earlier };
    const goal = await goalOf(host, edit, from.value, recordedState(inFile, held));
    const dead = await installGone(host, goal);
    const limited = { ...goal, problem: dead && (await withBackupNamed(host, record, dead)) };
    goals.push(
      consents(options.allowSharedKey, path)
        ? limited
        : await withReturningKeysHeld(host, { target, isProjects }, limited, Date.parse(record.time)),
    );
    heldBefore.push(held);
  }
  return succeed({ goals, heldBefore });
}

async function undoStepFor(
  host: ReadHost,
  record: ChangeRecord,
  all: readonly ChangeRecord[],
  options: UndoOptions,
): Promise<FileStep> {
  const { path, layout } = record;
  const servers = serverActions(record.edits.map(({ server }) => ({ server, action: 'undo' })));
  const bare: StepBase = { path, agents: record.agents, why: 'Patchbay changed this file.', servers };
  const gone = await folderGone(host, record);
  if (gone) return refused(bare, { ok: false, problem: await withBackupNamed(host, record, gone) });
  const snapshot = await takeSnapshot(host, path, layout);
  if (!snapshot.ok) return refused(bare, snapshot);
  const opened = await open(snapshot.value.bytes, record);
  if (!opened.ok) return refused(bare, withPath(path, opened));
  const document = opened.value;
  const isLost = record.page !== undefined && !(await exists(host, ledgerFilePath(host, record.page.id)));
  const { files: ledgerFiles } = await readLedger(host, { ...options, checksHistory: isLost });
  const ledgerFile = ledgerFileOf(ledgerFiles, { path, target: snapshot.value.target });

  const unrepaired = record.isMended ? await unrepairedOf(host, record) : undefined;
  const backup = record.before === record.after || record.isMended ? undefined : await backupOf(host, record);

  const planned = await undoGoals(host, record, all, options, { document, backup, page: ledgerFile });
  if (!planned.ok) return refused(bare, planned);
  const { goals, heldBefore } = planned.value;
  const edited = new Set(record.edits.map(({ name }) => name));
  const otherServers = namesIn(document, layout).filter((name) => !edited.has(name)).length;

  const hash = await digest(snapshot.value.bytes);
  const isUntouched =
    hash === record.after &&
    !goals.some(({ problem }) => problem) &&
    goals.every(({ from }, index) =>
      sameData(from.value, recordedState(record.edits[index]?.after, record.edits[index]?.heldAfter).value),
    ) &&
    // An entry that was put aside since needs the file, and its container, to come back to.
    ledgerFile.ownedEntries.every(
      ({ aside, changedBy = '' }) => !aside || changedBy <= record.id || record.before !== undefined,
    );
  const replace = consents(options.replace, path);
  // A repair that changed no entry can only be taken back as a whole file.
  const isOnlyRepair = record.edits.length === 0;
  const restoresBytes = (isUntouched || isOnlyRepair) && (backup ?? unrepaired) !== undefined;
  if (isOnlyRepair && hash === record.before) return stepOf(bare, 'noop');
  if (isOnlyRepair && !restoresBytes) return refused(bare, { ok: false, problem: BACKUP_GONE });
  const named = (problem: Problem): Promise<Problem> => withBackupNamed(host, record, problem);
  const refine = (outcome: FileOutcome): FileOutcome => {
    const restored = restoresBytes
      ? {
          ...restoredFromBackup(outcome, document, (backup ?? unrepaired?.asWas) as Document, record, heldBefore),
          bytes: unrepaired?.bytes,
        }
      : backup
        ? withOldLines(outcome, document, backup, record)
        : outcome;
    return {
      ...restored,
      mode: earlierMode(
        record,
        snapshot.value,
        restoresBytes || hasOnlyEarlierEntries(restored.document, backup, record),
      ),
    };
  };
  const job = {
    base: { ...bare, otherServers },
    snapshot: snapshot.value,
    document,
    layout,
    secretKeys: record.secretKeys ?? secretKeysOf(),
    page: ledgerFile,
    project: record.project,
    goals,
    replace,
    // The user chose this link's target when the change was made.
    followLink: snapshot.value.target === record.target || consents(options.followLinks, path),
    undo: { of: record.id, refine },
  };
  const step = planFileStep(job, restoresBytes);
  if (step.state === 'ready' && isOnlyRepair && !isUntouched && !replace)
    return withHidden(
      { ...step, state: 'conflict', problem: await named(REPAIR_EDITED) },
      { plainDiff: hiddenOf(step).plainDiff },
    );
  if (restoresBytes || hash === record.before || (step.state !== 'ready' && step.state !== 'noop')) return step;
  const lost = backup ? await lostComments(step, backup, record) : [];
  step.warnings.push(...(await Promise.all([...(record.isMended ? [REPAIR_STAYS] : []), ...lost].map(named))));
  return step;
}

export async function planFileUndo(
  host: ReadHost,
  record: ChangeRecord,
  all: readonly ChangeRecord[],
  options: UndoOptions,
): Promise<FileStep> {
  return withHidden(await undoStepFor(host, record, all, options), {
    replan: (later) => planFileUndo(later, record, all, options),
  });
}
