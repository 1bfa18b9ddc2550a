// Which entries a server becomes in each agent, and how each agent must be told to start it.
import type { AgentDefinition } from '../catalog/definition.ts';
import type { CommandFinder } from '../host/find-command.ts';
import type { ReadHost } from '../host/host.ts';
import { type Configured, isOffInEntry } from '../inventory/configured.ts';
import { sameEntryRef } from '../inventory/entry-ref.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { scopeOf } from '../inventory/locate.ts';
import { entryRefOf, holds, isLive, type SeenFile } from '../inventory/seen-file.ts';
import { fail, type Outcome, succeed } from '../problem.ts';
import { type Launch, portableLaunch, resolveLaunch } from '../runtimes/launch.ts';
import { isPath } from '../runtimes/runtime.ts';
import { sameServer, unfittedIdentity } from '../servers/compare.ts';
import type { Limits } from '../servers/limits.ts';
import { dialectOf, readEntry } from '../servers/read-entry.ts';
import type { Server } from '../servers/server.ts';
import { asReadBack, writeEntry } from '../servers/write-entry.ts';
import { isOurs } from '../store/holding.ts';
import type { Change, Equivalent, Put } from './change.ts';
import { stillOff } from './entry-warnings.ts';
import { leaveOut } from './plan-agent.ts';
import {
  agentWarnings,
  hiddenByLocal,
  limitWarnings,
  serverWarnings,
  startLimitWarnings,
  writtenOutWarnings,
} from './plan-warnings.ts';
import { serverFor } from './render.ts';
import { joinWishes, type Wishes } from './wishes.ts';

export interface Addition {
  server: Server;
  agents: readonly AgentDefinition[];
  /** Set for a project's files. */
  project?: string;
  limits?: Limits;
  /** How long it needs to start. Unlike a limit, this is written only where the agent would wait less. */
  startSeconds?: number;
  /** Writes the command so that it also starts from the desktop. */
  resolveCommand?: boolean;
  /** Shared by the servers of one task, so that PATH is listed once. */
  finder?: CommandFinder;
  isOff?: boolean;
  recipe?: string;
}

/** A server is edited where it already is, and otherwise goes into the chosen files. */
function filesFor({ lists }: Inventory, agent: AgentDefinition, name: string, project: string | undefined): SeenFile[] {
  const live = lists.filter(
    (list) => list.ref.agent === agent.id && list.project === project && isLive(list) && !list.location.isLocal,
  );
  const chosen = live.filter(
    ({ location }) => location.role === 'chosen' && (!location.isOwnFile || location.forName === name),
  );
  const holders = live.filter((list) => holds(list, name));
  return holders.some((list) => !chosen.includes(list)) ? holders : chosen;
}

/** Whether an agent understands the entry that is written for another agent that reads the same file. */
function understands({ location }: SeenFile, server: Server, first: Placed): boolean {
  const entry = writeEntry(first.file.location.agent, first.file.location.facts, first.put.server);
  const read = entry.ok ? readEntry(dialectOf(location), server.name, entry.value) : undefined;
  return sameServer(read?.server, asReadBack(location, server));
}

interface Placed {
  file: SeenFile;
  put: Put;
}

function privateNamesake(
  { lists }: Inventory,
  agent: AgentDefinition,
  { server, project }: Addition,
): SeenFile | undefined {
  if (project === undefined) return undefined;
  return lists.find((list) => list.ref.agent === agent.id && list.location.isLocal && holds(list, server.name));
}

/** A set-up names a command without its folder. A full path that a person wrote, or that we cannot better, stays. */
function ownFitting(copy: Configured | undefined, given: Server, launch: Launch | undefined): Equivalent[] {
  const { server, holding } = copy ?? {};
  if (server?.transport !== 'stdio' || given.transport !== 'stdio' || isPath(given.command)) return [];
  const isLost = launch?.warnings.some(({ code }) => code === 'command-not-found');
  const stays = unfittedIdentity(server) === unfittedIdentity(given) && (isLost || !isOurs(holding, server));
  return stays ? [{ server, isUpToDate: true }] : [];
}

