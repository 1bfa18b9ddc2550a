// Adds warnings for agents that are running now, or that are on the Windows side of WSL.
import { findRunning } from '../detect/running.ts';
import type { ReadHost } from '../host/host.ts';
import { isInsideWsl } from '../host/wsl.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { Problem } from '../problem.ts';
import type { Plan } from './step.ts';

export async function withAgentWarnings(host: ReadHost, plan: Plan, inventory: Inventory): Promise<Plan> {
  const changed = inventory.agents.filter(({ id }) =>
    plan.steps.some(({ state, agents }) => state === 'ready' && agents.includes(id)),
  );
  if (changed.length === 0) return plan;
  const running = await findRunning(host, changed);
  const stale = changed.filter(({ id, mcp }) => running.has(id) && !mcp?.watchesFiles);
  const mustQuit = stale.flatMap(({ name, mcp }): Problem[] =>
    mcp?.caution
      ? [{ ...mcp.caution, code: 'agent-running', message: `${name} is running now. ${mcp.caution.message}` }]
      : [],
  );
  const options = { definitions: inventory.query.definitions, agents: changed.map(({ id }) => id) };
  const elsewhere = isInsideWsl(host) ? await (await import('../detect/wsl.ts')).agentsOnWindows(host, options) : [];
  const agents = plan.agents.map((agent) =>
    stale.some(({ id }) => id === agent.id)
      ? { ...agent, nextStep: `It is running now. ${agent.nextStep ?? ''}`.trim() }
      : agent,
  );
  return { ...plan, agents, warnings: [...plan.warnings, ...mustQuit, ...elsewhere.values()] };
}
