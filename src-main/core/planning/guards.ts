// Holds back changes that need the user's consent: a key that git would take, and a tool that is no longer blocked.
import type { ReadHost } from '../host/host.ts';
import { consents, type EntryList, isShared } from '../inventory/entry-list.ts';
import { type EntryEdit, isNoop } from '../store/entry-edit.ts';
import { timeOfId } from '../store/record.ts';
import { hasRealKey, keyInGit, wouldReachGit } from './key-in-git.ts';
import type { StepOptions } from './step.ts';

/** For an entry that returns from the ledger: when it left the file. For a replaced entry the time is unknown, so 0. */
function whenEntryLeft({ action, before, after }: EntryEdit): number | undefined {
  if (after.value === undefined || after.isInLedger) return undefined;
  if (action === 'remove') return 0;
  return before.isInLedger ? timeOfId(before.owned?.changedBy ?? '0') : undefined;
}

/** Gives a problem to each edit that needs a consent which was not given. */
export async function withGuards(
  host: ReadHost,
  file: EntryList,
  edits: readonly EntryEdit[],
  given: StepOptions,
): Promise<EntryEdit[]> {
  const { path } = file.ref;
  const guardsKeys = !given.writesAsGiven && !consents(given.allowSharedKey, path);
  const gainsKey = ({ newKeys = [] }: EntryEdit): boolean => newKeys.length > 0;
  const isExposed = guardsKeys && edits.some(gainsKey) && (await wouldReachGit(host, file));
  const guarded = edits.map(async (edit): Promise<EntryEdit> => {
    if (edit.problem || isNoop(edit)) return edit;
    if (isExposed && gainsKey(edit) && (await hasRealKey(host, edit.newKeys ?? [])))
      return { ...edit, problem: keyInGit(isShared(file), edit.server) };
    const leftMs = whenEntryLeft(edit);
    if (guardsKeys && leftMs !== undefined) {
      const { guardReturningKeys } = await import('./returning-keys.ts');
      const checked = await guardReturningKeys(host, file.target, isShared(file), edit, leftMs);
      if (checked.problem) return checked;
    }
    return consents(given.allowAllTools, path) ? edit : { ...edit, problem: edit.lostLimit };
  });
  return Promise.all(guarded);
}
