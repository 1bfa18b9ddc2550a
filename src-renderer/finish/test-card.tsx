import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { AppliedView, ServerTest } from '../../src-preload/contract.ts';
import { KeyCalls } from '../parts/key-calls.tsx';
import { ErrorNotice } from '../parts/notice.tsx';
import { TestOutput, TestProgress } from '../parts/test-progress.tsx';
import { TestOutcomes } from '../parts/test-result.tsx';
import { useCancelWork } from '../state/work.ts';

interface TestCardProps {
  applied: AppliedView;
  tests: UseQueryResult<ServerTest[]>;
  /** The results to show: all but those that asked for a sign-in which has been done since. */
  shown: readonly ServerTest[];
}

export function TestCard({ applied, tests, shown }: TestCardProps): ReactElement {
  const cancelWork = useCancelWork();
  const isOne = applied.names.length < 2;
  return (
    <section className="card padded stack tight" aria-label="Test">
      <div className="inline">
        <div className="grow">
          <h2>Does it work?</h2>
          <p className="muted">
            The test starts {isOne ? 'this' : 'each'} as your agents would and lists its tools.{' '}
            {applied.calls?.length ? 'It uses only the one below, to try your key.' : 'It uses none.'}
          </p>
        </div>
        <button
          type="button"
          className={tests.data || tests.isFetching ? undefined : 'primary'}
          onClick={() => (tests.isFetching ? cancelWork() : tests.refetch())}
        >
          {tests.isFetching ? 'Cancel' : tests.data ? 'Test again' : `Test the ${isOne ? 'server' : 'servers'}`}
        </button>
      </div>
      <pre className="output">{applied.launches.join('\n')}</pre>
      <KeyCalls calls={applied.calls} />
      <ErrorNotice error={tests.error} />
      {tests.isFetching ? (
        <TestProgress>
          <TestOutput />
        </TestProgress>
      ) : (
        <TestOutcomes tests={shown} agents={applied.results.map(({ agent, name }) => ({ id: agent, name }))} />
      )}
    </section>
  );
}
