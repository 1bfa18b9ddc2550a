import type { ReactElement } from 'react';
import type { Overview, ServerTest } from '../../src-preload/contract.ts';
import { agentNames } from '../computer/finding-groups.ts';
import { Badge } from '../parts/badge.tsx';
import { Empty } from '../parts/notice.tsx';
import { answerWords, testStatus } from '../parts/test-result.tsx';

/** How the server answered and what it printed. Agents whose start went the same way share a row. */
export function OutputTab({ overview, tests }: { overview: Overview; tests: readonly ServerTest[] }): ReactElement {
  const starts = Map.groupBy(tests, (test) =>
    JSON.stringify([test.launch, test.state, test.problem?.code, test.protocol, test.output]),
  );
  if (starts.size === 0)
    return <Empty title="Not tested">A test shows here how the server answers, and what it prints.</Empty>;
  return (
    <ul className="card rows">
      {[...starts].map(([key, group]) => {
        const first = group[0] as ServerTest;
        const { tone, label } = testStatus(first);
        const agents = agentNames(overview, group);
        return (
          <li key={key} className="padded stack tight" aria-label={agents}>
            <div className="actions">
              <span className="grow name">{agents}</span>
              <Badge tone={tone}>{label}</Badge>
            </div>
            {first.tools && (
              <p className="help">
                {answerWords(first)}.{first.protocol && ` It speaks MCP ${first.protocol}.`}
              </p>
            )}
            {first.output && <pre className="output">{first.output}</pre>}
            {!first.output && !first.tools && <p className="help">It printed nothing.</p>}
          </li>
        );
      })}
    </ul>
  );
}
