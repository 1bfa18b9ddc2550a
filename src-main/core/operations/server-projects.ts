// One server across the known projects: where each agent has it on, and where a project has an entry of its own.
import { groupBy } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { isLive } from '../inventory/entry-list.ts';
import { type Inventory, takeInventory } from '../inventory/inventory.ts';
import { isOverrideEntry, projectSwitchOf, projectSwitchStep } from '../inventory/project-switch.ts';
import { projectIdOf } from './projects.ts';

export interface ServerInProject {
  id: string;
  path: string;
  /** The agents in which Patchbay can switch it for this project. `isOwn`: the entry is the project's. */
  agents: { agent: string; isOn: boolean; isOwn: boolean }[];
}

export interface ServerProjects {
  projects: ServerInProject[];
  /** For each agent that has it for all projects, and in which Patchbay cannot switch it for one. */
  steps: { agent: string; step: string }[];
}

function stepFor({ file: { location } }: Entry): string | undefined {
  if (location.plugin) return location.plugin.step;
  if (location.isManaged) return 'An administrator has set it up.';
  return projectSwitchOf(location.agent) ? undefined : projectSwitchStep(location.agent);
}

/** `shown` is used as it is if it has all projects already. */
export async function readServerProjects(host: ReadHost, shown: Inventory, name: string): Promise<ServerProjects> {
  const { definitions, detected } = shown.query;
  const { servers, knownProjects = [] } = shown.knownProjects
    ? shown
    : await takeInventory(host, { definitions, detected, everywhere: true });
  const named = servers.filter(({ ref, file }) => ref.name === name && isLive(file));
  const ofUser = named.filter(({ file, disabled, overriddenBy }) => !file.project && !disabled && !overriddenBy);
  const switchable = ofUser.filter((entry) => stepFor(entry) === undefined);
  const byProject = groupBy(
    named.filter(({ file }) => !file.location.isManaged),
    ({ file }) => file.project,
  );
  const projects = knownProjects.flatMap(({ path, state, isHome }): ServerInProject[] => {
    const own = byProject.get(path) ?? [];
    const isOff = ({ offIn }: Entry): boolean => offIn?.includes(path) === true;
    const inherited = switchable.filter(
      (entry) => !own.some(({ ref }) => ref.agent === entry.ref.agent) && (!isHome || isOff(entry)),
    );
    const agents = [...groupBy([...own, ...inherited], ({ ref }) => ref.agent)].map(([agent, entries]) => ({
      agent,
      isOn: entries.some((entry) => !entry.disabled && !isOff(entry)),
      isOwn: entries[0].file.project !== undefined && !isOverrideEntry(entries[0]),
    }));
    return state === 'present' && agents.length > 0 ? [{ id: projectIdOf(path), path, agents }] : [];
  });
  const steps = [...groupBy(ofUser, ({ ref }) => ref.agent)].flatMap(([agent, [first]]) => {
    const step = stepFor(first);
    return step === undefined ? [] : { agent, step };
  });
  return { projects, steps };
}
