import { type ReactElement, useState } from 'react';
import { useFlow } from '../flow/context.ts';
import { holdsTyping } from '../flow/steps.ts';
import { Modal } from '../parts/modal.tsx';

/** Asks first when going back would lose what was typed. */
export function BackButton(): ReactElement {
  const { run, dispatch } = useFlow();
  const [isAsking, setAsking] = useState(false);
  const goBack = (): void => dispatch({ type: 'back' });
  const leave = (
    <button type="button" onClick={goBack}>
      Leave
    </button>
  );
  return (
    <>
      <button type="button" onClick={() => (holdsTyping(run.step) ? setAsking(true) : goBack())}>
        Back
      </button>
      {isAsking && (
        <Modal title="Leave this form?" closeLabel="Stay" onClose={() => setAsking(false)} actions={leave}>
          <p>What you typed here will be lost.</p>
        </Modal>
      )}
    </>
  );
}
