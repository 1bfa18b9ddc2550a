import { useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { OverviewFinding } from '../../src-preload/contract.ts';
import { EnterKeyButton } from '../manage/enter-key-button.tsx';
import { isStoreFault } from '../parts/keychain.ts';
import { DownloadPageButton } from '../parts/notice.tsx';
import { ReviewButton } from '../parts/review-button.tsx';
import { useBridge } from '../state/bridge.ts';

/** Faults of an entry that Edit cannot reach. */
const CORRECTED_BY_HAND = ['wrong-shape', 'folder-not-found', 'config-not-read'];

/** No file tells that the keychain has been unlocked. */
function CheckAgainButton(): ReactElement {
  const queries = useQueryClient();
  const check = useMutation({ mutationFn: () => queries.invalidateQueries({ queryKey: ['files'] }) });
  return (
    <button type="button" onClick={() => check.mutate()}>
      {check.isPending ? 'Checking…' : 'Check again'}
    </button>
  );
}

/** For findings that share one repair. Without one, it leads to the runtime that is lacking, or the file to correct. */
export function RepairButton({ findings }: { findings: readonly OverviewFinding[] }): ReactElement | null {
  const { call } = useBridge();
  const [first] = findings;
  if (first?.fix)
    return <ReviewButton task={{ kind: 'repair', findings: findings.map(({ id }) => id) }}>{first.fix}…</ReviewButton>;
  if (first?.code === 'key-missing' && first.server !== undefined)
    return <EnterKeyButton name={first.server} message={first.message} />;
  if (first && isStoreFault(first.code)) return <CheckAgainButton />;
  if (first?.runtime) return <DownloadPageButton runtime={first.runtime} />;
  if (!first?.path || (first.server !== undefined && !CORRECTED_BY_HAND.includes(first.code))) return null;
  return (
    <button type="button" onClick={() => call('showFileOfFinding', { id: first.id }).catch(() => undefined)}>
      Show file
    </button>
  );
}
