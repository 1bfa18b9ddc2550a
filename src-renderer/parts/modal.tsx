import { type ReactElement, type ReactNode, useEffect, useId, useRef } from 'react';

interface ModalProps {
  title: string;
  closeLabel?: string;
  onClose(): void;
  actions?: ReactNode;
  children: ReactNode;
}

/** The native dialog traps focus, closes on Escape and gives focus back. */
export function Modal({ title, closeLabel = 'Close', onClose, actions, children }: ModalProps): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    dialog.current?.showModal();
    // Focus may have gone to a button below a long list, which is to be read from its start.
    if (dialog.current) dialog.current.scrollTop = 0;
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <div className="stack">
        <h2 id={titleId}>{title}</h2>
        {children}
        <div className="actions end">
          <button type="button" onClick={() => dialog.current?.close()}>
            {closeLabel}
          </button>
          {actions}
        </div>
      </div>
    </dialog>
  );
}
