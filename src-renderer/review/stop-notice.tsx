import { type ReactElement, useEffect, useRef } from 'react';
import type { AppliedView, Stop, TaskRequest } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { AllowScripts, isAboutScripts, WITH_SCRIPTS } from '../parts/allow-scripts.tsx';
import { Disclosure } from '../parts/expander.tsx';
import { Notice, ProblemNotice } from '../parts/notice.tsx';
import { TestOutcomes } from '../parts/test-result.tsx';
import { SecondTry } from './second-try.tsx';
import { ToolChangeList } from './tool-changes.tsx';

interface StopNoticeProps {
  applied: AppliedView;
  stopped: Stop;
  task: TaskRequest;
}

/** Why nothing was written. */
export function StopNotice({ applied, stopped, task }: StopNoticeProps): ReactElement {
  const dispatch = useDispatch();
  const { problem, cause, output, toolChanges } = stopped;
  const { tests = [], results } = applied;
  // The user may have scrolled down to a diff.
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => void top.current?.scrollIntoView({ block: 'nearest' }), []);
  const slowMs = Math.max(0, ...tests.map((test) => (test.problem?.code === 'slow-start' ? (test.startMs ?? 0) : 0)));
  const allowMore = (
    <button
      type="button"
      onClick={() => dispatch({ type: 'choose-setup', choices: { startSeconds: Math.ceil(slowMs / 500) } })}
    >
      Allow more time
    </button>
  );
  return (
    <div ref={top} className="stack tight">
      {toolChanges ? (
        toolChanges.map((changes) => <ToolChangeList key={changes.server} {...changes} />)
      ) : tests.length > 0 ? (
        <TestOutcomes tests={tests} agents={results.map(({ agent, name }) => ({ id: agent, name }))} />
      ) : (
        problem.code !== 'cancelled' && <ProblemNotice tone="error" problem={problem} />
      )}
      {isAboutScripts(problem) && (
        <AllowScripts task={task} onAllow={() => dispatch({ type: 'choose-setup', choices: WITH_SCRIPTS })} />
      )}
      <SecondTry applied={applied} task={task} />
      {output && (
        <Disclosure
          title="What the installer printed"
          startsOpen={problem.code === 'install-failed' && cause !== undefined}
        >
          <pre className="output">{output}</pre>
        </Disclosure>
      )}
      {slowMs > 0 && task.kind === 'add' && (
        <Notice tone="info" action={allowMore}>
          Some agents can be told to wait longer for a slow server.
        </Notice>
      )}
    </div>
  );
}
