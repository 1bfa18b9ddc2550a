// Adds a recipe from the command line: asks its questions, chooses the agents, and confirms the plan.
import { orThrow, type Recipe } from '../core/operations/index.ts';
import {
  agentsWithSetup,
  checkScope,
  defaultAgents,
  findEarlierSetup,
  tasksForRecipe,
} from '../core/operations/recipe-tasks.ts';
import { agentsOf } from '../core/operations/recipes.ts';
import { type AddFlags, chooseAgents, confirmAddition, launchChoices, reportNoAgents } from './addition.ts';
import { answersFor } from './answers.ts';
import { wrongUse } from './server-arguments.ts';
import { namedAgents } from './targets.ts';
import { type CommandContext, print } from './terminal.ts';

/** Gives the exit code. */
export async function addRecipe(context: CommandContext, recipe: Recipe, flags: AddFlags): Promise<number> {
  const { host, signal, inventories } = context;
  const { project, update } = flags;
  const scope = project === undefined ? 'user' : 'project';
  // Check the scope first, so that the user is not asked for a key that could not be used.
  const allowed = checkScope(recipe, scope);
  if (!allowed.ok)
    wrongUse(allowed.problem.message, scope === 'user' ? 'Add --project FOLDER.' : 'Leave out --project.');
  const installed = await findEarlierSetup(host, recipe, { project, update, inventories });
  const current = agentsWithSetup(installed, { project, agents: namedAgents(flags) });
  if (update && current.length === 0) {
    if (!context.json) print('It is not set up in any of these agents, so there is nothing to update.');
    return confirmAddition(context, [{ kind: 'add', servers: [], agents: [] }], [], flags);
  }
  const { warnings, ...answered } = await answersFor(context, recipe, flags, installed?.answers);
  const find = (): Promise<string[]> => defaultAgents(host, recipe, { signal });
  const agents = update ? current : await chooseAgents(context, flags, find, flags.isWizard ? current : []);
  if (agents.length === 0) return reportNoAgents(context, agentsOf(recipe));
  const tasks = await tasksForRecipe(host, recipe, {
    ...answered,
    ...launchChoices(flags),
    installed,
    agents,
    chosenAgents: update ? [] : flags.agent,
    scope,
    startSeconds: flags.startTimeout,
  });
  return confirmAddition(context, orThrow(tasks), warnings, flags);
}
