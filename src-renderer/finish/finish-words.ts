import type { AgentResult, AppliedView, Intent, ServerTest, Session, TaskRequest } from '../../src-preload/contract.ts';
import type { Tone } from '../parts/badge.tsx';
import { keysOfServers } from '../parts/keychain.ts';
import { isLost } from '../parts/test-result.tsx';
import { count, listOf } from '../parts/words.ts';

/** A test's state, where one that needs a sign-in says which kind, or that the agent has signed in since. */
type TestOutcome = ServerTest['state'] | NonNullable<ServerTest['signIn']> | 'signed-in' | 'lost' | 'key-untried';

export function outcomeOf(test: ServerTest): TestOutcome {
  if (isLost(test)) return 'lost';
  return test.signIn ?? (test.state === 'working' && test.key === 'untried' ? 'key-untried' : test.state);
}

const DONE: Record<Intent, string> = {
  add: 'Written',
  edit: 'Changed',
  'switch-on': 'Switched on',
  'switch-off': 'Switched off',
  repair: 'Written',
  remove: 'Removed',
  undo: 'Undone',
};

const KEY_DONE = { move: 'In the keychain', restore: 'In its file', change: 'Gets the new key' };

const KEY_UNDONE = {
  move: 'The key is in the keychain again.',
  restore: 'The key is in your agents’ files again, as plain text.',
  change: 'The keychain has the earlier key again.',
};

export function resultBadge(
  { intent, keyAction }: AppliedView,
  { state, problem, files }: AgentResult,
): [Tone, string] {
  if (state !== 'applied' && files.some((file) => file.state === 'applied')) return ['warning', 'Partly written'];
  if (state === 'applied') return ['good', keyAction && intent === 'edit' ? KEY_DONE[keyAction] : DONE[intent]];
  if (state === 'noop') return ['good', intent === 'add' ? 'Already there' : 'No change needed'];
  if (state === 'failed') return ['error', 'Not written'];
  return ['quiet', state === 'conflict' ? 'Kept its own' : problem ? 'Skipped' : 'Left out'];
}

export function subjectOf({ names }: AppliedView, offer: Session['offer']): string {
  if (offer?.form.names.some((name) => names.includes(name))) return offer.product.name;
  return names.length > 1 ? `The set of ${names.length} servers` : names.join();
}

/** How many projects a change of switches is for. 0 if one of them is for all projects. */
export function projectsOf(task: TaskRequest): number {
  if (task.kind !== 'arrange' || task.switches.some(({ scope }) => scope === 'user')) return 0;
  return new Set(task.switches.map(({ projectId }) => projectId)).size;
}

export function isAllDone({ results, unreached }: AppliedView): boolean {
  const isDone = ({ state }: { state: AgentResult['state'] }): boolean => state === 'applied' || state === 'noop';
  return unreached.length === 0 && results.every((result) => isDone(result) && result.files.every(isDone));
}

export function leavingHeadline(applied: AppliedView, ownName: string): [title: string, lead: string] {
  return isAllDone(applied)
    ? [`Everything that ${ownName} added has been removed`, 'Your own servers are as you left them.']
    : [
        `Some of what ${ownName} added is still there`,
        'What stayed is named below. History is kept, with its old keys.',
      ];
}

