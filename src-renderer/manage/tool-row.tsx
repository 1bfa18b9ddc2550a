import type { ReactElement } from 'react';
import type { Overview } from '../../src-preload/contract.ts';
import { agentNames, agentsDo } from '../computer/finding-groups.ts';
import { Badge, ToneIcon } from '../parts/badge.tsx';
import { FoldedText } from '../parts/folded-text.tsx';
import { formatTokens } from '../parts/words.ts';
import { isOnIn, isToolOn, type PendingTools, type ToolUser, type ToolView } from './tools.ts';

interface ToolRowProps {
  overview: Overview;
  users: readonly ToolUser[];
  tool: ToolView;
  pending: PendingTools;
  /** Those of the costliest tool, whose bar is full. */
  mostTokens: number;
  /** The version that brought it. */
  newIn?: string;
  /** Absent where nothing can be switched. */
  onSwitch?(isOn: boolean): void;
}

function agentCount(users: readonly ToolUser[]): number {
  return new Set(users.map(({ agent }) => agent)).size;
}

export function ToolRow({ overview, users, tool, pending, mostTokens, newIn, onSwitch }: ToolRowProps): ReactElement {
  const { name, description, isReadOnly, tokens, faults } = tool;
  const isOn = isToolOn(users, name, pending);
  const on = users.filter((user) => isOnIn(user, name, pending));
  const off = users.filter(({ agent }) => !on.some((user) => user.agent === agent));
  const offWords = on.length === 0 ? 'off' : `off in ${agentCount(off)} of ${agentCount(users)}`;
  return (
    <li className="row tool" aria-label={name}>
      <div className="grow">
        <div className="tool-name">
          <span className="name">{name}</span>
          {isReadOnly && <span className="tag">Says it only reads</span>}
          {newIn && <Badge tone="info">New in {newIn}</Badge>}
          {pending.has(name) && <Badge tone="info">Changed</Badge>}
        </div>
        {description && <FoldedText text={description} subject={name} />}
        {faults.map(({ why, isFatal }) => (
          <p key={why} className={isFatal ? 'fault fatal' : 'fault'}>
            <ToneIcon tone={isFatal ? 'error' : 'warning'} /> {why}
          </p>
        ))}
        {isOn && off.length > 0 && <p>Off in {agentNames(overview, off)}.</p>}
        {!isOn && on.length > 0 && <p>{agentsDo(overview, on, 'keep')} this switch: turn the tool off there too.</p>}
      </div>
      <span className="tool-cost muted">
        <span className="tool-bar" aria-hidden>
          {isOn && tokens !== undefined && <span style={{ width: `${(100 * tokens) / mostTokens}%` }} />}
        </span>
        <span className="tool-words">
          {isOn && tokens !== undefined && <span>about {formatTokens(tokens)} tokens</span>}
          {off.length > 0 && <span>{offWords}</span>}
        </span>
      </span>
      {onSwitch && (
        <input
          type="checkbox"
          role="switch"
          aria-label={name}
          aria-checked={isOn}
          checked={isOn}
          onChange={(event) => onSwitch(event.target.checked)}
        />
      )}
    </li>
  );
}
