// Other computers' reports as a table.
import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { CommonProblem, ReportsView } from '../../src-preload/contract.ts';
import { Badge } from '../parts/badge.tsx';
import { Disclosure, usePaged } from '../parts/expander.tsx';
import { ErrorNotice, ProblemNotice } from '../parts/notice.tsx';
import { count, listOf } from '../parts/words.ts';
import { Page } from '../shell/page.tsx';
import { useBridge } from '../state/bridge.ts';
import { SavedReport } from './saved-report.tsx';

const MOST_PROBLEMS_IN_VIEW = 3;

function titleOf({ code, subject }: CommonProblem): string {
  return subject === undefined ? code : `${subject}: ${code}`;
}

function leadOf({ rows, problems }: ReportsView): string {
  const failing = rows.filter((row) => row.problems.some((index) => problems[index]?.severity === 'error')).length;
  const bare = rows.filter(({ agents }) => agents.length === 0).length;
  return `${failing || 'None'} with a problem${bare > 0 ? `, and ${bare} with no agent` : ''}. Choose one to read its report.`;
}

interface ProblemListProps {
  problems: readonly CommonProblem[];
  chosen?: CommonProblem;
  onChoose(problem: CommonProblem | undefined): void;
}

function ProblemList({ problems, chosen, onChoose }: ProblemListProps): ReactElement {
  return (
    <ul className="card rows">
      {problems.map((problem) => (
        <li key={titleOf(problem)} className="row top" aria-label={titleOf(problem)}>
          <Badge tone={problem.severity}>{count(problem.computers, 'computer')}</Badge>
          <div className="grow">
            <span className="name">{problem.subject ?? 'The computer'}</span>{' '}
            <code className="tag">{problem.code}</code>
            <p className="muted">
              {problem.computers > 1 && 'On one of them: '}
              {problem.message} {problem.hint}
            </p>
          </div>
          <button
            type="button"
            aria-pressed={problem === chosen}
            onClick={() => onChoose(problem === chosen ? undefined : problem)}
          >
            Only these
          </button>
        </li>
      ))}
    </ul>
  );
}

interface ComputerRowProps {
  row: ReportsView['rows'][number];
  problems: readonly CommonProblem[];
  onOpen(): void;
}

function ComputerRow({ row, problems, onOpen }: ComputerRowProps): ReactElement {
  const own = row.problems.flatMap((index) => problems[index] ?? []);
  const hasAgent = row.agents.length > 0;
  return (
    <tr>
      <th scope="row">
        <button type="button" className="link" onClick={onOpen}>
          {row.name}
        </button>
      </th>
      <td>
        {own.slice(0, MOST_PROBLEMS_IN_VIEW).map((problem) => (
          <Badge key={titleOf(problem)} tone={problem.severity}>
            {titleOf(problem)}
          </Badge>
        ))}
        {own.length > MOST_PROBLEMS_IN_VIEW && ` and ${own.length - MOST_PROBLEMS_IN_VIEW} more`}
        {own.length === 0 &&
          (hasAgent ? <Badge tone="good">None</Badge> : <Badge tone="quiet">Nothing to check</Badge>)}
      </td>
      <td>{hasAgent ? listOf(row.agents) : <span className="muted">No agent</span>}</td>
      <td>{listOf(row.servers) || <span className="muted">None</span>}</td>
    </tr>
  );
}

export function ReportTable({ reports, onClose }: { reports: ReportsView; onClose(): void }): ReactElement {
  const { call } = useBridge();
  const { id, problems, rows, unreadable } = reports;
  const [chosen, setChosen] = useState<CommonProblem>();
  const open = useMutation({ mutationFn: (index: number) => call('reportInTable', { reportsId: id, index }) });
  const { shown, more } = usePaged(
    chosen ? rows.filter((row) => row.problems.includes(problems.indexOf(chosen))) : rows,
  );

  if (open.data) return <SavedReport {...open.data} onClose={open.reset} />;

  const rarer = problems.slice(MOST_PROBLEMS_IN_VIEW);
  return (
    <Page
      title={`Reports from ${count(rows.length, 'computer')}`}
      parent={{ label: 'Reports', onOpen: onClose }}
      lead={chosen ? `Showing the ${count(chosen.computers, 'computer')} with ${titleOf(chosen)}.` : leadOf(reports)}
    >
      <ErrorNotice error={open.error} />
      {unreadable.length > 0 && (
        <Disclosure
          title={`${count(unreadable.length, 'file')} could not be read`}
          startsOpen={unreadable.length <= MOST_PROBLEMS_IN_VIEW}
        >
          <div className="stack tight">
            {unreadable.map(({ file, problem }) => (
              <ProblemNotice key={file} tone="error" problem={{ ...problem, message: `${file}: ${problem.message}` }} />
            ))}
          </div>
        </Disclosure>
      )}
      {problems.length > 0 && (
        <section className="stack tight" aria-label="Commonest findings">
          <h2 className="group">Commonest findings</h2>
          <ProblemList problems={problems.slice(0, MOST_PROBLEMS_IN_VIEW)} chosen={chosen} onChoose={setChosen} />
          {rarer.length > 0 && (
            <Disclosure title={`${rarer.length} more`}>
              <ProblemList problems={rarer} chosen={chosen} onChoose={setChosen} />
            </Disclosure>
          )}
        </section>
      )}
      <div className="card listing">
        <table aria-label="Computers">
          <thead>
            <tr>
              {['Computer', 'Findings', 'Agents', 'Servers'].map((title) => (
                <th key={title} scope="col">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row) => (
              <ComputerRow key={row.index} row={row} problems={problems} onOpen={() => open.mutate(row.index)} />
            ))}
          </tbody>
        </table>
      </div>
      {more}
    </Page>
  );
}
