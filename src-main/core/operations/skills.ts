// The skills that Patchbay has set up, for a list.
import { type CatalogOptions, listAgents } from '../catalog/catalog.ts';
import { groupBy } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import { listOwnedSkills } from '../store/owned-skill.ts';

export interface ListedSkill {
  name: string;
  /** The names of the agents that it was set up for. */
  agents: string[];
  /** The projects that have a copy of their own. */
  projects: string[];
}

/** Each name once, in alphabetical order. */
export async function listSkills(host: ReadHost, options: CatalogOptions = {}): Promise<ListedSkill[]> {
  const byName = groupBy(await listOwnedSkills(host), ({ name }) => name);
  return [...byName]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([name, copies]) => ({
      name,
      agents: listAgents(options).flatMap((agent) =>
        copies.some(({ agents }) => agents.includes(agent.id)) ? [agent.name] : [],
      ),
      projects: [...new Set(copies.flatMap(({ project }) => project ?? []))],
    }));
}
