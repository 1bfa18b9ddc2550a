// The library's short forms, for one server at a time.
import type { Host, ReadHost } from '../host/host.ts';
import type { Plan } from '../planning/step.ts';
import type { ServerInput } from '../servers/server.ts';
import { type Applied, applyPlan } from './apply.ts';
import { planTasks, type TaskOptions } from './tasks.ts';

export interface PlanOptions extends TaskOptions {
  /** Ids or aliases. These agents are used whether or not they are installed. */
  agents: readonly string[];
}

export interface AddOptions extends PlanOptions {
  /** Writes the command so that it also starts from the desktop. Off by default. */
  resolveCommand?: boolean;
  /** How long the server needs to start, for agents whose entries can say so. */
  startSeconds?: number;
}

export interface EnsureOptions extends AddOptions {
  /** `present` by default. */
  desired?: 'present' | 'absent';
}

/** Throws a `UsageError` for an invalid server or an unknown agent. Every other failure is in the plan. */
export function planAdd(host: ReadHost, server: ServerInput, options: AddOptions): Promise<Plan> {
  const { agents, resolveCommand, startSeconds } = options;
  return planTasks(host, [{ kind: 'add', servers: [{ server, startSeconds }], agents, resolveCommand }], options);
}

/** Given only a name, an entry is ours when the ledger says so. Given the server, also when it matches. */
export function planRemove(host: ReadHost, target: string | ServerInput, options: PlanOptions): Promise<Plan> {
  const which = typeof target === 'string' ? { name: target } : { name: target.name, server: target };
  return planTasks(host, [{ kind: 'remove', ...which, agents: options.agents }], options);
}

/** Plans and applies in one call, for a program that has no user to ask. */
export async function ensure(host: Host, server: ServerInput, options: EnsureOptions): Promise<Applied> {
  const plan = await (options.desired === 'absent' ? planRemove : planAdd)(host, server, options);
  return applyPlan(host, plan, { onStale: 'replan', definitions: options.definitions });
}
