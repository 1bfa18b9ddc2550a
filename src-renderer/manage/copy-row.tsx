import type { ReactElement } from 'react';
import type { CheckupView, RevealedServer, ServerEntry, ServerTest, ServerView } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';
import { AgentLogo } from '../parts/agent-logo.tsx';
import { Badge } from '../parts/badge.tsx';
import { LastSeenLine } from '../parts/last-seen.tsx';
import { ProblemNotice } from '../parts/notice.tsx';
import { PathText } from '../parts/path-text.tsx';
import { SignInControl, useIsSignedIn } from '../parts/sign-in.tsx';
import { TestBadge } from '../parts/test-result.tsx';
import { listOf } from '../parts/words.ts';
import type { NumberedFinding } from './findings.ts';
import { MovedProjectActions } from './moved-project.tsx';
import { isRead, isStranded, mainCopyOf, placeOf, type Row } from './rows.ts';

interface CopyRowProps {
  server: ServerView;
  row: Row;
  rows: readonly Row[];
  isOn: boolean;
  checkup?: CheckupView;
  test?: ServerTest;
  findings: readonly NumberedFinding[];
  /** The findings that the page shows once, above the rows. */
  toldAbove: readonly NumberedFinding[];
  /** Its values, while the user has them shown. */
  revealed?: RevealedServer['copies'][number];
}

function differenceWords({ differences = [], transport }: ServerEntry): string {
  if (!differences.includes('kind')) return `Differs from the settings at the top in ${listOf(differences)}.`;
  return transport === 'stdio' ? 'Here it is a command, not an address.' : 'Here it is an address, not a command.';
}

/** Where a copy stands, in a sentence. `isUnknown` says that the agent's file cannot be read. */
function remarkOn(
  { copy, isOn: wasOn }: Row,
  isOn: boolean,
  isMain: boolean,
  isUnknown: boolean,
  hasFinding: boolean,
): string {
  const isThere = copy !== undefined && isRead(copy);
  if (isOn !== wasOn)
    return !isOn
      ? 'Will be switched off. Its settings are kept.'
      : isThere
        ? 'Will be switched on.'
        : 'Will get a copy.';
  if (!copy) return isUnknown ? 'Its settings file cannot be read, so the server may be in it.' : 'Not set up here.';
  if (!isThere) return `In ${copy.path}, which it does not read.`;
  const parts = [
    !wasOn && copy.held?.code !== 'folder-moved' && 'Switched off.',
    copy.differences && !isMain && differenceWords(copy),
    copy.installed?.kind === 'bridge' &&
      `Through a bridge on this computer, ${copy.installed.name} ${copy.installed.version}.`,
    copy.managed && `Set by an administrator, in ${copy.path}.`,
    copy.instead && `The copy in ${copy.instead} is used instead.`,
    !hasFinding && copy.held?.message,
    copy.limits.length > 0 && `Has ${listOf(copy.limits)}.`,
  ];
  return parts.filter(Boolean).join(' ') || copy.path;
}

/** With its version, since two copies of one command may start different ones. */
function meantBy(copy: ServerEntry | undefined): string | undefined {
  const { kind, original, version } = copy?.installed ?? {};
  if (original === undefined) return copy?.launch;
  return kind === 'bridge' ? original : `${original} (${version})`;
}

/** An entry that sends a key of its own rarely signs in, unless a test has shown that it must. */
function maySignIn({ copy, isOn }: Row, test: ServerTest | undefined): boolean {
  const isRemote = copy?.installed?.kind === 'bridge' || (copy?.transport !== undefined && copy.transport !== 'stdio');
  return isOn && isRemote && (test ? test.signIn === 'oauth' : copy.settings.length === 0);
}

