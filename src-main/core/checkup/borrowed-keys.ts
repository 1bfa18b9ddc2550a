// A header's key is not moved while another agent starts the same entry, but that agent may come after the move.
import type { ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { borrowerOf } from '../planning/keys/borrowers.ts';
import type { Problem } from '../problem.ts';
import { aboutEntry, type Diagnosis, diagnosis } from './finding.ts';

export async function borrowedKeyFindings(host: ReadHost, inventory: Inventory, entry: Entry): Promise<Diagnosis[]> {
  const { server, file, disabled } = entry;
  if (!server?.keyLauncher || server.transport === 'stdio' || disabled) return [];
  const other = await borrowerOf(host, inventory, file, server.name, []);
  if (!other) return [];
  const problem: Problem = {
    code: 'key-not-sent',
    message: `${other.name} starts this entry too, and cannot take a header from a command, so it connects without the key.`,
    hint: `Copy the server to ${other.name}, or put its key back into the files.`,
  };
  return [diagnosis(problem, aboutEntry(entry))];
}
