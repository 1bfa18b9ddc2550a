// The results of a plan, by file and by agent.
import type { Plan, Step } from '../planning/step.ts';
import type { Problem } from '../problem.ts';
import type { Action } from '../store/record.ts';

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

export interface Results {
  /** Names this change in history. Absent when nothing was written. */
  historyId?: string;
  results: AgentResult[];
  /** What was asked for but could not be planned. */
  unreached: Problem[];
}

export function notWritten({ path, state, action, problem }: Step): FileResult {
  const states = { ready: 'skipped', noop: 'noop', conflict: 'conflict', refused: 'failed' } as const;
  return { path, state: states[state], action, problem };
}

/** Whether the file is now as planned. */
export function isInPlace({ state }: FileResult): boolean {
  return state === 'applied' || state === 'noop';
}

export function pathsInPlace({ results }: Results): string[] {
  return results.flatMap(({ files }) => files.filter(isInPlace)).map(({ path }) => path);
}

type PartialResult = Omit<FileResult, 'path'>;

/** One result per agent. `files` is in the order of the plan's steps. */
export function resultsOf(plan: Plan, files: readonly FileResult[] = plan.steps.map(notWritten)): Results {
  const results = plan.agents.map(({ id, name, nextStep }): AgentResult => {
    const own = files.filter((_, index) => plan.steps[index]?.agents.includes(id));
    const leftOut = plan.leftOut.filter(({ agent }) => agent === id);
    const heldBack = plan.steps.flatMap((step) => (step.agents.includes(id) ? step.heldBack : []));
    const parts: PartialResult[] = [
      ...leftOut.map(
        ({ state, problem }): PartialResult => ({ state: state === 'refused' ? 'failed' : 'skipped', problem }),
      ),
      ...own,
      ...heldBack.map(
        (problem): PartialResult => ({ state: problem.code === 'conflict' ? 'conflict' : 'failed', problem }),
      ),
    ];
    const [worst] = parts.toSorted((a, b) => RESULT_STATES.indexOf(a.state) - RESULT_STATES.indexOf(b.state));
    const wroteAny = own.some(({ state }) => state === 'applied');
    const { state = 'noop', action, problem } = worst ?? {};
    return { agent: id, name, state, action, problem, files: own, nextStep: wroteAny ? nextStep : undefined };
  });
  return { results, unreached: plan.unreached };
}
