// Carries out a file step. The order lets a later run finish one that was killed: write the pending record and the
// backup, then the file, then the ledger file, and last rename the record.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Data, isMap, sameData } from '../formats/data.ts';
import { digest } from '../hash.ts';
import { type Host, isInside, pathsOf } from '../host/host.ts';
import { staleFailure, systemFailure } from '../host/system-failure.ts';
import { createFolders, removeEmptyFolders } from '../host/write-files.ts';
import { type FileStep, privateDataOf, type Write } from '../planning/step.ts';
import type { Failure } from '../problem.ts';
import { type EntryEdit, type EntryState, valueInFile } from '../store/entry-edit.ts';
import { listUnmergedFiles, readPending } from '../store/history-store.ts';
import { readLedgerFile, withPending } from '../store/ledger.ts';
import { type LedgerFile, ownedByKey, withRecord } from '../store/ledger-file.ts';
import { entryKey, type OwnedEntry, textsIn } from '../store/owned-entry.ts';
import type { ChangeRecord } from '../store/record.ts';
import { HISTORY_FOLDER, stateFolder } from '../store/state-files.ts';
import { beginRecord, endRecord, pendingPath } from './history-writes.ts';
import { updateLedgerFile } from './ledger-writes.ts';
import { withLock } from './lock.ts';
import { looksChanged, replaceFile } from './safe-write.ts';

export interface WriteJob {
  batch: string;
  id: string;
  /** How many files of the batch have been written. */
  position: number;
  /** Whether to plan a file again when it has changed since planning. */
  replans: boolean;
  /** Every folder that we are known to have created for a config file. Writing adds to this set. */
  madeFolders: Set<string>;
  /** Set when the change moves keys into the keychain. History must not get them. */
  holdsKey?(text: string): boolean;
}

export type WriteOutcome = 'applied' | 'noop' | Failure;

const MAX_REPLANS = 8;

function isSameChange(planned: FileStep, fresh: FileStep): boolean {
  const effectOf = (step: FileStep): unknown => {
    const { write } = privateDataOf(step);
    const edits = write?.edits.map(({ name, before, after }) => [
      name,
      valueInFile(before),
      after.value,
      after.isInLedger,
    ]);
    return [write?.before.target, edits, step.diff?.notes];
  };
  return fresh.state === 'ready' && sameData(effectOf(planned), effectOf(fresh));
}

/** The ledger file as it is now. Undefined when it has changed in a way that the plan depends on. */
async function currentLedgerFile(host: Host, { ledgerFile: planned, edits }: Write): Promise<LedgerFile | undefined> {
  const saved = await readLedgerFile(host, planned.id);
  const pending = await readPending(host, await listUnmergedFiles(host));
  const ledgerFile = withPending(saved && saved.revision >= planned.revision ? saved : planned, pending);
  const ownedEntries = ownedByKey(ledgerFile);
  const isAsPlanned = ({ container, name, before }: EntryEdit): boolean =>
    ownedEntries.get(entryKey(container.at, name))?.changedBy === before.owned?.changedBy;
  return edits.every(isAsPlanned) ? ledgerFile : undefined;
}

function withFolders(owned: OwnedEntry | undefined, folders: readonly string[]): OwnedEntry | undefined {
  const origin = owned?.origin;
  return owned && origin?.isNewFile && !origin.folders ? { ...owned, origin: { ...origin, folders } } : owned;
}

/**
 * The edit as history may have it. An agent that keeps a plain copy of a moved key loses the field that holds it, which
 * an undo then leaves as it is.
 */
function forHistory(edit: EntryEdit, { holdsKey }: WriteJob): EntryEdit {
  if (!holdsKey) return edit;
  const hasKey = (data: Data | undefined): boolean =>
    textsIn(data).some(({ text }) => holdsKey(`${edit.server} ${text}`));
  const without = ({ value, ...rest }: EntryState): EntryState => ({
    ...rest,
    value:
      isMap(value) && hasKey(edit.after.value)
        ? Object.fromEntries(Object.entries(value).filter(([, field]) => !hasKey(field)))
        : value,
  });
  const secrets = edit.secrets?.filter((secret) => !hasKey(secret));
  return { ...edit, before: without(edit.withKeysMoved ?? edit.before), after: without(edit.after), secrets };
}

