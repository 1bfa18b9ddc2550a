// Turns the entry edits of one file into one step: one diff and one write.
import { sameData } from '../formats/data.ts';
import { type Document, documentBytes } from '../formats/document.ts';
import { checkWritable, type Snapshot } from '../inventory/config-file.ts';
import type { RepairedFile } from '../inventory/repair-file.ts';
import type { SecretKeys } from '../masking/secret-keys.ts';
import { type Outcome, type Problem, succeed } from '../problem.ts';
import { entryIn, type Layout } from '../servers/entries.ts';
import { holdsNothing } from '../servers/origin.ts';
import { type EntryAction, type EntryEdit, isNoop, valueInFile } from '../store/entry-edit.ts';
import { serverActions } from '../store/history.ts';
import type { LedgerFile } from '../store/ledger-file.ts';
import type { MovedEntry } from '../store/moved.ts';
import type { OwnedEntry } from '../store/owned-entry.ts';
import type { Action } from '../store/record.ts';
import { type Diff, diffDocuments } from './diff.ts';
import { editFile, type FileEdit } from './edit-file.ts';
import { type FileStep, refused, type StepBase, stepOf, type Write, withPrivateData } from './step.ts';

export interface FileJob {
  appName: string;
  base: StepBase;
  snapshot: Snapshot;
  document: Document;
  layout: Layout;
  secretKeys: SecretKeys;
  ledgerFile: LedgerFile;
  project?: string;
  /** The file holds only one server, and is deleted with it. */
  isOwnFile?: boolean;
  edits: readonly EntryEdit[];
  /** Set when `document` is the repaired text of the file. */
  repaired?: RepairedFile;
  /** A file that gains a key becomes owner-only. */
  protectsKeys?: boolean;
  /** The file gets back the permissions that it had before we made it owner-only, once our keys have left it. */
  restoresMode?: boolean;
  /** Whether to drop a byte order mark: `must` even if nothing else changes, `may` only along with another change. */
  dropsBom?: 'must' | 'may';
  replace: boolean;
  followLink: boolean;
  leavesProject?: boolean;
  adopted?: readonly MovedEntry[];
  /** Warnings about the file as a whole. */
  warnings?: readonly Problem[];
  /** For an undo: the record's id, and a function that may swap in the file's exact earlier bytes. */
  undo?: { of: string; refine(outcome: FileOutcome, edits: readonly EntryEdit[]): FileOutcome };
}

export interface FileOutcome extends FileEdit {
  /** Set when the file is deleted, with the folders that were created for it. */
  deletion?: { folders: readonly string[] };
  /** The exact bytes to write, when a file is put back as it was before its repair. */
  bytes?: Uint8Array;
  /** The earlier permissions that the file gets back. */
  mode?: number;
}

const FILE_ACTIONS: Record<EntryAction, Action> = {
  add: 'add',
  update: 'update',
  remove: 'remove',
  'switch-on': 'update',
  'switch-off': 'update',
  repair: 'repair',
  undo: 'undo',
};

const UNREPAIRED = 'The file goes back to how it was before its repair, faults included.';

function actionOf({ undo, restoresMode }: FileJob, edits: readonly EntryEdit[]): Action {
  const [first = undo ? 'undo' : restoresMode ? 'update' : 'repair', second] = new Set(
    edits.map(({ action }) => FILE_ACTIONS[action]),
  );
  return second ? 'update' : first;
}

/** Undefined while an entry may have a key that we wrote, and when the user has set other permissions since. */
function earlierMode(job: FileJob, edits: readonly EntryEdit[]): number | undefined {
  const { snapshot, document, layout, ledgerFile, adopted } = job;
  const tightened = job.restoresMode ? (ledgerFile.tightened ?? adopted?.[0]?.ledgerFile.tightened) : undefined;
  if (!tightened || snapshot.info?.mode !== tightened.after) return undefined;
  const stays = ({ name, container }: OwnedEntry): boolean => {
    const edit = edits.find((own) => own.name === name && sameData(own.container.at, container));
    const isGone = sameData(container, layout.container.at) && !entryIn(document, layout, name);
    const { fingerprint, hasGainedKey } = edit?.after.owned ?? {};
    return edit ? Boolean(fingerprint || hasGainedKey) : !isGone;
  };
  const holdsKey = ledgerFile.ownedEntries.some((owned) => (owned.fingerprint || owned.hasGainedKey) && stays(owned));
  return holdsKey ? undefined : tightened.before;
}

