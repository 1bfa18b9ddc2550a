// Which folders a recipe's skills go into for the chosen agents, and which of its earlier skills are removed.

import { cached } from '../cached.ts';
import { type CatalogOptions, listAgents } from '../catalog/catalog.ts';
import type { AgentDefinition } from '../catalog/definition.ts';
import { detectAgents } from '../detect/detect.ts';
import { type Detection, isInstalled } from '../detect/detection.ts';
import { groupBy } from '../group-by.ts';
import { digest } from '../hash.ts';
import { pathsOf, quietly, type ReadHost } from '../host/host.ts';
import { type PathSpec, resolvePath } from '../host/path-template.ts';
import { realTarget } from '../inventory/config-file.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { Problem } from '../problem.ts';
import type { Skill } from '../servers/skill.ts';
import { type Ledger, ownedEntriesOf } from '../store/ledger.ts';
import { listOwnedSkills, type OwnedSkill } from '../store/owned-skill.ts';
import { listOf } from '../words.ts';
import { planAgent } from './plan-agent.ts';
import { bareSkillStep, planSkillStep, type SkillChange } from './skill-step.ts';
import type { Consents, Plan, SkillStep } from './step.ts';

export interface SkillRequest {
  /** Empty for a removal. */
  skills: readonly Skill[];
  recipe?: string;
  project?: string;
  /** The agents that the task is for, and those of them that get the skills. */
  agents: readonly AgentDefinition[];
  receivers: readonly AgentDefinition[];
  /** Set when the recipe is being set up: the names by which a later removal finds its skills. */
  names?: string[];
  /** For a removal: the name of the one skill that goes. */
  only?: string;
}

type SkillFolder = Pick<SkillChange, 'path' | 'target'>;
type SkillName = Pick<SkillRequest, 'project'> & { name: string };

function namesOf(agents: readonly { name: string }[]): string {
  return listOf(agents.map(({ name }) => name));
}

function ownFolder({ skills }: AgentDefinition, project: string | undefined): PathSpec | undefined {
  return project === undefined ? skills?.user : skills?.project;
}

async function skillFolderOf(
  host: ReadHost,
  agent: AgentDefinition,
  spec: PathSpec | undefined,
  { name, project }: SkillName,
): Promise<SkillFolder | undefined> {
  const folder = spec && resolvePath(host, spec, { home: agent.home, project });
  if (!folder) return undefined;
  const path = pathsOf(host).join(folder.path, name);
  return { path, target: (await quietly(realTarget(host, path))) ?? path };
}

async function readersOf(
  host: ReadHost,
  agents: readonly AgentDefinition[],
  target: string,
  wanted: SkillName,
): Promise<AgentDefinition[]> {
  const each = agents.map(async (agent) => {
    const specs = [ownFolder(agent, wanted.project), ...(agent.skills?.alsoReads ?? [])];
    const places = await Promise.all(specs.map((spec) => skillFolderOf(host, agent, spec, wanted)));
    return places.some((place) => place?.target === target) ? [agent] : [];
  });
  return (await Promise.all(each)).flat();
}

/** Names the installed agents that read the folder and were not chosen. */
async function sharedFolderWarnings(
  host: ReadHost,
  options: CatalogOptions,
  change: SkillChange,
  chosen: readonly string[],
  detected: Map<string, Promise<Detection[]>>,
): Promise<Problem[]> {
  const { target, about, project, wanted } = change;
  const others = listAgents(options).filter(({ id }) => !chosen.includes(id));
  const readers = await readersOf(host, others, target, { name: about.name, project });
  const agents = readers.map(({ id }) => id);
  const detect = (): Promise<Detection[]> =>
    detectAgents(host, { definitions: options.definitions, agents, versionProbe: false });
  const installed = (await cached(detected, agents.join(), detect)).filter(isInstalled);
  if (installed.length === 0) return [];
  const [effect, hint] =
    wanted.length > 0
      ? ['also reaches', 'They get its instructions, and not the server.']
      : ['is also removed from', 'They were not set up with its server.'];
  const message = `This folder is shared, so the skill ${effect} ${namesOf(installed)}.`;
  return [{ code: 'skill-folder-shared', message, hint }];
}

async function hashesOf({ files }: Skill): Promise<OwnedSkill['files']> {
  return Object.fromEntries(await Promise.all(files.map(async ({ name, bytes }) => [name, [await digest(bytes)]])));
}

/** Agents that use the same folder, by name or through a link, share one change. */
async function changesToAddSkill(
  host: ReadHost,
  skill: Skill,
  request: SkillRequest,
  ownedSkills: readonly OwnedSkill[],
): Promise<SkillChange[]> {
  const { recipe, project, receivers, names = [] } = request;
  const { name } = skill;
  const files = await hashesOf(skill);
  const each = receivers.map(async (agent) => {
    const place = await skillFolderOf(host, agent, ownFolder(agent, project), { name, project });
    return place ? [{ ...place, agent: agent.id }] : [];
  });
  const byTarget = groupBy((await Promise.all(each)).flat(), ({ target }) => target);
  return [...byTarget].map(([target, places]): SkillChange => {
    const { path } = places.find((place) => place.path === target) ?? places[0];
    const agents = places.map(({ agent }) => agent);
    const ownedBefore = ownedSkills.find((other) => other.target === target);
    const own = ownedBefore?.recipe === recipe ? ownedBefore : undefined;
    const all = [...new Set([...(own?.agents ?? []), ...agents])];
    const folders = ownedBefore?.folders ?? [];
    const ownedAfter = { name, path, target, agents: all, project, recipe, names, files, folders };
    const ours = own?.files ?? {};
    return { path, target, agents, project, about: skill, wanted: skill.files, ours, ownedBefore, ownedAfter };
  });
}

