// Short ways to plan and apply in a sandbox.
import fs from 'node:fs';
import { applyPlan } from '../../src-main/core/operations/apply.ts';
import { planAdd, planRemove } from '../../src-main/core/operations/one-task.ts';
import { planUndo } from '../../src-main/core/planning/undo.ts';
import { orThrow } from '../../src-main/core/problem.ts';
import type { Sandbox } from './sandbox.ts';

export const ACME = { name: 'acme', command: '/opt/acme/bin/acme-mcp', args: ['serve'], env: { MODE: 'write' } };

/** The paths in home.ts hold on any POSIX system, once the host says that it is Linux. */
export const hostOf = (box: Sandbox) => ({ ...box.engineHost(), platform: 'linux' as const });

async function applied(box: Sandbox, plan) {
  const { historyId, results } = await applyPlan(hostOf(box), plan);
  return { ...results[0], historyId, plan };
}

export const planIn = (box: Sandbox, agent: string, server = ACME, options = {}) =>
  planAdd(hostOf(box), server, { agents: [agent], ...options });

export const add = async (box: Sandbox, agent: string, server = ACME, options = {}) =>
  applied(box, await planIn(box, agent, server, options));

export const remove = async (box: Sandbox, agent: string, server: string | typeof ACME = ACME, options = {}) =>
  applied(box, await planRemove(hostOf(box), server, { agents: [agent], ...options }));

export const undo = async (box: Sandbox, options = {}) => applied(box, orThrow(await planUndo(hostOf(box), options)));

export function backdate(file: string, seconds: number) {
  const time = new Date(Date.now() - seconds * 1000);
  fs.utimesSync(file, time, time);
}

export function isSubsequence(short: string, long: string) {
  let at = 0;
  for (const character of long.split('')) if (character === short[at]) at++;
  return at === short.length;
}
