// Which known projects are worth reading for which agents. Most have nothing for any.
import { type CatalogOptions, listAgents } from '../catalog/catalog.ts';
import type { AgentDefinition } from '../catalog/definition.ts';
import { detectAgents } from '../detect/detect.ts';
import type { Detection } from '../detect/detection.ts';
import { groupBy } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import { type Ledger, ownedEntriesOf } from '../store/ledger.ts';
import type { Entry } from './entry.ts';
import type { EntryList } from './entry-list.ts';
import { findKnownProjects, type KnownProject } from './known-projects.ts';
import { agentsWithFiles, indexProjectFiles } from './project-files.ts';
import { foldersWithSections } from './project-section.ts';

export interface ProjectToRead {
  project: string;
  agents: readonly AgentDefinition[];
}

/** What has been read of the user's own files. */
interface UserInventory {
  query: CatalogOptions & { agents?: readonly string[]; detected?: readonly Detection[] };
  agents: readonly AgentDefinition[];
  files: readonly EntryList[];
  servers: readonly Entry[];
  ledger: Ledger;
}

/** A cloned project often has files for agents that its user does not have. Those agents are left out. */
async function agentsInUse(host: ReadHost, own: UserInventory): Promise<AgentDefinition[]> {
  const { definitions, agents, detected } = own.query;
  const found = detected ?? (await detectAgents(host, { definitions, agents, versionProbe: false }));
  const ids = new Set([
    ...found.flatMap(({ id, status }) => (status === 'missing' ? [] : id)),
    ...own.servers.map(({ ref }) => ref.agent),
    ...ownedEntriesOf(own.ledger).flatMap((owned) => owned.agents),
  ]);
  return own.agents.filter(({ id }) => ids.has(id));
}

export async function projectsToRead(
  host: ReadHost,
  own: UserInventory,
): Promise<{ known: KnownProject[]; toRead: ProjectToRead[] }> {
  const known = await findKnownProjects(host, listAgents(own.query), own.ledger);
  const present = known.filter(({ state }) => state === 'present');
  if (present.length === 0) return { known, toRead: [] };
  const recording = new Set(present.flatMap(({ agents }) => agents));
  const inUse = await agentsInUse(host, own);
  const agents = own.agents.filter((agent) => inUse.includes(agent) || recording.has(agent.id));
  const [index, sections, withPlugins] = await Promise.all([
    indexProjectFiles(host, agents),
    Promise.all(agents.map((agent) => foldersWithSections(host, agent, own.files))),
    Promise.all(agents.map(({ mcp, home }) => mcp?.plugins?.setIn?.(host, home, present))),
  ]);
  // A server that is switched off may be in the ledger alone.
  const owned = groupBy(ownedEntriesOf(own.ledger), ({ project }) => project ?? '');
  const each = present.map(async (project): Promise<ProjectToRead> => {
    const withFiles = await agentsWithFiles(host, index, project);
    const isInLedger = owned.get(project.path)?.some(({ disabledEntry }) => disabledEntry);
    const isConcerned = (agent: AgentDefinition, at: number): boolean | undefined =>
      isInLedger ||
      withFiles.includes(agent) ||
      sections[at]?.has(project.path) ||
      withPlugins[at]?.includes(project.path);
    return { project: project.path, agents: agents.filter(isConcerned) };
  });
  return { known, toRead: (await Promise.all(each)).filter((one) => one.agents.length > 0) };
}
