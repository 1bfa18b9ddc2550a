import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { ServerTest, TaskRequest } from '../../src-preload/contract.ts';
import { useDone } from '../flow/done.ts';
import { returnScreenOf, type Screen, type ScreenOf } from '../flow/screens.ts';
import { useFlow } from '../flow/store.ts';
import { ForgetOffer } from '../history/forget-offer.tsx';
import { AllowScripts, isAboutScripts, withScripts } from '../parts/allow-scripts.tsx';
import { Notice, Problems } from '../parts/notice.tsx';
import { PlainCopies } from '../parts/plain-copies.tsx';
import { SignInAll } from '../parts/sign-in.tsx';
import { isLost } from '../parts/test-result.tsx';
import { UnusedNotice } from '../parts/unused-notice.tsx';
import { Page } from '../shell/page.tsx';
import { useBridge } from '../state/bridge.ts';
import { useOwnName, useSession } from '../state/queries.ts';
import { useIsSignedIn } from '../state/sign-ins.ts';
import { CheckResults } from './check-results.tsx';
import { headline, isAllDone, leavingHeadline, outcomeOf, projectsOf, subjectOf } from './finish-words.ts';
import { LeftBehind, useLeftBehind } from './left-behind.tsx';
import { NextSteps } from './next-steps.tsx';
import { ResultRow, signInsOf } from './result-row.tsx';
import { TestCard } from './test-card.tsx';

function nameOf(screen: Screen): string {
  if (screen.kind === 'server') return screen.name;
  return screen.kind === 'computer' ? 'This computer' : 'History';
}

