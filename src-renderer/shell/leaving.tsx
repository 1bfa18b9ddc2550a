import { type ReactElement, useState } from 'react';
import type { FlowAction } from '../flow/reducer.ts';
import { useDispatch } from '../flow/store.ts';
import { Modal } from '../parts/modal.tsx';

/** `leave` takes the action, but asks first when that would lose the user's work. `question` must be rendered. */
export function useLeaving(wouldLose: boolean): { leave(action: FlowAction): void; question?: ReactElement } {
  const dispatch = useDispatch();
  const [waiting, setWaiting] = useState<FlowAction>();
  function goOn(action: FlowAction): void {
    setWaiting(undefined);
    dispatch(action);
  }
  const question = waiting && (
    <Modal
      title="Leave this form?"
      closeLabel="Stay"
      onClose={() => setWaiting(undefined)}
      actions={
        <button type="button" onClick={() => goOn(waiting)}>
          Leave
        </button>
      }
    >
      <p>What you entered here will be lost.</p>
    </Modal>
  );
  return { leave: wouldLose ? setWaiting : goOn, question };
}
