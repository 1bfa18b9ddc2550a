// A home in which several agents have the same servers, and what the built command line says of their tools.
import { stringify } from 'smol-toml';
import { CLI, type Sandbox } from '../support/sandbox.ts';
import { runSealed } from './sealed.ts';
import type { ToolAgent } from './tools-sent.ts';

export type Launch = { command: string; args: string[]; env?: Record<string, string> } | { url: string };

/** Dozens of servers start at once, on a machine that runs other tests too. */
const PATIENCE_SECONDS = 100;

export function writeServers(box: Sandbox, servers: Record<string, Launch>): void {
  const each = (entryOf: (launch: Launch) => object) =>
    Object.fromEntries(Object.entries(servers).map(([name, launch]) => [name, entryOf(launch)]));
  const typed = each((launch) => ({ type: 'url' in launch ? 'http' : 'stdio', ...launch }));
  const mcp = each((launch) => ({
    ...('url' in launch
      ? { type: 'remote', ...launch }
      : { type: 'local', command: [launch.command, ...launch.args], environment: launch.env }),
    timeout: PATIENCE_SECONDS * 1000,
  }));
  box.write('.claude.json', JSON.stringify({ mcpServers: typed }));
  box.write(
    '.codex/config.toml',
    stringify({ mcp_servers: each((launch) => ({ ...launch, startup_timeout_sec: PATIENCE_SECONDS })) }),
  );
  box.write(
    '.gemini/settings.json',
    JSON.stringify({ mcpServers: each((launch) => ('url' in launch ? { httpUrl: launch.url } : launch)) }),
  );
  box.write('.config/opencode/opencode.json', JSON.stringify({ mcp }));
}

/** The report of `doctor --start-servers`. */
export async function runDoctor(box: Sandbox, beside: string[] = []) {
  const command = [...beside, process.execPath, CLI, 'doctor', '--start-servers', '--output', 'json'];
  const { stdout, stderr } = await runSealed(command, { env: box.env, cwd: box.home, timeoutMs: 200_000 });
  if (stdout === '') throw new Error(stderr);
  return JSON.parse(stdout);
}

/** The tools that the report says an agent's model gets, as `{ server, name, description }` with the name as sent. */
export function toolsPromised(report, agent: string) {
  return report.tests
    .filter((test) => test.agent === agent)
    .flatMap(({ name: server, tool_list = [] }) =>
      tool_list
        .filter(({ fate }) => fate === 'sent')
        .map(({ sent_as, description }) => ({ server, name: sent_as, description })),
    );
}

/** Whether a name in an agent's request is a server's tool, and not one of its own. */
export const isFromServer: Record<ToolAgent, (name: string) => boolean> = {
  'claude-code': (name) => name.startsWith('mcp__'),
  codex: (name) => name.startsWith('mcp__'),
  'gemini-cli': (name) => name.startsWith('mcp_'),
  opencode: (name) => name.includes('_') && !name.includes('_mcp_resource'),
};
