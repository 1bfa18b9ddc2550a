// Carries out what comes before a plan's files: its installs in order, and then its test.

import { runInstallStep } from '../applying/install/install.ts';
import { giveLeftoversToUser, type InstallProgress, withWorkFolder } from '../applying/install/stage.ts';
import { causeIn, cleanOutput, endOf } from '../checkup/output.ts';
import { testBehindBridges } from '../checkup/test-bridges.ts';
import type { TestOptions } from '../checkup/test-one.ts';
import { type ServerTest, type Testing, testEach } from '../checkup/test-servers.ts';
import { dataFolder } from '../host/data-folder.ts';
import { CANCELLED } from '../host/download.ts';
import type { Host } from '../host/host.ts';
import { systemFailure } from '../host/system-failure.ts';
import type { Configured } from '../inventory/configured.ts';
import { withInstalls } from '../inventory/installed-copies.ts';
import { isSecretName } from '../masking/mask-text.ts';
import { type Preparation, workOf } from '../planning/step.ts';
import { fail, orThrow, type Problem } from '../problem.ts';
import type { InstallStep } from '../runtimes/install-job.ts';

export interface Progress extends Partial<InstallProgress> {
  /** The id of the preparation that is under way, or `files`. Those before it are done. */
  step: string;
}

export interface Preparing
  extends Pick<Testing, 'signal' | 'onOutput' | 'isShellUnknown'>,
    Pick<TestOptions, 'timeoutMs'> {
  onProgress?(progress: Progress): void;
}

/** Why no file was written. */
export interface Stop {
  /** The id of the preparation. */
  step: string;
  problem: Problem;
  /** An installer's or the server's own words that best explain it, masked. */
  cause?: string;
  /** The masked end of what an installer printed. */
  output?: string;
}

export interface Prepared {
  stopped?: Stop;
  tests?: Map<Configured, ServerTest>;
}

/** npm's lines about each request say nothing of a failure. */
function withoutRequests(printed: string): string {
  return printed.replace(/^npm (http|error A complete log).*\n?/gm, '');
}

function installerWords(
  host: Host,
  printed: string | undefined,
  known: readonly string[],
): Pick<Stop, 'cause' | 'output'> {
  const inherited = Object.entries(host.env).flatMap(([name, value = '']) =>
    isSecretName(name) && !name.endsWith('PWD') && value.length >= 8 ? [value] : [],
  );
  const output = cleanOutput(withoutRequests(printed ?? ''), [...known, ...inherited]);
  // uv gives a chain of causes, whose last is the deepest.
  const deepest = [...output.matchAll(/^\s+cause: (.*)/gim)].at(-1)?.[1]?.slice(0, 400);
  return { cause: deepest ?? causeIn(output), output: endOf(output) };
}

async function install(
  host: Host,
  id: string,
  step: InstallStep,
  work: string,
  options: Preparing,
): Promise<Stop | undefined> {
  const onProgress = (progress: InstallProgress): void => options.onProgress?.({ step: id, ...progress });
  const done = await runInstallStep(host, step, work, { signal: options.signal, onProgress });
  if (done.ok) return undefined;
  return {
    step: id,
    problem: done.problem,
    ...installerWords(host, done.printed, step.job.kind === 'package' ? step.job.secrets : []),
  };
}

/**
 * A server that could not be started has not passed. A sign-in is the agent's to do afterwards, but a key that is
 * missing or refused can be corrected now.
 */
function blocksWriting({ state, signIn }: ServerTest): boolean {
  return state === 'needs-sign-in' ? signIn === 'key' : state !== 'working';
}

async function test(host: Host, id: string, copies: readonly Configured[], options: Preparing): Promise<Prepared> {
  const planned = await withInstalls(host, copies);
  const refused = await testBehindBridges(host, planned, options);
  const tests = new Map([
    ...refused,
    ...(await testEach(
      host,
      planned.filter((copy) => !refused.has(copy)),
      { confirmed: new Set(planned) },
      options,
    )),
  ]);
  if (options.signal?.aborted) return { stopped: { step: id, problem: CANCELLED.problem } };
  const blocking = [...tests.values()].filter(blocksWriting);
  // A real failure says more than another agent's entry that was not started.
  const first = blocking.find(({ state }) => state !== 'untested') ?? blocking[0];
  if (!first) return { tests };
  const { state, cause, problem = { code: 'not-tested', message: 'It could not be started.', hint: '' } } = first;
  const hint = `${problem.hint} To go ahead as it is, save it without the test.`.trim();
  return { tests, stopped: { step: id, problem: state === 'untested' ? { ...problem, hint } : problem, cause } };
}

async function runAll(
  host: Host,
  preparations: readonly Preparation[],
  paths: readonly string[],
  work: string,
  options: Preparing,
): Promise<Prepared> {
  for (const preparation of preparations) {
    const { id } = preparation;
    const own = workOf(preparation);
    if (!own)
      return orThrow(
        fail('invalid-plan', 'This plan is a copy, and holds nothing to install.', 'Apply the plan itself.'),
      );
    options.onProgress?.({ step: id });
    if (own.kind === 'test')
      return test(
        host,
        id,
        own.copies.filter(({ ref }) => paths.includes(ref.path)),
        options,
      );
    const stopped = await install(host, id, own.step, work, options);
    if (stopped) return { stopped };
  }
  return {};
}

/**
 * Runs the installs and the test, and then calls `then` to write the files. The work folder is kept until that is done,
 * so that no other run removes the new installs as unused.
 */
export async function prepare<T>(
  host: Host,
  preparations: readonly Preparation[],
  paths: readonly string[],
  options: Preparing,
  then: (prepared: Prepared) => Promise<T>,
): Promise<T> {
  const [first] = preparations;
  if (!first || first.kind === 'test')
    return then(await runAll(host, preparations, paths, '', options).finally(() => giveLeftoversToUser(host)));
  let hasFolder = false;
  return withWorkFolder(host, async (work) => {
    hasFolder = true;
    return then(await runAll(host, preparations, paths, work, options));
  }).catch((error) => {
    if (hasFolder) throw error;
    const { problem } = systemFailure(error, `Nothing could be installed in ${dataFolder(host)}`, dataFolder(host));
    return then({ stopped: { step: first.id, problem } });
  });
}
