import type { ReactElement } from 'react';
import type { OverviewFinding } from '../../src-preload/contract.ts';
import { ReviewButton } from '../parts/review-button.tsx';

/** For findings that share one repair. Nothing is drawn when they have none. */
export function RepairButton({ findings }: { findings: readonly OverviewFinding[] }): ReactElement | null {
  const label = findings[0]?.fix;
  if (label === undefined) return null;
  return <ReviewButton task={{ kind: 'repair', findings: findings.map(({ id }) => id) }}>{label}…</ReviewButton>;
}
