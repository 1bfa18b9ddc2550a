import { setTimeout as sleep } from 'node:timers/promises';
import { sameData } from '../formats/data.ts';
import { type Host, pathsOf, quietly } from '../host/host.ts';
import { staleFailure, systemFailure } from '../host/system-failure.ts';
import { realTarget } from '../inventory/config-file.ts';
import { type Action, type FileChange, hiddenOf, type Plan, type Write } from '../planning/change.ts';
import { type Failure, fail, orThrow, type Problem } from '../problem.ts';
import { type HistoryRecord, RECORD_FORMAT } from '../store/history-record.ts';
import {
  beginRecord,
  digest,
  endRecord,
  newBatchId,
  pruneHistory,
  settleAbandoned,
  stateFolder,
} from '../store/history-store.ts';
import { clearLeftovers, withLock } from './lock.ts';
import { createFolders, looksChanged, removeEmptyFolders, replaceFile } from './safe-write.ts';

/** In order of precedence, for an agent with several files. */
const RESULT_STATES = ['failed', 'conflict', 'applied', 'skipped', 'noop'] as const;
export type ResultState = (typeof RESULT_STATES)[number];

export interface FileResult {
  path: string;
  state: ResultState;
  action?: Action;
  problem?: Problem;
}

export interface AgentResult {
  agent: string;
  name: string;
  state: ResultState;
  action?: Action;
  problem?: Problem;
  files: FileResult[];
  /** What is left to do in the agent, when something was written. */
  nextStep?: string;
}

export interface Applied {
  /** Names this change in history. Absent when nothing was written. */
  historyId?: string;
  results: AgentResult[];
}

export interface ApplyOptions {
  /** The paths that were confirmed. By default, all. */
  only?: readonly string[];
  /**
   * For a file that changed after planning. `refuse` (the default) fails it as `stale`. `replan` plans it
   * again, and goes on when the entry changes exactly as it would have.
   */
  onStale?: 'refuse' | 'replan';
}

interface Job {
  plan: Plan;
  batch: string;
  id: string;
  replans: boolean;
}

const MAX_REPLANS = 8;

function isSameChange(planned: FileChange, fresh: FileChange): boolean {
  const [left, right] = [hiddenOf(planned).write, hiddenOf(fresh).write];
  const essence = (change: FileChange, write: Write): unknown[] => [
    write.before.target,
    write.entryBefore,
    write.entryAfter,
    change.diff?.notes,
  ];
  return left !== undefined && right !== undefined && sameData(essence(planned, left), essence(fresh, right));
}

/** Gives false when the file has changed since `write` was worked out. */
async function writeOnce(
  host: Host,
  job: Job,
  change: FileChange,
  owner: string,
  createdFolders: string[],
): Promise<boolean | Failure> {
  const { before, after, folders: _, ...details } = hiddenOf(change).write as Write;
  if (await looksChanged(host, before)) return false;
  let backupFailure: Failure | undefined;

  async function backUp(): Promise<void> {
    const [beforeDigest, afterDigest] = await Promise.all([digest(before.bytes), digest(after)]);
    const record: HistoryRecord = {
      format: RECORD_FORMAT,
      id: job.id,
      batch: job.batch,
      time: new Date().toISOString(),
      action: change.action as Action,
      name: job.plan.name,
      agents: change.agents,
      project: job.plan.project,
      path: change.path,
      target: before.target,
      before: beforeDigest,
      after: afterDigest,
      createdFolders,
      ...details,
    };
    await beginRecord(host, record, owner, before.bytes).catch((error) => {
      backupFailure = systemFailure(
        error,
        `Nothing was changed, because no backup could be kept in ${stateFolder(host)}`,
        change.path,
      );
      throw error;
    });
  }

  let wasWritten = false;
  try {
    wasWritten = await replaceFile(host, { before, after, owner, prepared: backUp() });
    return wasWritten;
  } catch (error) {
    if (backupFailure) return backupFailure;
    throw error;
  } finally {
    await endRecord(host, job.id, owner, wasWritten);
  }
}