async function recordOf(
  host: Host,
  job: WriteJob,
  step: FileStep,
  write: Write,
  ledgerFile: LedgerFile,
): Promise<ChangeRecord> {
  const { before, after, layout, secretKeys, project, undoes, isRepaired, mode } = write;
  const [was, becomes] = await Promise.all([
    digest(before.bytes),
    digest(typeof after === 'string' ? undefined : after),
  ]);
  const folders = [...job.madeFolders].filter((folder) => isInside(host, folder, before.target)).sort();
  return {
    id: job.id,
    folder: HISTORY_FOLDER,
    batch: job.batch,
    position: job.position,
    time: new Date().toISOString(),
    action: step.action ?? 'update',
    agents: step.agents,
    project,
    path: step.path,
    target: before.target,
    before: was,
    after: after === 'same' ? was : becomes,
    layout,
    secretKeys,
    edits: write.edits.map((edit) =>
      forHistory({ ...edit, after: { ...edit.after, owned: withFolders(edit.after.owned, folders) } }, job),
    ),
    keyAction: write.edits.every(({ keyAction }) => keyAction) ? write.edits[0]?.keyAction : undefined,
    createdFolders: folders,
    ledgerFile: { id: ledgerFile.id, revision: ledgerFile.revision + 1 },
    undoes,
    isRepaired,
    modes: mode === undefined || !before.info ? undefined : { before: before.info.mode, after: mode },
  };
}

/** Removes adopted entries from their former ledger file. If interrupted, they are merely listed twice. */
async function releaseAdopted(host: Host, { adopted = [] }: Write): Promise<void> {
  for (const { ledgerFile, owned } of adopted) {
    const isOther = ({ name, container }: OwnedEntry): boolean =>
      name !== owned.name || !sameData(container, owned.container);
    await updateLedgerFile(
      host,
      ledgerFile.id,
      (saved) => saved && { ...saved, ownedEntries: saved.ownedEntries.filter(isOther) },
    );
  }
}

/** Gives false when the file or its ledger file has changed since the step was planned. */
async function writeOnce(host: Host, job: WriteJob, step: FileStep, owner: string): Promise<boolean | Failure> {
  const write = privateDataOf(step).write as Write;
  const { before, after, mode } = write;
  const ledgerFile = (await looksChanged(host, before)) ? undefined : await currentLedgerFile(host, write);
  if (!ledgerFile) return false;
  let backupFailure: Failure | undefined;
  async function backUp(current: LedgerFile): Promise<ChangeRecord> {
    const record = await recordOf(host, job, step, write, current);
    await beginRecord(host, record, owner, after === 'same' ? undefined : before.bytes).catch((error) => {
      backupFailure = systemFailure(
        error,
        `Nothing was changed, because no backup could be kept in ${stateFolder(host)}`,
        step.path,
      );
      throw error;
    });
    return record;
  }
  const pending = pendingPath(host, job.id, owner);
  const prepared = backUp(ledgerFile);
  const bytes = typeof after === 'string' ? undefined : after;
  let wasWritten = false;
  try {
    if (after === 'same') wasWritten = Boolean(await prepared);
    else wasWritten = await replaceFile(host, { before, after: bytes, owner, prepared, mode });
  } catch (error) {
    if (backupFailure) return backupFailure;
    throw error;
  } finally {
    if (!wasWritten) await endRecord(host, pending, false);
  }
  if (!wasWritten) return false;
  const record = await prepared;
  // If the ledger file cannot be saved, the record stays pending, and readers take the change from it.
  const isSaved = await updateLedgerFile(host, ledgerFile.id, (saved) => {
    const isCurrent =
      saved?.revision === ledgerFile.revision && saved.migratedIds.length >= ledgerFile.migratedIds.length;
    return withRecord(isCurrent ? saved : ledgerFile, record);
  });
  if (isSaved) await endRecord(host, pending, true);
  await releaseAdopted(host, write);
  return true;
}

async function writeLocked(host: Host, job: WriteJob, planned: FileStep, owner: string): Promise<WriteOutcome> {
  let step = planned;
  for (let round = 0; round <= MAX_REPLANS; round++) {
    const outcome = await writeOnce(host, job, step, owner);
    if (outcome !== false) return outcome === true ? 'applied' : outcome;
    const fresh = job.replans ? await privateDataOf(planned).replan?.(host) : undefined;
    if (fresh?.state === 'noop') return 'noop';
    // A program that writes in place can be caught halfway, so an unreadable file gets another look.
    if (fresh?.state === 'refused') await sleep(25);
    else if (fresh && isSameChange(planned, fresh)) step = fresh;
    else break;
  }
  return staleFailure(planned.path);
}

export async function writeFileStep(host: Host, job: WriteJob, step: FileStep, write: Write): Promise<WriteOutcome> {
  const { path } = step;
  const { target } = write.before;
  let created: string[] = [];
  let outcome: WriteOutcome;
  try {
    created = await createFolders(host, pathsOf(host).dirname(target));
    for (const folder of created) job.madeFolders.add(folder);
    const agentLock = write.layout.lockFolder
      ? { path: `${path}.lock`, holdsFile: write.layout.lockHoldsFile }
      : undefined;
    outcome = await withLock(host, { target, agentLock }, (owner) => writeLocked(host, job, step, owner));
  } catch (error) {
    outcome = systemFailure(error, 'The file could not be written, and is as it was', path);
  }
  await removeEmptyFolders(host, outcome === 'applied' ? [...write.folders, ...created] : created);
  return outcome;
}
