// Removing everything, which ends each sequence.
import { expect } from 'vitest';
import { applyPlan, isComplete } from '../../../src-main/core/operations/apply.ts';
import { forgetHistory } from '../../../src-main/core/operations/forget.ts';
import { planLeave, removeLeftovers } from '../../../src-main/core/operations/leave.ts';
import { orThrow } from '../../../src-main/core/problem.ts';

export async function removeEverything(host, options = {}) {
  const plan = await planLeave(host, options);
  const applied = await applyPlan(host, plan);
  const problems = [...applied.unreached, ...applied.results.flatMap(({ problem }) => problem ?? [])];
  expect(isComplete(applied), JSON.stringify(problems)).toBe(true);
  expect(await removeLeftovers(host, plan)).toEqual({});
  return { plan, ...orThrow(await forgetHistory(host)) };
}
