import { useMutation } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { ListedServer } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { ErrorNotice } from '../parts/notice.tsx';
import { useBridge } from '../state/bridge.ts';
import { SettingRow } from './setting-row.tsx';

interface VersionLineProps {
  name: string;
  installed: NonNullable<ListedServer['installed']>;
}

/** The version that Patchbay installed. The registry is asked only when the user presses the button. */
export function VersionLine({ name, installed }: VersionLineProps): ReactElement {
  const { call } = useBridge();
  const dispatch = useDispatch();
  const check = useMutation({ mutationFn: () => call('findNewer', { name }) });
  const version = check.data?.newer;
  const update = (): void =>
    version ? dispatch({ type: 'review', task: { kind: 'upgrade', name, version, test: true } }) : check.mutate();
  const isBundle = installed.kind === 'bundle';
  const note = (
    <>
      {isBundle && 'From a bundle. To update it, open a newer one.'}
      <span role="status">
        {check.isPending && 'Asking its registry…'}
        {check.data &&
          (version
            ? `There is ${version}. It is tested before your agents are switched to it.`
            : 'That is the newest.')}
      </span>
      <ErrorNotice error={check.error} />
    </>
  );
  return (
    <SettingRow name={`Version ${installed.version}`} note={note}>
      {!isBundle && (
        <button type="button" className="link" onClick={update}>
          {version ? `Update to ${version}…` : 'Check for a newer one'}
        </button>
      )}
    </SettingRow>
  );
}
