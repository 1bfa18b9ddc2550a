// A server that was switched off in a project stays listed when the project's folder is renamed or moved.
import { showInvisible } from '../formats/invisible.ts';
import { groupBy } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import type { Problem } from '../problem.ts';
import type { MovedProjectEntry } from '../store/moved.ts';
import { withoutAbsentReaders } from './absent-readers.ts';
import type { Entry } from './entry.ts';
import { type Inventory, takeInventory } from './inventory.ts';

export function folderMoved({ owned: { name, project }, ledgerFile }: MovedProjectEntry): Problem {
  return {
    code: 'folder-moved',
    message: `${showInvisible(name)} was switched off in the project ${project}, which is no longer there.`,
    hint: 'Choose the project’s new folder, and switch it on there. If the project is gone for good, remove the server from the old one.',
    path: ledgerFile.path,
  };
}

export function movedProjectProblems({ stranded }: Inventory, name: string): Problem[] {
  return stranded.filter(({ owned }) => owned.name === name).map(folderMoved);
}

export async function movedProjectServers(host: ReadHost, { stranded, query }: Inventory): Promise<Entry[]> {
  const each = [...groupBy(stranded, ({ owned }) => owned.project)].map(async ([project, own]) => {
    const whole = await takeInventory(host, { definitions: query.definitions, agents: query.agents, project });
    return (await withoutAbsentReaders(host, whole)).servers.flatMap((entry): Entry[] => {
      const found = own.find(
        ({ ledgerFile, owned }) => ledgerFile.path === entry.ref.path && owned.name === entry.ref.name,
      );
      return found ? [{ ...entry, block: { kind: 'neighbour', problem: folderMoved(found) } }] : [];
    });
  });
  return (await Promise.all(each)).flat();
}
