// Where a recipe is already set up, and with which answers.

import { type CatalogOptions, listAgents } from '../catalog/catalog.ts';
import { groupBy, itemsNamed } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { type EntryList, isLive } from '../inventory/entry-list.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { checkProject } from '../inventory/project-folder.ts';
import { withStoredKeys } from '../inventory/stored-keys.ts';
import type { Problem } from '../problem.ts';
import { keyIdsIn } from '../servers/key-reference.ts';
import type { Answers } from '../sources/answers.ts';
import type { Recipe } from '../sources/recipe.ts';
import { agentsWhenSaved } from '../sources/saved-answers.ts';
import { ownedEntriesOf } from '../store/ledger.ts';
import type { OwnedEntry } from '../store/owned-entry.ts';
import { listOwnedSkills } from '../store/owned-skill.ts';
import { answersInUse } from './answers-in-use.ts';
import { inventoryFor, type SetupQuery } from './setup-query.ts';

/** The recipe as one agent has it set up. */
export interface AgentSetup {
  agent: string;
  answers: Answers;
  /** Servers that the user chose to give this agent, though the recipe lists only other agents for them. */
  extras: string[];
}

export interface ExistingSetup {
  /** Includes agents whose entry has been edited by hand since, or whose file cannot be read now. */
  agents: { id: string; name: string }[];
  /** The ids of the agents that have the recipe in the project. */
  inProject: string[];
  /** If the entries' answers differ, those of the entry that was written last. */
  answers: Answers;
  setups: AgentSetup[];
  /** Set when the recipe is set up only in this project. */
  project?: string;
  /** Set when the recipe is set up for all projects, and in this one too. */
  alsoIn?: string;
  /** The version of the bundle that is in use. */
  version?: string;
  /** Why a key that it keeps in the keychain cannot be read. */
  keyProblem?: Problem;
  /** The ledger has the recipe where it was not found, as in a file that only another environment leads to. */
  isIncomplete: boolean;
}

interface RecipeEntry {
  file: EntryList;
  owned?: OwnedEntry;
  /** Absent when the entry is not ours, so that its key is not reused. */
  answers?: Answers;
  version?: string;
  keyProblem?: Problem;
}

const MAX_PROJECTS = 10;

/** A key that has gone from the keychain is asked for again. */
function withoutMissingKeys(answers: Answers | undefined, { keyProblem }: Entry): Answers | undefined {
  if (!answers || keyProblem?.code !== 'key-missing') return answers;
  return Object.fromEntries(Object.entries(answers).filter(([, answer]) => keyIdsIn(String(answer)).length === 0));
}

function belongsTo(recipe: Recipe, owned: OwnedEntry | undefined): boolean {
  if (owned?.fingerprint === undefined) return false;
  return owned.recipe === undefined
    ? recipe.origin !== 'bundle' && itemsNamed(recipe.servers, owned.name).length > 0
    : owned.recipe === recipe.id;
}

async function recipeEntriesIn(host: ReadHost, recipe: Recipe, { servers, files }: Inventory): Promise<RecipeEntry[]> {
  // An answer is checked and filled in like any other, so one that is in the keychain is read from there.
  const isMeant = ({ owned, ref }: Entry): boolean =>
    (recipe.id !== undefined && owned?.recipe === recipe.id) || itemsNamed(recipe.servers, ref.name).length > 0;
  const withKeys = new Map((await withStoredKeys(host, servers.filter(isMeant))).map((entry) => [entry.ref, entry]));
  const each = servers.map(async (entry): Promise<RecipeEntry[]> => {
    const { file, owned, install } = entry;
    const read = withKeys.get(entry.ref) ?? entry;
    const answers = withoutMissingKeys(await answersInUse(host, recipe, read), read);
    return answers || (recipe.origin !== 'registry' && belongsTo(recipe, owned))
      ? [
          {
            file,
            owned,
            answers,
            keyProblem: read.keyProblem,
            version: install?.kind === 'bundle' ? install.version : undefined,
          },
        ]
      : [];
  });
  const found = (await Promise.all(each)).flat();
  const unread = files.flatMap((file) =>
    file.read.ok
      ? []
      : [...file.ownedEntries.values()].filter((owned) => belongsTo(recipe, owned)).map((owned) => ({ file, owned })),
  );
  // Agents that were not chosen may read the same file.
  const wasChosen = ({ file, owned }: RecipeEntry): boolean =>
    !owned?.agents.length || owned.agents.includes(file.ref.agent);
  return [...found, ...unread].filter((entry) => isLive(entry.file) && wasChosen(entry));
}

