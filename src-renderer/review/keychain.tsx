// What Review says and asks about the keychain.
import { type ReactElement, useEffect, useRef } from 'react';
import type { PlanView, Problem, TaskRequest } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { Choice } from '../parts/choice.tsx';
import { isStoreFault, keysOfServers } from '../parts/keychain.ts';
import { Notice } from '../parts/notice.tsx';
import { agentNames } from './file-words.ts';

type KeyTask = Extract<TaskRequest, { kind: 'keys' }>;

/** The keychain cannot take or give a key, whichever agent it is for. */
export function isKeychainObstacle({ code }: Problem): boolean {
  return isStoreFault(code) || code === 'key-too-long';
}

export function keychainObstacleOf({ unreached, leftOut, files }: PlanView): Problem | undefined {
  const refusals = [...leftOut, ...files].flatMap(({ problem }) => problem ?? []);
  return [...unreached, ...refusals, ...files.flatMap(({ heldBack }) => heldBack)].find(isKeychainObstacle);
}

/** A change is named with its id and its date, and the id is of use only on the command line. */
export function undoLostIn({ warnings }: PlanView): Problem[] {
  return warnings
    .filter(({ code }) => code === 'undo-lost')
    .map((problem) => ({ ...problem, message: problem.message.replace(/\((\w+, )+(?=\d{4}-)/g, '(') }));
}

export function keyTaskWords({ action, name }: KeyTask, plan: PlanView | undefined): [title: string, lead: string] {
  const keys = name === undefined ? 'all keys' : keysOfServers(plan?.names ?? [name]);
  return action === 'move'
    ? [
        `Move ${keys} to the keychain`,
        'The keychain is where this computer keeps passwords. While it is locked, a server cannot get its key. You can undo this later.',
      ]
    : [
        `Put ${keys} back into the files`,
        'Any program that reads these files can then read the key. You can undo this later.',
      ];
}

export function KeychainChoice({ task, plan }: { task: TaskRequest; plan: PlanView }): ReactElement | null {
  const dispatch = useDispatch();
  if (task.kind !== 'add' || !plan.keychain) return null;
  if (plan.keychain === 'in-use')
    return <Notice tone="info">This server already keeps its key in the keychain.</Notice>;
  return (
    <Choice
      isOn={task.keychain ?? plan.keychain === 'on'}
      help="That is where this computer keeps passwords. While it is locked, the server cannot get its key."
      onChange={(keychain) => dispatch({ type: 'choose-setup', choices: { keychain } })}
    >
      Keep the key in the keychain
    </Choice>
  );
}

interface KeychainNoticeProps {
  task: TaskRequest;
  plan: PlanView;
  problem: Problem;
  /** Absent when the page's main button does that. */
  onRetry?(): void;
}

/** The cause, once for all agents, and the ways on. */
export function KeychainNotice({ task, plan, problem, onRetry }: KeychainNoticeProps): ReactElement {
  const dispatch = useDispatch();
  const skipped = [...plan.leftOut, ...plan.files]
    .filter((own) => own.problem && isKeychainObstacle(own.problem))
    .flatMap((own) => ('agent' in own ? own.agent : own.agents));
  const hasChoice = plan.keychain === 'on' || (task.kind === 'keys' && task.action === 'move');
  // The user may have scrolled down to a diff.
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => void top.current?.scrollIntoView({ block: 'nearest' }), []);
  function keepInFiles(): void {
    // The button goes, and would take the focus with it.
    top.current?.closest('main')?.querySelector('h1')?.focus();
    dispatch(task.kind === 'add' ? { type: 'choose-setup', choices: { keychain: false } } : { type: 'back' });
  }
  const actions = (
    <div className="actions">
      {onRetry && (
        <button type="button" onClick={onRetry}>
          Try again
        </button>
      )}
      {hasChoice && (
        <button type="button" onClick={keepInFiles}>
          Keep it in the files instead
        </button>
      )}
    </div>
  );
  return (
    <div ref={top}>
      <Notice tone="error" action={actions}>
        <strong>{problem.message}</strong> {problem.hint}
        {skipped.length > 0 &&
          plan.files.some(({ state }) => state === 'ready') &&
          ` Until then, nothing is written for ${agentNames(plan, skipped)}.`}
      </Notice>
    </div>
  );
}
