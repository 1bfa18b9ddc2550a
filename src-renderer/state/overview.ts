// The one overview of this computer, which follows the files for as long as a screen shows it.
import { keepPreviousData, type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { Overview } from '../../src-preload/contract.ts';
import { useFlow } from '../flow/store.ts';
import { useBridge } from './bridge.ts';
import { useProbeChoices } from './queries.ts';

export const OVERVIEW_KEY = ['files', 'overview'];
/** Asks whether the overview has changed, and reads it again if so. */
export const WATCH_KEY = ['watch'];

/** All the changes within one such time make one new reading. */
const WATCH_EVERY_MS = 500;
const WHILE_CHECKING_MS = 100;

/** Whether some agent's command has yet to answer. */
export function isChecking({ agents }: Overview): boolean {
  return agents.some(({ pending }) => pending);
}

export function useOverview(): UseQueryResult<Overview> {
  const { call } = useBridge();
  const queries = useQueryClient();
  const probes = useProbeChoices();
  const { view, project } = useFlow().flow;
  const place = { withProject: view === 'project', everywhere: view === 'everywhere' };
  const overview = useQuery({
    queryKey: [...OVERVIEW_KEY, probes, view, place.withProject && project],
    queryFn: () => call('overview', { ...probes, ...place }),
    gcTime: 0,
    placeholderData: keepPreviousData,
  });
  useQuery({
    queryKey: WATCH_KEY,
    async queryFn() {
      if (await call('hasChanged'))
        await queries.invalidateQueries({ queryKey: OVERVIEW_KEY }, { cancelRefetch: false });
      return null;
    },
    // A reading that has failed is not repeated unasked: it may be what crashes the engine.
    enabled: overview.isSuccess,
    refetchInterval: overview.data && isChecking(overview.data) ? WHILE_CHECKING_MS : WATCH_EVERY_MS,
    gcTime: 0,
    notifyOnChangeProps: [],
  });
  // No file tells that an agent was installed or restarted while the user was away.
  useEffect(() => {
    const refresh = (): void => void queries.invalidateQueries({ queryKey: ['files'] }, { cancelRefetch: false });
    window.addEventListener('focus', refresh);
    return () => window.removeEventListener('focus', refresh);
  }, [queries]);
  return overview;
}
