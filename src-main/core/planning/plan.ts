// Plans one server's addition or removal for several agents. Nothing here can write.
import { type CatalogOptions, selectAgents } from '../catalog/catalog.ts';
import type { AgentDefinition } from '../catalog/definition.ts';
import { pathsOf, quietly, type ReadHost } from '../host/host.ts';
import { realTarget } from '../inventory/config-file.ts';
import { readLocalPart } from '../inventory/local-part.ts';
import { type Location, locateFiles, scopeOf } from '../inventory/locate.ts';
import { fail, orThrow, type Problem } from '../problem.ts';
import { type Launch, portableLaunch, resolveLaunch } from '../runtimes/launch.ts';
import { readEntry } from '../servers/read-entry.ts';
import { checkServer, type Server, type ServerInput, sameServer } from '../servers/server.ts';
import { writeEntry } from '../servers/write-entry.ts';
import { type AgentLeftOut, type Consent, consents, type FileChange, type Plan, type PlanAgent } from './change.ts';
import { asReadBack, dialectOf, type FileRequest, planFile } from './plan-file.ts';
import { holds, type Target, targetsFor } from './plan-targets.ts';
import {
  agentWarnings,
  hiddenByLocal,
  serverWarnings,
  startLimitWarnings,
  writtenOutWarnings,
} from './plan-warnings.ts';
import { serverFor } from './render.ts';

export interface PlanOptions extends CatalogOptions {
  /** Ids or aliases. They are obeyed whether or not the agents are installed. */
  agents: readonly string[];
  /** A project's folder, for its own settings instead of the user's. */
  project?: string;
  /** Lets an entry that is not ours be replaced or removed. */
  replace?: Consent;
  /** Lets the target of a symbolic link be edited. */
  followLinks?: Consent;
}

export interface AddOptions extends PlanOptions {
  /** Writes the command so that it also starts from the desktop. Off by default. */
  resolveCommand?: boolean;
  /** How long the server needs to start, for agents whose entries can say so. */
  startSeconds?: number;
}

type Wanted = Pick<FileRequest, 'name' | 'server' | 'ours'> & { startSeconds?: number };

export async function checkProject(host: ReadHost, project: string | undefined): Promise<string | undefined> {
  if (project === undefined) return undefined;
  const folder = pathsOf(host).resolve(host.cwd, project);
  if ((await quietly(host.files.stat(folder)))?.kind === 'file') {
    orThrow(
      fail('invalid-project', `${folder} is a file, not a folder.`, 'Give the project’s folder.', { path: folder }),
    );
  }
  return folder;
}

/** Whether an agent understands the entry that was written for another agent that reads the same file. */
function understands(location: Location, server: Server, first: FileRequest): boolean {
  const entry = first.server && writeEntry(first.location.agent, first.location.facts, first.server);
  const read = entry?.ok ? readEntry(dialectOf(location), server.name, entry.value) : undefined;
  return sameServer(read?.server, asReadBack(location, server));
}

function leaveOut(agent: AgentDefinition, problem: Problem): AgentLeftOut {
  return { agent: agent.id, state: problem.code.endsWith('-unsupported') ? 'skipped' : 'refused', problem };
}

export function planAgent(agent: AgentDefinition, project: string | undefined, takesAway = false): PlanAgent {
  const { id, name, mcp } = agent;
  // A server that is gone needs no trust or approval.
  if (takesAway) return { id, name, nextStep: mcp?.afterRemoval ?? mcp?.user.reload };
  const scope = scopeOf(agent, project);
  return { id, name, nextStep: scope.ok ? scope.value.reload : undefined };
}

