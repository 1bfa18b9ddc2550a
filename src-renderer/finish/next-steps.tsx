import { type ReactElement, useId } from 'react';
import type { AppliedView, ServerTest } from '../../src-preload/contract.ts';

interface NextStepsProps {
  applied: AppliedView;
  tests: readonly ServerTest[];
}

/** What is left to do in the agents. A restart does not help one in which the server fails. */
export function NextSteps({ applied, tests }: NextStepsProps): ReactElement | null {
  const titleId = useId();
  const hasFailed = (id: string): boolean => tests.some(({ agent, state }) => agent === id && state === 'failed');
  const open = applied.nextSteps.filter(({ agents }) => !agents.every(hasFailed));
  if (open.length === 0) return null;
  return (
    <section className="card padded stack tight" aria-labelledby={titleId}>
      <h2 id={titleId}>Left to do</h2>
      <ul className="next-steps">
        {open.map(({ text }) => (
          <li key={text}>{text}</li>
        ))}
      </ul>
    </section>
  );
}
