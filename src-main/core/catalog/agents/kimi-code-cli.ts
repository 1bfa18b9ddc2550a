import type { PathSpec } from '../../host/path-template.ts';
import type { AgentDefinition } from '../definition.ts';
import { HTTP_OR_TAGGED_SSE, MCP_SERVERS, projectFile, STDIO, STRICT_JSON, usualFile } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import { SHARED_SKILLS } from '../skills.ts';

// The older kimi-cli has the same command, and keeps its files in ~/.kimi.
const inOlderHome = (path: string): PathSpec => ({ firstOf: [`$KIMI_SHARE_DIR/${path}`, `~/.kimi/${path}`] });
const OLDER_STATE = ['sessions', 'credentials'].map(inOlderHome);

export const kimiCodeCli: AgentDefinition = {
  id: 'kimi-code-cli',
  name: 'Kimi Code CLI',
  sources: [
    'MoonshotAI/kimi-code: docs/en/customization/mcp.md, and the code of 2.1.0',
    'Other tools’ rules, for its state and the older kimi-cli',
  ],
  home: { firstOf: ['$KIMI_CODE_HOME', '~/.kimi-code'] },
  commands: [{ name: 'kimi', version: { args: ['--version'], sample: '2.1.0' } }],
  state: ['{home}/sessions', '{home}/credentials', ...OLDER_STATE],
  login: { files: [{ path: '{home}/credentials/kimi-code.json' }], variables: ['KIMI_MODEL_API_KEY'] },
  skills: SHARED_SKILLS,
  mcp: {
    file: {
      format: 'json',
      accepts: STRICT_JSON,
      container: MCP_SERVERS,
      forms: [STDIO, ...HTTP_OR_TAGGED_SSE.map((form) => ({ ...form, bearerByName: 'bearerTokenEnvVar' }))],
      disabled: ['enabled', false],
    },
    user: {
      files: [
        usualFile('{home}/mcp.json'),
        {
          path: inOlderHome('mcp.json'),
          when: OLDER_STATE,
          also: true,
          why: 'The older kimi-cli reads this file.',
          file: { forms: [STDIO, ...HTTP_OR_TAGGED_SSE], ignoresLimits: true },
        },
      ],
      reload: 'Restart Kimi Code.',
    },
    project: {
      files: [projectFile('{project}/.kimi-code/mcp.json')],
      trustGate: true,
      reload: 'Start Kimi Code in this project and trust the folder.',
    },
    launch: FROM_TERMINAL,
    // These are Kimi Code's keys. The older kimi-cli is not known to read them.
    startLimit: { seconds: 30, key: 'startupTimeoutMs', unit: 'ms' },
    limitKeys: { folder: 'cwd', blockedTools: ['disabledTools'], allowedTools: ['enabledTools'] },
  },
};
