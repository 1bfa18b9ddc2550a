import type { CatalogOptions } from '../catalog/catalog.ts';
import { type Host, quietly } from '../host/host.ts';
import { realTarget } from '../inventory/config-file.ts';
import { keychainWorkOf, type Plan, privateDataOf, type Step } from '../planning/step.ts';
import { fail, orThrow, type Problem } from '../problem.ts';
import { listHistoryFiles } from '../store/history-store.ts';
import { ownedEntriesOf } from '../store/ledger.ts';
import { listOwnedSkills } from '../store/owned-skill.ts';
import { newBatchId, pruneHistory } from './history-writes.ts';
import { recoverLedger } from './ledger-writes.ts';
import { clearLeftovers } from './lock.ts';
import { type FileResult, isInPlace, notWritten, type Results, resultsOf } from './results.ts';
import { type WriteJob, type WriteOutcome, writeFileStep } from './write-file.ts';

export interface WriteOptions extends CatalogOptions {
  /** The paths that were confirmed. By default, all. */
  only?: readonly string[];
  /**
   * For a file that changed after planning. `refuse` (the default) fails it as `stale`. `replan` plans it
   * again, and goes on when its entries change exactly as they would have.
   */
  onStale?: 'refuse' | 'replan';
}

const SOURCE_CHANGED: Problem = {
  code: 'stale',
  message: 'The server that this was copied from has been changed since, so nothing was written.',
  hint: 'Review the changes again.',
};

async function carryOut(host: Host, job: WriteJob, step: Step): Promise<WriteOutcome> {
  const { write, skillWrite, keyWrite } = privateDataOf(step);
  if (keyWrite) return (await import('./keychain-writes.ts')).writeKeyStep(host, job, step, keyWrite);
  if (step.kind === 'file' && write) return writeFileStep(host, job, step, write);
  if (step.kind === 'skill' && skillWrite)
    return (await import('./write-skill.ts')).writeSkillStep(host, job, step, skillWrite);
  return orThrow(fail('invalid-plan', 'This plan is a copy, and holds nothing to write.', 'Apply the plan itself.'));
}

async function writeStep(host: Host, job: WriteJob, step: Step): Promise<FileResult> {
  const { path, action } = step;
  const outcome = await carryOut(host, job, step);
  return typeof outcome === 'string'
    ? { path, action, state: outcome }
    : { path, action, state: 'failed', problem: { ...outcome.problem, path } };
}

/** Writes a plan's ready files. One file's failure never stops the others. */
export async function applyFileSteps(host: Host, plan: Plan, options: WriteOptions): Promise<Results> {
  const history = await listHistoryFiles(host);
  const ledger = await recoverLedger(host, options, history);
  const batch = newBatchId(history);
  const skills = plan.steps.some(({ kind }) => kind === 'skill') ? await listOwnedSkills(host) : [];
  const madeFolders = new Set([
    ...ownedEntriesOf(ledger).flatMap(({ origin }) => origin?.folders ?? []),
    ...skills.flatMap(({ folders }) => folders),
  ]);
  const replans = options.onStale === 'replan';
  // Check before any write, since the plan itself may change a source.
  const isSourceUnchanged = plan.steps.map((step) => privateDataOf(step).isSourceUnchanged).find(Boolean);
  const isOutdated = isSourceUnchanged !== undefined && !(await isSourceUnchanged(host));
  const { moved } = keychainWorkOf(plan) ?? {};
  const holdsKey = moved && (await import('../store/keys-in-history.ts')).createKeySearch(moved);
  const files: FileResult[] = [];
  for (const [index, step] of plan.steps.entries()) {
    const position = files.filter(({ state }) => state === 'applied').length;
    const job = { batch, id: `${batch}-${String(index).padStart(3, '0')}`, position, replans, madeFolders, holdsKey };
    const isConfirmed = step.state === 'ready' && (options.only?.includes(step.path) ?? true);
    const isDone = (path: string): boolean => files.some((file) => file.path === path && isInPlace(file));
    if (isConfirmed && isOutdated) files.push({ ...notWritten(step), state: 'failed', problem: SOURCE_CHANGED });
    else files.push(isConfirmed && step.needs.every(isDone) ? await writeStep(host, job, step) : notWritten(step));
    // A run that was killed just after its write leaves a lock and temporary files, though the file is up to date.
    if (step.state === 'noop') await clearLeftovers(host, (await quietly(realTarget(host, step.path))) ?? step.path);
  }
  const wroteAny = files.some(({ state }) => state === 'applied');
  // Prune only once the ledger is saved, since it may still depend on a record in an earlier format.
  if (wroteAny && ledger.unsaved.length === 0) await pruneHistory(host, batch);
  return { historyId: wroteAny ? batch : undefined, ...resultsOf(plan, files) };
}
