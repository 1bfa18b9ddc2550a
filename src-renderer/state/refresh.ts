import { useQueryClient } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { CheckupView } from '../../src-preload/contract.ts';

/** People leave the window to edit a file, so what it shows is read again when they come back. Test results stay. */
export function useRefreshOnFocus(): void {
  const queries = useQueryClient();
  useEffect(() => {
    const refresh = (): void =>
      void queries.invalidateQueries(
        {
          queryKey: ['files'],
          predicate: ({ state }) =>
            queries.isMutating() === 0 && !(state.data as Partial<CheckupView> | undefined)?.tests?.length,
        },
        { cancelRefetch: false },
      );
    window.addEventListener('focus', refresh);
    return () => window.removeEventListener('focus', refresh);
  }, [queries]);
}
