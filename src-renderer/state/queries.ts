// What main knows, as far as several screens need it.
import {
  keepPreviousData,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import { useEffect } from 'react';
import type {
  InstalledView,
  ListedServer,
  ProbeChoices,
  ProjectOption,
  Scan,
  Scope,
  Session,
} from '../../src-preload/contract.ts';
import type { Flow } from '../flow/screens.ts';
import { useDispatch, useFlow } from '../flow/store.ts';
import { type Connection, useBridge } from './bridge.ts';

export function sessionQuery({ call }: Connection): { queryKey: string[]; queryFn(): Promise<Session> } {
  return { queryKey: ['session'], queryFn: () => call('session') };
}

export function useSessionQuery(): UseQueryResult<Session> {
  return useQuery(sessionQuery(useBridge()));
}

/** Screens are shown only once the session has loaded. */
export function useSession(): Session {
  return useSessionQuery().data as Session;
}

export function probeChoicesOf({ versionProbe }: Session, flow: Flow): ProbeChoices {
  return flow.probes ?? { versionProbe, statusCommands: false };
}

export function useProbeChoices(): ProbeChoices {
  return probeChoicesOf(useSession(), useFlow().flow);
}

export function useScope(): Scope {
  const { scopes } = useSession();
  // A server that is set up only in a project is updated or removed there.
  const isInProject = useInstalled().data?.project !== undefined;
  const { run, flow } = useFlow();
  const scope = run.scope ?? (isInProject && !flow.detour ? 'project' : undefined);
  return scope && scopes.includes(scope) ? scope : (scopes[0] ?? 'user');
}

export function useScan(isEnabled = true): UseQueryResult<Scan> {
  const { call } = useBridge();
  const choices = useProbeChoices();
  return useQuery({
    queryKey: ['scan', choices],
    queryFn: () => call('scan', choices),
    enabled: isEnabled,
    gcTime: 0,
    placeholderData: keepPreviousData,
  });
}

/** Starts the scan with the first screen, and keeps its rows current as commands answer. This computer picks its own time. */
export function useLiveScan(): void {
  const { listen } = useBridge();
  const queries = useQueryClient();
  useScan(useFlow().run.screen.kind !== 'computer');
  useEffect(
    () =>
      listen('scanProgress', ({ choices, scan }) => {
        if (queries.isFetching({ queryKey: ['scan', choices] })) queries.setQueryData(['scan', choices], scan);
      }),
    [listen, queries],
  );
}

export function useServers(isEnabled = true): UseQueryResult<ListedServer[]> {
  const { call } = useBridge();
  const { project } = useFlow().flow;
  const queryFn = (): Promise<ListedServer[]> => call('servers', { withProject: project !== undefined });
  return useQuery({ queryKey: ['files', 'servers', project], queryFn, enabled: isEnabled, gcTime: 0 });
}

export function useInstalledQuery(): { queryKey: string[]; queryFn(): Promise<InstalledView> } {
  const { call } = useBridge();
  return { queryKey: ['files', 'installed'], queryFn: () => call('installed') };
}

export function useInstalled(): UseQueryResult<InstalledView> {
  return useQuery(useInstalledQuery());
}

/** The app's name. A vendor's users have never heard of Patchbay. */
export function useOwnName(): string {
  const { offer } = useSession();
  return offer ? `${offer.product.name} Setup` : 'Patchbay';
}

export function useProjects(): UseQueryResult<ProjectOption[]> {
  const { call } = useBridge();
  return useQuery({ queryKey: ['files', 'projects'], queryFn: () => call('projects'), gcTime: 0 });
}

export function usePickProject(then?: () => void): UseMutationResult<string | undefined, Error, void> {
  const { call } = useBridge();
  const dispatch = useDispatch();
  return useMutation({
    mutationFn: () => call('pickProject'),
    onSuccess(project) {
      if (project === undefined) return;
      dispatch({ type: 'set', values: { project } });
      then?.();
    },
  });
}