export function FinishScreen({ screen }: { screen: ScreenOf<'finish'> }): ReactElement {
  const { task } = screen;
  // A tool's switch changes nothing that a test could show.
  const applied = task.kind === 'tools' ? { ...screen.applied, launches: [] } : screen.applied;
  const { call } = useBridge();
  const { offer, tools } = useSession();
  const { flow, run, dispatch } = useFlow();
  const done = useDone();
  const ownName = useOwnName();

  // Never fetched by itself: a server starts only when the user has asked for that.
  const tests = useQuery({
    queryKey: ['tests', applied.id],
    queryFn: () => call('testApplied', { appliedId: applied.id }),
    initialData: applied.tests,
    enabled: false,
  });
  const isSignedIn = useIsSignedIn();
  const hasSignedIn = ({ agent, name, signIn }: ServerTest): boolean =>
    signIn === 'oauth' &&
    applied.remotes.some((remote) => remote.agent === agent && remote.name === name && isSignedIn(remote));
  const tested = tests.data ?? [];
  const openTests = tested.filter((test) => !hasSignedIn(test));
  const leftBehind = useLeftBehind(task);

  const { intent, results } = applied;
  const [isForgotten, setForgotten] = useState(false);
  const historyId = isForgotten ? undefined : run.undoable.at(-1);
  const offersToForget =
    (task.kind === 'remove-all' && isAllDone(applied)) || (task.kind === 'remove' && task.name === offer?.form.name);
  const outcomes = tested.map((test) => (hasSignedIn(test) ? 'signed-in' : outcomeOf(test)));
  const isLeftElsewhere = leftBehind.length > 0 || Boolean(applied.leftInProjects?.length);
  const subject = subjectOf(applied, offer);
  const [title, lead] =
    task.kind === 'remove-all'
      ? leavingHeadline(applied, ownName)
      : headline(applied, run.undoable, subject, outcomes, isLeftElsewhere, projectsOf(task));
  const tool = flow.detour && returnScreenOf(flow.detour);
  const hasForm = task.kind === 'add' && !tool && (!offer || offer.form.inputs.length > 0);
  const needsChange =
    hasForm &&
    tested.some(({ state, signIn, problem }) => (state === 'failed' && !problem?.runtime) || signIn === 'key');
  const review = (next: TaskRequest): void => dispatch({ type: 'review', task: next });
  const startOver = (): void => dispatch({ type: 'start-over' });
  const hasFailures = results.some((result) => result.state === 'failed' && !isLost(result));
  const withheld = results.filter(isLost);
  const slowTests = tested.filter(({ warnings }) => warnings.some(({ code }) => code === 'slow-start'));
  const slowMs = Math.max(0, ...slowTests.map(({ startMs = 0 }) => startMs));
  const testNamesScripts = tested.some(({ problem }) => isAboutScripts(problem));
  const signIns = signInsOf(applied, tested);
  const resultList = (
    <>
      <SignInAll targets={signIns.flatMap(({ barrier, ...target }) => (barrier ? [] : [target]))} />
      <ul className="card rows" aria-label="Results">
        {results.map((result) => (
          <ResultRow key={result.agent} applied={applied} result={result} tests={tested} />
        ))}
      </ul>
    </>
  );

  return (
    <Page
      title={title}
      lead={
        tests.data ? (
          <>
            <span className="spoken">{title}. </span>
            {lead}
          </>
        ) : (
          lead
        )
      }
      summary={
        !offer &&
        !tool && (
          <button type="button" className="link" onClick={startOver}>
            Set up another server
          </button>
        )
      }
      actions={
        <>
          {historyId && (
            <button type="button" onClick={() => review({ kind: 'undo', historyId })}>
              {intent === 'undo' ? 'Undo the earlier part…' : 'Undo…'}
            </button>
          )}
          {hasFailures && task.kind !== 'undo' && (
            <button type="button" onClick={() => review(task)}>
              Review again
            </button>
          )}
          <button
            type="button"
            className={(applied.launches.length > 0 && !tests.data) || needsChange ? undefined : 'primary'}
            onClick={tool ? () => dispatch({ type: 'leave-change' }) : () => done(intent, results, tested)}
          >
            {tool ? `Back to ${nameOf(tool)}` : 'Done'}
          </button>
          {needsChange && (
            <button type="button" className="primary" onClick={() => dispatch({ type: 'return-to', stage: 'server' })}>
              Change the settings
            </button>
          )}
        </>
      }
    >
      {withheld.length > 0 && 'test' in task && (
        <Notice
          tone="warning"
          action={
            <button type="button" onClick={() => review({ ...task, test: false })}>
              Write it anyway…
            </button>
          }
        >
          {[...new Set(withheld.map(({ problem }) => problem?.message))].join('\n')}
        </Notice>
      )}
      {/* A sign-in is the next thing to do, so it must be in view. */}
      {signIns.length > 0 && resultList}
      {!tests.data && <Problems problems={applied.missing} />}
      {applied.launches.length > 0 && <TestCard applied={applied} tests={tests} shown={openTests} />}
      {task.kind === 'add' && applied.hasDeclinedRuntime && (
        <Notice
          tone="info"
          action={
            <button type="button" onClick={() => review({ ...task, getRuntime: true })}>
              Get it…
            </button>
          }
        >
          What is missing can be downloaded, for your servers only.
        </Notice>
      )}
      <CheckResults checks={applied.checks} />
      <Problems problems={applied.unreached} />
      {!testNamesScripts && <Problems problems={applied.warnings} />}
      {(testNamesScripts || applied.warnings?.some(isAboutScripts)) && (
        <AllowScripts task={task} onAllow={() => review(withScripts(task))} />
      )}
      <PlainCopies problems={applied.plainCopies} />
      <Problems problems={applied.leftInProjects} />
      <LeftBehind entries={leftBehind} />
      {applied.installsLeft && <Problems problems={[applied.installsLeft]} />}
      {offersToForget && <ForgetOffer onForgotten={() => setForgotten(true)} />}
      {slowMs > 0 && task.kind === 'add' && (
        <Notice
          tone="info"
          action={
            <button type="button" onClick={() => review({ ...task, startSeconds: Math.ceil(slowMs / 500) })}>
              Allow more time…
            </button>
          }
        >
          Some agents can be told to wait longer for a slow server.
        </Notice>
      )}
      <NextSteps applied={applied} tests={tested} />
      {signIns.length === 0 && results.length > 0 && resultList}
      {intent === 'remove' && tools && <UnusedNotice />}
    </Page>
  );
}
