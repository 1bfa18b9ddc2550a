// Tests that were started on This computer or on a server's page. The overview says which are running.
import { skipToken, type UseMutationResult, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { OverviewEntry } from '../../src-preload/contract.ts';
import { useBridge } from './bridge.ts';
import { WATCH_KEY } from './overview.ts';

const OUTPUTS_KEY = ['test-outputs'];

/** By command line. */
type Outputs = ReadonlyMap<string, string>;

/** It is pending until the overview has all the results. */
export function useTestEntries(): UseMutationResult<unknown, Error, readonly OverviewEntry[]> {
  const { call } = useBridge();
  const queries = useQueryClient();
  return useMutation({
    mutationFn(entries) {
      const isOfOthers = ([launch]: [string, string]): boolean => !entries.some((entry) => entry.launch === launch);
      queries.setQueryData<Outputs>(OUTPUTS_KEY, (before) => new Map([...(before ?? [])].filter(isOfOthers)));
      return call('testEntries', { ids: entries.map(({ id }) => id) });
    },
    onSettled: () => queries.refetchQueries({ queryKey: WATCH_KEY }),
  });
}

/** Without a name, the function cancels all tests. */
export function useCancelTests(): (name?: string) => void {
  const { call } = useBridge();
  return (name) => void call('cancelTests', { name }).catch(() => undefined);
}

/** Tests go on while the user moves between the list and the servers' pages, and end on any other screen. */
export function useFollowTests(isInView: boolean): void {
  const { call, listen } = useBridge();
  const queries = useQueryClient();
  useEffect(() => {
    if (!isInView) return;
    const stops = [
      listen('testsChanged', () => void queries.refetchQueries({ queryKey: WATCH_KEY })),
      listen('testOutput', ({ launch, output }) =>
        queries.setQueryData<Outputs>(OUTPUTS_KEY, (before) => new Map(before).set(launch, output)),
      ),
    ];
    return () => {
      for (const stop of stops) stop?.();
      void call('cancelTests', {}).catch(() => undefined);
    };
  }, [call, listen, queries, isInView]);
}

/** What these entries have printed since their test began. */
export function useOutputsOf(entries: readonly { launch?: string }[]): Outputs {
  const { data } = useQuery<Outputs>({ queryKey: OUTPUTS_KEY, queryFn: skipToken });
  return new Map([...(data ?? [])].filter(([launch]) => entries.some((entry) => entry.launch === launch)));
}

/** Counts from `startedMs`, or else from the first drawing. */
export function useSeconds(startedMs?: number): number {
  const [firstMs] = useState(Date.now);
  const [nowMs, setNowMs] = useState(firstMs);
  useEffect(() => {
    const timer = setInterval(() => setNowMs(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return Math.max(0, Math.floor((nowMs - (startedMs ?? firstMs)) / 1000));
}
