import type { ReactElement } from 'react';
import type { CheckupView } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { groupedFindings } from './finding-groups.ts';

/** A single fix has its own button already. */
export function FixAllButton({
  checkup,
  className,
}: {
  checkup: CheckupView;
  className?: string;
}): ReactElement | null {
  const dispatch = useDispatch();
  const fixable = groupedFindings(checkup).filter(([{ fix, isFixOptional }]) => fix && !isFixOptional).length;
  if (fixable < 2) return null;
  return (
    <button
      type="button"
      className={className}
      onClick={() => dispatch({ type: 'review', task: { kind: 'fix', checkupId: checkup.id } })}
    >
      Fix all ({fixable})…
    </button>
  );
}
