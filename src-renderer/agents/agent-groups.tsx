import { type ReactElement, type ReactNode, useState } from 'react';
import type { AgentView, Detection } from '../../src-preload/contract.ts';
import { Disclosure } from '../parts/expander.tsx';

type AgentGroup = 'installed' | 'data' | 'unknown' | 'missing';

const TITLES = {
  installed: 'Installed',
  data: 'Only its data is here: it may have been removed',
  unknown: 'Could not be checked',
};

export function groupOf({ status, detectedBy }: Detection): AgentGroup {
  if (status === 'missing' || status === 'unknown') return status;
  return detectedBy === 'binary' || detectedBy === 'app-dir' || detectedBy === 'extension' ? 'installed' : 'data';
}

interface AgentGroupsProps {
  agents: readonly AgentView[];
  children(agent: AgentView): ReactNode;
}

export function AgentGroups({ agents, children }: AgentGroupsProps): ReactElement {
  // An agent that turns up late joins the end of its group, so that no row moves under the pointer.
  const [arrivals] = useState(() => new Map<string, number>());
  const keyOf = (agent: AgentView): string => `${groupOf(agent)} ${agent.id}`;
  for (const agent of agents) if (!arrivals.has(keyOf(agent))) arrivals.set(keyOf(agent), arrivals.size);
  const groups = Map.groupBy(
    agents.toSorted((a, b) => (arrivals.get(keyOf(a)) ?? 0) - (arrivals.get(keyOf(b)) ?? 0)),
    groupOf,
  );
  const missing = groups.get('missing');
  return (
    <>
      {(['installed', 'data', 'unknown'] as const).map(
        (group) =>
          groups.has(group) && (
            <section key={group} aria-label={TITLES[group]}>
              <h2 className="group">{TITLES[group]}</h2>
              <ul className="card rows">{groups.get(group)?.map(children)}</ul>
            </section>
          ),
      )}
      {missing && (
        <Disclosure title={`Not on this computer (${missing.length})`}>
          <ul className="card rows">{missing.map(children)}</ul>
        </Disclosure>
      )}
    </>
  );
}
