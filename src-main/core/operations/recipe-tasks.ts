// Turns a recipe and the user's choices into tasks, for the app, the command line and the library alike.
import { type CatalogOptions, selectAgents } from '../catalog/catalog.ts';
import type { ReadHost } from '../host/host.ts';
import type { Scope } from '../inventory/entry-ref.ts';
import type { Downloads } from '../planning/ways.ts';
import { fail, type Outcome, orThrow, succeed } from '../problem.ts';
import { commonestVariants } from '../servers/commonest-variant.ts';
import { checkName, type Server } from '../servers/server.ts';
import type { WantedServer } from '../servers/wanted.ts';
import { isRegistryId, type Recipe } from '../sources/recipe.ts';
import { installedAgents } from './agents.ts';
import { type AnswerOptions, fillUpdate } from './fill-update.ts';
import type { ExistingSetup } from './installed.ts';
import { agentsOf } from './recipes.ts';
import type { SetupQuery } from './setup-query.ts';
import type { AddTask } from './task.ts';

export interface RecipeChoices extends AnswerOptions, Downloads {
  agents: readonly string[];
  /** The `agents` that the user asked for. A chosen agent that the recipe never names gets every server. */
  chosenAgents: readonly string[];
  scope: Scope;
  /** New names, by the name that each server came with. */
  names?: Readonly<Record<string, string>>;
  /** Writes commands so that they also start from the desktop. */
  resolveCommand?: boolean;
  isPrivate?: AddTask['isPrivate'];
  /** By default, as the recipe asks. */
  keychain?: boolean;
  /** Replaces the recipe's own start limits. */
  startSeconds?: number;
}

/** Where the recipe is set up already. A paste does not reuse answers, since it may be meant to replace them. */
export async function findEarlierSetup(
  host: ReadHost,
  recipe: Recipe,
  options: SetupQuery & { update?: boolean },
): Promise<ExistingSetup | undefined> {
  if (recipe.origin === 'paste' && !options.update) return undefined;
  return (await import('./installed.ts')).findExistingSetup(host, recipe, options);
}

/** The agents that have the recipe for all projects, or with `project` for that one. `agents` narrows them. */
export function agentsWithSetup(
  installed: ExistingSetup | undefined,
  options: CatalogOptions & { agents?: readonly string[]; project?: string },
): string[] {
  if (!installed) return [];
  const forUser = installed.project === undefined ? installed.agents.map(({ id }) => id) : [];
  const allowed = selectAgents(options).map(({ id }) => id);
  return (options.project === undefined ? forUser : installed.inProject).filter((id) => allowed.includes(id));
}

/** The agents that get a recipe when the user names none: the installed agents that it is for. */
export function defaultAgents(
  host: ReadHost,
  recipe: Recipe,
  options: CatalogOptions & { signal?: AbortSignal },
): Promise<string[]> {
  const countsData = recipe.servers.length > 0 && recipe.servers.every(({ agents }) => agents);
  return installedAgents(host, { ...options, agents: agentsOf(recipe), countsData });
}

export function checkScope({ scopes, bundle, servers }: Recipe, scope: Scope): Outcome<Scope> {
  if (scopes?.includes(scope) !== false) return succeed(scope);
  const message =
    bundle || servers.some(({ dataFolder }) => dataFolder)
      ? 'This server’s files are in your own folder, so it cannot be set up for a project.'
      : 'The manifest does not allow this scope.';
  return fail('wrong-use', message, scope === 'user' ? 'Name a project’s folder.' : 'Leave out the project.');
}

function withNewAgents(
  servers: readonly WantedServer<Server>[],
  { chosenAgents, definitions }: RecipeChoices,
): WantedServer<Server>[] {
  const idsOf = (agents: readonly string[]): string[] => selectAgents({ definitions, agents }).map(({ id }) => id);
  const named = idsOf(servers.flatMap(({ agents = [] }) => agents));
  const added = idsOf(chosenAgents).filter((id) => !named.includes(id));
  const usual = commonestVariants(servers);
  return servers.map((wanted) =>
    wanted.agents && usual.includes(wanted)
      ? { ...wanted, agents: [...wanted.agents, ...added], keepsToolLimitsIn: added }
      : wanted,
  );
}

/** The new name is checked against other servers as the old one was. */
function renamed(wanted: WantedServer<Server>, { names = {} }: RecipeChoices): WantedServer<Server> {
  const { server } = wanted;
  if (!Object.hasOwn(names, server.name)) return wanted;
  const name = orThrow(checkName(names[server.name]?.trim() ?? ''));
  return { ...wanted, server: { ...server, name }, isNameSuggested: true, formerly: undefined };
}

export async function tasksForRecipe(
  host: ReadHost,
  recipe: Recipe,
  choices: RecipeChoices,
): Promise<Outcome<AddTask<Server>[]>> {
  const { agents, scope, resolveCommand, getRuntime, installPackage, bridge, allowScripts, olderSdk } = choices;
  const allowed = checkScope(recipe, scope);
  const filled = allowed.ok ? await fillUpdate(host, recipe, choices) : allowed;
  if (!filled.ok) return filled;
  const servers = withNewAgents(filled.value, choices).map((wanted) => ({
    ...renamed(wanted, choices),
    startSeconds: choices.startSeconds ?? wanted.startSeconds,
    keepsAddedValues: choices.installed && choices.installed.agents.length > 0,
  }));
  // With the id, the new name would count as a renaming of the entry that has the old one.
  const id = isRegistryId(recipe.id) && Object.keys(choices.names ?? {}).length > 0 ? undefined : recipe.id;
  const { skills } = recipe;
  return succeed([
    {
      kind: 'add',
      servers,
      agents,
      scope,
      recipe: id,
      skills,
      resolveCommand,
      isPrivate: choices.isPrivate,
      keychain: choices.keychain ?? recipe.keychain,
      getRuntime,
      installPackage,
      bridge,
      allowScripts,
      olderSdk,
      leftOut: recipe.leftOut?.names,
    },
  ]);
}
