// Which agents are installed.
import { type CatalogOptions, selectAgents } from '../catalog/catalog.ts';
import { detectAgents } from '../detect/detect.ts';
import { isInstalled } from '../detect/detection.ts';
import type { ReadHost } from '../host/host.ts';

/**
 * The ids of the agents that have a command, an application or an extension. A command is run only if other programs
 * share its name. With `countsData`, saved data is enough, as for an agent that a recipe names.
 */
export async function installedAgents(
  host: ReadHost,
  options: CatalogOptions & { agents?: readonly string[]; signal?: AbortSignal; countsData?: boolean },
): Promise<string[]> {
  const shared = selectAgents(options).filter(({ commands }) => commands?.some((rule) => rule.shared));
  const [onDisk, asked] = await Promise.all([
    detectAgents(host, { ...options, versionProbe: false }),
    detectAgents(host, { ...options, agents: shared.map(({ id }) => id) }),
  ]);
  return onDisk
    .map((agent) => asked.find(({ id }) => id === agent.id) ?? agent)
    .filter((agent) => isInstalled(agent) || (options.countsData && agent.status === 'found'))
    .map(({ id }) => id);
}
