// After a stop: the offers to plan the change again with a cure, or without the servers that failed.
import type { ReactElement } from 'react';
import type { AppliedView, TaskRequest } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { Notice } from '../parts/notice.tsx';
import { listOf } from '../parts/words.ts';

export function SecondTry({ applied, task }: { applied: AppliedView; task: TaskRequest }): ReactElement | null {
  const dispatch = useDispatch();
  if (!applied.secondTry || (task.kind !== 'add' && task.kind !== 'upgrade')) return null;
  const { olderSdk } = applied.secondTry;
  const failed = applied.secondTry.failed.map(({ name }) => name);
  const others = task.kind === 'upgrade' ? task.servers.filter(({ name }) => !failed.includes(name)) : [];
  const cure = (
    <button
      type="button"
      onClick={() => dispatch({ type: 'choose-setup', choices: { olderSdk: [...(task.olderSdk ?? []), ...olderSdk] } })}
    >
      Use the older SDK…
    </button>
  );
  const goOn = (
    <button type="button" onClick={() => dispatch({ type: 'skip-upgrades', names: failed })}>
      Update the others…
    </button>
  );
  return (
    <>
      {olderSdk.length > 0 && (
        <Notice tone="info" action={cure}>
          {listOf(olderSdk)} can be started with the older SDK. You review that first.
        </Notice>
      )}
      {failed.length > 0 && others.length > 0 && (
        <Notice tone="info" action={goOn}>
          {listOf(others.map(({ name }) => name))} can be updated without {listOf(failed)}.
        </Notice>
      )}
    </>
  );
}
