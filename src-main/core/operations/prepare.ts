// Carries out what comes before a plan's files are written: its check, its installs in order, its test, its keys, and its data moves.
import { moveServerData, withTemporaryData } from '../applying/carry-data.ts';
import type { PackageCheck } from '../applying/install/check-result.ts';
import { runInstallStep } from '../applying/install/install.ts';
import { fillNpxCache } from '../applying/install/npx-cache.ts';
import { giveLeftoversToUser, type InstallProgress, withWorkFolder } from '../applying/install/stage.ts';
import { inheritedSecrets } from '../checkup/connection.ts';
import { causeIn, cleanOutput, endOf } from '../checkup/output.ts';
import type { ToolChanges } from '../checkup/tool-changes.ts';
import { dataFolder } from '../host/data-folder.ts';
import { exists, type Host, quietly } from '../host/host.ts';
import { systemFailure } from '../host/system-failure.ts';
import { plannedEntries } from '../planning/planned-entries.ts';
import {
  comingKeysOf,
  includedSteps,
  movesOf,
  type Plan,
  type PlannedMove,
  type Preparation,
  privateDataOf,
} from '../planning/step.ts';
import { withhold } from '../planning/withhold.ts';
import { fail, orThrow, type Problem } from '../problem.ts';
import type { InstallStep } from '../runtimes/install-job.ts';
import { scriptsSkipped } from '../runtimes/install-scripts.ts';
import { readInstall } from '../store/installs.ts';
import { lastWriteIn, readContents } from '../store/server-data.ts';
import { type CheckedFirst, checkFirst } from './check-first.ts';
import { type Tested, type TestFirstOptions, testFirst, testFormer } from './test-first.ts';

export interface Progress extends Partial<InstallProgress> {
  /** The id of the preparation that is under way, or `files`. Those before it are done. */
  step: string;
  /** What the check has found, once it is done. */
  checks?: PackageCheck[];
}

export interface PrepareOptions extends TestFirstOptions {
  onProgress?(progress: Progress): void;
}

/** Why no file was written. */
export interface Stop {
  /** The id of the preparation. */
  step: string;
  problem: Problem;
  /** The line of the installer's or the server's output that best explains the failure, masked. */
  cause?: string;
  /** The masked end of what an installer printed. */
  output?: string;
  /** Set when `confirmToolChanges` declined these. */
  toolChanges?: ToolChanges[];
}

export interface Prepared extends Omit<Tested, 'failure' | 'withheld'> {
  /** Set when the test took entries out of the plan. */
  plan?: Plan;
  stopped?: Stop;
  checks?: PackageCheck[];
}

/** npm's lines about each request say nothing of a failure. */
function withoutRequests(printed: string): string {
  return printed.replace(/^npm (http|error A complete log).*\n?/gm, '');
}

function installerOutput(
  host: Host,
  printed: string | undefined,
  known: readonly string[],
): Pick<Stop, 'cause' | 'output'> {
  const output = cleanOutput(withoutRequests(printed ?? ''), [...known, ...inheritedSecrets(host)]);
  // uv gives a chain of causes, whose last is the deepest.
  const deepest = [...output.matchAll(/^\s+cause: (.*)/gim)].at(-1)?.[1]?.slice(0, 400);
  return { cause: deepest ?? causeIn(output), output: endOf(output) };
}

async function install(
  host: Host,
  id: string,
  step: InstallStep,
  work: string,
  options: PrepareOptions,
  { resolved }: CheckedFirst,
): Promise<Stop | undefined> {
  const onProgress = (progress: InstallProgress): void => options.onProgress?.({ step: id, ...progress });
  const done = await runInstallStep(host, step, work, { signal: options.signal, onProgress }, resolved?.get(step));
  if (done.ok) return undefined;
  return {
    step: id,
    problem: done.problem,
    ...installerOutput(host, done.printed, step.job.kind === 'package' ? step.job.secrets : []),
  };
}

/** When several folders are copied to one target, the last wins, so the most recently written folder goes last. */
async function inCopyOrder(host: Host, moves: readonly PlannedMove[]): Promise<PlannedMove[]> {
  if (moves.length < 2) return [...moves];
  const times = await Promise.all(moves.map(({ from }) => quietly(readContents(host, from.folder).then(lastWriteIn))));
  const timeOf = (move: PlannedMove): number => times[moves.indexOf(move)] ?? 0;
  return moves.toSorted((a, b) => timeOf(a) - timeOf(b));
}

