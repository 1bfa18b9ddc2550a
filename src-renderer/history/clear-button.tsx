import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { BusyButton } from '../parts/busy-button.tsx';
import { Modal } from '../parts/modal.tsx';
import { ErrorNotice, ProblemNotice } from '../parts/notice.tsx';
import { useBridge } from '../state/bridge.ts';

export function ClearButton(): ReactElement {
  const { call } = useBridge();
  const queries = useQueryClient();
  const [isAsking, setAsking] = useState(false);
  const clear = useMutation({
    mutationFn: () => call('clearHistory'),
    onSuccess: (kept) => setAsking(kept.length > 0),
    onSettled: () => void queries.invalidateQueries({ queryKey: ['files'] }),
  });
  const confirm = (
    <BusyButton className="primary" isBusy={clear.isPending} onClick={() => clear.mutate()}>
      Clear history
    </BusyButton>
  );
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        Clear…
      </button>
      {isAsking && (
        <Modal title="Clear history?" closeLabel="Cancel" onClose={() => setAsking(false)} actions={confirm}>
          <p>
            This deletes every record and backup, with any old key that they hold or that the keychain keeps for them.
            These changes can then no longer be undone, and no entry that was replaced can be put back. Your agents’
            settings stay as they are.
          </p>
          {clear.data?.map((problem) => (
            <ProblemNotice key={problem.path} problem={{ ...problem, message: `Kept: ${problem.message}` }} />
          ))}
          <ErrorNotice error={clear.error} />
        </Modal>
      )}
    </>
  );
}
