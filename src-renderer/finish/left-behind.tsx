// A removal is for all projects or for one. These are the server's entries in the other scope.
import type { ReactElement } from 'react';
import type { ListedServer, TaskRequest } from '../../src-preload/contract.ts';
import { useFlow } from '../flow/store.ts';
import { isRemovable, withoutAbsentReaders } from '../parts/listed-server.ts';
import { Notice } from '../parts/notice.tsx';
import { ReviewButton } from '../parts/review-button.tsx';
import { useScan, useServers } from '../state/queries.ts';

export function useLeftBehind(task: TaskRequest): ListedServer[] {
  const { data = [] } = useServers(task.kind === 'remove');
  const scan = useScan();
  if (task.kind !== 'remove') return [];
  return withoutAbsentReaders(data, scan.data?.agents).filter(
    (entry) => task.name.split(', ').includes(entry.name) && !task.scopes.includes(entry.scope) && isRemovable(entry),
  );
}

export function LeftBehind({ entries }: { entries: readonly ListedServer[] }): ReactElement | null {
  const { flow } = useFlow();
  const [first] = entries;
  if (!first) return null;
  const { name, scope } = first;
  const agents = [...new Set(entries.map(({ agent }) => agent))];
  const task: TaskRequest = { kind: 'remove', name, scopes: [scope], agents };
  const action = <ReviewButton task={task}>Remove that too…</ReviewButton>;
  return (
    <Notice tone="warning" action={action}>
      A server named {name} is still set up for {scope === 'user' ? 'all projects' : flow.project}.
    </Notice>
  );
}
