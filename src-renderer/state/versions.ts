// The versions of the servers' packages. A registry is asked only when the user presses a button.
import {
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import type { PackageVersion, TaskRequest } from '../../src-preload/contract.ts';
import { useBridge } from './bridge.ts';
import { OVERVIEW_KEY } from './overview.ts';

/** Below the overview's key, so that it follows the files too. */
const VERSIONS_KEY = [...OVERVIEW_KEY, 'versions'];

/** Unless it `isWanted`, nothing is read until a registry has answered. */
export function useVersions(isWanted: boolean): UseQueryResult<PackageVersion[]> {
  const { call } = useBridge();
  return useQuery({
    queryKey: VERSIONS_KEY,
    queryFn: () => call('versions'),
    enabled: ({ state }) => isWanted || state.data?.some(({ newest }) => newest !== undefined) === true,
    refetchOnMount: isWanted ? 'always' : true,
    gcTime: Number.POSITIVE_INFINITY,
  });
}

/** For the server of this name, or for all. It is pending until `useVersions` has the answers. */
export function useCheckVersions(name?: string): UseMutationResult<unknown, Error, void> {
  const { call } = useBridge();
  const queries = useQueryClient();
  return useMutation({
    mutationFn: () => call('checkVersions', { name }),
    onSettled: () => queries.invalidateQueries({ queryKey: VERSIONS_KEY }),
  });
}

export function upgradeTask(rows: readonly PackageVersion[]): TaskRequest {
  const servers = rows.flatMap(({ name, newer, ...row }) =>
    newer ? [{ name, package: row.package, version: newer }] : [],
  );
  return { kind: 'upgrade', servers, test: true };
}
