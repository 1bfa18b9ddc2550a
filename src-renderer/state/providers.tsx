import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { SetupProps } from '../setup-props.ts';
import { ConnectionContext, connect } from './bridge.ts';
import { PropsContext } from './props.ts';

// Every call is local, so being offline must not pause one, and a failure will not pass by retrying.
const LOCAL = { networkMode: 'always', retry: false } as const;

function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      queries: { ...LOCAL, staleTime: Number.POSITIVE_INFINITY, gcTime: Number.POSITIVE_INFINITY },
      mutations: { ...LOCAL, gcTime: 0 },
    },
  });
}

/** Gives one mount its props, its connection to the main process, and its cache of what the engine has answered. */
export function Providers({ props, children }: { props: SetupProps; children: ReactNode }): ReactElement {
  const [connection] = useState(connect);
  const [queries] = useState(createQueryClient);
  return (
    <PropsContext.Provider value={props}>
      <ConnectionContext.Provider value={connection}>
        <QueryClientProvider client={queries}>{children}</QueryClientProvider>
      </ConnectionContext.Provider>
    </PropsContext.Provider>
  );
}
