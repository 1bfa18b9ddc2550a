// Takes entries out of a plan that was confirmed, as when its test shows that their agent would lose them.
import type { EntryRef } from '../inventory/entry-ref.ts';
import type { Problem } from '../problem.ts';
import { type Plan, privateDataOf, type Step, withPrivateData } from './step.ts';

export interface Withheld {
  ref: EntryRef;
  problem: Problem;
}

async function stepWithout(step: Step, withheld: readonly Withheld[]): Promise<Step> {
  const { without, moves, isSourceUnchanged } = privateDataOf(step);
  const rest = step.state === 'ready' ? await without?.(withheld.map(({ ref }) => ref)) : undefined;
  const own = withheld.filter(({ ref }) => rest?.dropped.includes(ref));
  const [first, ...others] = own.map(({ problem }) => ({ ...problem, path: step.path }));
  if (!rest || !first) return step;
  if (!rest.step) return { ...step, state: 'refused', problem: first, heldBack: [...step.heldBack, ...others] };
  const smaller = { ...rest.step, heldBack: [...rest.step.heldBack, first, ...others] };
  const kept = moves?.filter(({ name }) => !own.some(({ ref }) => ref.name === name));
  return withPrivateData(smaller, { ...privateDataOf(rest.step), moves: kept, isSourceUnchanged });
}

/** What goes with an entry, such as the rules for its tools, is left out too. The other servers of its file stay. */
export async function withhold(plan: Plan, withheld: readonly Withheld[]): Promise<Plan> {
  const steps = await Promise.all(plan.steps.map((step) => stepWithout(step, withheld)));
  return { ...plan, steps, files: steps };
}