function outcomeOf(job: FileJob, edits: readonly EntryEdit[]): Outcome<FileOutcome> {
  const { snapshot, document, layout, ledgerFile, isOwnFile = false } = job;
  const edited = editFile(
    { document, layout, isNewFile: !snapshot.bytes, ownedEntries: ledgerFile.ownedEntries },
    edits,
  );
  if (!edited.ok) return edited;
  const { emptied } = edited.value;
  const newFileOrigin = emptied.find((origin) => origin?.isNewFile);
  const mayDelete = emptied.length > 0 && (newFileOrigin !== undefined || isOwnFile) && !snapshot.isLink;
  const isDeleted = mayDelete && holdsNothing(edited.value.document, layout, isOwnFile);
  const deletion = isDeleted ? { folders: newFileOrigin?.folders ?? [] } : undefined;
  const outcome = { ...edited.value, deletion, mode: earlierMode(job, edits) };
  return succeed(job.undo?.refine(outcome, edits) ?? outcome);
}

function diffOf(
  { appName, layout, secretKeys, repaired }: FileJob,
  edits: readonly EntryEdit[],
  { shown, deletion, bytes }: FileOutcome,
  bom: boolean,
  showsAll = false,
): Diff {
  const blank = shown.after.parse('');
  const after = deletion && blank.ok ? { ...shown.after, text: '', parsed: blank.value } : shown.after;
  const known = [...new Set(edits.flatMap(({ secrets = [], masked = [] }) => [...secrets, ...masked]))];
  const masking = { known, nameDepth: layout.container.at.length, keys: secretKeys, showsAll };
  const diff = diffDocuments(repaired?.asWas ?? shown.before, { ...after, bom }, masking);
  const notes = edits.flatMap(({ name, before, after }) => {
    if (after.isInLedger && before.value !== undefined && !before.isInLedger)
      return [`This file has no switch for a server, so ${name} is saved by ${appName} while it is off.`];
    const isUnseen = after.isInLedger || (before.isInLedger && after.value === undefined);
    return isUnseen ? [`${name} is switched off, so these lines are saved by ${appName} and are not in the file.`] : [];
  });
  return { ...diff, notes: [...(repaired?.notes ?? []), ...(bytes ? [UNREPAIRED] : []), ...diff.notes, ...notes] };
}

/** The file's new permissions, with a note for the diff. Undefined when they do not change. */
function modeChange(
  { snapshot: { info }, protectsKeys, restoresMode }: FileJob,
  edits: readonly EntryEdit[],
  outcome: FileOutcome,
): { mode: number; note: string } | undefined {
  if (!info || outcome.deletion) return undefined;
  const octal = (mode: number): string => (mode & 0o777).toString(8);
  if (outcome.mode !== undefined)
    return { mode: outcome.mode, note: `The file gets its earlier permissions back (${octal(outcome.mode)}).` };
  // On leaving, a key that the user had in this file returns to it as it was.
  const gainsKey = ({ newKeys, after }: EntryEdit): unknown =>
    newKeys?.length && (!restoresMode || after.owned?.hasGainedKey);
  if (!protectsKeys || (info.mode & 0o077) === 0 || !edits.some(gainsKey)) return undefined;
  const mode = info.mode & ~0o077;
  return { mode, note: `The file gains a key, so from now on only you can read it (permissions ${octal(mode)}).` };
}

