import { useMutation } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { ServerView } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { ErrorNotice } from '../parts/notice.tsx';
import { useBridge } from '../state/bridge.ts';
import { useSession } from '../state/queries.ts';
import { scopesOf } from './rows.ts';
import { canChange, ValueDialog } from './value-dialog.tsx';

function missingKeyOf(server: ServerView, message: string): string | undefined {
  const missing = server.keys.filter(({ places }) => places.some(({ problem }) => problem?.message === message));
  return missing.find(({ name }) => canChange(server, name))?.name;
}

/** For the key that `message` says has gone from the keychain. A vendor's user enters it in the setup's form. */
export function EnterKeyButton({ name, message }: { name: string; message: string }): ReactElement | null {
  const { call } = useBridge();
  const { offer } = useSession();
  const dispatch = useDispatch();
  const read = useMutation({
    mutationFn: () => call('server', { name }),
    onSuccess(server) {
      if (server.edit && missingKeyOf(server, message) === undefined)
        dispatch({ type: 'edit-server', name: server.name, scopes: scopesOf(server), ...server.edit });
    },
  });
  const missing = read.data && missingKeyOf(read.data, message);
  if (offer && !offer.form.names.includes(name)) return null;
  return (
    <>
      <button type="button" onClick={() => (offer ? dispatch({ type: 'start-over' }) : read.mutate())}>
        Enter the key again…
      </button>
      <ErrorNotice error={read.error} />
      {read.data && missing !== undefined && <ValueDialog server={read.data} name={missing} onClose={read.reset} />}
    </>
  );
}
