// The parts of a server's row while its test runs.
import { type ReactElement, useLayoutEffect, useRef } from 'react';
import type { ListedServer, RunningTest } from '../../src-preload/contract.ts';
import { Badge } from '../parts/badge.tsx';
import { useCancelTests, useOutputsOf, useSeconds } from '../state/testing.ts';

export function RunningStatus({ test: { name, startedMs } }: { test: RunningTest }): ReactElement {
  const seconds = useSeconds(startedMs);
  const cancel = useCancelTests();
  const button = useRef<HTMLButtonElement>(null);
  // The button goes when the result comes, and focus would go with it.
  useLayoutEffect(() => {
    const own = button.current;
    return () => {
      if (own?.matches(':focus')) own.closest('li')?.querySelector('button')?.focus();
    };
  }, []);
  return (
    <span className="server-status running">
      <Badge tone="busy">{seconds > 0 ? `Starting, ${seconds} s` : 'Starting'}</Badge>
      <button
        ref={button}
        type="button"
        className="link small"
        aria-label={`Cancel the test of ${name}`}
        onClick={() => cancel(name)}
      >
        Cancel
      </button>
    </span>
  );
}

/** A server that waits often says what for. */
export function LatestOutput({ entries }: { entries: readonly ListedServer[] }): ReactElement | undefined {
  const [output] = useOutputsOf(entries).values();
  return output ? <p className="code muted latest-output">{output.split('\n').slice(-2).join('\n')}</p> : undefined;
}
