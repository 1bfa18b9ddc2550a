// Which agents are here.
import { type CatalogOptions, selectAgents } from '../catalog/catalog.ts';
import { detectAgents } from '../detect/detect.ts';
import { isInstalled } from '../detect/detection.ts';
import type { ReadHost } from '../host/host.ts';

/**
 * Those with a command, an application or an extension. Only a name that others share needs its command run.
 * With `countsData`, saved data is enough, as it is for an agent that a set-up names.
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
