// What a plan does with keys, for the words around its diffs. It shows no key.
import { sole } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { movableKeys } from '../planning/keys/key-changes.ts';
import { plannedEntries } from '../planning/planned-entries.ts';
import { type Plan, privateDataOf, type Step } from '../planning/step.ts';
import { keyIdsOf } from '../servers/key-reference.ts';
import type { HistoryItem } from '../store/history.ts';

/** `in-use`: the server has a key in the keychain already, so there is no choice. */
export type KeychainChoice = 'off' | 'on' | 'in-use';

/** Set when these steps do nothing but move keys, restore them, or change them in the keychain. */
export function keyActionOf(steps: readonly Step[]): HistoryItem['keyAction'] {
  const actions = steps.flatMap((step): HistoryItem['keyAction'][] => {
    if (step.path.startsWith('Keychain:')) return ['change'];
    const { write } = privateDataOf(step);
    return write ? write.edits.map(({ keyAction }) => keyAction) : [undefined];
  });
  return sole(actions);
}

/** For an addition. Undefined when it has no key that the keychain could take. */
export function keychainChoiceOf(host: ReadHost, plan: Plan, isAsked: boolean): KeychainChoice | undefined {
  const entries = (when: 'before' | 'after'): Entry[] => plan.steps.flatMap((step) => plannedEntries(step, when));
  const refers = ({ server }: Entry): boolean => keyIdsOf(server).length > 0;
  const after = entries('after');
  if (entries('before').some(refers)) return 'in-use';
  const problems = [...plan.unreached, ...plan.leftOut.map(({ problem }) => problem)];
  if (after.some(refers) || problems.some(({ code }) => code.startsWith('keychain-') || code === 'key-too-long'))
    return isAsked ? 'on' : 'in-use';
  const hasKey = after.some((entry) => entry.server && movableKeys(host, entry.server, entry).length > 0);
  return hasKey ? (isAsked ? 'on' : 'off') : undefined;
}
