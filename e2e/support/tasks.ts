// Short ways to run tasks in a sandbox, and to see what they leave.
import { applyPlan, planTasks } from '../../src-main/core/index.ts';
import { hostOf } from './changes.ts';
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

export const warningsOf = ({ plan }) => [...plan.warnings, ...plan.steps.flatMap(({ warnings }) => warnings)];
