// The one overview of this computer, which follows the files for as long as a screen shows it.
import { keepPreviousData, type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { Overview, Scan, Session } from '../../src-preload/contract.ts';
import type { Flow } from '../flow/screens.ts';
import { useFlow } from '../flow/store.ts';
import { type Connection, useBridge } from './bridge.ts';
import { probeChoicesOf, useScan, useSession } from './queries.ts';

export const OVERVIEW_KEY = ['files', 'overview'];
/** Asks whether the overview has changed, and reads it again if so. */
export const WATCH_KEY = ['watch'];

/** All the changes within one such time make one new reading. */
const WATCH_EVERY_MS = 500;
const WHILE_CHECKING_MS = 100;
const SCAN_DELAY_MS = 100;

/** Whether some agent's command has yet to answer. */
export function isChecking({ agents }: Overview): boolean {
  return agents.some(({ pending }) => pending);
}

interface OverviewQuery {
  queryKey: unknown[];
  queryFn(): Promise<Overview>;
  gcTime: number;
}

export function overviewQuery({ call }: Connection, session: Session, flow: Flow): OverviewQuery {
  const { view, project } = flow;
  const probes = probeChoicesOf(session, flow);
  const place = { withProject: view === 'project', everywhere: view === 'everywhere' };
  return {
    queryKey: [...OVERVIEW_KEY, probes, view, place.withProject && project],
    queryFn: () => call('overview', { ...probes, ...place }),
    gcTime: 0,
  };
}

export function useOverview(): UseQueryResult<Overview> {
  const connection = useBridge();
  const queries = useQueryClient();
  const query = overviewQuery(connection, useSession(), useFlow().flow);
  const overview = useQuery({ ...query, placeholderData: keepPreviousData });
  useQuery({
    queryKey: WATCH_KEY,
    async queryFn() {
      if (await connection.call('hasChanged'))
        await queries.invalidateQueries({ queryKey: OVERVIEW_KEY }, { cancelRefetch: false });
      return null;
    },
    // An overview that has just come is current, so the first question waits its turn.
    initialData: null,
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

/** The scan would hold up the overview, which has the same agents. So it starts once that is drawn, or is late. */
export function useScanAfterOverview(hasOverview: boolean): UseQueryResult<Scan> {
  const [isDue, setIsDue] = useState(false);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the overview's arrival starts the delay again.
  useEffect(() => {
    const timer = setTimeout(() => setIsDue(true), SCAN_DELAY_MS);
    return () => clearTimeout(timer);
  }, [hasOverview]);
  return useScan(isDue);
}
