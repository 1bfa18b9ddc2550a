import { valueAt } from '../../formats/data.ts';
import type { AgentDefinition, LoginMethod } from '../definition.ts';
import { EVERY_FIELD, MCP_SERVERS, remote, STDIO, VARIABLE_WITH_DEFAULT } from '../forms.ts';
import { has, jsonIn } from '../logins.ts';

const STATE_FILE = { firstOf: ['$CLAUDE_CONFIG_DIR/.claude.json', '~/.claude.json'] };

const METHODS = new Map<unknown, LoginMethod>([
  ['claude.ai', 'account'],
  ['oauth_token', 'account'],
  ['api_key', 'api-key'],
  ['api_key_helper', 'api-key'],
  ['third_party', 'cloud-provider'],
]);

export const claudeCode: AgentDefinition = {
  id: 'claude-code',
  name: 'Claude Code',
  sources: ['Claude Code 2.1.358, run on Linux', 'Users’ reports on macOS and Windows'],
  home: { firstOf: ['$CLAUDE_CONFIG_DIR', '~/.claude'] },
  commands: [
    {
      name: 'claude',
      version: { args: ['--version'], sample: '2.1.358 (Claude Code)' },
      // That one is Claude Desktop's alias, and running it opens the app.
      except: /\\WindowsApps\\/i,
    },
  ],
  commandFolders: ['~/.claude/local'],
  extensions: ['anthropic.claude-code'],
  state: ['{home}/projects', '{home}/.credentials.json'],
  login: {
    files: [
      {
        path: '{home}/.credentials.json',
        reader: {
          // The file also holds servers' own tokens, which are no login.
          read: (data) => (has(data, 'claudeAiOauth') ? 'account' : undefined),
          sample: { claudeAiOauth: { accessToken: 'made-up' } },
        },
      },
      {
        // On macOS the token is in the keychain, and this is all that shows of it.
        path: { darwin: STATE_FILE },
        reader: {
          read: (data) => (has(data, 'oauthAccount') ? 'account' : undefined),
          sample: { oauthAccount: { emailAddress: 'made-up@example.com' } },
        },
        incidental: true,
      },
    ],
    variables: ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_USE_BEDROCK'],
    variablesWin: true,
    status: {
      command: 'claude',
      args: ['auth', 'status', '--json'],
      sideEffects: ['Creates ~/.claude.json and ~/.claude/backups.', 'Reads the keychain and logs an analytics event.'],
      read({ stdout }) {
        const answer = jsonIn(stdout);
        const loggedIn = valueAt(answer, ['loggedIn']);
        if (loggedIn === true) return METHODS.get(valueAt(answer, ['authMethod'])) ?? 'other';
        return loggedIn === false ? 'logged-out' : undefined;
      },
      sample: { exitCode: 0, stdout: '{"loggedIn":true,"authMethod":"claude.ai","email":"made-up"}', stderr: '' },
    },
  },
  mcp: {
    file: {
      format: 'json',
      container: MCP_SERVERS,
      forms: [STDIO, remote('http', 'http', 'streamable-http'), remote('sse', 'sse')],
      lockFolder: true,
    },
    afterRemoval: 'Start a new Claude Code session.',
    user: {
      files: [
        { path: '{home}/.config.json', when: 'exists', why: 'While this older file exists, it is read instead.' },
        { path: STATE_FILE, why: 'Its usual settings file.' },
        { path: '~/.claude.json', when: 'never', why: 'CLAUDE_CONFIG_DIR moves this file.' },
        { path: '{home}/settings.json', when: 'never', why: 'Servers in settings.json are ignored.' },
      ],
      reload: 'Start a new Claude Code session, in a folder that you trust.',
    },
    project: {
      files: [{ path: '{project}/.mcp.json', why: 'The project’s shared file.', file: { lockFolder: false } }],
      trustGate: true,
      reload: 'Start Claude Code in this project and approve the server once.',
    },
    variables: { fields: EVERY_FIELD, patterns: [VARIABLE_WITH_DEFAULT], reference: '${NAME}' },
    environment: 'terminal',
    needsCmdWrapper: true,
    names: { pattern: /^(?!workspace$)[\w-]+$/, rule: 'letters, digits, - and _, and not “workspace”' },
    projectsKey: 'projects',
    disabledList: {
      path: STATE_FILE,
      format: 'json',
      key: 'projects',
      names: (data, project) => project && valueAt(data, ['projects', project, 'disabledMcpServers']),
      edit: { at: ['disabledMcpServers'], accepts: { comments: false } },
    },
    startLimit: { seconds: 30 },
  },
};