/** The agents that use this skill's folder and have a server of its recipe. */
export async function usersOf(
  host: ReadHost,
  ledger: Ledger,
  owned: OwnedSkill,
  options: CatalogOptions,
): Promise<AgentDefinition[]> {
  const { recipe, project, target } = owned;
  const ownedEntries = ownedEntriesOf(ledger).filter(
    (own) => recipe !== undefined && own.recipe === recipe && own.project === project,
  );
  const withServer = listAgents(options).filter(({ id }) => ownedEntries.some(({ agents }) => agents.includes(id)));
  const places = await Promise.all(
    withServer.map((agent) => skillFolderOf(host, agent, ownFolder(agent, project), owned)),
  );
  return withServer.filter((_, index) => places[index]?.target === target);
}

export function stillUsed(step: SkillStep, users: readonly AgentDefinition[]): SkillStep {
  const message = `The skill ${step.skill.name} stays, because this folder also serves ${namesOf(users)}.`;
  return { ...step, warnings: [{ code: 'skill-still-used', message, hint: 'It is removed with the last of them.' }] };
}

async function stepsToRemove(
  host: ReadHost,
  inventory: Inventory,
  owned: OwnedSkill,
  request: SkillRequest,
  plan: (change: SkillChange) => Promise<SkillStep>,
): Promise<SkillStep[]> {
  const { name, path, target, project } = owned;
  const users = await usersOf(host, inventory.ledger, owned, inventory.query);
  const agents = request.agents
    .filter((agent) => users.includes(agent) || owned.agents.includes(agent.id))
    .map(({ id }) => id);
  if (agents.length === 0) return [];
  const change = { path, target, agents, project, about: { name }, wanted: [], ours: owned.files, ownedBefore: owned };
  // A skill that the recipe has dropped is removed for every agent.
  const staying = request.names ? [] : users.filter(({ id }) => !agents.includes(id));
  return [staying.length > 0 ? stillUsed(bareSkillStep(change), staying) : await plan(change)];
}

function withoutFolderWarnings({ skills, receivers, project }: SkillRequest): Problem[] {
  const lacking = receivers.filter((agent) => !ownFolder(agent, project));
  if (skills.length === 0 || lacking.length === 0) return [];
  const message = `No folder for skills is known for ${namesOf(lacking)}, so the skills are left out there.`;
  return [
    { code: 'skills-unsupported', message, hint: 'Choose another agent to use them. Any server works without them.' },
  ];
}

/** The plan with a step for each folder of a skill, after its other steps. */
export async function withSkills(
  host: ReadHost,
  plan: Plan,
  inventory: Inventory,
  request: SkillRequest,
  given: Consents,
): Promise<Plan> {
  const { skills, recipe, project, agents } = request;
  const ownedSkills = await listOwnedSkills(host);
  const detected = new Map<string, Promise<Detection[]>>();
  async function stepFor(change: SkillChange): Promise<SkillStep> {
    const step = await planSkillStep(host, change, given);
    if (step.state === 'noop' || step.state === 'refused') return step;
    const chosen = [...plan.agents.map(({ id }) => id), ...change.agents];
    step.warnings.push(...(await sharedFolderWarnings(host, inventory.query, change, chosen, detected)));
    return step;
  }
  const changes = (
    await Promise.all(skills.map((skill) => changesToAddSkill(host, skill, request, ownedSkills)))
  ).flat();
  const retired = ownedSkills.filter(
    (own) =>
      recipe !== undefined &&
      own.recipe === recipe &&
      own.project === project &&
      own.name === (request.only ?? own.name) &&
      !skills.some(({ name }) => name === own.name),
  );
  const removals = await Promise.all(retired.map((own) => stepsToRemove(host, inventory, own, request, stepFor)));
  const steps = [...(await Promise.all(changes.map(stepFor))), ...removals.flat()];
  const newcomers = agents.filter(
    ({ id }) => !plan.agents.some((agent) => agent.id === id) && steps.some((step) => step.agents.includes(id)),
  );
  return {
    ...plan,
    names: plan.names.length > 0 ? plan.names : [...new Set(steps.map(({ skill }) => skill.name))],
    agents: [...plan.agents, ...newcomers.map((agent) => planAgent(agent, project, skills.length === 0))],
    steps: [...plan.steps, ...steps],
    files: [...plan.steps, ...steps],
    warnings: [...plan.warnings, ...withoutFolderWarnings(request)],
  };
}