function newestFirst<T>(items: readonly T[], ownedOf: (item: T) => OwnedEntry | undefined): T[] {
  const changeOf = (item: T): string => ownedOf(item)?.changedBy ?? '';
  return items.toSorted((a, b) => Number(changeOf(a) < changeOf(b)) - Number(changeOf(a) > changeOf(b)));
}

/** Merges the entries' answers. An earlier entry wins. */
function answersIn(entries: readonly RecipeEntry[]): Answers {
  return Object.assign({}, ...entries.toReversed().map(({ answers }) => answers));
}

function agentSetupOf(entries: readonly [RecipeEntry, ...RecipeEntry[]]): AgentSetup {
  const { id: agent, aliases } = entries[0].file.location.agent;
  const extras = entries.flatMap(({ owned }) => {
    const meantFor = owned?.saved && agentsWhenSaved(owned.saved);
    return meantFor && !meantFor.some((id) => id === agent || aliases?.includes(id)) ? [owned.name] : [];
  });
  return { agent, answers: answersIn(entries), extras };
}

async function findSkillsOnly(
  host: ReadHost,
  recipe: Recipe,
  options: CatalogOptions & { project?: string },
): Promise<ExistingSetup> {
  const recorded = (await listOwnedSkills(host)).filter((skill) => skill.recipe === recipe.id);
  const agentsIn = (project: string | undefined): ExistingSetup['agents'] =>
    listAgents(options)
      .filter(({ id }) => recorded.some((skill) => skill.project === project && skill.agents.includes(id)))
      .map(({ id, name }) => ({ id, name }));
  const inProject = options.project === undefined ? [] : agentsIn(options.project).map(({ id }) => id);
  const agents = agentsIn(undefined);
  return { agents, inProject, answers: {}, setups: [], isIncomplete: recorded.length > 0 && agents.length === 0 };
}

/** Without a `project`, also looks in the latest project that still has the recipe. */
export async function findExistingSetup(host: ReadHost, recipe: Recipe, options: SetupQuery): Promise<ExistingSetup> {
  const { definitions } = options;
  const asked = await checkProject(host, options.project);
  if (recipe.servers.length === 0) return findSkillsOnly(host, recipe, { definitions, project: asked });
  const query = { inventories: new Map(), ...options };
  const { ledger } = await inventoryFor(host, query, asked);
  const recorded = ownedEntriesOf(ledger).filter((owned) => belongsTo(recipe, owned));
  const projects = [...new Set(newestFirst(recorded, (owned) => owned).flatMap(({ project }) => project ?? []))];
  let everywhere: RecipeEntry[] = [];
  for (const project of asked === undefined && projects.length > 0 ? projects.slice(0, MAX_PROJECTS) : [asked]) {
    everywhere = await recipeEntriesIn(host, recipe, await inventoryFor(host, query, project));
    if (everywhere.some(({ file }) => file.project !== undefined)) break;
  }
  const own = everywhere.filter(({ file }) => file.project === undefined);
  const inProject = everywhere.filter(({ file }) => file.project !== undefined);
  const entries = own.length > 0 ? own : inProject;
  const project = inProject[0]?.file.project;
  // The entry that was written last has the newest answers, and a project that was asked for has its own.
  const byPriority = [
    ...(asked === undefined ? [] : newestFirst(inProject, ({ owned }) => owned)),
    ...newestFirst(entries, ({ owned }) => owned),
  ];
  const foundIn = new Set(everywhere.map(({ file }) => file.ref.agent));
  const isFound = ({ agents }: OwnedEntry): boolean => foundIn.size > 0 && agents.every((id) => foundIn.has(id));
  return {
    agents: [...new Set(entries.map(({ file }) => file.location.agent))].map(({ id, name }) => ({ id, name })),
    inProject: [...new Set(inProject.map(({ file }) => file.ref.agent))],
    answers: answersIn(byPriority),
    setups: [...groupBy(byPriority, ({ file }) => file.ref.agent).values()].map(agentSetupOf),
    project: own.length > 0 ? undefined : project,
    alsoIn: own.length > 0 ? project : undefined,
    version: byPriority.find(({ version }) => version)?.version,
    keyProblem: entries.find(({ keyProblem }) => keyProblem && keyProblem.code !== 'launcher-missing')?.keyProblem,
    isIncomplete: !recorded.every(isFound),
  };
}
