// Carrying out a plan, and what comes of it.
export { type ApplyOptions, applySteps } from '../applying/apply.ts';
export { type AgentResult, type Applied, type FileResult, isComplete, resultsOf } from '../applying/results.ts';
export type { Diff, DiffLine } from '../planning/diff.ts';
export {
  type ChangePlan,
  type Consents,
  type FileStep,
  type Intent,
  revealSnippet,
  type Step,
} from '../planning/step.ts';
export type { ServerAction } from '../store/history.ts';
