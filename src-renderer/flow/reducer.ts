// Every move through the wizard.
import type {
  AppliedView,
  Draft,
  InputView,
  RecipeView,
  Session,
  SetupChoices,
  Task,
} from '../../src-preload/contract.ts';
import {
  type Answered,
  currentRun,
  type FileChoices,
  type Flow,
  type Goal,
  type OpenedFile,
  type Run,
  type RunChoices,
  returnStepOf,
  type Stage,
  type Step,
  type StepOf,
  stageOf,
  stepsOf,
  type Tool,
} from './steps.ts';

/** What changes the run that is in view. */
type RunAction =
  | { type: 'back' }
  | { type: 'type-paste'; text: string }
  | { type: 'read'; recipes: RecipeView[] }
  | { type: 'downloaded'; recipe: RecipeView }
  | { type: 'pick-recipe'; index: number }
  | { type: 'answer'; id: string; value: string | boolean }
  | { type: 'keep-as-given'; id: string; isOn: boolean }
  | { type: 'open-editor'; draft: Draft; formId?: string }
  | { type: 'edit'; draft: Draft }
  | { type: 'edited'; recipe: RecipeView }
  | { type: 'pick-removal' }
  | { type: 'open-server'; name: string }
  | { type: 'switch'; key: string; isOn: boolean }
  | { type: 'discard' }
  | ({ type: 'edit-server' } & Omit<StepOf<'edit-server'>, 'kind' | 'isEdited'>)
  /** From the end of a change that started in a tool, back to where it started. */
  | { type: 'leave-change' }
  | { type: 'pursue'; goal: Goal; scope?: RunChoices['scope'] }
  | { type: 'choose'; choices: Partial<Pick<RunChoices, 'ticks' | 'scope'>> }
  | { type: 'review'; task: Task }
  | { type: 'mark'; list: keyof FileChoices; fileId: string; isOn: boolean }
  | { type: 'choose-setup'; choices: Partial<SetupChoices> }
  | { type: 'rename'; name: string; to: string }
  | { type: 'restore'; isOn: boolean }
  | { type: 'applied'; applied: AppliedView };

export type Action =
  | RunAction
  | { type: 'open-tool'; tool: Tool }
  /** Returns to an earlier step of the wizard, and keeps what was chosen since. */
  | { type: 'return-to'; stage: Stage }
  | { type: 'start-over' }
  | { type: 'open-file'; file: OpenedFile }
  /** Returns to the wizard's current step, or starts a new run if it had finished. */
  | { type: 'open-wizard' }
  | { type: 'set'; values: Partial<Pick<Flow, 'project' | 'probes'>> };

const USUAL_SETUP: SetupChoices = { resolveCommand: true, getRuntime: true, installPackage: true, test: true };
const NO_CHOICES: RunChoices = { ticks: {}, scope: undefined, setup: USUAL_SETUP, leftOut: [], undoable: [] };
const NO_CONSENTS = { replace: [], followLinks: [], repair: [], allowSharedKey: [], allowAllTools: [] };
const UNANSWERED: Answered = { answers: {}, asGiven: [] };

function runAt(step: Step): Run {
  return { ...NO_CHOICES, step, behind: [] };
}

function firstStep(hasOffer: boolean): Step {
  return hasOffer ? { kind: 'offer', ...UNANSWERED } : { kind: 'paste', text: '' };
}

export function startFlow({ offer, start, hasOpenedFile }: Pick<Session, 'offer' | 'start' | 'hasOpenedFile'>): Flow {
  if (hasOpenedFile) return { wizard: runAt({ kind: 'paste', text: '', file: { from: 'system' } }), hasMoved: false };
  const detour = start === 'wizard' ? undefined : runAt({ kind: start });
  return { wizard: runAt(firstStep(offer !== undefined)), detour, hasMoved: false };
}

function forward(run: Run, step: Step): Run {
  return { ...run, behind: stepsOf(run), step };
}

function backTo(run: Run, isWanted: (step: Step) => boolean): Run {
  const steps = stepsOf(run);
  const at = steps.findLastIndex(isWanted);
  return at === -1 ? run : { ...run, step: steps[at] as Step, behind: steps.slice(0, at) };
}

function back(run: Run): Run {
  return backTo(run, (step) => step === run.behind.at(-1));
}

function toggled(list: readonly string[], item: string, isOn: boolean): string[] {
  return [...list.filter((other) => other !== item), ...(isOn ? [item] : [])];
}

