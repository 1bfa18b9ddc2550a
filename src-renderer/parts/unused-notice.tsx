import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { useBridge } from '../state/bridge.ts';
import { useWorkProgress } from '../state/work.ts';
import { BusyButton } from './busy-button.tsx';
import { Choice } from './choice.tsx';
import { Modal } from './modal.tsx';
import { ErrorNotice, Notice } from './notice.tsx';
import { PathText } from './path-text.tsx';
import { formatSize } from './words.ts';

/** Offers to remove the runtimes, packages and bundles that no entry uses any more. */
export function UnusedNotice(): ReactElement | null {
  const { call, cancelWork } = useBridge();
  const queries = useQueryClient();
  const [isAsking, setAsking] = useState(false);
  const { data: unused = [] } = useQuery({ queryKey: ['files', 'unused'], queryFn: () => call('unused'), gcTime: 0 });
  // The files themselves are kept, so that a tick never covers one that has appeared since.
  const [agreed, setAgreed] = useState<string[]>([]);
  const isAgreed = (data: readonly string[]): boolean => data.every((path) => agreed.includes(path));
  const agreeTo = (data: readonly string[], isOn: boolean): void =>
    setAgreed([...agreed.filter((path) => !data.includes(path)), ...(isOn ? data : [])]);
  const going = unused.filter(({ data }) => isAgreed(data));
  const remove = useMutation({
    mutationFn: () => call('removeUnused', { ids: going.map(({ id }) => id), deleteData: agreed }),
    onSuccess: () => setAsking(false),
    onSettled: () => queries.invalidateQueries({ queryKey: ['files', 'unused'] }),
  });
  const progress = useWorkProgress(remove.isPending);
  function close(): void {
    if (remove.isPending) cancelWork();
    setAsking(false);
  }
  if (unused.length === 0) return null;
  const offer = (
    <button type="button" onClick={() => setAsking(true)}>
      Free the space…
    </button>
  );
  const confirm = (
    <BusyButton
      className="primary"
      isBusy={remove.isPending}
      disabled={going.length === 0}
      onClick={() => remove.mutate()}
    >
      Remove
    </BusyButton>
  );
  return (
    <>
      <Notice tone="info" action={offer}>
        {formatSize(unused.reduce((sum, { bytes }) => sum + bytes, 0))} that was installed for your servers is not used
        any more.
      </Notice>
      {isAsking && (
        <Modal title="Remove what is not used?" closeLabel="Cancel" onClose={close} actions={confirm}>
          <ul className="card rows">
            {unused.map(({ id, name, version, folder, bytes, data }) => (
              <li key={id} className="row top">
                <div className="grow">
                  <span className="name">
                    {name} {version}
                  </span>
                  <p className="code muted">
                    <PathText path={folder} />
                  </p>
                  {data.length > 0 && (
                    <div className="stack tight">
                      <p>It has the only copy of this data, so it stays unless you tick the box:</p>
                      <pre className="output">{data.map((path) => path.slice(folder.length + 1)).join('\n')}</pre>
                      <Choice isOn={isAgreed(data)} onChange={(isOn) => agreeTo(data, isOn)}>
                        Delete this data for good
                      </Choice>
                    </div>
                  )}
                </div>
                <span className="whole muted">{formatSize(bytes)}</span>
              </li>
            ))}
          </ul>
          <p>
            No agent’s settings change. Afterwards, a change cannot be undone where that would go back to one of these.
          </p>
          {progress && <p role="status">{progress.text}…</p>}
          <ErrorNotice error={remove.error} />
        </Modal>
      )}
    </>
  );
}
