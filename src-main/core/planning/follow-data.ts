// Most plans move no server to another folder, so the code that moves data is loaded only when needed.
import { sameData } from '../formats/data.ts';
import { installIdsInData } from '../host/data-folder.ts';
import type { ReadHost } from '../host/host.ts';
import { rememberingHost } from '../host/remembering-host.ts';
import type { InventoryOptions } from '../inventory/inventory.ts';
import type { InstallStep } from '../runtimes/install-job.ts';
import type { EntryEdit } from '../store/entry-edit.ts';
import { textsIn } from '../store/owned-entry.ts';
import { type Plan, privateDataOf } from './step.ts';

/** Whether the edit may change which install or runner's package an entry starts. */
function mayMoveData({ before: { value: old }, after: { value: fresh } }: EntryEdit): boolean {
  if (old === undefined || fresh === undefined) return installIdsInData(old ?? fresh).length > 0;
  return !sameData(old, fresh) && textsIn(fresh).some(({ text }) => /npx|uvx|installed/i.test(text));
}

/** Adds data moves to the plan. `coming` lists the installs that the plan will make. */
export async function followData(
  host: ReadHost,
  plan: Plan,
  coming: readonly InstallStep[],
  options: InventoryOptions,
): Promise<Plan> {
  const edits = plan.steps.flatMap((step) => privateDataOf(step).write?.edits.filter(mayMoveData) ?? []);
  if (edits.length === 0) return plan;
  // Each server's data is looked for in the same few caches, once for each agent.
  return (await import('./data-moves.ts')).withDataMoves(rememberingHost(host), plan, edits, coming, options);
}
