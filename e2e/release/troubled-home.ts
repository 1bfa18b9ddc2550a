import { ROOT, type Sandbox } from '../support/sandbox.ts';

/** A signed-in agent, a working and a failing server and a broken file, so that optional fields appear in answers. */
export function fillTroubledHome(box: Sandbox): void {
  // Scripts on PATH keep the checkout's path out of what is reported.
  const server = `exec '${process.execPath}' '${ROOT}/e2e/servers/stdio.mjs'`;
  box.command('notes-mcp', `${server} noisy`);
  box.command('tasks-mcp', `${server} crash 'No database'`);
  box.command('codex', 'echo codex-cli 0.177.3');
  box.write('.codex/auth.json', '{"tokens": {"access_token": "made-up"}}');
  const notes = { command: box.at('bin/notes-mcp'), env: { NOTES_KEY: 'made-up-key' } };
  box.write('.cursor/mcp.json', JSON.stringify({ mcpServers: { notes, tasks: { command: box.at('bin/tasks-mcp') } } }));
  box.write('.gemini/settings.json', '{"mcpServers": {} "theme": "dark"}');
  box.write('shop/.codex/config.toml', '[mcp_servers.docs]\nurl = "https://example.com/mcp"\nenabled = false\n');
}
