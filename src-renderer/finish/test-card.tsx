import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { AppliedView, ServerTest } from '../../src-preload/contract.ts';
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
  return (
    <section className="card padded stack tight" aria-label="Test">
      <div className="inline">
        <div className="grow">
          <h2>Does it work?</h2>
          <p className="muted">
            The test starts this as your agents would and lists its tools. It uses none, unless the setup names one to
            try your key.
          </p>
        </div>
        <button
          type="button"
          className={tests.data || tests.isFetching ? undefined : 'primary'}
          onClick={() => (tests.isFetching ? cancelWork() : tests.refetch())}
        >
          {tests.isFetching ? 'Cancel' : tests.data ? 'Test again' : 'Test the server'}
        </button>
      </div>
      <pre className="output">{applied.launches.join('\n')}</pre>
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
