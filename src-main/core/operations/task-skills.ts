// Adds skills to a plan: they are set up with a recipe's servers, and removed with the last of them.
import { selectAgents } from '../catalog/catalog.ts';
import { groupBy, itemsNamed } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { entriesNamed } from '../inventory/entry-ref.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { type SkillRequest, withSkills } from '../planning/skills.ts';
import type { Consents, Plan } from '../planning/step.ts';
import { listOwnedSkills, type OwnedSkill } from '../store/owned-skill.ts';
import type { AddTask, Task } from './task.ts';

function getsServer({ steps }: Plan, { servers }: AddTask, agent: string): boolean {
  const names = servers.map(({ server }) => server.name);
  const included = steps.filter(
    ({ state, agents }) => (state === 'ready' || state === 'noop') && agents.includes(agent),
  );
  return names.length === 0 || included.some((step) => step.servers.some(({ name }) => names.includes(name)));
}

function isRemoved({ steps }: Plan, { ref }: Entry): boolean {
  const ready = steps.filter(({ state, path }) => state === 'ready' && path === ref.path);
  return ready.some(({ servers }) => itemsNamed(servers, ref.name).some(({ action }) => action === 'remove'));
}

/** Finds the agents that a removal by name leaves with none of a recipe's servers, so that its skills go too. */
function leftWithoutServer(
  plan: Plan,
  inventory: Inventory,
  ownedSkills: readonly OwnedSkill[],
  task: Task & { kind: 'remove' },
): SkillRequest[] {
  const project = task.scope === 'user' ? undefined : inventory.query.project;
  const ofName = entriesNamed(inventory.servers, task.name).map(({ owned }) => owned?.recipe);
  const skills = ownedSkills.filter(
    (skill) => skill.project === project && (skill.names.includes(task.name) || ofName.includes(skill.recipe)),
  );
  // A name that no server or plugin has may be that of one skill.
  const alone =
    ofName.length + skills.length > 0 || task.recipe
      ? []
      : ownedSkills.filter((skill) => skill.project === project && skill.name === task.name);
  const recipes = new Set(
    skills.flatMap(({ recipe }) => (recipe !== undefined && recipe === (task.recipe ?? recipe) ? [recipe] : [])),
  );
  if (alone.length > 0) {
    const agents = selectAgents({ ...inventory.query, agents: task.agents });
    return alone.map(({ recipe, name }) => ({ skills: [], receivers: [], recipe, project, agents, only: name }));
  }
  return [...recipes].map((recipe) => {
    const staying = inventory.servers.filter(
      (entry) => entry.owned?.recipe === recipe && entry.file.project === project && !isRemoved(plan, entry),
    );
    const agents = selectAgents({ ...inventory.query, agents: task.agents }).filter(
      ({ id }) => !staying.some(({ ref }) => ref.agent === id),
    );
    return { skills: [], receivers: [], recipe, project, agents };
  });
}

/** A plugin's id has its name in the middle. */
function namesOf({ servers, recipe }: AddTask): string[] {
  return servers.length > 0
    ? [...new Set(servers.map(({ server }) => server.name))]
    : (recipe?.split('/').slice(1, 2) ?? []);
}

export async function withSkillsOf(
  host: ReadHost,
  plan: Plan,
  inventory: Inventory,
  tasks: readonly Task[],
  given: Consents,
): Promise<Plan> {
  const asked = tasks.flatMap((task): SkillRequest[] => {
    if (task.kind !== 'add' && task.kind !== 'retire') return [];
    const agents = selectAgents({ ...inventory.query, agents: task.agents });
    const project = task.scope === 'user' ? undefined : inventory.query.project;
    if (task.kind === 'retire') return [{ skills: [], receivers: [], recipe: task.recipe, project, agents }];
    const receivers = agents.filter(({ id }) => getsServer(plan, task, id));
    return [{ skills: task.skills ?? [], receivers, names: namesOf(task), recipe: task.recipe, project, agents }];
  });
  const removals = tasks.filter((task) => task.kind === 'remove');
  const ownedSkills = removals.length > 0 ? await listOwnedSkills(host) : [];
  const keyOf = ({ recipe, project, only }: SkillRequest): string => `${recipe} ${project} ${only}`;
  const byName = removals.flatMap((task) => leftWithoutServer(plan, inventory, ownedSkills, task));
  const implied = [...groupBy(byName, keyOf)].flatMap(([key, [first]]) =>
    asked.some((own) => keyOf(own) === key) ? [] : [first],
  );
  let whole = plan;
  for (const request of [...asked, ...implied]) whole = await withSkills(host, whole, inventory, request, given);
  return whole;
}
