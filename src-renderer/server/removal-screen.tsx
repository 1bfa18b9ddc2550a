import type { ReactElement } from 'react';
import type { Scope } from '../../src-preload/contract.ts';
import { useFlow } from '../flow/store.ts';
import { usePaged } from '../parts/expander.tsx';
import { isRemovable, withoutAbsentReaders } from '../parts/listed-server.ts';
import { Empty, ErrorNotice, Waiting } from '../parts/notice.tsx';
import { ProjectSelect } from '../parts/project-select.tsx';
import { listOf } from '../parts/words.ts';
import { Page } from '../shell/page.tsx';
import { useScan, useServers } from '../state/queries.ts';
import { BackButton } from './back-button.tsx';

export function RemovalScreen(): ReactElement {
  const { flow, dispatch } = useFlow();
  const { project } = flow;
  const servers = useServers();
  const agents = useScan().data?.agents ?? [];
  const groups = Map.groupBy(withoutAbsentReaders(servers.data ?? [], agents).filter(isRemovable), ({ name }) => name);
  const { shown, more } = usePaged([...groups].sort(([a], [b]) => a.localeCompare(b)));
  const remove = (name: string, scope?: Scope): void =>
    dispatch({ type: 'pursue', goal: { kind: 'remove', name, names: [name], title: name }, scope });

  return (
    <Page
      title="Which server do you want to remove?"
      lead="You choose the agents next, and see each change before it is made."
      summary={
        <ProjectSelect
          label="Project to look in too"
          others={project ? {} : { none: 'Also look in a project…' }}
          other={project ? undefined : 'none'}
        />
      }
      actions={<BackButton />}
    >
      <ErrorNotice error={servers.error} onRetry={servers.refetch} />
      {servers.isPending && <Waiting>Reading your agents’ settings…</Waiting>}
      {servers.data && groups.size === 0 && (
        <Empty title="There is nothing to remove">None of your agents has a server.</Empty>
      )}
      {groups.size > 0 && (
        <ul className="card rows">
          {shown.map(([name, entries]) => (
            <li key={name} className="row">
              <div className="grow">
                <strong>{name}</strong>
                <p className="muted">
                  {listOf(
                    agents.filter(({ id }) => entries.some(({ agent }) => agent === id)).map((agent) => agent.name),
                  )}
                </p>
              </div>
              <button type="button" aria-label={`Remove ${name}`} onClick={() => remove(name, entries[0]?.scope)}>
                Remove…
              </button>
            </li>
          ))}
        </ul>
      )}
      {more}
    </Page>
  );
}
