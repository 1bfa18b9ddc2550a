// Short ways to plan and apply in a sandbox.
import fs from 'node:fs';
import path from 'node:path';
import { applyPlan, planAdd, planRemove, planUndo } from '../../src-main/core/compat/plans.ts';
import { orThrow } from '../../src-main/core/problem.ts';
import type { Sandbox } from './sandbox.ts';

export const ACME = { name: 'acme', command: '/opt/acme/bin/acme-mcp', args: ['serve'], env: { MODE: 'write' } };

/** Each agent's file under a Linux home. */
export const FILES = {
  'claude-code': '.claude.json',
  'claude-desktop': '.config/Claude/claude_desktop_config.json',
  cline: '.cline/data/settings/cline_mcp_settings.json',
  codex: '.codex/config.toml',
  continue: '.continue/config.yaml',
  cursor: '.cursor/mcp.json',
  'gemini-cli': '.gemini/settings.json',
  opencode: '.config/opencode/opencode.jsonc',
  vscode: '.config/Code/User/mcp.json',
  zed: '.config/zed/settings.json',
};
export const HISTORY = '.local/state/patchbay/changes';
export const HISTORY_V1 = '.local/state/patchbay/history';
export const LEDGER = '.local/state/patchbay/ledger';

/** The paths above hold on any POSIX system, once the host says that it is Linux. */
export const hostOf = (box: Sandbox) => ({ ...box.host(), platform: 'linux' as const });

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

/** Everything under the home but the sandbox's own `bin`. */
export const everythingIn = (box: Sandbox) =>
  (fs.readdirSync(box.home, { recursive: true }) as string[]).filter((name) => name !== 'bin').sort();

export const leftoversIn = (box: Sandbox) =>
  everythingIn(box).filter((name) => /\.(lock|tmp|pending)$/.test(path.basename(name)));

export function backdate(file: string, seconds: number) {
  const time = new Date(Date.now() - seconds * 1000);
  fs.utimesSync(file, time, time);
}

export function isSubsequence(short: string, long: string) {
  let at = 0;
  for (const character of long.split('')) if (character === short[at]) at++;
  return at === short.length;
}
