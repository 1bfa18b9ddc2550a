// A file that is dropped anywhere on the window, or that the system asks the app to open, starts a new setup.
import { type DragEvent, type ReactElement, useEffect, useState } from 'react';
import { isUnsaved, type OpenedFile } from '../flow/screens.ts';
import { useFlow } from '../flow/store.ts';
import { useBridge } from '../state/bridge.ts';
import { useSession } from '../state/queries.ts';
import { useIsWriting } from '../state/work.ts';
import { useLeaving } from './leaving.tsx';

interface Opening {
  dropTarget: { onDragOver(event: DragEvent): void; onDrop(event: DragEvent): void };
  /** Must be rendered. */
  question: ReactElement | undefined;
}

export function useOpening(): Opening {
  const { listen } = useBridge();
  const isAllowed = useSession().offer === undefined;
  const { leave, question } = useLeaving(isUnsaved(useFlow().flow));
  const isWriting = useIsWriting();
  const [waiting, setWaiting] = useState<OpenedFile>();
  useEffect(
    () => (isAllowed ? listen('fileOpened', () => setWaiting({ from: 'system' })) : undefined),
    [isAllowed, listen],
  );
  // A setup that is under way is finished first.
  useEffect(() => {
    if (!waiting || isWriting) return;
    setWaiting(undefined);
    leave({ type: 'open-file', file: waiting });
  }, [waiting, isWriting, leave]);

  const hasFile = ({ dataTransfer }: DragEvent): boolean => isAllowed && dataTransfer.types.includes('Files');
  function onDrop(event: DragEvent): void {
    if (!hasFile(event)) return;
    event.preventDefault();
    setWaiting(event.dataTransfer.files[0]);
  }
  return { dropTarget: { onDragOver: (event) => hasFile(event) && event.preventDefault(), onDrop }, question };
}