function placeIn(
  host: ReadHost,
  inventory: Inventory,
  agent: AgentDefinition,
  addition: Addition,
  launch: Launch | undefined,
  earlier: readonly Placed[],
): Outcome<Placed[]> {
  const { server: given, project, startSeconds = 0, recipe, isOff } = addition;
  const scope = scopeOf(agent, project);
  if (!scope.ok) return scope;
  const fitted = serverFor(host, agent, launch?.server ?? given, project !== undefined);
  if (!fitted.ok) return fitted;
  const server = fitted.value;
  const isSlow = startSeconds > (agent.mcp?.startLimit?.seconds ?? 0);
  const limits = {
    ...addition.limits,
    startSeconds: isSlow ? Math.max(startSeconds, addition.limits?.startSeconds ?? 0) : addition.limits?.startSeconds,
  };
  const hiding = privateNamesake(inventory, agent, addition);

  const placed: Placed[] = [];
  for (const file of filesFor(inventory, agent, server.name, project)) {
    const entry = writeEntry(agent, file.location.facts, server);
    if (!entry.ok) return entry;
    const first = earlier.find((other) => other.file.target === file.target);
    if (first && !understands(file, server, first)) {
      const message = `${agent.name} reads the same file as ${first.file.location.agent.name}, but needs this server written differently.`;
      return fail('shared-file', message, 'Set it up for all projects instead.', { path: file.ref.path });
    }
    const warnings = [
      ...agentWarnings(host, agent, server, project),
      ...writtenOutWarnings(agent, given),
      ...limitWarnings(file.location, server.name, addition.limits ?? {}),
      ...(hiding ? [hiddenByLocal(hiding.location, server.name)] : []),
    ];
    const copy = inventory.servers.find(({ ref }) => sameEntryRef(ref, entryRefOf(file, server.name)));
    const isListedOff = copy?.disabled && !copy.isAside && !isOffInEntry(file.location, copy.entry.value);
    if (isListedOff && isOff === undefined) warnings.push(...stillOff(agent, server.name));
    const equivalents = [
      { server: given, isUpToDate: launch?.startsAsGiven },
      ...(recipe === undefined ? [] : ownFitting(copy, given, launch)),
    ];
    placed.push({
      file,
      put: {
        kind: 'put',
        entry: entryRefOf(file, server.name),
        server,
        limits,
        equivalents,
        recipe,
        warnings,
        isSwitched: isOff !== undefined,
      },
    });
  }
  return succeed(placed);
}

/** An agent that needs a "type" goes first in a shared file, since the others can ignore it. */
function needsTag({ mcp }: AgentDefinition): number {
  return Number(mcp?.file.forms[0]?.tag?.value !== undefined);
}

async function launchOf(
  host: ReadHost,
  { server, project, resolveCommand, finder }: Addition,
): Promise<Launch | undefined> {
  if (!resolveCommand || server.transport !== 'stdio') return undefined;
  return project === undefined ? resolveLaunch(host, server, finder) : portableLaunch(host, server, project, finder);
}

export async function wishesToAdd(host: ReadHost, inventory: Inventory, addition: Addition): Promise<Wishes> {
  const { server, agents, project, isOff } = addition;
  const launch = await launchOf(host, addition);
  const placed: Placed[] = [];
  const perAgent = agents
    .toSorted((a, b) => needsTag(b) - needsTag(a))
    .map((agent): Wishes => {
      const own = placeIn(host, inventory, agent, addition, launch, placed);
      if (!own.ok) return { changes: [], leftOut: [leaveOut(agent, own.problem)] };
      placed.push(...own.value);
      const changes = own.value.flatMap(({ put }): Change[] =>
        isOff === undefined ? [put] : [put, { kind: 'switch', entry: put.entry, isOn: !isOff }],
      );
      const hiding = privateNamesake(inventory, agent, addition);
      const hidden = hiding && hiddenByLocal(hiding.location, server.name);
      return { changes, nextSteps: hidden && { [agent.id]: `${hidden.message} ${hidden.hint}` } };
    });
  const warnings = [
    ...(launch?.warnings ?? []),
    ...serverWarnings(launch?.server ?? server, project),
    ...startLimitWarnings(agents, addition.startSeconds),
  ];
  return joinWishes([...perAgent, { changes: [], warnings, notes: launch?.note ? [launch.note] : [] }]);
}
