// A server's page has a row for each of its entries, and for each agent that could get one.
import type { AgentScope, Overview, Scope, ServerEntry, ServerView, TaskRequest } from '../../src-preload/contract.ts';
import { isOn, locationKey } from '../computer/status.ts';
import { projectSwitches } from './projects.ts';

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

export function agentScopeOf({ agent, scope, projectId }: AgentScope): AgentScope {
  return { agent, scope, projectId };
}

export function switchKeyOf({ agent, scope, projectId = '' }: AgentScope): string {
  return `${agent} ${scope} ${projectId}`.trim();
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
    const own = entries.filter(({ plugin }) => !plugin);
    const read = own.filter(isRead);
    const used = read.find(({ marks }) => !marks.includes('shadowed')) ?? read[0] ?? own[0];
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
  const { scope = 'user', projectId } = main ?? {};
  const others = new Set([...server.unreadable.map(({ agent }) => agent), ...server.possibleAgents]);
  const absent = [...others]
    .filter(
      (agent) => !present.some((row) => row.agent === agent && (row.scope === 'user' || row.projectId === projectId)),
    )
    .map(
      (agent): Row => ({
        agent,
        scope,
        projectId,
        key: agent,
        unreadablePath: server.unreadable.find((file) => file.agent === agent)?.path,
        isOn: false,
        switchKey: main && switchKeyOf({ agent, scope, projectId }),
      }),
    );
  return [...present, ...absent];
}

/** `pending` has the switches that the user has moved. */
export function isSwitchedOn({ switchKey, isOn }: Row, pending: Readonly<Record<string, boolean>>): boolean {
  return (switchKey === undefined ? undefined : pending[switchKey]) ?? isOn;
}

/** With one project in view, the switch of a user's entry is for that project, unless the entry is off for all. */
export function isSwitchForProject({ project }: Overview, { entry, scope, isOn: wasOn }: Row): boolean {
  return project !== undefined && scope === 'user' && isRead(entry) && (wasOn || entry?.offIn !== undefined);
}

export function changedRows(server: ServerView, pending: Readonly<Record<string, boolean>>): Row[] {
  return rowsOf(server).filter((row) => isSwitchedOn(row, pending) !== row.isOn);
}

/** Switching on an agent that does not have the server copies it there. */
export function taskForSwitches(
  overview: Overview,
  server: ServerView,
  pending: Readonly<Record<string, boolean>>,
): TaskRequest {
  const changed = changedRows(server, pending);
  const ofProjects = projectSwitches(server, pending);
  const source = agentScopeOf(mainEntryOf(server) ?? changed[0] ?? (ofProjects[0] as AgentScope));
  const ofAgents = changed
    .filter(({ entry }) => isRead(entry))
    .map((row) => ({
      ...agentScopeOf(row),
      scope: isSwitchForProject(overview, row) ? ('project' as const) : row.scope,
      isOn: !row.isOn,
    }));
  const copyTo = changed.filter(({ entry }) => !isRead(entry)).map(({ agent }) => agent);
  return {
    kind: 'arrange',
    name: server.name,
    switches: [...ofAgents, ...ofProjects],
    copyTo,
    test: copyTo.length > 0 || undefined,
    scope: source.scope,
    projectId: source.projectId,
    source,
  };
}

/** It was switched off in a project whose folder is no longer there. */
export function isInMovedProject(entry: ServerEntry | undefined): boolean {
  return entry?.held?.code === 'folder-moved';
}

export function scopesOf({ entries }: ServerView): Scope[] {
  return [
    ...new Set(
      entries.filter((entry) => isRead(entry) && !isInMovedProject(entry) && !entry.plugin).map(({ scope }) => scope),
    ),
  ];
}
