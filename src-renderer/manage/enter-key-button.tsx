import { useMutation } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { ServerView } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { useBridge } from '../state/bridge.ts';
import { useSession } from '../state/queries.ts';
import { scopesOf } from './rows.ts';
import { canChange, ValueDialog } from './value-dialog.tsx';

function missingKeyOf(server: ServerView): string | undefined {
  const missing = server.keys.filter(({ places }) => places.some(({ problem }) => problem?.code === 'key-missing'));
  return missing.find(({ name }) => canChange(server, name))?.name;
}

/** For a key that has gone from the keychain. A vendor's user enters it in the setup's form. */
export function EnterKeyButton({ name }: { name: string }): ReactElement | null {
  const { call } = useBridge();
  const { offer } = useSession();
  const dispatch = useDispatch();
  const read = useMutation({
    mutationFn: () => call('server', { name }),
    onSuccess(server) {
      if (server.edit && missingKeyOf(server) === undefined)
        dispatch({ type: 'edit-server', name: server.name, scopes: scopesOf(server), ...server.edit });
    },
  });
  const missing = read.data && missingKeyOf(read.data);
  if (offer && !offer.form.names.includes(name)) return null;
  return (
    <>
      <button type="button" onClick={() => (offer ? dispatch({ type: 'start-over' }) : read.mutate())}>
        Enter the key again…
      </button>
      {read.data && missing !== undefined && <ValueDialog server={read.data} name={missing} onClose={read.reset} />}
    </>
  );
}
