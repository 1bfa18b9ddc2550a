import type { AgentDefinition } from '../definition.ts';
import { JSONC, remote, STDIO, usualFile } from '../forms.ts';
import { EVERY_FIELD } from '../variables.ts';

const STATE = ['agents/*/sessions', 'agents/*/agent/openclaw-agent.sqlite'];
const OLDER_HOMES = ['~/.clawdbot', '~/.moltbot'];

export const openclaw: AgentDefinition = {
  id: 'openclaw',
  name: 'OpenClaw',
  sources: [
    'docs.openclaw.ai, on MCP and configuration',
    'The code of OpenClaw 2026.9.6, for variables',
    'openclaw/openclaw: src/agents/mcp-transport-config.ts',
  ],
  home: { firstOf: ['$OPENCLAW_STATE_DIR', '$OPENCLAW_HOME/.openclaw', '~/.openclaw'] },
  commands: [{ name: 'openclaw', version: { args: ['--version'], sample: 'OpenClaw 2026.9.5 (ec9c1a1)' } }],
  state: ['{home}', ...OLDER_HOMES].flatMap((home) => STATE.map((path) => `${home}/${path}`)),
  login: { files: [{ path: '{home}/agents/*/agent/auth-profiles.json' }] },
  skills: { user: '{home}/skills' },
  mcp: {
    file: {
      format: 'json',
      accepts: JSONC,
      json5: true,
      container: { at: ['mcp', 'servers'] },
      forms: [
        STDIO,
        { ...remote('http'), tag: { key: 'transport', value: 'streamable-http' } },
        { ...remote('sse'), tag: { key: 'transport', value: 'sse', also: [undefined] } },
      ],
      disabled: ['enabled', false],
    },
    user: {
      files: [usualFile({ firstOf: ['$OPENCLAW_CONFIG_PATH', '{home}/openclaw.json'] })],
      reload: 'Restart the OpenClaw gateway.',
    },
    variables: {
      fields: EVERY_FIELD,
      patterns: [/\$\{([A-Z_][A-Z\d_]*)\}/],
      reference: '${NAME}',
      escape: {
        write: (literal) => literal.replace(/\$\{[A-Z_][A-Z\d_]*\}/g, '$$$&'),
        sequence: /\$(\$\{[A-Z_][A-Z\d_]*\})/,
      },
    },
    startLimit: { seconds: 30, key: 'connectionTimeoutMs', unit: 'ms' },
    limitKeys: { folder: 'cwd' },
  },
};
