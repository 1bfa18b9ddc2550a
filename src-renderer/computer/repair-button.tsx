import type { ReactElement } from 'react';
import type { OverviewFinding } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';

/** For findings that share one repair. Nothing is drawn when they have none. */
export function RepairButton({ findings }: { findings: readonly OverviewFinding[] }): ReactElement | null {
  const dispatch = useDispatch();
  const label = findings[0]?.fix;
  if (label === undefined) return null;
  return (
    <button
      type="button"
      onClick={() => dispatch({ type: 'review', task: { kind: 'repair', findings: findings.map(({ id }) => id) } })}
    >
      {label}…
    </button>
  );
}
