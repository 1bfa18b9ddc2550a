import type { UseQueryResult } from '@tanstack/react-query';
import { type ReactElement, useEffect } from 'react';
import type { AppliedView, ServerTest } from '../../src-preload/contract.ts';
import { ErrorNotice } from '../parts/notice.tsx';
import { cancelTests, TestProgress } from '../parts/test-progress.tsx';
import { TestOutcomes } from '../parts/test-result.tsx';

export function TestCard({
  applied,
  tests,
}: {
  applied: AppliedView;
  tests: UseQueryResult<ServerTest[]>;
}): ReactElement {
  useEffect(() => cancelTests, []);
  return (
    <section className="card padded stack tight" aria-label="Test">
      <div className="inline">
        <div className="grow">
          <h2>Does it work?</h2>
          <p className="muted">The test starts this as your agents would and lists its tools. It uses none of them.</p>
        </div>
        <button
          type="button"
          className={tests.data || tests.isFetching ? undefined : 'primary'}
          onClick={() => (tests.isFetching ? cancelTests() : tests.refetch())}
        >
          {tests.isFetching ? 'Cancel' : tests.data ? 'Test again' : 'Test the server'}
        </button>
      </div>
      <pre className="output">{applied.launches.join('\n')}</pre>
      <ErrorNotice error={tests.error} />
      {tests.isFetching ? (
        <TestProgress />
      ) : (
        <TestOutcomes
          tests={tests.data ?? []}
          agents={applied.results.map(({ agent, name }) => ({ id: agent, name }))}
        />
      )}
    </section>
  );
}