/** "Working" is said only of a server that has answered, for every agent that was given it, and has no untried key. */
export function headline(
  { intent, names, results, unreached, nextSteps, launches, remotes, keyAction, plainCopies = [] }: AppliedView,
  undoable: readonly string[],
  title: string,
  outcomes: readonly TestOutcome[],
  isLeftElsewhere: boolean,
  projects: number,
): [title: string, lead: string] {
  const written = results.filter(({ files }) => files.some(({ state }) => state === 'applied')).length;
  const done = written + results.filter(({ state }) => state === 'noop').length;
  const withheld = results.filter(isLost).map(({ name }) => name);
  const failed = results.filter((result) => result.state === 'failed' && !isLost(result)).length;
  const kept = results.filter(({ state }) => state === 'conflict').length;
  const trouble =
    (failed > 0 ? ` ${count(failed, 'agent')} could not be changed.` : '') +
    (kept > 0 ? ` ${count(kept, 'agent keeps its', 'agents keep their')} own entry.` : '');
  const leftToDo = `${nextSteps.length > 0 ? 'See below for what is left to do.' : 'There is nothing left to do.'}${trouble}`;
  if (done === 0) return ['Nothing was changed', 'Each agent below says why.'];
  if (intent === 'undo' && written === 0) return ['Nothing was undone', 'Each agent below says why.'];
  if (intent === 'undo' && unreached.length > 0)
    return ['Part of the change has been undone', 'What could not be brought back is named below.'];
  if (intent === 'undo' && undoable.length > 0)
    return ['The latest part has been undone', 'What was written before it is still there.'];
  if (
    (intent === 'undo' || intent === 'remove') &&
    results.some(({ state }) => state !== 'applied' && state !== 'noop')
  ) {
    const what = intent === 'undo' ? 'The change has been undone in' : `${title} has been removed from`;
    return [`${what} ${done} of ${results.length} agents`, 'The others are as they were.'];
  }
  if (intent === 'undo' && keyAction) return ['The change has been undone', `${KEY_UNDONE[keyAction]}${trouble}`];
  if (intent === 'undo')
    return ['The change has been undone', `Anything that you changed since is still there.${trouble}`];
  if (intent === 'remove')
    return [
      `${title} has been ${isLeftElsewhere ? 'partly ' : ''}removed`,
      `${isLeftElsewhere ? 'This entry' : 'It'} is gone from ${count(done, 'agent')}.${trouble}`,
    ];

  if (intent === 'switch-on' || intent === 'switch-off') {
    const where = `${count(done, 'agent')}${projects > 0 ? `, for ${count(projects, 'project')}` : ''}`;
    return [`${title} is switched ${intent === 'switch-on' ? 'on' : 'off'} in ${where}`, leftToDo];
  }
  const states = new Set(outcomes);
  if (states.has('failed')) return [`${title} is saved, but does not start`, `The test below says why.${trouble}`];
  if (states.has('key')) return [`${title} is saved, but needs a key that works`, `The test below says why.${trouble}`];
  if (states.has('lost'))
    return [`${title} is saved, but not every agent can use it`, `The test below says why.${trouble}`];
  if (withheld.length > 0 && names.length > 1)
    return [
      `${title} is partly ${intent === 'add' ? 'set up' : 'changed'}`,
      `A server was left out of ${listOf(withheld)}, where none of its tools would arrive.${trouble}`,
    ];
  if (withheld.length > 0)
    return [
      `${title} is ${intent === 'add' ? 'set up' : 'changed'} in ${done} of ${done + withheld.length + failed + kept} agents`,
      `${listOf(withheld)} would get none of its tools, so nothing was written there.${trouble}`,
    ];
  if (keyAction && intent === 'edit') {
    const keys = keysOfServers(names, title);
    const where = done < results.length ? ` for ${done} of ${results.length} agents` : '';
    if (keyAction === 'change') return [`Changed ${keys}${where}`, `No agent’s file was changed. ${leftToDo}`];
    return [
      keyAction === 'move' ? `Moved ${keys} to the keychain${where}` : `Put ${keys} back into the files${where}`,
      `${plainCopies.length > 0 ? 'Some files keep a plain copy. ' : ''}${leftToDo}`,
    ];
  }
  if (states.has('oauth'))
    return [`${title} is saved, and needs a sign-in`, `Each agent signs in for itself, below.${trouble}`];
  if (states.has('signed-in') && !states.has('untested'))
    return [`${title} is set up, and you are signed in`, leftToDo];
  if (states.size > 0 && outcomes.every((outcome) => outcome === 'working' || outcome === 'key-untried'))
    return [`${title} is ${states.has('key-untried') ? 'set up' : 'working'}`, leftToDo];
  if (intent === 'repair') return [`${written <= 1 ? 'The repair has' : 'The repairs have'} been made`, leftToDo];
  if (intent === 'edit') return [`${title} has been changed in ${count(written, 'agent')}`, leftToDo];
  const canBeTested = launches.length + remotes.length > 0;
  return [
    `${title} is saved in ${count(done, 'agent')}`,
    canBeTested ? `It has not been tested yet.${trouble}` : leftToDo,
  ];
}