/** An answer moves to another version of the form only for the very same question. */
function carriedOver(step: StepOf<'form'>, next: RecipeView): Answered {
  const keyOf = ({ id, example }: InputView): string => JSON.stringify([id, example?.place, example?.was]);
  const asked = new Set(step.recipes[step.index]?.inputs.map(keyOf));
  const same = next.inputs.filter((input) => asked.has(keyOf(input))).map(({ id }) => id);
  return {
    answers: Object.fromEntries(Object.entries(step.answers).filter(([id]) => same.includes(id))),
    asGiven: step.asGiven.filter((id) => same.includes(id)),
  };
}

/** A key that was typed for one server must not reach another. */
function pickRecipe(run: Run, step: StepOf<'form'>, index: number): Run {
  const next = step.recipes[index];
  if (!next) return run;
  const isSameServer = next.name === step.recipes[step.index]?.name;
  const form = { ...step, index, ...(isSameServer ? carriedOver(step, next) : UNANSWERED) };
  return { ...run, ...(!isSameServer && NO_CHOICES), step: form };
}

function withEditedRecipe(run: Run, recipe: RecipeView): Run {
  const before = back(run);
  const { step } = before;
  if (step.kind !== 'form')
    return {
      ...forward(before, { kind: 'form', recipes: [recipe], index: 0, isEdited: true, ...UNANSWERED }),
      ...NO_CHOICES,
    };
  const recipes = step.recipes.with(step.index, recipe);
  return { ...before, step: { ...step, ...carriedOver(step, recipe), recipes, isEdited: true } };
}

/** A server that comes from the same form again keeps its ticks. Any other starts afresh. */
function pursue(run: Run, { goal, scope }: Extract<Action, { type: 'pursue' }>): Run {
  const subject = goal.kind === 'add' ? 'add' : `${goal.kind} ${goal.name}`;
  const isSame = run.subject === subject && run.step.kind !== 'check';
  const choices = isSame ? {} : { ...NO_CHOICES, scope };
  return { ...forward(run, { kind: 'agents', goal }), ...choices, subject };
}

/** A second try belongs to the same run as the first, so Undo must reach both. */
function finish(run: Run, { task }: StepOf<'review'>, applied: AppliedView): Run {
  const undoable =
    task.kind === 'undo'
      ? run.undoable.filter((id) => id !== task.historyId)
      : [...run.undoable, ...(applied.historyId ? [applied.historyId] : [])];
  const behind = run.behind.filter(({ kind }) => kind !== 'finish');
  return { ...run, undoable, behind, step: { kind: 'finish', task, applied } };
}

function leaveChange(run: Run): Run {
  const target = returnStepOf(run);
  const left = backTo(run, (step) => step === target);
  // Clear the pending switches if this change wrote them. After any other change they stay pending.
  const wasArranged = run.step.kind === 'finish' && (run.step.task.kind === 'arrange' || run.step.task.kind === 'undo');
  return left.step.kind === 'server' && wasArranged ? { ...left, step: { ...left.step, pending: {} } } : left;
}

function mark(run: Run, step: StepOf<'review'>, { list, fileId, isOn }: Extract<Action, { type: 'mark' }>): Run {
  const marked = { ...step, [list]: toggled(step[list], fileId, isOn) };
  return { ...run, step: marked, leftOut: step.task.kind === 'undo' ? run.leftOut : marked.leftOut };
}

/** Changes the setup choices. A task under review is planned again with them. */
function withSetup(run: Run, choices: Partial<SetupChoices>): Run {
  const { step } = run;
  const chosen = { ...run, setup: { ...run.setup, ...choices } };
  if (step.kind !== 'review') return chosen;
  const { task } = step;
  if (task.kind === 'upgrade') return { ...run, step: { ...step, task: { ...task, test: choices.test ?? task.test } } };
  return task.kind === 'add' ? { ...chosen, step: { ...step, task: { ...task, ...choices } } } : run;
}

