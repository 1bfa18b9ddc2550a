import type { ReactElement } from 'react';
import type { TaskRequest } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { ReviewButton } from '../parts/review-button.tsx';
import { usePickProject } from '../state/queries.ts';

/** For a server that was switched off in a project whose folder is no longer there. */
export function MovedProjectActions({ name, agent }: { name: string; agent: string }): ReactElement {
  const dispatch = useDispatch();
  const place = { agent, scope: 'project' } as const;
  const switchingOn: TaskRequest = {
    kind: 'arrange',
    name,
    switches: [{ ...place, isOn: true }],
    copyTo: [],
    scope: 'project',
    source: place,
  };
  const pick = usePickProject(() => dispatch({ type: 'review', task: switchingOn }));
  const removal: TaskRequest = {
    kind: 'remove',
    name,
    agents: [agent],
    scopes: ['project'],
    isChosen: true,
    isInFormerProject: true,
  };
  return (
    <div className="actions wide small">
      <button type="button" className="link" onClick={() => pick.mutate()}>
        Switch it on in the new folder…
      </button>
      <ReviewButton className="link" task={removal}>
        Forget it…
      </ReviewButton>
    </div>
  );
}
