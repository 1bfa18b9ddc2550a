import { type KeyboardEvent, type ReactElement, useId, useState } from 'react';
import type { Checkup } from '../../src-preload/contract.ts';
import { AgentGroups } from '../agents/agent-groups.tsx';
import { AgentRow } from '../agents/agent-row.tsx';
import { groupedFindings } from './finding-groups.ts';
import { FindingsList } from './findings-list.tsx';
import { ServersTable } from './servers-table.tsx';

const TABS = ['Findings', 'Servers', 'Agents'] as const;

/** This machine's checkup, or, without `checkupId`, a saved report. */
export function CheckupTabs({ checkup, checkupId }: { checkup: Checkup; checkupId?: string }): ReactElement {
  const [current, setCurrent] = useState(0);
  const id = useId();
  const counts = [
    groupedFindings(checkup).length,
    new Set(checkup.servers.map(({ name }) => name)).size,
    checkup.agents.filter(({ status }) => status !== 'missing').length,
  ];

  function moveByArrow({ key, currentTarget }: KeyboardEvent): void {
    const screen = key === 'ArrowRight' ? 1 : key === 'ArrowLeft' ? TABS.length - 1 : 0;
    if (screen === 0) return;
    const next = (current + screen) % TABS.length;
    setCurrent(next);
    (currentTarget.children[next] as HTMLElement).focus();
  }

  return (
    <>
      <div className="tabs" role="tablist" onKeyDown={moveByArrow}>
        {TABS.map((tab, index) => (
          <button
            key={tab}
            id={`${id}-${index}`}
            type="button"
            role="tab"
            aria-selected={index === current}
            tabIndex={index === current ? 0 : -1}
            onClick={() => setCurrent(index)}
          >
            {tab} <span className="muted">{counts[index]}</span>
          </button>
        ))}
      </div>
      <div className="stack" role="tabpanel" aria-labelledby={`${id}-${current}`}>
        {current === 0 && <FindingsList checkup={checkup} checkupId={checkupId} />}
        {current === 1 && <ServersTable checkup={checkup} checkupId={checkupId} />}
        {current === 2 && (
          <AgentGroups agents={checkup.agents}>
            {(agent) => (
              <AgentRow
                key={agent.id}
                agent={agent}
                files={checkup.files.filter(
                  (file) => file.agent === agent.id && (file.role === 'chosen' || file.role === 'merged'),
                )}
              />
            )}
          </AgentGroups>
        )}
      </div>
    </>
  );
}
