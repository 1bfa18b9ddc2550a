import type { UseQueryResult } from '@tanstack/react-query';
import { type ReactElement, useEffect, useState } from 'react';
import type { AppliedView, ServerTest } from '../../src-preload/contract.ts';
import { ToneIcon } from '../parts/badge.tsx';
import { ErrorNotice } from '../parts/notice.tsx';
import { TestOutcomes } from '../parts/test-result.tsx';
import { call } from '../state/bridge.ts';

const SLOW_SECONDS = 4;

/** While it is shown, a server is running. Leaving the screen ends that server. */
export function TestProgress(): ReactElement {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds((before) => before + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <p className="muted">
      <ToneIcon tone="busy" />{' '}
      <span role="status">
        {seconds < SLOW_SECONDS ? 'Starting the server…' : 'Still waiting. A first start often downloads the server.'}
      </span>{' '}
      {seconds >= SLOW_SECONDS && <span aria-hidden>{seconds} s</span>}
    </p>
  );
}

export function cancelTests(): void {
  call('cancelTests').catch(() => undefined);
}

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
