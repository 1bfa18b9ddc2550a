import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { BusyButton } from '../parts/busy-button.tsx';
import { Modal } from '../parts/modal.tsx';
import { ErrorNotice, Notice } from '../parts/notice.tsx';
import { count } from '../parts/words.ts';
import { useBridge } from '../state/bridge.ts';
import { useOwnName, useSession } from '../state/queries.ts';

/** After everything has been removed, offers to delete history. In a vendor's window, that is the vendor's part. */
export function ForgetOffer({ onForgotten }: { onForgotten?(): void }): ReactElement | null {
  const { call } = useBridge();
  const { offer } = useSession();
  const ownName = useOwnName();
  const queries = useQueryClient();
  const [isAsking, setAsking] = useState(false);
  const part = useQuery({ queryKey: ['files', 'history-part'], queryFn: () => call('historyPart'), gcTime: 0 }).data;
  const forget = useMutation({
    mutationFn: () => call('forgetHistory'),
    onSuccess: () => onForgotten?.(),
    onSettled: () => void queries.invalidateQueries({ queryKey: ['files'] }),
  });
  // The button that had the focus is gone, so the result takes it.
  const result = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (forget.isSuccess) result.current?.focus();
  }, [forget.isSuccess]);

  if (forget.isSuccess)
    return (
      <div ref={result} tabIndex={-1} role="status">
        <Notice tone="good">
          {offer ? 'Its part of history' : 'History'} is deleted.
          {forget.data && ` ${ownName} has no records left on this computer.`}
        </Notice>
      </div>
    );
  if (!part || part.changes + part.backups === 0) return null;
  const ask = (
    <button type="button" onClick={() => setAsking(true)}>
      Delete history…
    </button>
  );
  const confirm = (
    <BusyButton className="primary" isBusy={forget.isPending} onClick={() => forget.mutate()}>
      Delete history
    </BusyButton>
  );
  return (
    <>
      <Notice tone="warning" action={ask}>
        <strong>
          History still has {count(part.changes, 'change')}
          {offer && ` to ${offer.product.name}`},
        </strong>{' '}
        with every key that was ever in {part.changes === 1 ? 'it' : 'them'}.
      </Notice>
      {isAsking && (
        <Modal title="Delete history?" closeLabel="Cancel" onClose={() => setAsking(false)} actions={confirm}>
          <p>
            This deletes the records and backups, with the old keys in them. These changes can then no longer be undone.
            Your agents’ settings stay as they are.
          </p>
          {part.backups > 0 && (
            <p>
              The backups of {count(part.backups, 'other change')} are copies of the same files, and go too. Those
              changes can still be undone entry by entry.
            </p>
          )}
          <ErrorNotice error={forget.error} />
        </Modal>
      )}
    </>
  );
}
