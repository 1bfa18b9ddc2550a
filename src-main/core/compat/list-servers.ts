import type { ReadHost } from '../host/host.ts';
import type { InventoryOptions } from '../inventory/inventory.ts';
import { type ListedServer, readServers } from '../operations/servers.ts';
import type { Problem } from '../problem.ts';

export interface ListServersOptions extends InventoryOptions {
  /** Gets each file that could not be read, and whose servers are therefore missing from the list. */
  onProblem?(problem: Problem): void;
}

/** The list alone. Without `onProblem`, a file that cannot be read is reported as a process warning. */
export async function listServers(host: ReadHost, options: ListServersOptions = {}): Promise<ListedServer[]> {
  const { servers, problems } = await readServers(host, options);
  const warn = ({ path, message, code }: Problem): void =>
    process.emitWarning(`${path}: ${message}`, { type: 'PatchbayWarning', code });
  for (const problem of problems) (options.onProblem ?? warn)(problem);
  return servers;
}