/** Builds the step. With a `conflict`, the step has its diff but nothing to write. */
function buildStep(job: FileJob, base: StepBase, edits: readonly EntryEdit[], conflict?: Problem): FileStep {
  const { snapshot, document, layout, secretKeys, ledgerFile, project } = job;
  const edited = outcomeOf(job, edits);
  if (!edited.ok) return refused(base, edited);
  const outcome = edited.value;
  const { deletion } = outcome;
  const bom = outcome.document.bom && !job.dropsBom;
  const isRewritten = deletion || job.repaired || outcome.bytes || (job.restoresMode && outcome.mode !== undefined);
  // Removing a disabled entry from the ledger must not create its missing file again.
  const staysMissing =
    !snapshot.bytes && edits.length > 0 && edits.every(({ after }) => valueInFile(after) === undefined);
  const keepsFile = staysMissing || (!isRewritten && outcome.document.text === document.text && bom === document.bom);
  const link = snapshot.isLink || job.leavesProject ? { linkTarget: snapshot.target } : {};
  const block = keepsFile ? undefined : checkWritable(snapshot, base.path, job);
  if (block) return refused({ ...base, ...link }, block);

  const permissions = keepsFile ? undefined : modeChange(job, edits, outcome);
  const diff = diffOf(job, edits, outcome, bom);
  const plainDiff = (): Diff => diffOf(job, edits, outcome, bom, true);
  const details: StepBase = {
    ...base,
    ...link,
    action: actionOf(job, edits),
    servers: serverActions(edits),
    wholeFile: keepsFile ? undefined : deletion ? 'deleted' : snapshot.bytes ? undefined : 'created',
    diff: permissions ? { ...diff, notes: [...diff.notes, permissions.note] } : diff,
    warnings: [...edits.flatMap(({ warnings = [] }) => warnings), ...outcome.warnings, ...(job.warnings ?? [])],
  };
  if (conflict) return withPrivateData(stepOf({ ...details, problem: conflict }, 'conflict'), { plainDiff });
  const write: Write = {
    before: snapshot,
    after: keepsFile ? 'same' : deletion ? 'deleted' : (outcome.bytes ?? documentBytes({ ...outcome.document, bom })),
    layout,
    secretKeys,
    project,
    ledgerFile,
    edits: outcome.edits,
    folders: deletion?.folders ?? [],
    undoes: job.undo?.of,
    isRepaired: job.repaired && true,
    mode: permissions?.mode,
    adopted: job.adopted?.filter(({ owned }) => edits.some(({ name }) => name === owned.name)),
  };
  return withPrivateData(stepOf(details, 'ready'), { write, plainDiff });
}

/** One server's conflict or fault does not keep the others out of the file. */
export function planFileStep(job: FileJob, isForced = false): FileStep {
  const { base, edits } = job;
  const atPath = (problem: Problem | undefined): Problem[] => (problem ? [{ ...problem, path: base.path }] : []);
  const pending = edits.filter((edit) => !edit.problem && !isNoop(edit));
  const conflicting = job.replace ? [] : pending.filter(({ conflict }) => conflict);
  const allowed = pending.filter((edit) => !conflicting.includes(edit));
  const heldBack = [
    ...conflicting.flatMap(({ conflict }) => atPath(conflict)),
    ...edits.flatMap(({ problem }) => atPath(problem)),
  ];
  const [first, ...others] = heldBack;

  const repairsFile = job.repaired !== undefined || (job.dropsBom === 'must' && job.document.bom);
  const overwritten = conflicting.map(({ name, before }) => [name, before.value]);
  if (allowed.length > 0 || (!first && (repairsFile || isForced || earlierMode(job, []) !== undefined)))
    return withPrivateData(buildStep(job, { ...base, heldBack }, allowed), { overwritten });
  if (conflicting.length > 0)
    return withPrivateData(buildStep(job, { ...base, heldBack: others }, conflicting, first), { overwritten });
  if (first) return refused({ ...base, heldBack: others }, { ok: false, problem: first });
  return stepOf({ ...base, warnings: edits.flatMap(({ warnings = [] }) => warnings) }, 'noop');
}
