// Short ways to run tasks in a sandbox, and to see what they leave.
import fs from 'node:fs';
import { applyPlan, planTasks } from '../../src-main/core/index.ts';
import { everythingIn, hostOf } from './changes.ts';
import type { Sandbox } from './sandbox.ts';

export async function perform(box: Sandbox, tasks, options = {}) {
  const plan = await planTasks(hostOf(box), [tasks].flat(), options);
  const applied = await applyPlan(hostOf(box), plan);
  return { ...applied, plan, states: Object.fromEntries(applied.results.map(({ agent, state }) => [agent, state])) };
}

export const adding = (agents: string[], ...servers) => ({
  kind: 'add',
  agents,
  servers: servers.map((server) => ({ server })),
});
export const switching = (name: string, isOn: boolean, agents?: string[]) => ({ kind: 'switch', name, isOn, agents });

/** Every file's text and every folder under the home, but for Patchbay's own. */
export function homeOf(box: Sandbox): Record<string, string | null> {
  const names = everythingIn(box).filter((name) => !/^\.local($|\/state($|\/patchbay))/.test(name));
  return Object.fromEntries(names.map((name) => [name, fs.statSync(box.at(name)).isFile() ? box.read(name) : null]));
}

export function filesHolding(box: Sandbox, text: string): string[] {
  return everythingIn(box).filter((name) => fs.statSync(box.at(name)).isFile() && box.read(name).includes(text));
}

export const warningsOf = ({ plan }) => [...plan.warnings, ...plan.steps.flatMap(({ warnings }) => warnings)];
