import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { type ReactElement, useRef } from 'react';
import { runningTestOf } from '../computer/status.ts';
import { holdsTyping, type ScreenOf } from '../flow/screens.ts';
import { useDispatch } from '../flow/store.ts';
import { isStartable } from '../parts/listed-server.ts';
import { ErrorNotice, Waiting } from '../parts/notice.tsx';
import { ReviewButton } from '../parts/review-button.tsx';
import { count, isMasked } from '../parts/words.ts';
import { useLeaving } from '../shell/leaving.tsx';
import { Page } from '../shell/page.tsx';
import { useBridge } from '../state/bridge.ts';
import { useOverview } from '../state/overview.ts';
import { useSession } from '../state/queries.ts';
import { useCancelTests, useTestEntries } from '../state/testing.ts';
import { changedProjects } from './projects.ts';
import { changedRows, scopesOf, taskForSwitches } from './rows.ts';
import { ServerDetails } from './server-details.tsx';
import { headLine } from './server-words.ts';
import { realChanges, taskForTools, toolsOf } from './tools.ts';

export function ServerScreen({ screen }: { screen: ScreenOf<'server'> }): ReactElement {
  const { call } = useBridge();
  const { name, pending } = screen;
  const dispatch = useDispatch();
  const { offer } = useSession();
  const { data: overview, error, refetch } = useOverview();
  // The engine takes these from its overview, whose time changes when it does.
  const details = useQuery({
    queryKey: ['files', 'server', name, overview?.time],
    queryFn: () => call('server', { name }),
    enabled: overview !== undefined,
    gcTime: 0,
    placeholderData: keepPreviousData,
  });
  const testing = useTestEntries();
  const cancelTests = useCancelTests();
  const isTesting = testing.isPending || (overview !== undefined && runningTestOf(overview, name) !== undefined);
  // The values go with the page, and those of an entry go when it is edited, since its id changes.
  const reveal = useMutation({ mutationFn: () => call('revealServer', { name }) });
  const { leave, question } = useLeaving(holdsTyping(screen));
  const body = useRef<HTMLDivElement>(null);

  const server = details.data;
  const changed = server ? [...changedRows(server, pending), ...changedProjects(server, pending)] : [];
  const pendingTools = realChanges(
    overview && server ? toolsOf(overview, server).users : [],
    screen.pendingTools ?? [],
  );
  // Agents and tools are reviewed apart. The tab in view goes first.
  const isAboutTools = pendingTools.size > 0 && (screen.tab === 'tools' || changed.length === 0);
  const changeCount = isAboutTools ? pendingTools.size : changed.length;
  const tests = overview?.tests.filter((test) => test.name === name) ?? [];
  const startable = server?.entries.filter(isStartable) ?? [];
  const scopes = server ? scopesOf(server) : [];
  // A variable or header has its own Show, which does not reach commands, errors or the entries that differ.
  const differs = server?.entries.some(({ differences }) => differences !== undefined);
  const canReveal = !offer && isMasked(JSON.stringify([server?.entries, tests, differs && server?.named]));
  const advice = startable.length > 0 && tests.length === 0 ? ' Press Test to see whether it starts.' : '';

  function test(): void {
    reveal.reset();
    if (isTesting) cancelTests(name);
    else testing.mutate(startable);
  }
  /** For a button that goes when it is pressed, and would take the focus with it. */
  function focusTab(): void {
    body.current?.querySelector<HTMLElement>('[role=tab][aria-selected=true]')?.focus();
  }
  function discard(): void {
    dispatch(isAboutTools ? { type: 'switch-tools', tools: new Map() } : { type: 'discard' });
    focusTab();
  }
  function listTools(): void {
    test();
    focusTab();
  }

  return (
    <Page
      title={name || '(no name)'}
      parent={{ label: 'This computer', onOpen: () => leave({ type: 'back' }) }}
      lead={overview && server && headLine(overview, server) + advice}
      tools={
        <>
          {canReveal && (
            <button type="button" onClick={() => (reveal.data ? reveal.reset() : reveal.mutate())}>
              {reveal.data ? 'Hide values' : 'Show values'}
            </button>
          )}
          <button type="button" disabled={startable.length === 0 && !isTesting} onClick={test}>
            {isTesting ? 'Cancel' : tests.length > 0 ? 'Test again' : 'Test'}
          </button>
          <ReviewButton
            disabled={scopes.length === 0}
            task={{ kind: 'remove', name: server?.name ?? name, scopes, isChosen: true }}
          >
            Remove…
          </ReviewButton>
        </>
      }
      summary={
        <button type="button" className="link" onClick={discard}>
          Discard
        </button>
      }
      actions={
        overview &&
        server &&
        changeCount > 0 && (
          <ReviewButton
            className="primary"
            task={isAboutTools ? taskForTools(server, pendingTools) : taskForSwitches(overview, server, pending)}
          >
            Review {count(changeCount, 'change')}
          </ReviewButton>
        )
      }
    >
      <ErrorNotice error={error ?? details.error} onRetry={error ? refetch : details.refetch} />
      <ErrorNotice error={testing.error ?? reveal.error} />
      {!server && !error && !details.error && <Waiting>Reading your agents’ settings…</Waiting>}
      {overview && server && (
        <div ref={body} className="stack">
          <ServerDetails
            overview={overview}
            server={server}
            tab={screen.tab}
            onTab={(tab) => dispatch({ type: 'open-tab', tab })}
            isTesting={isTesting}
            pending={pending}
            pendingTools={pendingTools}
            listButton={
              <button
                type="button"
                className="primary"
                disabled={isTesting || startable.length === 0}
                onClick={listTools}
              >
                Start it and list its tools
              </button>
            }
            revealed={reveal.data}
          />
        </div>
      )}
      {question}
    </Page>
  );
}
