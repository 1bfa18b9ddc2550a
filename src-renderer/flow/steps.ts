// Where the user is, and what they have chosen on the way.
import type {
  AppliedView,
  ChosenServer,
  Draft,
  FileConsents,
  Place,
  ProbeChoices,
  RecipeView,
  Scope,
  SetupChoices,
  Task,
} from '../../src-preload/contract.ts';

export type Goal =
  | { kind: 'add'; server: ChosenServer }
  | { kind: 'copy'; name: string; source: Place }
  /** `name` is `names`, joined by commas. */
  | { kind: 'remove'; name: string; names: string[]; title: string };
export type Tool = 'home' | 'check' | 'history';

/** An object, so that a second double-click is told from the first. */
export type OpenedFile = File | { from: 'system' };

export interface Answered {
  answers: Record<string, string | boolean>;
  /** The inputs where what looks like an example is meant as it is. */
  asGiven: string[];
}

/** Choices about one plan's files, by id. */
export interface FileChoices extends Required<FileConsents> {
  leftOut: string[];
}

export type Step =
  /** `file` is read as soon as the page is shown: one that was dropped, or the one that the system has opened. */
  | { kind: 'paste'; text: string; file?: OpenedFile }
  | ({ kind: 'offer' } & Answered)
  | ({ kind: 'form'; recipes: RecipeView[]; index: number; isEdited: boolean } & Answered)
  /** `formId` is set when it edits a pasted server. */
  | { kind: 'editor'; draft: Draft; formId?: string; isEdited: boolean }
  | { kind: 'pick-removal' }
  | { kind: 'agents'; goal: Goal }
  | ({ kind: 'review'; task: Task } & FileChoices)
  | { kind: 'finish'; task: Task; applied: AppliedView }
  | { kind: 'home' }
  /** `pending` has the switches that were moved and are not yet written, by row. */
  | { kind: 'server'; name: string; pending: Record<string, boolean> }
  | { kind: 'edit-server'; name: string; serverId: string; scopes: Scope[]; draft: Draft; isEdited: boolean }
  | { kind: 'check' }
  | { kind: 'history' };

export type StepOf<K extends Step['kind']> = Extract<Step, { kind: K }>;

/** What outlasts Back and a second try, as long as it is about the same server. */
export interface RunChoices {
  /** Where the user differs from what is preselected. */
  ticks: Record<string, boolean>;
  scope?: Scope;
  setup: SetupChoices;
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
  /** This computer, History or the checkup, and any change that starts there. The wizard waits behind it. */
  detour?: Run;
  /** Focus is not taken from a host until the user has moved. */
  hasMoved: boolean;
  /** For display. Main holds the real one. */
  project?: string;
  probes?: ProbeChoices;
}

export type Stage = 'server' | 'agents' | 'review' | 'finish';

/** Which of the four numbered steps this is. A tool is none. */
export function stageOf({ kind }: Step): Stage | undefined {
  if (['home', 'server', 'edit-server', 'check', 'history'].includes(kind)) return undefined;
  return kind === 'agents' || kind === 'review' || kind === 'finish' ? kind : 'server';
}

export function currentRun({ wizard, detour }: Flow): Run {
  return detour ?? wizard;
}

/** The tool that a detour started in. */
export function toolOf({ detour }: Flow): Tool | undefined {
  return (detour?.behind[0] ?? detour?.step)?.kind as Tool | undefined;
}

export function stepsOf({ behind, step }: Run): Step[] {
  return [...behind, step];
}

/** Where a finished change of a detour leads back to. A server that was removed has no page any more. */
export function returnStepOf({ step, behind }: Run): Step | undefined {
  const isGone = step.kind === 'finish' && step.task.kind === 'remove';
  return (isGone ? undefined : behind.findLast(({ kind }) => kind === 'server')) ?? behind[0];
}

/** Whether leaving this step for good would lose something that the user typed. */
export function holdsTyping(step: Step): boolean {
  if (step.kind === 'editor' || step.kind === 'edit-server') return step.isEdited;
  if (step.kind === 'server') return Object.keys(step.pending).length > 0;
  if (step.kind !== 'form' && step.kind !== 'offer') return false;
  const hasAnswers = Object.values(step.answers).some((answer) => typeof answer === 'string' && answer.trim() !== '');
  return hasAnswers || (step.kind === 'form' && step.isEdited);
}

/** Whether leaving would lose typed work. The wizard keeps its state meanwhile, but a detour does not. */
export function holdsUnwrittenWork({ detour }: Flow): boolean {
  const steps = detour ? stepsOf(detour) : [];
  return steps.some(holdsTyping) && !steps.some(({ kind }) => kind === 'finish');
}

/** Whether closing the window now would lose a filled form. */
export function isUnsaved(flow: Flow): boolean {
  const { wizard } = flow;
  if (holdsUnwrittenWork(flow)) return true;
  const steps = stepsOf(wizard);
  const isRemoval = steps.some((step) => step.kind === 'agents' && step.goal.kind === 'remove');
  return steps.some(holdsTyping) && !isRemoval && !steps.some(({ kind }) => kind === 'finish');
}

/** Whether the user has allowed anything for this file. */
export function isAllowed(choices: FileChoices, fileId: string): boolean {
  const { replace, followLinks, repair, allowSharedKey, allowAllTools } = choices;
  return [replace, followLinks, repair, allowSharedKey, allowAllTools].some((ids) => ids.includes(fileId));
}
