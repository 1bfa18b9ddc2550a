// A setup.json brought up in one call, for a program with nobody to ask.

import type { ReadHost } from '../host/host.ts';
import type { ChangePlan } from '../planning/step.ts';
import type { Downloads } from '../planning/ways.ts';
import { fail, type Outcome, succeed } from '../problem.ts';
import { installedAgents } from './agents.ts';
import { findInstalled } from './installed.ts';
import { type Answers, agentsOf, answersInEnvironment, checkAnswers, fillRecipe, forChosenAgents } from './recipes.ts';
import { planTasks, type TaskOptions } from './tasks.ts';

export interface SetupOptions extends TaskOptions, Downloads {
  /** By default, those of the file's agents that are installed. */
  agents?: readonly string[];
  /** By the inputs' ids. One that is left out is taken from its variable, or else from where the file is set up already. */
  answers?: Answers;
}

/** A plan with no `ready` step and no conflict means that this computer has not drifted from the file. */
export async function planSetupFile(
  host: ReadHost,
  file: string,
  options: SetupOptions = {},
): Promise<Outcome<ChangePlan>> {
  const read = await (await import('./manifest.ts')).readSetupFile(host, file, options);
  if (!read.ok) return read;
  const recipe = read.value;
  const saved = await findInstalled(host, recipe, options);
  const given = { ...saved.answers, ...answersInEnvironment(host, recipe.inputs), ...options.answers };
  const { answers, mistakes } = await checkAnswers(host, recipe.inputs, given);
  const wrong = Object.entries(mistakes).map(([id, { message }]) => `${id}: ${message}`);
  if (wrong.length > 0)
    return fail('wrong-answers', `Some answers cannot be used. ${wrong.join(' ')}`, 'Give them in `answers`.');
  const filled = fillRecipe(host, recipe, answers);
  if (!filled.ok) return filled;
  const agents =
    options.agents ??
    (await installedAgents(host, {
      ...options,
      agents: agentsOf(recipe),
      countsData: recipe.servers.every((server) => server.agents),
    }));
  const servers = forChosenAgents(filled.value, agents, options);
  const { getRuntime, installPackage, bridge } = options;
  const task = { kind: 'add', servers, agents, recipe: recipe.id, resolveCommand: true } as const;
  return succeed(await planTasks(host, [{ ...task, getRuntime, installPackage, bridge }], options));
}