/** `id` is the id of the move's preparation. A move that had no data when it was planned has none. */
async function moveData(
  host: Host,
  id: string | undefined,
  move: PlannedMove,
  work: string,
  options: PrepareOptions,
): Promise<Stop | undefined> {
  const { folder, runner } = move.to;
  const step = id ?? 'files';
  options.onProgress?.({ step });
  // Nothing is downloaded that the plan did not show.
  if (id !== undefined && runner && !(await exists(host, folder.path))) {
    const filled = await fillNpxCache(host, runner, work, options.signal);
    if (!filled.ok)
      return { step, problem: filled.problem, ...installerOutput(host, filled.printed, Object.values(runner.env)) };
  }
  try {
    await moveServerData(host, move);
    return undefined;
  } catch (error) {
    const failure = systemFailure(error, `The data of ${move.name} could not be taken along`, move.from.folder.path);
    return { step, problem: failure.problem };
  }
}

/** A server that starts without its install scripts may still lack them later, when a tool is used. */
export async function skippedScriptWarnings(host: Host, preparations: readonly Preparation[]): Promise<Problem[]> {
  const each = preparations.map(async (preparation) => {
    const { work } = privateDataOf(preparation);
    const install = work?.kind === 'install' ? await readInstall(host, work.step.id) : undefined;
    if (!install?.skippedScripts) return [];
    return [scriptsSkipped(`Parts of ${install.name} may not work, because`, install.skippedScripts)];
  });
  return (await Promise.all(each)).flat();
}

/** What is to be done for the files at `paths`. */
export interface Job {
  preparations: readonly Preparation[];
  paths: readonly string[];
  plan: Plan;
}

async function runAll(
  host: Host,
  { preparations, paths, plan }: Job,
  work: string,
  given: PrepareOptions,
): Promise<Prepared> {
  let checked: CheckedFirst = {};
  const options: PrepareOptions = {
    ...given,
    onProgress: (progress) => given.onProgress?.({ ...progress, ...(checked.checks && { checks: checked.checks }) }),
  };
  const moveIds = new Map<PlannedMove, string>();
  let prepared: Prepared = {};
  for (const preparation of preparations) {
    const { id } = preparation;
    const own = privateDataOf(preparation).work;
    if (!own)
      return orThrow(
        fail('invalid-plan', 'This plan is a copy, and holds nothing to install.', 'Apply the plan itself.'),
      );
    if (own.kind === 'data') {
      moveIds.set(own.move, id);
      continue;
    }
    options.onProgress?.({ step: id });
    if (own.kind === 'check') {
      const targets = own.targets.filter((target) => target.paths.some((path) => paths.includes(path)));
      checked = await checkFirst(host, targets, work, options.signal);
      prepared = { checks: checked.checks, stopped: checked.problem && { step: id, problem: checked.problem } };
    } else if (own.kind === 'install') prepared.stopped = await install(host, id, own.step, work, options, checked);
    else if (own.kind === 'keychain') {
      const entries = includedSteps(prepared.plan ?? plan, paths).flatMap((step) => plannedEntries(step));
      const stored = await (await import('./store-keys.ts')).storeKeys(host, entries, own.added);
      prepared.stopped = stored.ok ? undefined : { step: id, problem: stored.problem };
    } else {
      const entries = own.entries.filter(({ ref }) => paths.includes(ref.path));
      const former = await testFormer(host, own.former, options);
      const test = (): Promise<Tested> => testFirst(host, entries, former, options, comingKeysOf(plan));
      const { failure, withheld, ...tested } = await withTemporaryData(host, movesOf(plan, paths), test);
      prepared = {
        ...prepared,
        ...tested,
        plan: withheld && (await withhold(plan, withheld)),
        stopped: failure && { step: id, ...failure },
      };
    }
    if (prepared.stopped) return prepared;
  }
  for (const move of await inCopyOrder(host, movesOf(prepared.plan ?? plan, paths))) {
    const stopped = await moveData(host, moveIds.get(move), move, work, options);
    if (stopped) return { ...prepared, stopped };
  }
  return prepared;
}

/**
 * Does the job, and then calls `then` to write the files. The work folder is kept until that is done, so that no other
 * run removes the new installs as unused.
 */
export async function prepare<T>(
  host: Host,
  job: Job,
  options: PrepareOptions,
  then: (prepared: Prepared) => Promise<T>,
): Promise<T> {
  if (movesOf(job.plan, job.paths).length === 0 && job.preparations.every(({ kind }) => kind === 'test'))
    return then(await runAll(host, job, '', options).finally(() => giveLeftoversToUser(host)));
  let hasFolder = false;
  return withWorkFolder(host, async (work) => {
    hasFolder = true;
    return then(await runAll(host, job, work, options));
  }).catch((error) => {
    if (hasFolder) throw error;
    const { problem } = systemFailure(error, `Nothing could be installed in ${dataFolder(host)}`, dataFolder(host));
    return then({ stopped: { step: job.preparations[0]?.id ?? 'files', problem } });
  });
}
