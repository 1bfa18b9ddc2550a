import type { ReactElement } from 'react';
import type { ListedServer } from '../../src-preload/contract.ts';
import { ErrorNotice, ProblemNotice } from '../parts/notice.tsx';
import { ReviewButton } from '../parts/review-button.tsx';
import { upgradeTask, useCheckVersions, useVersions } from '../state/versions.ts';
import { SettingRow } from './setting-row.tsx';

interface VersionLineProps {
  name: string;
  installed: NonNullable<ListedServer['installed']>;
}

/** The version that Patchbay installed. The registry is asked only when the user presses the button. */
export function VersionLine({ name, installed }: VersionLineProps): ReactElement {
  const isPackage = installed.kind === 'package';
  const row = useVersions(isPackage).data?.find((own) => own.name === name && own.kind === 'installed');
  const check = useCheckVersions(name);
  function status(): string | undefined {
    if (!row) return undefined;
    if (check.isPending) return `Asking ${row.origin}…`;
    if (row.newer) return `There is ${row.newer}. It is tested first.`;
    return row.newest ? 'That is the newest.' : `A check asks ${row.origin}.`;
  }
  const note = (
    <>
      {installed.kind === 'bundle' && 'From a bundle. To update it, open a newer one.'}
      <span role="status">{status()}</span>
      {row?.problem && !check.isPending && <ProblemNotice tone="error" problem={row.problem} />}
      <ErrorNotice error={check.error} />
    </>
  );
  return (
    <SettingRow name={`Version ${installed.version}`} note={note}>
      {isPackage && (
        <button type="button" className="link" onClick={() => check.mutate()}>
          {row?.newer ? 'Check again' : 'Check for a newer one'}
        </button>
      )}
      {row?.newer && (
        <ReviewButton className="link" task={upgradeTask([row])}>
          Update to {row.newer}…
        </ReviewButton>
      )}
    </SettingRow>
  );
}
