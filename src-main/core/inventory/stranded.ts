// A server that was switched off in a project stays listed when the project's folder is renamed or moved.

import { showInvisible } from '../formats/invisible.ts';
import { groupBy } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import type { Problem } from '../problem.ts';
import type { Stranded } from '../store/moved.ts';
import { withoutAbsentReaders } from './absent-readers.ts';
import type { Configured } from './configured.ts';
import type { Inventory } from './inventory.ts';
import { takeInventory } from './inventory.ts';

function folderMoved({ holding: { name, project }, page }: Stranded): Problem {
  return {
    code: 'folder-moved',
    message: `${showInvisible(name)} was switched off in the project ${project}, which is no longer there.`,
    hint: 'Choose the project’s new folder, and switch it on there. If the project is gone for good, remove the server from the old one.',
    path: page.path,
  };
}

export function strandedProblems({ stranded }: Inventory, name: string): Problem[] {
  return stranded.filter(({ holding }) => holding.name === name).map(folderMoved);
}

export async function strandedServers(host: ReadHost, { stranded, extent }: Inventory): Promise<Configured[]> {
  const each = [...groupBy(stranded, ({ holding }) => holding.project)].map(async ([project, own]) => {
    const whole = await takeInventory(host, { definitions: extent.definitions, agents: extent.agents, project });
    return (await withoutAbsentReaders(host, whole)).servers.flatMap((copy): Configured[] => {
      const found = own.find(({ page, holding }) => page.path === copy.ref.path && holding.name === copy.ref.name);
      return found ? [{ ...copy, barrier: { kind: 'neighbour', problem: folderMoved(found) } }] : [];
    });
  });
  return (await Promise.all(each)).flat();
}
