// Adds several servers in one change, each to its own agents, and removes what their recipe no longer has.

import { selectAgents } from '../catalog/catalog.ts';
import type { AgentDefinition } from '../catalog/definition.ts';
import { groupBy } from '../group-by.ts';
import { createCommandFinder } from '../host/find-command.ts';
import type { ReadHost } from '../host/host.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { isSameServer } from '../inventory/same-server.ts';
import { listKeyIds } from '../keychain/folder.ts';
import { orThrow, type Problem } from '../problem.ts';
import { withOlderSdk } from '../runtimes/older-sdk.ts';
import { keyIdsOf, labelOfKey } from '../servers/key-reference.ts';
import { checkServer, type Server } from '../servers/server.ts';
import type { WantedServer } from '../servers/wanted.ts';
import { changesToAdd } from './adding.ts';
import { type ChangeSet, joinChangeSets, namingServer } from './change-set.ts';
import type { StepOptions } from './step.ts';
import type { Downloads } from './ways.ts';

interface Additions extends Downloads {
  servers: readonly WantedServer[];
  resolveCommand?: boolean;
  isPrivate?: boolean;
  keychain?: boolean;
  recipe?: string;
  leftOut?: readonly string[];
}

function forOtherAgents(name: string, ids: readonly string[] = []): Problem {
  const message = `${name} is left out: it is only for ${ids.join(', ') || 'other agents'}.`;
  return { code: 'for-other-agents', message, hint: 'Choose one of those agents to set it up.' };
}

/** A reference that comes in from outside would hand one server's key to another. */
async function foreignKey(
  host: ReadHost,
  { servers }: Inventory,
  server: Server,
  recipe: string | undefined,
): Promise<Problem | undefined> {
  const isOwn = (id: string): boolean =>
    servers.some((entry) => keyIdsOf(entry.server).includes(id) && isSameServer(entry, [server], recipe));
  const id = keyIdsOf(server).find((own) => !isOwn(own));
  if (id === undefined) return undefined;
  // A saved answer is left as a reference while the keychain cannot be read.
  const { storeOf } = await import('../keychain/keychain.ts');
  const stored = (await listKeyIds(host)).includes(id) ? await storeOf(host).read(host, [id]) : undefined;
  if (stored?.ok === false) return stored.problem;
  const message = `In place of ${labelOfKey(id)}, ${server.name} has only a reference to a key in a keychain.`;
  return { code: 'key-missing', message, hint: 'Give the key itself, or copy the server from the agent that has it.' };
}

export async function changesToAddAll(
  host: ReadHost,
  inventory: Inventory,
  {
    servers,
    resolveCommand,
    isPrivate,
    keychain,
    recipe,
    getRuntime,
    installPackage,
    bridge,
    allowScripts,
    olderSdk,
    leftOut,
  }: Additions,
  agents: AgentDefinition[],
  project: string | undefined,
  options: StepOptions,
): Promise<ChangeSet> {
  const finder = resolveCommand ? createCommandFinder(host) : undefined;
  function agentsFor({ agents: only, exceptAgents = [] }: WantedServer): AgentDefinition[] {
    const allowed = only && selectAgents({ ...inventory.query, agents: only });
    return agents.filter((agent) => (allowed?.includes(agent) ?? true) && !exceptAgents.includes(agent.id));
  }
  const placed = new Set(servers.flatMap((wanted) => (agentsFor(wanted).length > 0 ? [wanted.server.name] : [])));
  const mayTakeOver = recipe !== undefined || servers.some(({ formerly }) => formerly);
  const takeover = mayTakeOver ? await import('./takeover.ts') : undefined;
  const wantedBy = new Map(
    agents.map((agent) => [agent.id, servers.filter((wanted) => agentsFor(wanted).includes(agent))]),
  );
  const names = new Set(servers.map(({ server }) => server.name));
  const outdated = takeover?.findOutdated(inventory, { recipe, project, wanted: wantedBy, names, leftOut }) ?? [];
  const bySuccessor = groupBy(outdated, ({ successor }) => successor);
  const perServer = servers.map(async (wantedServer): Promise<ChangeSet> => {
    const { server: input, agents: only, ...wanted } = wantedServer;
    const given = orThrow(checkServer(input));
    const server = (olderSdk?.includes(given.name) && withOlderSdk(given, host.platform)) || given;
    const targets = agentsFor(wantedServer);
    if (targets.length === 0) return { warnings: placed.has(server.name) ? [] : [forOtherAgents(server.name, only)] };
    const foreign = await foreignKey(host, inventory, server, recipe ?? wanted.bundle?.recipe);
    if (foreign) return { unreached: [foreign] };
    const changeSet = await changesToAdd(host, inventory, {
      ...wanted,
      server,
      agents: targets,
      predecessors: bySuccessor.get(wantedServer)?.map(({ entry }) => entry),
      project,
      isPrivate,
      keychain,
      resolveCommand,
      finder,
      recipe,
      getRuntime,
      installPackage,
      allowScripts,
      bridge,
      options,
    });
    return names.size === 1 ? changeSet : namingServer(server.name, changeSet);
  });
  const added = joinChangeSets(await Promise.all(perServer));
  return takeover ? joinChangeSets([added, takeover.changesForOutdated(outdated, added.changes)]) : added;
}
