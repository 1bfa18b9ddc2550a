// Where the user is, and what they have chosen on the way.
import type {
  AppliedView,
  ChosenServer,
  Draft,
  ProbeChoices,
  RecipeView,
  Scope,
  Task,
} from '../../src-preload/contract.ts';

export type Goal = { kind: 'add'; server: ChosenServer } | { kind: 'remove'; name: string; title: string };
export type Tool = 'check' | 'history';

export interface Answered {
  answers: Record<string, string | boolean>;
  /** The inputs where what looks like an example is meant as it is. */
  asGiven: string[];
}

/** Choices about one plan's files, by id. */
export interface FileChoices {
  replace: string[];
  followLinks: string[];
  leftOut: string[];
}

export type Step =
  | { kind: 'paste'; text: string }
  | ({ kind: 'offer' } & Answered)
  | ({ kind: 'form'; recipes: RecipeView[]; index: number; isEdited: boolean } & Answered)
  /** `formId` is set when it edits a pasted server. */
  | { kind: 'editor'; draft: Draft; formId?: string; isEdited: boolean }
  | { kind: 'pick-removal' }
  | { kind: 'agents'; goal: Goal }
  | ({ kind: 'review'; task: Task } & FileChoices)
  | { kind: 'finish'; task: Task; applied: AppliedView }
  | { kind: 'check' }
  | { kind: 'history' };

export type StepOf<K extends Step['kind']> = Extract<Step, { kind: K }>;

/** What outlasts Back and a second try, as long as it is about the same server. */
export interface RunChoices {
  /** Where the user differs from what is preselected. */
  ticks: Record<string, boolean>;
  scope?: Scope;
  resolveCommand: boolean;
  leftOut: string[];
  /** The history ids of this run's writes that have not been undone, oldest first. */
  undoable: string[];
}

/** One way through the steps. */
export interface Run extends RunChoices {
  step: Step;
  /** Where Back leads, nearest last. */
  behind: Step[];
  /** What the choices are about. */
  subject?: string;
}

export interface Flow {
  wizard: Run;
  /** History or the checkup, and any change that starts there. The wizard waits behind it. */
  detour?: Run;
  /** Focus is not taken from a host until the user has moved. */
  hasMoved: boolean;
  /** For display. Main holds the real one. */
  project?: string;
  probes?: ProbeChoices;
}

export const STAGES = ['server', 'agents', 'review', 'finish'] as const;
export type Stage = (typeof STAGES)[number];

/** Which of the four numbered steps this is. A tool is none. */
export function stageOf({ kind }: Step): Stage | undefined {
  if (kind === 'check' || kind === 'history') return undefined;
  return kind === 'agents' || kind === 'review' || kind === 'finish' ? kind : 'server';
}

export function currentRun({ wizard, detour }: Flow): Run {
  return detour ?? wizard;
}

export function stepsOf({ behind, step }: Run): Step[] {
  return [...behind, step];
}

/** Whether leaving this step for good would lose something that the user typed. */
export function holdsTyping(step: Step): boolean {
  if (step.kind === 'editor') return step.isEdited;
  if (step.kind !== 'form' && step.kind !== 'offer') return false;
  const hasAnswers = Object.values(step.answers).some((answer) => typeof answer === 'string' && answer.trim() !== '');
  return hasAnswers || (step.kind === 'form' && step.isEdited);
}

/** Whether closing the window now would lose a filled form. */
export function isUnsaved({ wizard }: Flow): boolean {
  const steps = stepsOf(wizard);
  const isRemoval = steps.some((step) => step.kind === 'agents' && step.goal.kind === 'remove');
  return steps.some(holdsTyping) && !isRemoval && !steps.some(({ kind }) => kind === 'finish');
}
