// Where a recipe is already set up, and with which answers.

import { type CatalogOptions, listAgents } from '../catalog/catalog.ts';
import { groupBy } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import { checkProject, type Inventory, takeInventory } from '../inventory/inventory.ts';
import { isLive, type SeenFile } from '../inventory/seen-file.ts';
import type { Answers } from '../sources/answers.ts';
import type { Recipe } from '../sources/recipe.ts';
import { agentsWhenSaved } from '../sources/saved-answers.ts';
import { readLedger } from '../store/ledger.ts';
import type { OwnedEntry } from '../store/owned-entry.ts';
import { listOwnedSkills } from '../store/owned-skill.ts';
import { answersInUse } from './answers-in-use.ts';

/** The recipe as one agent has it set up. */
export interface AgentSetup {
  agent: string;
  answers: Answers;
  /** Servers that the user chose to give this agent, though the recipe lists only other agents for them. */
  extras: string[];
}

export interface Installed {
  /** Includes agents whose entry has been edited by hand since, or whose file cannot be read now. */
  agents: { id: string; name: string }[];
  /** The ids of the agents that have the recipe in the project. */
  inProject: string[];
  /** If the entries' answers differ, those of the entry that was written last. */
  answers: Answers;
  holders: AgentSetup[];
  /** Set when the recipe is set up only in this project. */
  project?: string;
  /** Set when the recipe is set up for all projects, and in this one too. */
  alsoIn?: string;
  /** The version of the bundle that is in use. */
  version?: string;
  /** The ledger has an entry or a skill of the recipe. */
  isRecorded: boolean;
}

interface RecipeEntry {
  file: SeenFile;
  owned?: OwnedEntry;
  /** Absent when the entry is not ours, so that its key is not reused. */
  answers?: Answers;
  version?: string;
}

const MOST_PROJECTS = 10;

function isOf(recipe: Recipe, owned: OwnedEntry | undefined): boolean {
  if (owned?.fingerprint === undefined) return false;
  return owned.recipe === undefined
    ? recipe.origin !== 'bundle' && recipe.servers.some(({ name }) => name === owned.name)
    : owned.recipe === recipe.id;
}

async function placesIn(host: ReadHost, recipe: Recipe, { servers, files }: Inventory): Promise<RecipeEntry[]> {
  const each = servers.map(async (entry): Promise<RecipeEntry[]> => {
    const { file, owned, install } = entry;
    const answers = await answersInUse(host, recipe, entry);
    return answers || isOf(recipe, owned)
      ? [{ file, owned, answers, version: install?.kind === 'bundle' ? install.version : undefined }]
      : [];
  });
  const found = (await Promise.all(each)).flat();
  const unread = files.flatMap((file) =>
    file.read.ok
      ? []
      : [...file.ownedEntries.values()].filter((owned) => isOf(recipe, owned)).map((owned) => ({ file, owned })),
  );
  // Agents that were not chosen may read the same file.
  const wasChosen = ({ file, owned }: RecipeEntry): boolean =>
    !owned?.agents.length || owned.agents.includes(file.ref.agent);
  return [...found, ...unread].filter((place) => isLive(place.file) && wasChosen(place));
}

function newestFirst<T>(items: readonly T[], ownedOf: (item: T) => OwnedEntry | undefined): T[] {
  const changeOf = (item: T): string => ownedOf(item)?.changedBy ?? '';
  return items.toSorted((a, b) => Number(changeOf(a) < changeOf(b)) - Number(changeOf(a) > changeOf(b)));
}

/** Merges the entries' answers. An earlier entry wins. */
function answersIn(places: readonly RecipeEntry[]): Answers {
  return Object.assign({}, ...places.toReversed().map(({ answers }) => answers));
}

function agentSetupOf(places: readonly [RecipeEntry, ...RecipeEntry[]]): AgentSetup {
  const { id: agent, aliases } = places[0].file.location.agent;
  const extras = places.flatMap(({ owned }) => {
    const meantFor = owned?.saved && agentsWhenSaved(owned.saved);
    return meantFor && !meantFor.some((id) => id === agent || aliases?.includes(id)) ? [owned.name] : [];
  });
  return { agent, answers: answersIn(places), extras };
}

async function findSkillsAlone(
  host: ReadHost,
  recipe: Recipe,
  options: CatalogOptions & { project?: string },
): Promise<Installed> {
  const held = (await listOwnedSkills(host)).filter((skill) => skill.recipe === recipe.id);
  const holdersIn = (project: string | undefined): Installed['agents'] =>
    listAgents(options)
      .filter(({ id }) => held.some((skill) => skill.project === project && skill.agents.includes(id)))
      .map(({ id, name }) => ({ id, name }));
  const inProject = options.project === undefined ? [] : holdersIn(options.project).map(({ id }) => id);
  return { agents: holdersIn(undefined), inProject, answers: {}, holders: [], isRecorded: held.length > 0 };
}

/** Without a `project`, also looks in the latest project that still has the recipe. */
export async function findInstalled(
  host: ReadHost,
  recipe: Recipe,
  options: CatalogOptions & { project?: string },
): Promise<Installed> {
  const { definitions } = options;
  const asked = await checkProject(host, options.project);
  if (recipe.servers.length === 0) return findSkillsAlone(host, recipe, { definitions, project: asked });
  const { files: ledgerFiles } = await readLedger(host, options);
  const held = ledgerFiles.flatMap(({ ownedEntries }) => ownedEntries.filter((owned) => isOf(recipe, owned)));
  const projects = [...new Set(newestFirst(held, (owned) => owned).flatMap(({ project }) => project ?? []))];
  let everywhere: RecipeEntry[] = [];
  for (const project of asked === undefined && projects.length > 0 ? projects.slice(0, MOST_PROJECTS) : [asked]) {
    everywhere = await placesIn(host, recipe, await takeInventory(host, { definitions, project }));
    if (everywhere.some(({ file }) => file.project !== undefined)) break;
  }
  const own = everywhere.filter(({ file }) => file.project === undefined);
  const inProject = everywhere.filter(({ file }) => file.project !== undefined);
  const places = own.length > 0 ? own : inProject;
  const project = inProject[0]?.file.project;
  // The entry that was written last has the newest answers, and a project that was asked for has its own.
  const bySay = [
    ...(asked === undefined ? [] : newestFirst(inProject, ({ owned }) => owned)),
    ...newestFirst(places, ({ owned }) => owned),
  ];
  return {
    agents: [...new Set(places.map(({ file }) => file.location.agent))].map(({ id, name }) => ({ id, name })),
    inProject: [...new Set(inProject.map(({ file }) => file.ref.agent))],
    answers: answersIn(bySay),
    holders: [...groupBy(bySay, ({ file }) => file.ref.agent).values()].map(agentSetupOf),
    project: own.length > 0 ? undefined : project,
    alsoIn: own.length > 0 ? project : undefined,
    version: bySay.find(({ version }) => version)?.version,
    isRecorded: held.length > 0,
  };
}