async function writeLocked(
  host: Host,
  job: Job,
  planned: FileChange,
  owner: string,
  createdFolders: string[],
): Promise<'applied' | 'noop' | Failure> {
  let change = planned;
  for (let round = 0; round <= MAX_REPLANS; round++) {
    const outcome = await writeOnce(host, job, change, owner, createdFolders);
    if (outcome !== false) return outcome === true ? 'applied' : outcome;
    const fresh = job.replans ? await hiddenOf(planned).replan?.(host) : undefined;
    if (fresh?.state === 'noop') return 'noop';
    // A program that writes in place can be caught halfway, so an unreadable file gets another look.
    if (fresh?.state === 'refused') await sleep(25);
    else if (fresh && isSameChange(planned, fresh)) change = fresh;
    else break;
  }
  return staleFailure(planned.path);
}

async function applyFile(host: Host, job: Job, change: FileChange): Promise<FileResult> {
  const { path, action } = change;
  const { write } = hiddenOf(change);
  if (!write)
    return orThrow(fail('invalid-plan', 'This plan is a copy, and holds nothing to write.', 'Apply the plan itself.'));
  const { target } = write.before;
  let created: string[] = [];
  let outcome: 'applied' | 'noop' | Failure;
  try {
    created = await createFolders(host, pathsOf(host).dirname(target));
    const agentLock = write.lockFolder ? { path: `${path}.lock`, holdsFile: write.layout.lockHoldsFile } : undefined;
    outcome = await withLock(host, { target, agentLock }, (owner) => writeLocked(host, job, change, owner, created));
  } catch (error) {
    outcome = systemFailure(error, 'The file could not be written, and is as it was', path);
  }
  await removeEmptyFolders(host, outcome === 'applied' ? (write.folders ?? []) : created);
  return typeof outcome === 'string'
    ? { path, action, state: outcome }
    : { path, action, state: 'failed', problem: { ...outcome.problem, path } };
}

function notWritten({ path, state, action, problem }: FileChange): FileResult {
  const states = { ready: 'skipped', noop: 'noop', conflict: 'conflict', refused: 'failed' } as const;
  return { path, state: states[state], action, problem };
}

/** One result per agent, from the results of the plan's files. */
export function resultsByAgent(plan: Plan, files: readonly FileResult[] = plan.files.map(notWritten)): AgentResult[] {
  return plan.agents.map(({ id, name, nextStep }) => {
    const own = files.filter((_, index) => plan.files[index]?.agents.includes(id));
    const leftOut = plan.leftOut.find(({ agent }) => agent === id);
    const outcomes: Omit<FileResult, 'path'>[] = leftOut
      ? [{ state: leftOut.state === 'refused' ? 'failed' : 'skipped', problem: leftOut.problem }, ...own]
      : own;
    const [worst] = outcomes.toSorted((a, b) => RESULT_STATES.indexOf(a.state) - RESULT_STATES.indexOf(b.state));
    const wroteAny = own.some(({ state }) => state === 'applied');
    const { state = 'noop', action, problem } = worst ?? {};
    return { agent: id, name, state, action, problem, files: own, nextStep: wroteAny ? nextStep : undefined };
  });
}

/** Writes a plan's ready files. One file's failure never stops the others. */
export async function applyPlan(host: Host, plan: Plan, options: ApplyOptions = {}): Promise<Applied> {
  const batch = newBatchId();
  await settleAbandoned(host);
  const files: FileResult[] = [];
  for (const [index, change] of plan.files.entries()) {
    const job = {
      plan,
      batch,
      id: `${batch}-${String(index).padStart(3, '0')}`,
      replans: options.onStale === 'replan',
    };
    const isConfirmed = change.state === 'ready' && (options.only?.includes(change.path) ?? true);
    files.push(isConfirmed ? await applyFile(host, job, change) : notWritten(change));
    // A run that was killed just after its write left nothing to do but this.
    if (change.state === 'noop')
      await clearLeftovers(host, (await quietly(realTarget(host, change.path))) ?? change.path);
  }
  const wroteAny = files.some(({ state }) => state === 'applied');
  if (wroteAny) await pruneHistory(host, batch);
  return { historyId: wroteAny ? batch : undefined, results: resultsByAgent(plan, files) };
}
