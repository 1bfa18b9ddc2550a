import { valueAt } from '../../formats/data.ts';
import type { AgentDefinition } from '../definition.ts';
import { MCP_SERVERS, managedFile, projectFile, remote, STDIO, usualFile } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import { OAUTH_TOKENS } from '../logins.ts';
import { excludedInProject, QWEN_POLICY, QWEN_SYSTEM } from '../policies/gemini-family.ts';
import { GEMINI_CLIENT } from '../sign-in.ts';
import { ownSkills } from '../skills.ts';
import { BARE_VARIABLE, BRACED_VARIABLE, EVERY_FIELD } from '../variables.ts';

export const qwenCode: AgentDefinition = {
  id: 'qwen-code',
  name: 'Qwen Code',
  sources: ['Qwen Code 0.24.4, run on Linux, and its bundled docs and code'],
  home: { firstOf: ['$QWEN_HOME', '~/.qwen'] },
  commands: [{ name: 'qwen', version: { args: ['--version'], sample: '0.24.4' } }],
  state: [
    { firstOf: ['$QWEN_RUNTIME_DIR/projects', '{home}/projects'] },
    '{home}/installation_id',
    '{home}/oauth_creds.json',
  ],
  process: { path: /@qwen-code[\\/]qwen-code[\\/]/ },
  login: {
    files: [{ path: '{home}/oauth_creds.json', reader: OAUTH_TOKENS }],
    variables: ['DASHSCOPE_API_KEY', 'BAILIAN_CODING_PLAN_API_KEY', 'OPENAI_API_KEY'],
  },
  plugins: ['{home}/extensions'],
  skills: ownSkills('.qwen'),
  projects: [{ path: '{home}/trustedFolders.json', at: [] }],
  mcp: {
    file: {
      format: 'json',
      accepts: { comments: true, trailingCommas: false },
      container: MCP_SERVERS,
      // Unlike in Gemini CLI, "url" means SSE whatever the type says.
      forms: [STDIO, { ...remote('http'), url: 'httpUrl' }, remote('sse')],
      otherValueMaps: ['oauth'],
    },
    user: {
      files: [usualFile('{home}/settings.json'), managedFile(QWEN_SYSTEM, 'wins')],
      reload: 'Restart Qwen Code.',
    },
    project: {
      files: [projectFile('{project}/.qwen/settings.json')],
      trustGate: true,
      reload: 'Start Qwen Code in this project and approve the server once.',
    },
    variables: { fields: EVERY_FIELD, patterns: [BRACED_VARIABLE, BARE_VARIABLE], reference: '${NAME}' },
    signIn: { step: 'Open Qwen Code, type /mcp, and choose {name} to sign in.', client: GEMINI_CLIENT },
    launch: FROM_TERMINAL,
    gates: QWEN_POLICY,
    projectDisabledList: excludedInProject('.qwen'),
    disabledList: {
      path: '{home}/settings.json',
      format: 'json',
      key: 'mcp',
      names: (data) => valueAt(data, ['mcp', 'excluded']),
      edit: { at: ['mcp', 'excluded'], accepts: { comments: true } },
    },
    // Unlike in Gemini CLI, `timeout` cannot extend the start. A remote server gets 5 seconds, and none over 300.
    startLimit: { seconds: 30, key: 'discoveryTimeoutMs', unit: 'ms' },
    limitKeys: { folder: 'cwd', blockedTools: ['excludeTools'], allowedTools: ['includeTools'], emptyAllowsNone: true },
  },
};
