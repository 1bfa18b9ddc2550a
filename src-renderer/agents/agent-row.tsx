import { type ReactElement, type ReactNode, useId, useState } from 'react';
import type { Detection } from '../../src-preload/contract.ts';
import { AgentLogo } from '../parts/agent-logo.tsx';
import { Badge, ToneIcon } from '../parts/badge.tsx';
import { Disclosure, ExpandButton } from '../parts/expander.tsx';
import { Fact } from '../parts/fact.tsx';
import { Problems } from '../parts/notice.tsx';
import { PathText } from '../parts/path-text.tsx';
import { describeEvidence, describeLogin, LOGINS, statusOf } from './agent-words.ts';

interface AgentRowProps {
  agent: Detection;
  files: readonly { path: string; why: string }[];
  /** Without it, the row only informs. `obstacle` says why it cannot be ticked. */
  tick?: { isOn: boolean; obstacle?: string; onChange(isOn: boolean): void };
  remark?: string;
  /** Stands below the row. */
  children?: ReactNode;
}

export function AgentDetails({ agent, files }: AgentRowProps): ReactElement {
  return (
    <div className="details stack tight">
      <dl>
        {agent.evidence.map(({ heuristic, path, version, variable }) => (
          <Fact key={path} term={<code className="tag">{heuristic}</code>}>
            <code>
              <PathText path={path} />
            </code>{' '}
            <span className="muted">
              {version} {variable && `(from ${variable})`}
            </span>
          </Fact>
        ))}
        {agent.evidence.length > 0 && <Fact term="Sign-in">{describeLogin(agent.auth)}</Fact>}
        {files.map(({ path, why }) => (
          <Fact key={path} term="Settings file">
            <code>
              <PathText path={path} />
            </code>
            <p className="muted">{why}</p>
          </Fact>
        ))}
      </dl>
      <Problems problems={agent.problems} />
      {agent.searched.length > 0 && (
        <Disclosure title={`Not found in (${agent.searched.length})`}>
          <ul className="code muted indented">
            {[...new Set(agent.searched)].map((place) => (
              <li key={place}>
                <PathText path={place} />
              </li>
            ))}
          </ul>
        </Disclosure>
      )}
    </div>
  );
}

export function AgentRow(props: AgentRowProps): ReactElement {
  const { agent, tick, remark } = props;
  const id = useId();
  const [isOpen, setOpen] = useState(false);
  const [strongest] = agent.evidence;
  const [tone, status] = statusOf(agent);
  const absence = agent.status === 'unknown' ? 'One of its folders could not be read' : 'No sign of it';
  const Title = tick ? 'label' : 'span';
  return (
    <li aria-label={agent.name}>
      <div className="row agent">
        {tick && (
          <input
            id={id}
            type="checkbox"
            checked={tick.isOn}
            disabled={tick.obstacle !== undefined}
            aria-describedby={`${id}-about`}
            onChange={(event) => tick.onChange(event.target.checked)}
          />
        )}
        <AgentLogo id={agent.id} name={agent.name} />
        <div className="grow">
          <Title {...(tick && { htmlFor: id })} className="name">
            {agent.name}
          </Title>{' '}
          <span className="muted">{agent.version}</span>
          <p id={`${id}-about`} className="muted">
            {strongest ? describeEvidence(strongest) : absence}
            {strongest && (
              <>
                {' '}
                · <span className="whole">{strongest.heuristic}</span>
              </>
            )}
            {(tick?.obstacle ?? remark) && <span className="remark"> · {tick?.obstacle ?? remark}</span>}
            {agent.problems.length > 0 && (
              <span className="flag">
                {' '}
                <ToneIcon tone="warning" /> Has a problem
              </span>
            )}
          </p>
        </div>
        <div className="facts">
          <span className="status">
            <Badge tone={tone}>{status}</Badge>
          </span>
          <span className="login muted">{strongest && LOGINS[agent.auth.state]}</span>
        </div>
        <ExpandButton label={`Evidence for ${agent.name}`} isOpen={isOpen} onToggle={setOpen} />
      </div>
      {props.children}
      {isOpen && <AgentDetails {...props} />}
    </li>
  );
}
