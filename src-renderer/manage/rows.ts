// A server's page has a row for each of its entries, and for each agent that could get one.
import type { AgentScope, Scope, ServerEntry, ServerView, TaskRequest } from '../../src-preload/contract.ts';
import { isOn, locationKey } from '../computer/status.ts';

export interface Row extends AgentScope {
  /** It stays the same when the entry is edited. */
  key: string;
  /** Absent when the server is not set up there. */
  entry?: ServerEntry;
  /** In place of an entry: a file of the agent's that cannot be read, and may have the server in it. */
  unreadablePath?: string;
  isOn: boolean;
  /** A switch is for an agent and a scope. Of several entries there, the one that the agent uses has it. */
  switchKey?: string;
}

export function agentScopeOf({ agent, scope }: AgentScope): AgentScope {
  return { agent, scope };
}

function switchKeyOf({ agent, scope }: AgentScope): string {
  return `${agent} ${scope}`;
}

export function isRead(entry: ServerEntry | undefined): boolean {
  return entry !== undefined && !entry.marks.includes('unread');
}

export function mainEntryOf({ entries, mainId }: ServerView): ServerEntry | undefined {
  return entries.find(({ id }) => id === mainId);
}

/** The package or bundle that Patchbay installed for it. */
export function installOf(server: ServerView): ServerEntry['installed'] {
  const installs = [mainEntryOf(server), ...server.entries].map((entry) => entry?.installed);
  return installs.find((install) => install && install.kind !== 'bridge');
}

export function rowsOf(server: ServerView): Row[] {
  const present = [...Map.groupBy(server.entries, switchKeyOf)].flatMap(([switchKey, entries]) => {
    const read = entries.filter(isRead);
    const used = read.find(({ marks }) => !marks.includes('shadowed')) ?? read[0] ?? entries[0];
    return entries.map(
      (entry, index): Row => ({
        ...agentScopeOf(entry),
        // One file can have a name twice.
        key: `${locationKey(entry)} ${index}`,
        entry,
        isOn: isOn(entry),
        switchKey: entry === used ? switchKey : undefined,
      }),
    );
  });
  const main = mainEntryOf(server);
  const scope = main?.scope ?? 'user';
  const others = new Set([...server.unreadable.map(({ agent }) => agent), ...server.possibleAgents]);
  const absent = [...others]
    .filter((agent) => !present.some((row) => row.agent === agent))
    .map(
      (agent): Row => ({
        agent,
        scope,
        key: agent,
        unreadablePath: server.unreadable.find((file) => file.agent === agent)?.path,
        isOn: false,
        switchKey: main && switchKeyOf({ agent, scope }),
      }),
    );
  return [...present, ...absent];
}

/** `pending` has the switches that the user has moved. */
export function isSwitchedOn({ switchKey, isOn }: Row, pending: Readonly<Record<string, boolean>>): boolean {
  return (switchKey === undefined ? undefined : pending[switchKey]) ?? isOn;
}

/** Switching on an agent that does not have the server copies it there. */
export function taskForSwitches(server: ServerView, changed: readonly [Row, ...Row[]]): TaskRequest {
  const source = agentScopeOf(mainEntryOf(server) ?? changed[0]);
  return {
    kind: 'arrange',
    name: server.name,
    switches: changed.filter(({ entry }) => isRead(entry)).map((row) => ({ ...agentScopeOf(row), isOn: !row.isOn })),
    copyTo: changed.filter(({ entry }) => !isRead(entry)).map(({ agent }) => agent),
    scope: source.scope,
    source,
  };
}

/** It was switched off in a project whose folder is no longer there. */
export function isInMovedProject(entry: ServerEntry | undefined): boolean {
  return entry?.held?.code === 'folder-moved';
}

export function scopesOf({ entries }: ServerView): Scope[] {
  return [...new Set(entries.filter((entry) => isRead(entry) && !isInMovedProject(entry)).map(({ scope }) => scope))];
}
