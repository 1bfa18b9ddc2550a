// The tools that a real agent sends to its model. It runs sealed against a mock API, and no settings file is changed.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Sandbox } from '../support/sandbox.ts';
import { installClient } from './install.ts';
import { runSealed } from './sealed.ts';

const MODEL_API = fileURLToPath(new URL('model-api.mjs', import.meta.url));
const PORT = 47_801;
const API = `http://127.0.0.1:${PORT}`;

export const TOOL_AGENTS = ['claude-code', 'codex', 'gemini-cli', 'opencode'] as const;
export type ToolAgent = (typeof TOOL_AGENTS)[number];

const GEMINI_SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
};

/** Each waits for all its servers, and sends every definition at once. */
const SESSIONS: Record<ToolAgent, { command: string[]; env?: Record<string, string> }> = {
  'claude-code': {
    command: ['claude', '-p', 'hi'],
    env: {
      ANTHROPIC_BASE_URL: API,
      ANTHROPIC_API_KEY: 'made-up',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      MCP_CONNECTION_NONBLOCKING: 'false',
      MCP_TIMEOUT: '120000',
      MCP_CONNECT_TIMEOUT_MS: '120000',
      CLAUDE_CODE_MCP_STARTUP_WAIT_MS: '120000',
      ENABLE_TOOL_SEARCH: 'false',
    },
  },
  codex: {
    command: [
      ...['codex', 'exec', '--skip-git-repo-check', '--model', 'made-up'],
      ...['-c', 'model_provider="mock"', '-c', 'mcp_optional_startup_grace_ms=0'],
      ...['-c', `model_providers.mock={name="mock",base_url="${API}/v1",wire_api="responses"}`, 'hi'],
    ],
  },
  'gemini-cli': {
    command: ['gemini', '--model', 'gemini-2.5-pro', '--approval-mode', 'yolo', '-p', 'hi'],
    env: {
      GEMINI_API_KEY: 'made-up',
      GOOGLE_GEMINI_BASE_URL: API,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_CLI_NO_RELAUNCH: 'true',
    },
  },
  opencode: {
    command: ['opencode', 'run', 'hi'],
    env: {
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: 'mock/made-up',
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${API}/v1`, apiKey: 'made-up' },
            models: { 'made-up': {} },
          },
        },
      }),
    },
  },
};

export interface SessionOptions {
  /** The agent's folder. By default one outside the home, with only the settings that choose Gemini CLI's login. */
  cwd?: string;
  env?: Record<string, string>;
  /** A command that runs the rest of its arguments, with a server listening beside them on the sealed loopback. */
  beside?: string[];
}

export async function definitionsSent(
  box: Sandbox,
  agent: ToolAgent,
  options: SessionOptions = {},
): Promise<{ name: string; description?: string }[]> {
  const folder = path.join(box.root, 'session');
  box.write(path.join(folder, '.gemini/settings.json'), JSON.stringify(GEMINI_SETTINGS));
  const { cwd = folder, beside = [] } = options;
  const session = SESSIONS[agent];
  const env = {
    ...box.env,
    PATH: [...(await installClient(agent)), '/usr/bin', '/bin'].join(':'),
    TMPDIR: box.write(path.join(box.root, 'tmp'), null),
    LANG: 'C.UTF-8',
    ...session.env,
    ...options.env,
  };
  const command = [...beside, process.execPath, MODEL_API, String(PORT), ...session.command];
  const { code, stdout, stderr } = await runSealed(command, { env, cwd, timeoutMs: 180_000 });
  if (code !== 0) throw new Error(`${agent} sent no tools to its model:\n${stderr.slice(-2000)}`);
  return JSON.parse(stdout);
}

/**
 * The names in the agent's request, its own tools included. A server's tool is `mcp__S__T` in Claude Code and Codex,
 * `mcp_S_T` in Gemini CLI and `S_T` in OpenCode.
 */
export async function toolsSent(box: Sandbox, agent: ToolAgent, options: SessionOptions = {}): Promise<string[]> {
  return (await definitionsSent(box, agent, options)).map(({ name }) => name);
}
