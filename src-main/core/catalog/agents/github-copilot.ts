import { valueAt } from '../../formats/data.ts';
import type { AgentDefinition } from '../definition.ts';
import { alsoRead, CLAUDE_PROJECT_FILE, JSONC, MCP_SERVERS, remote, STDIO, usualFile } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import { COPILOT_LOG } from '../logs.ts';
import { COPILOT_POLICY } from '../policies/github.ts';
import { SHARED_SKILLS } from '../skills.ts';
import { BARE_VARIABLE, EVERY_FIELD, VARIABLE_WITH_DEFAULT } from '../variables.ts';

export const githubCopilot: AgentDefinition = {
  id: 'github-copilot',
  name: 'GitHub Copilot CLI',
  sources: ['GitHub Copilot CLI 1.0.102, run on Linux, and its help and bundled schema'],
  home: { firstOf: ['$COPILOT_HOME', '~/.copilot'] },
  commands: [
    {
      name: 'copilot',
      // With --version, Copilot first unpacks over 200 MB into the user's cache.
      version: {
        args: ['--binary-version'],
        expect: /Copilot binary version|GitHub Copilot CLI/,
        sample: 'Copilot binary version: 1.0.102',
      },
      // AWS has a `copilot` too.
      shared: { realPath: /@github[\\/]copilot|copilot-cli/ },
    },
  ],
  // VS Code also reads this agent's file.
  extensions: ['github.copilot-chat'],
  state: ['{home}/session-state', '{home}/config.json'],
  process: { path: /@github[\\/]copilot/ },
  login: { variables: ['COPILOT_GITHUB_TOKEN', 'GH_TOKEN', 'GITHUB_TOKEN'], variablesWin: true },
  plugins: ['{home}/installed-plugins/*'],
  skills: { ...SHARED_SKILLS, alsoReads: ['{home}/skills', '{project}/.claude/skills', '{project}/.github/skills'] },
  projects: ['trustedFolders', 'trusted_folders'].map((key) => ({ path: '{home}/config.json', at: [key] })),
  mcp: {
    file: {
      format: 'json',
      accepts: JSONC,
      container: MCP_SERVERS,
      forms: [STDIO, remote('http', 'http'), remote('sse', 'sse')],
    },
    user: { files: [usualFile('{home}/mcp-config.json')], reload: 'Start a new Copilot session.' },
    project: {
      files: [CLAUDE_PROJECT_FILE, alsoRead('{project}/.github/mcp.json', 'Another of the project’s files.')],
      trustGate: true,
      reload: 'Start Copilot in this project and trust the folder.',
    },
    variables: { fields: EVERY_FIELD, patterns: [VARIABLE_WITH_DEFAULT, BARE_VARIABLE], reference: '${NAME}' },
    signIn: {
      step: 'Open Copilot CLI, and type: /mcp auth {name}',
      client: { id: ['oauthClientId'], scopes: ['oauthScopes'] },
    },
    launch: FROM_TERMINAL,
    gates: COPILOT_POLICY,
    log: COPILOT_LOG,
    disabledList: {
      path: '{home}/settings.json',
      format: 'json',
      key: 'disabledMcpServers',
      names: (data) => valueAt(data, ['disabledMcpServers']),
      edit: { at: ['disabledMcpServers'], accepts: JSONC },
    },
    startLimit: { seconds: 60, key: 'timeout', unit: 'ms', limitsCalls: true },
    // No `allowedTools`: Copilot's `tools` list uses "*" for all tools, so it is not a list of plain names.
    limitKeys: { folder: 'cwd', blockedTools: ['excludeTools'] },
  },
};