/** An action that does not suit the step, such as an answer that arrives after the user has left, changes nothing. */
function reduceRun(run: Run, action: RunAction): Run {
  const { step } = run;
  const isForm = step.kind === 'form' || step.kind === 'offer';
  switch (action.type) {
    case 'back':
      return back(run);
    case 'type-paste':
      return step.kind === 'paste' ? { ...run, step: { ...step, text: action.text } } : run;
    case 'read': {
      const form: Step = { kind: 'form', recipes: action.recipes, index: 0, isEdited: false, ...UNANSWERED };
      return step.kind === 'paste'
        ? { ...forward({ ...run, step: { ...step, file: undefined } }, form), ...NO_CHOICES }
        : run;
    }
    case 'downloaded':
      return step.kind === 'form'
        ? { ...run, step: { ...step, recipes: step.recipes.with(step.index, action.recipe) } }
        : run;
    case 'pick-recipe':
      return step.kind === 'form' ? pickRecipe(run, step, action.index) : run;
    case 'answer':
      return isForm ? { ...run, step: { ...step, answers: { ...step.answers, [action.id]: action.value } } } : run;
    case 'keep-as-given':
      return isForm ? { ...run, step: { ...step, asGiven: toggled(step.asGiven, action.id, action.isOn) } } : run;
    case 'open-editor':
      return forward(run, { kind: 'editor', draft: action.draft, formId: action.formId, isEdited: false });
    case 'edit':
      if (step.kind !== 'editor' && step.kind !== 'edit-server') return run;
      return { ...run, step: { ...step, draft: action.draft, isEdited: true } };
    case 'edited':
      return step.kind === 'editor' ? withEditedRecipe(run, action.recipe) : run;
    case 'pick-removal':
      return forward(run, { kind: 'pick-removal' });
    case 'open-server':
      return forward(run, { kind: 'server', name: action.name, pending: {} });
    case 'switch': {
      if (step.kind !== 'server') return run;
      // Moving a switch a second time cancels the first move.
      const { [action.key]: moved, ...others } = step.pending;
      return {
        ...run,
        step: { ...step, pending: moved === !action.isOn ? others : { ...others, [action.key]: action.isOn } },
      };
    }
    case 'discard':
      return step.kind === 'server' ? { ...run, step: { ...step, pending: {} } } : run;
    case 'edit-server': {
      const { type: _, ...edit } = action;
      return forward(run, { kind: 'edit-server', ...edit, isEdited: false });
    }
    case 'leave-change':
      return leaveChange(run);
    case 'pursue':
      return isForm || step.kind === 'pick-removal' || step.kind === 'check' ? pursue(run, action) : run;
    case 'choose':
      return { ...run, ...action.choices };
    case 'review': {
      const leftOut = action.task.kind === 'undo' ? [] : run.leftOut;
      return forward(run, { kind: 'review', task: action.task, ...NO_CONSENTS, leftOut });
    }
    case 'mark':
      return step.kind === 'review' ? mark(run, step, action) : run;
    case 'choose-setup':
      return withSetup(run, action.choices);
    case 'rename': {
      if (step.kind !== 'review' || step.task.kind !== 'add') return run;
      const names = { ...step.task.names, [action.name]: action.to };
      // Leave to replace one server is none to replace another.
      return { ...run, step: { ...step, replace: [], task: { ...step.task, names } } };
    }
    case 'restore':
      if (step.kind !== 'review' || step.task.kind !== 'remove') return run;
      return { ...run, step: { ...step, task: { ...step.task, restore: action.isOn } } };
    case 'applied':
      return step.kind === 'review' ? finish(run, step, action.applied) : run;
  }
}

function restarted(wizard: Run): Run {
  return runAt(firstStep(stepsOf(wizard)[0]?.kind === 'offer'));
}

/** After a write from another screen, the wizard's Review or Finish step may be out of date, so it steps back. */
function afterOtherWrite(wizard: Run): Run {
  return wizard.step.kind === 'finish' ? restarted(wizard) : backTo(wizard, ({ kind }) => kind === 'agents');
}

function reduceFlow(flow: Flow, action: Action): Flow {
  const { wizard, detour } = flow;
  switch (action.type) {
    case 'open-tool':
      return { ...flow, detour: runAt({ kind: action.tool }) };
    case 'return-to':
      return {
        ...flow,
        detour: undefined,
        wizard: backTo(wizard, (step) => stageOf(step) === action.stage && step.kind !== 'pick-removal'),
      };
    case 'start-over':
      return { ...flow, detour: undefined, wizard: restarted(wizard) };
    case 'open-file':
      return { ...flow, detour: undefined, wizard: runAt({ kind: 'paste', text: '', file: action.file }) };
    case 'open-wizard':
      return wizard.step.kind === 'finish' ? reduceFlow(flow, { type: 'start-over' }) : { ...flow, detour: undefined };
    case 'set':
      return { ...flow, ...action.values };
    default: {
      if (!detour) return { ...flow, wizard: reduceRun(wizard, action) };
      const next = reduceRun(detour, action);
      // Each change that starts in a tool is a run of its own.
      const own =
        next.behind.length === 0 || next.step.kind === 'server' ? { ...runAt(next.step), behind: next.behind } : next;
      return { ...flow, wizard: action.type === 'applied' ? afterOtherWrite(wizard) : wizard, detour: own };
    }
  }
}

export function reduce(flow: Flow, action: Action): Flow {
  const next = reduceFlow(flow, action);
  const hasMoved = flow.hasMoved || currentRun(next).step.kind !== currentRun(flow).step.kind;
  return { ...next, hasMoved };
}