function CopyBadge({
  test,
  findings,
  isSignedIn,
}: Pick<CopyRowProps, 'test' | 'findings'> & { isSignedIn: boolean }): ReactElement | null {
  if (isSignedIn && (!test || test.signIn === 'oauth')) return <Badge tone="good">Signed in</Badge>;
  if (test) return <TestBadge test={test} />;
  return findings.some(({ severity }) => severity === 'error') ? <Badge tone="error">Has a problem</Badge> : null;
}

export function CopyRow({
  server,
  row,
  rows,
  isOn,
  checkup,
  test,
  findings,
  toldAbove,
  revealed,
}: CopyRowProps): ReactElement {
  const dispatch = useDispatch();
  const { agent, name, copy, scope } = row;
  const main = mainCopyOf(server);
  const isChanged = isOn !== row.isOn;
  const isUnknown = server.unread.includes(agent);
  const own = findings.filter((finding) => !toldAbove.includes(finding));
  const differs = main !== undefined && copy?.differences !== undefined && copy !== main;
  const others = rows.filter((other) => other !== row && other.copy && isRead(other.copy)).map(placeOf);
  const align = (source: Row | typeof main, targets: typeof others): void =>
    source &&
    dispatch({ type: 'review', task: { kind: 'align', name: server.name, source: placeOf(source), targets } });
  const listed = checkup?.servers.find(
    (other) => other.agent === agent && other.name === copy?.name && other.path === copy.path,
  );
  const target = { agent, scope, name: server.name };
  const isSignedIn = useIsSignedIn()(target);
  const label = scope === 'project' ? `${name}, in this project` : name;

  return (
    <li aria-label={label}>
      <div className="row">
        <AgentLogo id={agent} name={name} />
        <div className="grow">
          <span className="name">{name}</span> {scope === 'project' && <span className="muted">in this project</span>}
          <p className="muted">
            <PathText
              path={remarkOn(
                row,
                isOn,
                copy === main,
                isUnknown,
                test !== undefined || findings.some(({ code }) => code === copy?.held?.code),
              )}
            />
          </p>
          {revealed && differs ? (
            <p className="code muted">
              {[...revealed.named.map((pair) => `${pair.name}=${pair.value}`), revealed.launch].join(' ')}
            </p>
          ) : (
            copy?.launch !== undefined &&
            meantBy(copy) !== meantBy(main) &&
            (differs || !isChanged) && <p className="code muted">{meantBy(copy)}</p>
          )}
          {isStranded(copy) && <MovedProjectActions name={server.name} agent={agent} />}
          <LastSeenLine seen={listed?.lastSeen} agentName={name} />
          {differs && (
            <div className="actions wide small">
              <button type="button" className="link" onClick={() => align(main, [placeOf(row)])}>
                Make it the same…
              </button>
              <button type="button" className="link" onClick={() => align(row, others)}>
                Use this one everywhere…
              </button>
            </div>
          )}
        </div>
        {isChanged ? (
          <Badge tone="info">Changed</Badge>
        ) : (
          <CopyBadge test={test} findings={findings} isSignedIn={isSignedIn} />
        )}
        <input
          type="checkbox"
          role="switch"
          aria-label={`On in ${label}`}
          aria-checked={isOn}
          checked={isOn}
          disabled={copy?.managed || isStranded(copy) || (!main && !(copy && isRead(copy)))}
          onChange={(event) => dispatch({ type: 'switch', key: row.key, isOn: event.target.checked })}
        />
      </div>
      {maySignIn(row, test) && <SignInControl target={target} agentName={name} />}
      {own.length > 0 && checkup && (
        <div className="inset stack tight">
          {own.map(({ number, ...finding }) => (
            <ProblemNotice
              key={number}
              problem={finding}
              tone={finding.severity}
              action={
                finding.fix && (
                  <button
                    type="button"
                    onClick={() =>
                      dispatch({ type: 'review', task: { kind: 'fix', checkupId: checkup.id, finding: number } })
                    }
                  >
                    {finding.fix}…
                  </button>
                )
              }
            />
          ))}
        </div>
      )}
    </li>
  );
}
