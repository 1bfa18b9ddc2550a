import { type Applied, applyPlan } from '../applying/apply.ts';
import type { Host } from '../host/host.ts';
import { type AddOptions, planAdd, planRemove } from '../planning/plan.ts';
import type { ServerInput } from '../servers/server.ts';

export interface EnsureOptions extends AddOptions {
  /** `present` by default. */
  desired?: 'present' | 'absent';
}

/** Plans and applies in one call, for flows with nobody to ask. */
export async function ensure(host: Host, server: ServerInput, options: EnsureOptions): Promise<Applied> {
  const plan = await (options.desired === 'absent' ? planRemove : planAdd)(host, server, options);
  return applyPlan(host, plan, { onStale: 'replan' });
}
