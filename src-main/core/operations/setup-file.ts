// A recipe brought up in one call, for a program with nobody to ask.

import { selectAgents } from '../catalog/catalog.ts';
import type { ReadHost } from '../host/host.ts';
import type { Plan } from '../planning/step.ts';
import type { Downloads } from '../planning/ways.ts';
import { fail, type Outcome, succeed } from '../problem.ts';
import { type Answers, checkAnswers, withAnswersInEnvironment } from '../sources/answers.ts';
import type { Recipe } from '../sources/recipe.ts';
import { installedAgents } from './agents.ts';
import { fillUpdate } from './fill-update.ts';
import { agentsWithSetup, findInstalled, type Installed } from './installed.ts';
import { type ReadRecipeOptions, readRecipe } from './read-recipe.ts';
import { agentsOf, forChosenAgents } from './recipes.ts';
import { planTasks, type TaskOptions } from './tasks.ts';

export interface SetupOptions extends TaskOptions, Downloads, ReadRecipeOptions {
  /** By default, those of the file's agents that are installed. */
  agents?: readonly string[];
  /** By the inputs' ids. One that is left out is taken from its variable, or else from where the file is set up already. */
  answers?: Answers;
  /** Only where it is set up already. */
  update?: boolean;
  /** Writes commands so that they also start from the desktop. On by default. */
  resolveCommand?: boolean;
}

async function agentsFor(
  host: ReadHost,
  recipe: Recipe,
  installed: Installed,
  options: SetupOptions,
): Promise<readonly string[]> {
  const { agents, update, project } = options;
  const named = agents && selectAgents(options).map(({ id }) => id);
  if (update) return agentsWithSetup(installed, project).filter((id) => named?.includes(id) ?? true);
  const countsData = recipe.servers.length > 0 && recipe.servers.every((server) => server.agents);
  return agents ?? installedAgents(host, { ...options, agents: agentsOf(recipe), countsData });
}

/** A plan with no `ready` step and no conflict means that this computer has not drifted from the recipe. */
export async function planRecipe(host: ReadHost, recipe: Recipe, options: SetupOptions = {}): Promise<Outcome<Plan>> {
  const installed = await findInstalled(host, recipe, options);
  const agents = await agentsFor(host, recipe, installed, options);
  if (options.update && agents.length === 0)
    return succeed(await planTasks(host, [{ kind: 'add', servers: [], agents }], options));
  const { answers: fresh, warnings } = withAnswersInEnvironment(host, recipe.inputs, options.answers);
  const given = { ...installed.answers, ...fresh };
  const { answers, mistakes } = await checkAnswers(host, recipe.inputs, given);
  const wrong = Object.entries(mistakes).map(([id, { message }]) => `${id}: ${message}`);
  if (wrong.length > 0)
    return fail('wrong-answers', `Some answers cannot be used. ${wrong.join(' ')}`, 'Give them in `answers`.');
  const filled = await fillUpdate(host, recipe, { ...options, answers, fresh: Object.keys(fresh), installed });
  if (!filled.ok) return filled;
  const servers = options.update ? filled.value : forChosenAgents(filled.value, agents, options);
  const { getRuntime, installPackage, bridge, resolveCommand = true } = options;
  const task = { kind: 'add', servers, agents, recipe: recipe.id, skills: recipe.skills, resolveCommand } as const;
  const plan = await planTasks(host, [{ ...task, getRuntime, installPackage, bridge }], options);
  return succeed({ ...plan, warnings: [...recipe.warnings, ...warnings, ...plan.warnings] });
}

/** `file` is whatever `readRecipe` takes. */
export async function planSetupFile(host: ReadHost, file: string, options: SetupOptions = {}): Promise<Outcome<Plan>> {
  const recipe = await readRecipe(host, file, options);
  return recipe.ok ? planRecipe(host, recipe.value, options) : recipe;
}
