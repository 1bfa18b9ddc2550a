// The choices that are made in Review. The run keeps them, so that they outlast Back and a second try.
import type { SetupChoices, TaskRequest } from '../../src-preload/contract.ts';
import type { FileChoices, ReviewChoices, Run } from './screens.ts';

export type ReviewAction =
  /** `id` is a file's for `leftOut`, and otherwise a question's. */
  | { type: 'mark'; list: keyof FileChoices; id: string; isOn: boolean }
  | { type: 'choose-setup'; choices: Partial<SetupChoices> }
  | { type: 'rename'; name: string; to: string }
  | { type: 'restore'; isOn: boolean }
  | { type: 'skip-upgrades'; names: string[] };

const UNDECIDED: ReviewChoices = {
  files: { replace: [], followLinks: [], repair: [], allowSharedKey: [], allowAllTools: [], kept: [], leftOut: [] },
  amended: {},
};

export function toggled(list: readonly string[], item: string, isOn: boolean): string[] {
  return [...list.filter((other) => other !== item), ...(isOn ? [item] : [])];
}

/** Tasks that do the same to the same servers share their choices. A run adds only one server, or one set. */
function subjectOf(task: TaskRequest): string {
  if (task.kind === 'add') return task.kind;
  if (task.kind === 'undo') return `undo ${task.historyId}`;
  if (task.kind === 'repair') return `repair ${task.findings}`;
  if (task.kind === 'keys') return `keys ${task.action} ${task.name}`;
  if (task.kind === 'copy-all') return `copy-all ${task.agent}`;
  return task.kind === 'upgrade' || task.kind === 'remove-all' ? task.kind : `${task.kind} ${task.name}`;
}

export function choicesFor({ reviews }: Run, task: TaskRequest): ReviewChoices {
  return reviews[subjectOf(task)] ?? UNDECIDED;
}

/** The task with what was changed in an earlier Review of it. One that Finish gives has that already. */
export function asAmended(run: Run, task: TaskRequest): TaskRequest {
  return run.screen.kind === 'finish' ? task : ({ ...task, ...choicesFor(run, task).amended } as TaskRequest);
}

function withChoices(run: Run, task: TaskRequest, choices: Partial<ReviewChoices>): Run {
  return { ...run, reviews: { ...run.reviews, [subjectOf(task)]: { ...choicesFor(run, task), ...choices } } };
}

function underReview(run: Run, task: TaskRequest): Run {
  return { ...run, screen: { kind: 'review', task } };
}

function amend<T extends TaskRequest>(run: Run, task: T, change: Partial<T>): Run {
  const amended = { ...choicesFor(run, task).amended, ...change };
  return underReview(withChoices(run, task, { amended }), { ...task, ...change });
}

/** An addition's setup choices are the run's own, since the Agents step has one of them too. */
function withSetup(run: Run, task: TaskRequest | undefined, choices: Partial<SetupChoices>): Run {
  const chosen = { ...run, setup: { ...run.setup, ...choices } };
  if (!task) return chosen;
  if (task.kind === 'add') return underReview(chosen, { ...task, ...choices });
  if (task.kind === 'upgrade') {
    const { test, malwareCheck, allowScripts, olderSdk } = { ...task, ...choices };
    return amend(run, task, { test, malwareCheck, allowScripts, olderSdk });
  }
  if (task.kind === 'repair') return amend(run, task, { malwareCheck: choices.malwareCheck });
  if (task.kind !== 'arrange' && task.kind !== 'copy-all') return run;
  const { test, malwareCheck, bridge } = { ...task, ...choices };
  return amend(run, task, { test, malwareCheck, bridge });
}

export function reduceReview(run: Run, action: ReviewAction): Run {
  const task = run.screen.kind === 'review' ? run.screen.task : undefined;
  switch (action.type) {
    case 'mark': {
      if (!task) return run;
      const { files } = choicesFor(run, task);
      const marked = toggled(files[action.list], action.id, action.isOn);
      return withChoices(run, task, { files: { ...files, [action.list]: marked } });
    }
    case 'choose-setup':
      return withSetup(run, task, action.choices);
    case 'rename':
      return task?.kind === 'add' ? amend(run, task, { names: { ...task.names, [action.name]: action.to } }) : run;
    case 'restore':
      return task?.kind === 'remove' ? amend(run, task, { restore: action.isOn }) : run;
    case 'skip-upgrades':
      if (task?.kind !== 'upgrade') return run;
      return underReview(run, { ...task, servers: task.servers.filter(({ name }) => !action.names.includes(name)) });
  }
}
