import { type ReactElement, useEffect } from 'react';
import type { Checkup, ListedServer, ServerTest } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { Badge } from '../parts/badge.tsx';
import { LastSeenLine } from '../parts/last-seen.tsx';
import { isRemovable, isStartable, isTestOf, withoutAbsentReaders } from '../parts/listed-server.ts';
import { Modal } from '../parts/modal.tsx';
import { ErrorNotice, ProblemNotice } from '../parts/notice.tsx';
import { PathText } from '../parts/path-text.tsx';
import { TestProgress } from '../parts/test-progress.tsx';
import { TestBadge, TestDetails } from '../parts/test-result.tsx';
import { useBridge } from '../state/bridge.ts';
import { useTestListed } from '../state/queries.ts';
import { indexFindings } from './copy-findings.ts';

export const MARKS: Record<ListedServer['marks'][number], string> = {
  disabled: 'Off',
  shadowed: 'Shadowed',
  differs: 'Differs',
  unread: 'Not read',
  invalid: 'Invalid',
};

interface ServerDialogProps {
  name: string;
  checkup: Checkup;
  checkupId?: string;
  onClose(): void;
}

/** The codes that a test's own details already show. */
function shownWith(test: ServerTest | undefined): (string | undefined)[] {
  return [test?.problem, ...(test?.warnings ?? [])].map((problem) => problem?.code);
}

/** Every copy of one server. Its commands are in view beside the button that starts them. */
export function ServerDialog({ name, checkup, checkupId = '', onClose }: ServerDialogProps): ReactElement {
  const { cancelWork } = useBridge();
  const dispatch = useDispatch();
  const copies = checkup.servers.flatMap((server, index) => (server.name === name ? [{ ...server, index }] : []));
  const findingsOf = indexFindings(checkup.findings);
  const startable = copies.filter(isStartable);
  const test = useTestListed();
  useEffect(() => cancelWork, [cancelWork]);

  function remove(): void {
    const removable = withoutAbsentReaders(copies, checkup.agents).filter(isRemovable);
    const scope = removable[0]?.scope ?? 'user';
    const agents = removable.filter((copy) => copy.scope === scope).map(({ agent }) => agent);
    dispatch({ type: 'review', task: { kind: 'remove', name, scopes: [scope], agents } });
  }

  const actions = checkupId !== '' && (
    <>
      <button type="button" disabled={!copies.some(isRemovable)} onClick={remove}>
        Remove…
      </button>
      <button
        type="button"
        className="primary"
        disabled={startable.length === 0}
        onClick={() =>
          test.isPending ? cancelWork() : test.mutate({ checkupId, servers: startable.map(({ index }) => index) })
        }
      >
        {test.isPending ? 'Cancel' : 'Start and test'}
      </button>
    </>
  );
  return (
    <Modal title={name} onClose={onClose} actions={actions}>
      <ul className="card rows">
        {copies.map((server) => {
          const { index, agent, scope, local, managed, held, path, launch, settings, marks, differences } = server;
          const result = checkup.tests.find((other) => isTestOf(other, server));
          const findings = findingsOf(server).filter(({ code }) => !shownWith(result).includes(code));
          const agentName = checkup.agents.find(({ id }) => id === agent)?.name ?? agent;
          return (
            <li key={index} className="padded stack tight" aria-label={agentName}>
              <div className="actions">
                <span className="name">{agentName}</span>
                <span className="grow muted">
                  {managed
                    ? 'Set by an administrator'
                    : scope === 'user'
                      ? 'All projects'
                      : local
                        ? 'This project, private'
                        : 'This project'}
                </span>
                {marks.map((mark) => (
                  <Badge key={mark} tone="warning">
                    {MARKS[mark]}
                    {mark === 'differs' && differences && ` in ${differences.join(', ')}`}
                  </Badge>
                ))}
                {result && <TestBadge test={result} />}
              </div>
              <p className="code muted">
                <PathText path={path} />
              </p>
              {launch && <pre className="output">{launch}</pre>}
              {settings.length > 0 && (
                <p className="muted">
                  Sets <code>{settings.join(', ')}</code>
                </p>
              )}
              <LastSeenLine seen={server.lastSeen} agentName={agentName} />
              {held && !result && !findings.some(({ code }) => code === held.code) && <ProblemNotice problem={held} />}
              {findings.map((finding) => (
                <ProblemNotice key={finding.message} problem={finding} tone={finding.severity} />
              ))}
              {result && <TestDetails test={result} />}
              {checkupId && launch && (
                <div>
                  <button
                    type="button"
                    className="link"
                    onClick={() => dispatch({ type: 'pursue', goal: { kind: 'copy', name, source: { agent, scope } } })}
                  >
                    Copy to other agents…
                  </button>
                </div>
              )}
            </li>
          );
        })}
      </ul>
      {test.isPending && <TestProgress />}
      <ErrorNotice error={test.error} />
    </Modal>
  );
}
