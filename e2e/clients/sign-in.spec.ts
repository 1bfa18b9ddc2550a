// The window's Sign in, judged by the real agents.
import { spawn } from 'node:child_process';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect } from '@playwright/test';
import { serveWithOAuth } from '../servers/oauth.mjs';
import { heading, pasteServer, press, row, test } from '../support/app.ts';
import { ROOT, runProcess } from '../support/sandbox.ts';
import { installClient } from './install.ts';
import { sealedCommand } from './sealed.ts';

const AGENTS = [
  { id: 'claude-code', name: 'Claude Code', command: 'claude', says: /^docs: .* Connected$/m },
  { id: 'codex', name: 'Codex CLI', command: 'codex', says: /^docs .* OAuth *$/m },
  { id: 'opencode', name: 'OpenCode', command: 'opencode', says: /✓ docs connected/ },
] as const;

test('Sign in leaves real Claude Code, Codex and OpenCode signed in', async ({ sandbox, launch }) => {
  const box = sandbox({}, { PATH: '$HOME/bin:/usr/bin:/bin', LANG: 'C.UTF-8' });
  box.env.BROWSER = box.command('xdg-open', `exec '${process.execPath}' '${ROOT}e2e/servers/browser.mjs' "$1"`);
  // The agents have a network of their own, so they and the window each find a server at the same address.
  const outside = await serveWithOAuth();
  const serving = [`${ROOT}e2e/servers/oauth.mjs`, new URL(outside.url).port, path.join(box.root, 'oauth.log')];
  const ready = ['/bin/sh', '-c', ': >"$HOME/ready"; exec /bin/sleep 900'];
  const inside = spawn(...sealedCommand([process.execPath, ...serving, '--', ...ready]), { env: box.env });
  try {
    await expect.poll(() => box.exists('ready')).toBe(true);
    for (const { id, command } of AGENTS) {
      const folders = await installClient(id);
      const sealed = `/usr/bin/nsenter --net=/proc/${inside.pid}/ns/net`;
      box.command(command, `PATH="$PATH:${folders.join(':')}" exec ${sealed} '${folders[0]}/${command}' "$@"`);
    }
    const { page } = await launch(box, ['--no-version-probe']);
    await pasteServer(page, `claude mcp add -t http docs ${outside.url}`);
    await press(page, 'Review changes');
    await press(page, 'Set it up');
    await expect(heading(page)).toHaveText('docs is saved, and needs a sign-in');
    for (const { name, command, says } of AGENTS) {
      await press(page, `Sign in: ${name}`);
      await expect(row(page, name)).toContainText(`${name} says that it is signed in.`, { timeout: 120_000 });
      const { stdout } = await runProcess(box.at(`bin/${command}`), ['mcp', 'list'], { env: box.env, cwd: box.home });
      expect(stripVTControlCharacters(stdout)).toMatch(says);
    }
    await expect(heading(page)).toHaveText('docs is set up, and you are signed in');
  } finally {
    inside.kill('SIGKILL');
    outside.close();
  }
});
