import { useQueryClient } from '@tanstack/react-query';
import { useEffect } from 'react';

/** People leave the window to edit a file, so what it shows is read again when they come back. */
export function useRefreshOnFocus(): void {
  const queries = useQueryClient();
  useEffect(() => {
    const refresh = (): void =>
      void queries.invalidateQueries(
        {
          queryKey: ['files'],
          predicate: () => queries.isMutating() === 0,
        },
        { cancelRefetch: false },
      );
    window.addEventListener('focus', refresh);
    return () => window.removeEventListener('focus', refresh);
  }, [queries]);
}
