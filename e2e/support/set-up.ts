// Short ways to set up the vendor's folder `v` through the library, and to take it out.
import { applyPlan, planSetupFile, planTasks, readRecipe, removalTasks } from '../../src-main/core/index.ts';
import type { Sandbox } from './sandbox.ts';

function unwrapped(outcome) {
  if (!outcome.ok) throw new Error(`${outcome.problem.code}: ${outcome.problem.message}`);
  return outcome.value;
}

async function applied(box: Sandbox, plan) {
  const { results, ...rest } = await applyPlan(box.engineHost(), plan);
  return { ...rest, plan, states: Object.fromEntries(results.map(({ agent, state }) => [agent, state])) };
}

export const recipeIn = async (box: Sandbox, source = 'v', options = {}) =>
  unwrapped(await readRecipe(box.engineHost(), source, options));
export const planSetup = async (box: Sandbox, options: object) =>
  unwrapped(await planSetupFile(box.engineHost(), 'v', options));
export const setUp = async (box: Sandbox, options: object) => applied(box, await planSetup(box, options));

export async function takeOut(box: Sandbox, { agents = undefined, ...options } = {}) {
  return applied(box, await planTasks(box.engineHost(), removalTasks(await recipeIn(box), agents), options));
}
