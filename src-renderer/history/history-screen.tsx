import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { HistoryItem, ServerAction } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { Badge } from '../parts/badge.tsx';
import { usePaged } from '../parts/expander.tsx';
import { keysOfServers } from '../parts/keychain.ts';
import { Empty, ErrorNotice, ProblemNotice, Waiting } from '../parts/notice.tsx';
import { PathText } from '../parts/path-text.tsx';
import { formatTime, listOf } from '../parts/words.ts';
import { Page } from '../shell/page.tsx';
import { useBridge } from '../state/bridge.ts';
import { useOwnName } from '../state/queries.ts';
import { ClearButton } from './clear-button.tsx';

const VERBS: Record<ServerAction['action'], string> = {
  add: 'Added',
  update: 'Updated',
  remove: 'Removed',
  'switch-on': 'Switched on',
  'switch-off': 'Switched off',
  repair: 'Repaired',
  undo: 'Undid a change to',
};

function titleOf({ action, servers, isAboutTools, keyAction, name: skills }: HistoryItem): string {
  const [only = action, another] = new Set(servers.map((server) => server.action));
  const names =
    listOf([...new Set(servers.map(({ name }) => name))]) || (skills ? `the skill ${skills}` : 'a settings file');
  if (isAboutTools) return `Switched tools of ${names}`;
  const keys = keysOfServers([...new Set(servers.map(({ name }) => name))]);
  if (keyAction === 'move') return `Moved ${keys} to the keychain`;
  if (keyAction === 'restore') return `Put ${keys} back into the files`;
  if (keyAction === 'change')
    return `${action === 'undo' ? 'Went back to the earlier' : 'Changed the'} key of ${names}`;
  const isAddition = servers.every((server) => server.action === 'add' || server.action === 'update');
  return `${!another ? VERBS[only] : isAddition ? VERBS.add : 'Changed'} ${names}`;
}

function agentsOf(files: HistoryItem['files']): string {
  return listOf([...new Set(files.flatMap((file) => file.agents.map(({ name }) => name)))]);
}

function HistoryRow({ item }: { item: HistoryItem }): ReactElement {
  const dispatch = useDispatch();
  const title = titleOf(item);
  const [undone, left] = [item.files.filter((file) => file.undone), item.files.filter((file) => !file.undone)];
  const isPartlyUndone = undone.length > 0 && left.length > 0;
  const shown = isPartlyUndone ? left : item.files;
  const paths = [...new Set(shown.map(({ path }) => path))].filter((path) => !path.startsWith('Keychain:'));
  return (
    <li className="row" aria-label={title}>
      <div className="grow">
        <span className="name">{title}</span> <span className="muted">{formatTime(item.time)}</span>
        <p className="muted">
          {isPartlyUndone && `Undone in ${agentsOf(undone)}. Still in `}
          {agentsOf(shown)}
          {item.project && `, for ${item.project}`}
          {paths.length === 0 && ', in the keychain'}
        </p>
        {paths.length > 0 && (
          <p className="code muted">
            <PathText path={listOf(paths)} />
          </p>
        )}
      </div>
      {isPartlyUndone && <Badge tone="warning">Partly undone</Badge>}
      {item.undone ? (
        <Badge tone="quiet">Undone</Badge>
      ) : (
        <button type="button" onClick={() => dispatch({ type: 'review', task: { kind: 'undo', historyId: item.id } })}>
          {isPartlyUndone ? 'Undo the rest…' : 'Undo…'}
        </button>
      )}
    </li>
  );
}

export function HistoryScreen(): ReactElement {
  const { call } = useBridge();
  const history = useQuery({ queryKey: ['files', 'history'], queryFn: () => call('history'), gcTime: 0 });
  const ownName = useOwnName();
  const { shown, more } = usePaged(history.data?.items ?? []);
  return (
    <Page
      title="History"
      lead={`Every change that ${ownName} made here. Undo shows you the diff first, and keeps your later edits.`}
      tools={shown.length + (history.data?.problems.length ?? 0) > 0 && <ClearButton />}
    >
      <ErrorNotice error={history.error} onRetry={history.refetch} />
      {history.isPending && <Waiting>Reading the history…</Waiting>}
      {history.data?.items.length === 0 && (
        <Empty title="No change is on record">Each change that you confirm will be listed here, with a backup.</Empty>
      )}
      {shown.length > 0 && (
        <ul className="card rows">
          {shown.map((item) => (
            <HistoryRow key={item.id} item={item} />
          ))}
        </ul>
      )}
      {more}
      {history.data?.problems.slice(0, 5).map((problem) => (
        <ProblemNotice key={problem.path} problem={problem} />
      ))}
    </Page>
  );
}