async function planFiles(
  host: ReadHost,
  wanted: Wanted,
  options: PlanOptions,
  project: string | undefined,
): Promise<Pick<Plan, 'agents' | 'files' | 'leftOut'>> {
  const agents = selectAgents(options);
  const leftOut: AgentLeftOut[] = [];
  const shadowed = new Map<string, Problem>();
  const byFile = new Map<string, { request: FileRequest; read: Target['read']; warnings: Problem[] }>();

  async function addAgent(agent: AgentDefinition): Promise<Problem | undefined> {
    const locations = await locateFiles(host, agent, { project, name: wanted.name });
    if (!locations.ok) return locations.problem;
    const adapted = wanted.server && serverFor(host, agent, wanted.server, project !== undefined);
    if (adapted && !adapted.ok) return adapted.problem;
    const server = adapted?.value;
    const limit = agent.mcp?.startLimit;
    const isSlow = limit?.key !== undefined && (wanted.startSeconds ?? 0) > limit.seconds;
    const extras = isSlow ? { [limit.key as string]: wanted.startSeconds ?? 0 } : undefined;

    const part = project === undefined ? undefined : await readLocalPart(host, agent, project);
    const hidden = server && part && holds(part, server.name) && hiddenByLocal(part.location, server.name);
    if (hidden) shadowed.set(agent.id, hidden);

    for (const { location, read } of await targetsFor(host, locations.value, wanted, part)) {
      const entry = server && writeEntry(agent, location.facts, server);
      if (entry && !entry.ok) return entry.problem;
      const warnings = [...agentWarnings(host, agent, server, project), ...writtenOutWarnings(agent, wanted.server)];
      if (hidden) warnings.push(hidden);
      const key = (await quietly(realTarget(host, location.path))) ?? location.path;
      const shared = byFile.get(key);
      if (!shared) {
        const consent = {
          replace: consents(options.replace, location.path),
          followLink: consents(options.followLinks, location.path),
        };
        byFile.set(key, {
          request: { ...wanted, ...consent, location, server, extras, agents: [agent.id] },
          read,
          warnings,
        });
      } else if (server && !understands(location, server, shared.request)) {
        const message = `${agent.name} reads the same file as ${shared.request.location.agent.name}, but needs this server written differently.`;
        return { code: 'shared-file', message, hint: 'Set it up for all projects instead.', path: location.path };
      } else if (!shared.request.agents.includes(agent.id)) {
        shared.request.agents.push(agent.id);
        shared.warnings.push(...warnings);
      }
    }
    return undefined;
  }

  // An agent that needs a "type" goes first in a shared file, since the others can ignore it.
  const needsTag = (agent: AgentDefinition): number => Number(agent.mcp?.file.forms[0]?.tag?.value !== undefined);
  for (const agent of agents.toSorted((a, b) => needsTag(b) - needsTag(a))) {
    const problem = await addAgent(agent);
    if (problem) leftOut.push(leaveOut(agent, problem));
  }
  const files = await Promise.all(
    [...byFile.values()].map(async ({ request, read, warnings }): Promise<FileChange> => {
      const change = await planFile(host, request, read);
      if (change.state !== 'noop') change.warnings.push(...warnings);
      return change;
    }),
  );
  const rank = (ids: readonly string[]): number => agents.findIndex((agent) => ids.includes(agent.id));
  return {
    agents: agents.map((agent) => {
      const planned = planAgent(agent, project, !wanted.server);
      const hidden = shadowed.get(agent.id);
      return hidden ? { ...planned, nextStep: `${hidden.message} ${hidden.hint}` } : planned;
    }),
    files: files.sort((a, b) => rank(a.agents) - rank(b.agents)),
    leftOut: leftOut.sort((a, b) => rank([a.agent]) - rank([b.agent])),
  };
}

/** Throws a `UsageError` for an invalid server or an unknown agent. Every other failure is in the plan. */
export async function planAdd(host: ReadHost, input: ServerInput, options: AddOptions): Promise<Plan> {
  const given = orThrow(checkServer(input));
  const project = await checkProject(host, options.project);
  let launch: Launch | undefined;
  if (options.resolveCommand && given.transport === 'stdio') {
    launch = await (project === undefined ? resolveLaunch(host, given) : portableLaunch(host, given, project));
  }
  const server = launch?.server ?? given;
  const ours = [{ server: given, fine: launch?.startsAsGiven }];
  return {
    intent: 'add',
    name: server.name,
    project,
    ...(await planFiles(
      host,
      { name: server.name, server, ours, startSeconds: options.startSeconds },
      options,
      project,
    )),
    warnings: [
      ...(launch?.warnings ?? []),
      ...serverWarnings(server, project),
      ...startLimitWarnings(selectAgents(options), options.startSeconds),
    ],
    notes: launch?.note ? [launch.note] : [],
  };
}

/** Given only a name, an entry is ours when history says so. Given the server, also when it matches. */
export async function planRemove(host: ReadHost, target: string | ServerInput, options: PlanOptions): Promise<Plan> {
  const ours = typeof target === 'string' ? [] : [{ server: orThrow(checkServer(target)) }];
  const name = typeof target === 'string' ? target : target.name;
  const project = await checkProject(host, options.project);
  return {
    intent: 'remove',
    name,
    project,
    ...(await planFiles(host, { name, ours }, options, project)),
    warnings: [],
    notes: [],
  };
}
