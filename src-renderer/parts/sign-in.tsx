// One agent's sign-in to a remote server, for the Finish step and a server's page.
import { skipToken, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { AgentScope } from '../../src-preload/contract.ts';
import { useBridge } from '../state/bridge.ts';
import { OVERVIEW_KEY } from '../state/overview.ts';
import { useCancelWork, useWorkProgress } from '../state/work.ts';
import { ToneIcon } from './badge.tsx';
import { ErrorNotice, ProblemNotice } from './notice.tsx';
import { count } from './words.ts';

type Target = AgentScope & { name: string };

const SIGNED_IN = ['signed-in'];

function keyOf({ agent, scope, projectId, name }: Target): string {
  return JSON.stringify([agent, scope, scope === 'project' && projectId, name]);
}

/** Whether the agent itself has said so, since this window was opened. */
export function useIsSignedIn(): (target: Target) => boolean {
  const { data = [] } = useQuery<string[]>({ queryKey: SIGNED_IN, queryFn: skipToken });
  return (target) => data.includes(keyOf(target));
}

/** After a change, a name may stand for another server. */
export function useForgetSignIns(): () => void {
  const queries = useQueryClient();
  return () => void queries.setQueryData(SIGNED_IN, []);
}

export function SignInControl({ target, agentName }: { target: Target; agentName: string }): ReactElement {
  const { call } = useBridge();
  const cancelWork = useCancelWork();
  const queries = useQueryClient();
  const isSignedIn = useIsSignedIn()(target);
  const signIn = useMutation({
    mutationFn: () => call('signIn', { ...target, again: isSignedIn }),
    onSuccess({ state }) {
      const isDone = state === 'signed-in' || state === 'already-signed-in';
      const others = (queries.getQueryData<string[]>(SIGNED_IN) ?? []).filter((key) => key !== keyOf(target));
      queries.setQueryData(SIGNED_IN, isDone ? [...others, keyOf(target)] : others);
      if (isDone) void queries.invalidateQueries({ queryKey: OVERVIEW_KEY });
    },
  });
  const hasPage = useWorkProgress(signIn.isPending)?.step === 'sign-in-page';
  const { state, step, problem, cause, tools } = signIn.data ?? {};
  const label = signIn.isPending ? 'Cancel' : isSignedIn ? 'Sign in again' : 'Sign in';
  return (
    <div className="below-row stack tight">
      <div className="actions">
        <button
          type="button"
          className={signIn.isPending || isSignedIn ? undefined : 'primary'}
          aria-label={`${label}: ${agentName}`}
          onClick={() => (signIn.isPending ? cancelWork() : signIn.mutate())}
        >
          {label}
        </button>
        <span role="status" className="grow">
          {signIn.isPending && (
            <>
              <ToneIcon tone="busy" /> {hasPage ? 'Finish the sign-in in your browser.' : `Asking ${agentName}…`}
            </>
          )}
          {state === 'by-hand' && step}
          {state === 'already-signed-in' && `${agentName} says that it is signed in already.`}
          {state === 'signed-in' &&
            (tools ? `The bridge lists ${count(tools.length, 'tool')}.` : `${agentName} says that it is signed in.`)}
        </span>
        {hasPage && (
          <button type="button" className="link" onClick={() => call('openSignInPage').catch(() => undefined)}>
            No browser? Open the page
          </button>
        )}
      </div>
      {problem && <ProblemNotice tone="error" problem={{ ...problem, hint: `${problem.hint} ${step}`, cause }} />}
      <ErrorNotice error={signIn.error} />
    </div>
  );
}
