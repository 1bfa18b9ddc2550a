// Inside WSL we read and write the Linux home, which an agent that is installed on Windows never looks at.
import type { CatalogOptions } from '../catalog/catalog.ts';
import { appNameOf, type ReadHost } from '../host/host.ts';
import { isOnWindowsDrive, windowsSideOf } from '../host/wsl.ts';
import type { Problem } from '../problem.ts';
import { detectAgents } from './detect.ts';
import { isInstalled } from './detection.ts';

/** A warning, by agent id, for each agent that is installed on Windows and not in this WSL distribution. */
export async function agentsOnWindows(
  host: ReadHost,
  { definitions, agents }: CatalogOptions & { agents?: readonly string[] },
): Promise<Map<string, Problem>> {
  const windows = windowsSideOf(host);
  if (!windows) return new Map();
  const options = { definitions, agents, versionProbe: false };
  const [here, there] = await Promise.all([detectAgents(host, options), detectAgents(windows, options)]);
  const elsewhere = here.filter(({ evidence }, index) => {
    const own = evidence.filter(({ path }) => !isOnWindowsDrive(host, path));
    const isThere = own.length < evidence.length || isInstalled(there[index] ?? {});
    return isThere && !own.some(({ heuristic }) => isInstalled({ detectedBy: heuristic }));
  });
  return new Map(
    elsewhere.map(({ id, name }) => [
      id,
      {
        code: 'agent-on-windows',
        message: `${appNameOf(host)} is running inside WSL, and ${name} is installed on Windows, where it has settings of its own.`,
        hint: `Run it on Windows for those. The files here count only where ${name} itself works inside WSL.`,
      },
    ]),
  );
}
