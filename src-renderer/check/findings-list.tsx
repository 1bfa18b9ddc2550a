import type { ReactElement } from 'react';
import type { Checkup } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { Badge } from '../parts/badge.tsx';
import { usePaged } from '../parts/expander.tsx';
import { Empty } from '../parts/notice.tsx';
import { PathText } from '../parts/path-text.tsx';
import { listOf } from '../parts/words.ts';
import { useSession } from '../state/queries.ts';
import { SEVERITIES } from './copy-findings.ts';
import { groupedFindings, serverToOpen, subjectOf, taskToFix } from './finding-groups.ts';

/** Without `checkupId` it is another machine's, and nothing can be fixed. */
export function FindingsList({ checkup, checkupId }: { checkup: Checkup; checkupId?: string }): ReactElement {
  const dispatch = useDispatch();
  const { shown, more } = usePaged(groupedFindings(checkup));
  const hasServerPages = useSession().start === 'home' && checkupId !== undefined;
  function openServer(name: string): void {
    dispatch({ type: 'open-tool', tool: 'home' });
    dispatch({ type: 'open-server', name });
  }
  if (shown.length === 0) {
    return (
      <Empty title="Nothing wrong was found">
        The settings are in order. To be sure that a server starts, test it.
      </Empty>
    );
  }
  return (
    <>
      <ul className="card rows">
        {shown.map((group) => {
          const [{ severity, code, message, hint, cause, fix, number }] = group;
          const subject = subjectOf(checkup, group);
          const server = hasServerPages && !fix ? serverToOpen(checkup, group) : undefined;
          const places = group.flatMap(({ path, local }) =>
            path ? `${path}${local ? ', private to this project' : ''}` : [],
          );
          return (
            <li key={number} className="row top" aria-label={`${subject}: ${code}`}>
              <span className="status">
                <Badge tone={severity}>{SEVERITIES[severity]}</Badge>
              </span>
              <div className="grow">
                <span className="name">{subject}</span> <code className="tag">{code}</code>
                {cause && <code className="cause">{cause}</code>}
                <p>{message}</p>
                <p className="muted">{hint}</p>
                {places.length > 0 && (
                  <p className="code muted">
                    <PathText path={listOf([...new Set(places)])} />
                  </p>
                )}
              </div>
              {fix && checkupId && (
                <button type="button" onClick={() => dispatch({ type: 'review', task: taskToFix(checkupId, group) })}>
                  {fix}…
                </button>
              )}
              {server !== undefined && (
                <button type="button" onClick={() => openServer(server)}>
                  Open…
                </button>
              )}
            </li>
          );
        })}
      </ul>
      {more}
    </>
  );
}
