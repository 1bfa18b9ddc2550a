import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { Overview } from '../../src-preload/contract.ts';
import { ReviewButton } from '../parts/review-button.tsx';
import { useBridge } from '../state/bridge.ts';
import { isChecking } from '../state/overview.ts';

/** Asked for once the overview is complete, so that nothing waits for it. */
export function KeychainOffer({ overview }: { overview: Overview }): ReactElement | null {
  const { call } = useBridge();
  const { data: hasKeyToMove } = useQuery({
    queryKey: ['keys-to-move', overview.time],
    queryFn: () => call('hasKeyToMove'),
    enabled: overview.servers.length > 0 && !isChecking(overview) && !overview.testing?.length,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (!hasKeyToMove || overview.servers.length === 0) return null;
  return (
    <p className="muted small under-list">
      Some keys are in your agents’ files as plain text.{' '}
      <ReviewButton className="link" task={{ kind: 'keys', action: 'move' }}>
        Move all keys to the keychain…
      </ReviewButton>
    </p>
  );
}
