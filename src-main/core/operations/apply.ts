// Carries out a plan, and gives its results.
import { applyFileSteps, type WriteOptions } from '../applying/apply.ts';
import type { PackageCheck } from '../applying/install/check-result.ts';
import { rememberLinks } from '../applying/remember-links.ts';
import { type FileResult, notWritten, pathsInPlace, type Results, resultsOf } from '../applying/results.ts';
import type { ServerTest } from '../checkup/server-test.ts';
import type { TestMemory } from '../checkup/test-memory.ts';
import type { ToolChanges } from '../checkup/tool-changes.ts';
import { movesFolder } from '../host/data-folder.ts';
import { exists, type Host } from '../host/host.ts';
import { includedSteps, keychainWorkOf, movesOf, type Plan, type Preparation, restoresKeys } from '../planning/step.ts';
import type { Problem } from '../problem.ts';
import type { Prepared, PrepareOptions, Stop } from './prepare.ts';

export interface ApplyOptions extends WriteOptions, PrepareOptions {
  /** Writes without the plan's test, for example after it has failed. */
  skipsTest?: boolean;
}

export interface Applied extends Results {
  /** Set when a download, the check, an install or the test failed or was cancelled. No file was written then. */
  stopped?: Stop;
  /** What the check for known malware found, for each package. */
  checks?: PackageCheck[];
  /** What the plan's test showed. */
  tests?: ServerTest[];
  /** How the tools of each server that got another version have changed. */
  toolChanges?: ToolChanges[];
  /** What only the installs and the test showed, such as install scripts that npm skipped. */
  warnings?: Problem[];
}

export function isComplete({ results, unreached, stopped }: Applied): boolean {
  return !stopped && unreached.length === 0 && results.every(({ state }) => state !== 'failed' && state !== 'conflict');
}

/** The preparations that the files at `paths` need. */
function preparationsFor({ preparations }: Plan, paths: readonly string[]): Preparation[] {
  return preparations.filter((own) => own.state !== 'declined' && own.paths.some((path) => paths.includes(path)));
}

function stoppedResults(plan: Plan, paths: readonly string[], stopped: Stop): Applied {
  const files = plan.steps.map(
    (step): FileResult =>
      paths.includes(step.path) ? { ...notWritten(step), state: 'failed', problem: stopped.problem } : notWritten(step),
  );
  return { ...resultsOf(plan, files), stopped };
}

async function prepareAndWrite(host: Host, plan: Plan, options: ApplyOptions, memory?: TestMemory): Promise<Applied> {
  const included = includedSteps(plan, options.only);
  const paths = included.map(({ path }) => path);
  // Before the installs and the test, so that the choice also holds for a second try.
  await rememberLinks(host, included);
  const preparations = preparationsFor(plan, paths).filter(({ kind }) => kind !== 'test' || !options.skipsTest);
  if (await exists(host, movesFolder(host))) await (await import('../applying/carry-data.ts')).catchUpData(host);
  if (preparations.length + movesOf(plan, paths).length === 0) return applyFileSteps(host, plan, options);

  const { prepare, skippedScriptWarnings } = await import('./prepare.ts');

  async function write({
    stopped,
    checks,
    tests,
    plan: rest = plan,
    toolChanges,
    warnings: ofTest = [],
  }: Prepared): Promise<Applied> {
    const found = { ...(checks && { checks }), ...(tests && { tests: [...tests.values()] }) };
    if (stopped) return { ...stoppedResults(plan, paths, stopped), ...found };
    if (tests && memory) await (await import('../checkup/test-memory.ts')).remember(host, memory, tests);
    options.onProgress?.({ step: 'files' });
    const warnings = [...(await skippedScriptWarnings(host, preparations)), ...ofTest];
    const results = await applyFileSteps(host, rest, options);
    return { ...results, ...found, ...(toolChanges && { toolChanges }), ...(warnings.length > 0 && { warnings }) };
  }
  return prepare(host, { preparations, paths, plan }, options, write);
}

/** Downloads, checks, installs, tests, stores keys and moves data, and only then writes. `memory` gets the test's results. */
export async function applyPlan(
  host: Host,
  plan: Plan,
  options: ApplyOptions = {},
  memory?: TestMemory,
): Promise<Applied> {
  const applied = await prepareAndWrite(host, plan, options, memory);
  if (applied.stopped || !(plan.steps.some(restoresKeys) || keychainWorkOf(plan))) return applied;
  const left = await (await import('./after-keys.ts')).finishKeys(host, plan, pathsInPlace(applied), options);
  return { ...applied, unreached: [...applied.unreached, ...left] };
}
