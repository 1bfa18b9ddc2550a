import type { ReactElement } from 'react';
import { holdsTyping } from '../flow/screens.ts';
import { useFlow } from '../flow/store.ts';
import { useLeaving } from '../shell/leaving.tsx';

export function BackButton(): ReactElement {
  const { leave, question } = useLeaving(holdsTyping(useFlow().run.screen));
  return (
    <>
      <button type="button" onClick={() => leave({ type: 'back' })}>
        Back
      </button>
      {question}
    </>
  );
}
