// What the first frame shows is asked for before any screen is built, so that the engine answers while React works.
import { type QueryClient, useQueryClient } from '@tanstack/react-query';
import { useLayoutEffect } from 'react';
import { startFlow } from '../flow/reducer.ts';
import { currentRun } from '../flow/screens.ts';
import { type Connection, useBridge } from './bridge.ts';
import { overviewQuery } from './overview.ts';
import { sessionQuery } from './queries.ts';

async function askFirst(connection: Connection, queries: QueryClient): Promise<void> {
  const asked = queries.fetchQuery(sessionQuery(connection));
  const first = connection.call('firstOverview');
  // A window that opens on another screen never looks at it.
  first.catch(() => undefined);
  const session = await asked;
  const flow = startFlow(session);
  if (currentRun(flow).screen.kind !== 'computer') return;
  const query = overviewQuery(connection, session, flow);
  await queries.prefetchQuery({ ...query, queryFn: async () => (await first) ?? query.queryFn() });
}

export function useFirstAnswers(): void {
  const connection = useBridge();
  const queries = useQueryClient();
  // The screens show a failure, since they read the same queries.
  useLayoutEffect(() => void askFirst(connection, queries).catch(() => undefined), [connection, queries]);
}
