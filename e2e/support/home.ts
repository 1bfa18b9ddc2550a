// Where things are in a sandbox's home, and what is there now.
import fs from 'node:fs';
import path from 'node:path';
import type { Sandbox } from './sandbox.ts';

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

/** Everything under the home but the sandbox's own `bin`. */
export const everythingIn = (box: Sandbox) =>
  (fs.readdirSync(box.home, { recursive: true }) as string[]).filter((name) => name !== 'bin').sort();

export const leftoversIn = (box: Sandbox) =>
  everythingIn(box).filter((name) => /\.(lock|tmp|pending)$/.test(path.basename(name)));

/** Every file's text and every folder under the home, but for Patchbay's own and the desktop's cache. */
export function homeOf(box: Sandbox): Record<string, string | null> {
  const names = everythingIn(box).filter((name) => !/^\.cache\b|^\.local($|\/state($|\/patchbay))/.test(name));
  return Object.fromEntries(names.map((name) => [name, fs.statSync(box.at(name)).isFile() ? box.read(name) : null]));
}

export function filesHolding(box: Sandbox, text: string): string[] {
  return everythingIn(box).filter((name) => fs.statSync(box.at(name)).isFile() && box.read(name).includes(text));
}
