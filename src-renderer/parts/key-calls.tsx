import type { ReactElement } from 'react';

/** The tools that a test calls to try a key. They are shown wherever such a test can be started. */
export function KeyCalls({ calls = [] }: { calls?: readonly (string | undefined)[] }): ReactElement[] {
  return [...new Set(calls.flatMap((call) => call ?? []))].map((call) => (
    <span key={call} className="help">
      It calls <code>{call}</code>
    </span>
  ));
}
