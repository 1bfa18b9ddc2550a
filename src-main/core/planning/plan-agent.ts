import type { AgentDefinition } from '../catalog/definition.ts';
import { scopeOf } from '../inventory/locate.ts';
import type { Problem } from '../problem.ts';
import type { AgentLeftOut, PlanAgent } from './step.ts';

/** Codes for a server that the agent cannot or may not take. The agent is then skipped, and nothing has failed. */
const UNSUPPORTED = new Set([
  'blocked-by-policy',
  'mcp-unsupported',
  'scope-unsupported',
  'transport-unsupported',
  'reference-unsupported',
  'editor-variable-unsupported',
]);

export function leaveOut(agent: AgentDefinition, problem: Problem): AgentLeftOut {
  return { agent: agent.id, state: UNSUPPORTED.has(problem.code) ? 'skipped' : 'refused', problem };
}

export function planAgent(agent: AgentDefinition, project: string | undefined, takesAway = false): PlanAgent {
  const { id, name, mcp } = agent;
  // A server that is gone needs no trust or approval.
  if (takesAway) return { id, name, nextStep: mcp?.afterRemoval ?? mcp?.user.reload };
  const scope = scopeOf(agent, project);
  return { id, name, nextStep: scope.ok ? scope.value.reload : undefined };
}
