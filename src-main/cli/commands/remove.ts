import { listAgents } from '../../core/catalog/catalog.ts';
import { withoutUnaffected } from '../../core/planning/change.ts';
import { planRemove } from '../../core/planning/plan.ts';
import { confirmAndApply, type WriteFlags } from '../confirm-plan.ts';
import { checkProjectExists } from '../targets.ts';
import { type Context, plain, print } from '../terminal.ts';

export interface RemoveFlags extends WriteFlags {
  agent: string[];
  project?: string;
  force?: boolean;
  followSymlinks?: boolean;
}

export async function remove(context: Context, name: string, flags: RemoveFlags): Promise<number> {
  await checkProjectExists(context, flags.project);
  const isEverywhere = flags.agent.length === 0;
  const whole = await planRemove(context.host, name, {
    agents: isEverywhere ? listAgents().map(({ id }) => id) : flags.agent,
    project: flags.project,
    replace: flags.force,
    followLinks: flags.followSymlinks,
  });
  const plan = isEverywhere ? withoutUnaffected(whole) : whole;
  if (plan.agents.length === 0 && !context.json) print(plain(context, `No agent has a server named ${name}.`));
  return confirmAndApply(context, plan, flags);
}
