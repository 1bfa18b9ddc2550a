// A home with a keyring, and a way to see what each agent's entry would hand to its server.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { onTestFinished } from 'vitest';
import { run } from '../support/commands.ts';
import { filesWith, startKeyring } from '../support/keyring.ts';
import { ROOT } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';

export const KEY = 'ntn_4f9Qx71LmadeUpKey0001';
export const NEW_KEY = 'ntn_8c2Rz55PmadeUpKey0002';
export const SERVER = path.join(ROOT, 'e2e/servers/stdio.mjs');
export const FILES = { claude: '.claude.json', codex: '.codex/config.toml', cursor: '.cursor/mcp.json' };
export const THREE = ['--agent', 'claude-code', '--agent', 'codex', '--agent', 'cursor'];

export async function computer(files = {}) {
  const box = sandbox(files);
  const keyring = await startKeyring(box);
  onTestFinished(keyring.stop);
  // Prints its key and its arguments.
  const show = box.command('show', 'printf "%s|%s" "$NOTES_KEY" "$*"');
  function entry(file: string, name = 'notes') {
    const text = box.read(file);
    return file.endsWith('.toml') ? parseToml(text).mcp_servers[name] : parseJsonc(text).mcpServers[name];
  }
  return {
    ...box,
    keyring,
    show,
    entry,
    /** What the server gets, when the entry is started as it is written. */
    started(file: string, name = 'notes') {
      const { command, args = [], env } = entry(file, name);
      return execFileSync(command, args, { env: { ...box.env, ...env }, encoding: 'utf8' });
    },
    holding: (key = KEY) => filesWith(box.home, key).sort(),
    addNotes: (...more: string[]) =>
      run(box, ['add', 'notes', ...THREE, '--yes', '--env', `NOTES_KEY=${KEY}`, ...more, '--', show]),
    json: async (line: string) => JSON.parse(await run(box, `${line} --output json`)),
    findings: async () =>
      JSON.parse((await box.cli(['doctor', '--no-version-probe', '--output', 'json'])).stdout).findings,
  };
}
