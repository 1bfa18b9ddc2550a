// A server's page has one row for each agent and scope, whether or not the server is there.
import type { AgentScope, AgentView, Scope, ServerEntry, ServerView, TaskRequest } from '../../src-preload/contract.ts';
import { groupOf } from '../agents/agent-groups.tsx';
import { withoutAbsentReaders } from '../parts/listed-server.ts';

export interface Row extends AgentScope {
  key: string;
  name: string;
  /** Absent when it is not set up there. */
  copy?: ServerEntry;
  isOn: boolean;
}

export function placeOf({ agent, scope }: AgentScope): AgentScope {
  return { agent, scope };
}

function keyOf({ agent, scope }: AgentScope): string {
  return `${agent} ${scope}`;
}

export function isRead({ marks }: ServerEntry): boolean {
  return !marks.includes('unread');
}

export function mainCopyOf({ copies, main }: ServerView): ServerEntry | undefined {
  return main === undefined ? undefined : copies[main];
}

/** Of several copies in one agent, the row shows the one that the agent uses. */
export function rowsOf(server: ServerView, agents: readonly AgentView[]): Row[] {
  const groups = Map.groupBy(withoutAbsentReaders(server.copies, agents), keyOf);
  const present = [...groups].flatMap(([key, copies]): Row[] => {
    const copy =
      copies.find((other) => isRead(other) && !other.marks.includes('shadowed')) ?? copies.find(isRead) ?? copies[0];
    return copy
      ? [{ ...placeOf(copy), key, name: copy.agentName, copy, isOn: isRead(copy) && !copy.marks.includes('disabled') }]
      : [];
  });
  const scope = mainCopyOf(server)?.scope;
  if (scope === undefined) return present;
  const others = agents.filter((agent) => groupOf(agent) === 'installed' && agent.scopes.includes(scope));
  const absent = others.map(
    ({ id, name }): Row => ({ agent: id, scope, key: keyOf({ agent: id, scope }), name, isOn: false }),
  );
  return [...present, ...absent.filter(({ agent }) => !present.some((row) => row.agent === agent))];
}

export function changedRows(rows: readonly Row[], pending: Readonly<Record<string, boolean>>): Row[] {
  return rows.filter(({ key, isOn }) => (pending[key] ?? isOn) !== isOn);
}

/** Switching on an agent that does not have the server gives it a copy. */
export function taskForSwitches(server: ServerView, changed: readonly [Row, ...Row[]]): TaskRequest {
  const source = placeOf(mainCopyOf(server) ?? changed[0]);
  const isThere = ({ copy }: Row): boolean => copy !== undefined && isRead(copy);
  return {
    kind: 'arrange',
    name: server.name,
    switches: changed.filter(isThere).map((row) => ({ ...placeOf(row), isOn: !row.isOn })),
    copyTo: changed.filter((row) => !isThere(row)).map(({ agent }) => agent),
    scope: source.scope,
    source,
  };
}

/** It was switched off in a project whose folder is no longer there. */
export function isStranded(copy: ServerEntry | undefined): boolean {
  return copy?.held?.code === 'folder-moved';
}

export function scopesOf({ copies }: ServerView): Scope[] {
  return [...new Set(copies.filter((copy) => isRead(copy) && !isStranded(copy)).map(({ scope }) => scope))];
}
