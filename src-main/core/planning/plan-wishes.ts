import type { ReadHost } from '../host/host.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { type Change, fileRefOf } from './change.ts';
import { planAgent } from './plan-agent.ts';
import { planSteps } from './plan-steps.ts';
import type { ChangePlan, Consents, Intent } from './step.ts';
import { joinWishes, type Wishes } from './wishes.ts';

export interface PlanRequest extends Consents {
  intent: Intent;
  names: readonly string[];
  /** Starts the servers first. False only offers that. */
  test?: boolean;
}

function takesAway(change: Change): boolean {
  return change.kind === 'remove' || (change.kind === 'switch' && !change.isOn);
}

/** The plan names the agents that it has something to say about, in the inventory's order. */
export async function planWishes(
  host: ReadHost,
  inventory: Inventory,
  all: readonly Wishes[],
  request: PlanRequest,
): Promise<ChangePlan> {
  const { changes, installs, leftOut, unreached, warnings, notes, nextSteps } = joinWishes(all);
  const steps = await planSteps(inventory, changes, request);
  const isPrepared = installs.length > 0 || request.test !== undefined;
  const preparations = isPrepared
    ? await (await import('./preparations.ts')).planPreparations(host, steps, installs, request.test)
    : [];
  const { project } = inventory.extent;
  const agents = inventory.agents.flatMap((agent) => {
    const own = changes.filter((change) => fileRefOf(change).agent === agent.id);
    if (own.length === 0 && !leftOut.some((item) => item.agent === agent.id)) return [];
    const isForUser = own.length > 0 && own.every((change) => fileRefOf(change).scope === 'user');
    const planned = planAgent(
      agent,
      isForUser ? undefined : project,
      own.length > 0 ? own.every(takesAway) : request.intent === 'remove',
    );
    return [{ ...planned, nextStep: nextSteps[agent.id] ?? planned.nextStep }];
  });
  const rank = (ids: readonly string[]): number => agents.findIndex(({ id }) => ids.includes(id));
  return {
    intent: request.intent,
    names: [...new Set(request.names)],
    project,
    agents,
    preparations,
    steps: steps.sort((a, b) => rank(a.agents) - rank(b.agents)),
    leftOut: leftOut.sort((a, b) => rank([a.agent]) - rank([b.agent])),
    unreached,
    warnings: [...inventory.ledger.problems, ...warnings],
    notes,
  };
}
