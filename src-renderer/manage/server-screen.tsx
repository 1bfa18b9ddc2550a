import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactElement, useEffect, useRef } from 'react';
import type { ServerTest } from '../../src-preload/contract.ts';
import { holdsTyping, type ScreenOf } from '../flow/screens.ts';
import { useFlow } from '../flow/store.ts';
import { isStartable, isTestOf } from '../parts/listed-server.ts';
import { Empty, ErrorNotice, ProblemNotice, Waiting } from '../parts/notice.tsx';
import { TestProgress } from '../parts/test-progress.tsx';
import { TestOutcomes } from '../parts/test-result.tsx';
import { count } from '../parts/words.ts';
import { useLeaving } from '../shell/leaving.tsx';
import { Page } from '../shell/page.tsx';
import { useBridge } from '../state/bridge.ts';
import { useCheckup, useScan, useTestListed } from '../state/queries.ts';
import { useRefreshOnFocus } from '../state/refresh.ts';
import { CopyRow } from './copy-row.tsx';
import { findingsOf, numbered, sharedFindings } from './findings.ts';
import { changedRows, type Row, rowsOf, scopesOf, taskForSwitches } from './rows.ts';
import { Settings } from './settings.tsx';

function leadOf(rows: readonly Row[], tests: readonly ServerTest[]): string {
  const agents = (some: readonly Row[]): number => new Set(some.map(({ agent }) => agent)).size;
  const [on, all] = [agents(rows.filter(({ isOn }) => isOn)), agents(rows.filter(({ copy }) => copy))];
  if (on === 0) return 'It is switched off everywhere.';
  const where = on === all ? `On in ${count(on, 'agent')}.` : `On in ${on} of the ${all} agents that have it.`;
  return tests.length > 0 ? where : `${where} Press Test to see whether it starts.`;
}

export function ServerScreen({ screen }: { screen: ScreenOf<'server'> }): ReactElement {
  const { call, cancelWork } = useBridge();
  const { flow, dispatch } = useFlow();
  const { project } = flow;
  const query = useQuery({
    queryKey: ['files', 'server', screen.name, project],
    queryFn: () => call('server', { name: screen.name, withProject: project !== undefined }),
    gcTime: 0,
  });
  const checkup = useCheckup().data;
  const testing = useTestListed();
  useEffect(() => cancelWork, [cancelWork]);
  useRefreshOnFocus();
  const { leave, question } = useLeaving(holdsTyping(screen));
  const list = useRef<HTMLUListElement>(null);
  function discard(): void {
    dispatch({ type: 'discard' });
    // The button goes with the changes, and focus would go with it.
    list.current?.querySelector('input')?.focus();
  }

  const server = query.data;
  // What is shown goes again with the page that it was for, as after any change to the files.
  const reveal = useMutation({ mutationFn: (serverId: string) => call('revealServer', { serverId }), gcTime: 0 });
  const revealed = reveal.variables === server?.id ? reveal.data : undefined;
  const agents = useScan().data?.agents ?? [];
  const rows = server ? rowsOf(server, agents) : [];
  const changed = changedRows(rows, screen.pending);
  const tests = (checkup?.tests ?? [])
    .filter(({ name }) => name === screen.name)
    .map((result) => ({ ...result, cause: (result.cause && revealed?.causes[result.agent]) || result.cause }));
  const startable = (checkup?.servers ?? []).flatMap((copy, index) =>
    copy.name === screen.name && isStartable(copy) ? [index] : [],
  );
  const scopes = server ? scopesOf(server) : [];
  const testOf = ({ copy }: Row): ServerTest | undefined => tests.find((result) => copy && isTestOf(result, copy));
  const found = numbered(checkup);
  const shared = sharedFindings(rows.flatMap((row) => findingsOf(row, found, testOf(row))));
  const hidesAny = JSON.stringify([server?.copies, server?.named, tests]).includes('•');
  function test(): void {
    reveal.reset();
    if (testing.isPending) cancelWork();
    else if (checkup) testing.mutate({ checkupId: checkup.id, servers: startable });
  }

  return (
    <Page
      title={screen.name || '(no name)'}
      parent={{ label: 'This computer', onOpen: () => leave({ type: 'back' }) }}
      lead={rows.length > 0 ? leadOf(rows, tests) : ''}
      tools={
        <>
          {server && hidesAny && (
            <button type="button" onClick={() => (revealed ? reveal.reset() : reveal.mutate(server.id))}>
              {revealed ? 'Hide values' : 'Show values'}
            </button>
          )}
          <button type="button" disabled={startable.length === 0} onClick={test}>
            {testing.isPending ? 'Cancel' : tests.length > 0 ? 'Test again' : 'Test'}
          </button>
          <button
            type="button"
            disabled={scopes.length === 0}
            onClick={() =>
              server &&
              dispatch({ type: 'review', task: { kind: 'remove', name: server.name, scopes, isChosen: true } })
            }
          >
            Remove…
          </button>
        </>
      }
      summary={`${count(changed.length, 'change')}, not yet made`}
      actions={
        server &&
        changed.length > 0 && (
          <>
            <button type="button" onClick={discard}>
              Discard
            </button>
            <button
              type="button"
              className="primary"
              onClick={() => dispatch({ type: 'review', task: taskForSwitches(server, changed as [Row]) })}
            >
              Review changes
            </button>
          </>
        )
      }
    >
      <ErrorNotice error={query.error} onRetry={query.refetch} />
      <ErrorNotice error={testing.error ?? reveal.error} />
      {query.isPending && <Waiting>Reading your agents’ settings…</Waiting>}
      {server?.copies.length === 0 && <Empty title="No agent has this server">It may have been removed since.</Empty>}
      {server && <Settings server={server} revealed={revealed?.copies[server.main ?? -1]} />}
      {shared.map(([finding]) => (
        <ProblemNotice key={finding.number} problem={finding} tone={finding.severity} />
      ))}
      {testing.isPending ? <TestProgress /> : <TestOutcomes tests={tests} agents={agents} />}
      {server && rows.length > 0 && (
        <section aria-label="Where it is on">
          <h2 className="group">Where it is on</h2>
          <ul ref={list} className="card rows">
            {rows.map((row) => (
              <CopyRow
                key={row.key}
                server={server}
                row={row}
                rows={rows}
                isOn={screen.pending[row.key] ?? row.isOn}
                checkup={checkup}
                test={testOf(row)}
                findings={findingsOf(row, found, testOf(row))}
                toldAbove={shared.flat()}
                revealed={row.copy && revealed?.copies[server.copies.indexOf(row.copy)]}
              />
            ))}
          </ul>
        </section>
      )}
      {question}
    </Page>
  );
}
