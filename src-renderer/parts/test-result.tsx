import type { ReactElement } from 'react';
import type { Problem, ServerTest } from '../../src-preload/contract.ts';
import type { Status } from './badge.tsx';
import { Disclosure } from './expander.tsx';
import { ProblemNotice, Problems } from './notice.tsx';
import { count, listOf, withTime } from './words.ts';

const STATES = {
  working: ['good', 'Starts'],
  'needs-sign-in': ['warning', 'Needs sign-in'],
  failed: ['error', 'Does not start'],
  untested: ['quiet', 'Not tested'],
} as const;

/** The server starts, but this agent gets none of its tools. */
export function isLost({ problem }: { problem?: Problem }): boolean {
  return problem?.code === 'server-lost';
}

export function testStatus(test: ServerTest | undefined): Status {
  const [tone, label] = STATES[test?.state ?? 'untested'];
  if (test === undefined || test.state === 'untested') return { tone, label };
  const special =
    (test.signIn === 'key' && 'Needs a key') ||
    (isLost(test) && 'Lost') ||
    (test.state === 'working' && test.key === 'accepted' && 'Key accepted');
  return { tone, label: withTime(special || label, test.time) };
}

/** Of tests that all went well, the one that can speak for the others: no key is called accepted while one is untried. */
export function leastProved(tests: readonly ServerTest[]): ServerTest | undefined {
  return tests.find(({ key }) => key === 'untried') ?? tests.find(({ key }) => key) ?? tests[0];
}

export function answerWords({ name, title = name, version, tools = [], startMs = 0 }: ServerTest): string {
  const took = startMs < 950 ? `${startMs} ms` : `${(startMs / 1000).toFixed(1)} s`;
  return `${[title, version].filter(Boolean).join(' ')} answered in ${took}, with ${count(tools.length, 'tool')}`;
}

function TestDetails({ test, isBrief }: { test: ServerTest; isBrief?: boolean }): ReactElement {
  const { state, proof, tools, problem, warnings, cause, output } = test;
  return (
    <div className="stack tight">
      {proof && <p>{proof}</p>}
      {tools && !isBrief && (
        <Disclosure title={answerWords(test)}>
          <p className="code muted indented">{tools.join(', ') || 'It offers no tools.'}</p>
        </Disclosure>
      )}
      {problem && <ProblemNotice problem={{ ...problem, cause }} tone={STATES[state][0]} />}
      <Problems problems={warnings} />
      {output && output !== cause && !isBrief && (
        <Disclosure title="What the server printed" startsOpen={cause === undefined || problem?.code === 'cancelled'}>
          <pre className="output">{output}</pre>
        </Disclosure>
      )}
    </div>
  );
}

interface TestOutcomesProps {
  tests: readonly ServerTest[];
  agents: readonly { id: string; name: string }[];
  /** Other agents' results are left out, so these must say whose they are. */
  isPartial?: boolean;
  /** For a page that has the tools and the output elsewhere. */
  isBrief?: boolean;
}

/** Agents whose result reads the same share one block. */
export function TestOutcomes({ tests, agents, isPartial, isBrief }: TestOutcomesProps): ReactElement[] {
  const outcomes = Map.groupBy(tests, ({ name, state, proof, problem, warnings, cause }) =>
    JSON.stringify([name, state, proof, problem, warnings, cause]),
  );
  const isOneServer = new Set(tests.map(({ name }) => name)).size === 1;
  return [...outcomes].map(([key, group]) => {
    const first = group[0] as ServerTest;
    const where = listOf(agents.filter(({ id }) => group.some(({ agent }) => agent === id)).map(({ name }) => name));
    return (
      <div key={key}>
        {(outcomes.size > 1 || isPartial) && (
          <p className="group">{isOneServer ? where : `${first.name} in ${where}`}</p>
        )}
        <TestDetails test={first} isBrief={isBrief} />
      </div>
    );
  });
}
