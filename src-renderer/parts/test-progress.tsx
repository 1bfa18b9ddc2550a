import { type ReactElement, type ReactNode, useEffect, useState } from 'react';
import { useBridge } from '../state/bridge.ts';
import { useSeconds } from '../state/testing.ts';
import { ToneIcon } from './badge.tsx';

const SLOW_SECONDS = 4;
const LIVE_LINES = 6;

/** `outputs` are by command line. */
export function LastLines({ outputs }: { outputs: ReadonlyMap<string, string> }): ReactElement[] {
  return [...outputs].map(([launch, output]) => (
    <figure key={launch}>
      <figcaption className="muted">
        <code>{launch}</code> prints:
      </figcaption>
      <pre className="output">{output.split('\n').slice(-LIVE_LINES).join('\n')}</pre>
    </figure>
  ));
}

/** What the servers that are being tested print, as it comes. */
export function TestOutput(): ReactElement {
  const { listen } = useBridge();
  const [outputs, setOutputs] = useState<ReadonlyMap<string, string>>(new Map());
  useEffect(
    () => listen('testOutput', ({ launch, output }) => setOutputs((before) => new Map(before).set(launch, output))),
    [listen],
  );
  return <LastLines outputs={outputs} />;
}

/** While it is shown, a server is running. */
export function TestProgress({ startedMs, children }: { startedMs?: number; children: ReactNode }): ReactElement {
  const seconds = useSeconds(startedMs);
  return (
    <div className="stack tight">
      <p className="muted">
        <ToneIcon tone="busy" />{' '}
        <span role="status">
          {seconds < SLOW_SECONDS ? 'Starting the server…' : 'Still waiting. A first start often downloads the server.'}
        </span>{' '}
        {seconds >= SLOW_SECONDS && <span aria-hidden>{seconds} s</span>}
      </p>
      {children}
    </div>
  );
}
