// Agents that start servers from another agent's file. They run no helper for headers, and would send the bare reference.
import { cached } from '../../cached.ts';
import { listAgents } from '../../catalog/catalog.ts';
import type { AgentDefinition } from '../../catalog/definition.ts';
import { detectAgents } from '../../detect/detect.ts';
import { isInstalled } from '../../detect/detection.ts';
import { isSamePath, type ReadHost } from '../../host/host.ts';
import { resolvePath } from '../../host/path-template.ts';
import { type EntryList, isLive } from '../../inventory/entry-list.ts';
import { type Inventory, takeInventory } from '../../inventory/inventory.ts';
import type { Change } from '../change.ts';

interface Borrower {
  agent: AgentDefinition;
  paths: string[];
  /** The names of its own servers, which win over borrowed ones. */
  names: Set<string>;
}

const borrowers = new WeakMap<Inventory, Promise<Borrower[]>>();

async function findBorrowers(host: ReadHost, { query: { definitions } }: Inventory): Promise<Borrower[]> {
  const candidates = listAgents({ definitions }).filter(({ mcp }) => mcp?.alsoStarts);
  const each = candidates.map(async (agent): Promise<Borrower[]> => {
    const options = { definitions, agents: [agent.id] };
    if (!(await detectAgents(host, { ...options, versionProbe: false })).some(isInstalled)) return [];
    const { servers } = await takeInventory(host, { ...options, skipsPolicy: true });
    const paths = (agent.mcp?.alsoStarts ?? []).flatMap((spec) => resolvePath(host, spec)?.path ?? []);
    return [{ agent, paths, names: new Set(servers.filter(({ file }) => isLive(file)).map(({ ref }) => ref.name)) }];
  });
  return (await Promise.all(each)).flat();
}

/** An installed agent that starts this file's entry once `changes` are made. */
export async function borrowerOf(
  host: ReadHost,
  inventory: Inventory,
  file: EntryList,
  name: string,
  changes: readonly Change[],
): Promise<AgentDefinition | undefined> {
  const getsOwn = ({ id }: AgentDefinition): boolean =>
    changes.some((change) => change.kind === 'put' && change.ref.agent === id && change.ref.name === name);
  return (await cached(borrowers, inventory, () => findBorrowers(host, inventory))).find(
    ({ agent, paths, names }) =>
      paths.some((path) => isSamePath(host, path, file.ref.path)) && !names.has(name) && !getsOwn(agent),
  )?.agent;
}
