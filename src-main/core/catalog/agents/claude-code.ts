import { valueAt } from '../../formats/data.ts';
import { jsonIn } from '../../formats/json-in-text.ts';
import { under } from '../../host/path-template.ts';
import { CLAUDE_CODE_PLUGINS } from '../claude-plugins.ts';
import type { AgentDefinition, LoginMethod } from '../definition.ts';
import { MCP_SERVERS, managedFile, projectFile, remote, STDIO, STRICT_JSON, TEXT_FIELDS, usualFile } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import { accountReader } from '../logins.ts';
import { CLAUDE_CODE_LOG } from '../logs.ts';
import type { FileRule } from '../mcp-facts.ts';
import { CLAUDE_CODE_POLICY, MANAGED_FOLDER, MANAGED_SETTINGS, STATE_FILE } from '../policies/claude-code.ts';
import { CLAUDE_CODE_SIGN_IN } from '../sign-in.ts';
import { ownSkills } from '../skills.ts';
import { CLAUDE_CODE_TOOLS } from '../tool-facts.ts';
import { EVERY_FIELD, VARIABLE_WITH_DEFAULT } from '../variables.ts';

const NOT_IN_SETTINGS = 'Servers in its settings files are ignored.';

function unread(why: string, ...paths: string[]): FileRule[] {
  return paths.map((path) => ({ path, when: 'never', why }));
}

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
  sources: ['Claude Code 2.1.358, run on Linux and under Wine', 'Users’ reports on macOS and Windows'],
  home: { firstOf: ['$CLAUDE_CONFIG_DIR', '~/.claude'] },
  commands: [
    {
      name: 'claude',
      version: { args: ['--version'], sample: '2.1.358 (Claude Code)' },
      // The `claude` in WindowsApps is Claude Desktop's alias, and running it opens the app.
      except: /\\WindowsApps\\/i,
    },
  ],
  commandFolders: ['~/.claude/local'],
  extensions: ['anthropic.claude-code'],
  state: ['{home}/projects', '{home}/.credentials.json'],
  process: {
    path: /@anthropic-ai[\\/]claude-code[\\/]|[\\/]claude[\\/]versions[\\/]/,
    except: /WindowsApps|AnthropicClaude/i,
  },
  login: {
    files: [
      // The file also holds MCP servers' tokens, which are not a login.
      { path: '{home}/.credentials.json', reader: accountReader({ claudeAiOauth: { accessToken: 'made-up' } }) },
      // On macOS the token is in the keychain, and this file is the only sign of it.
      {
        path: { darwin: STATE_FILE },
        reader: accountReader({ oauthAccount: { emailAddress: 'made-up@example.com' } }),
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
  plugins: ['{home}/plugins/cache/*'],
  skills: ownSkills('.claude'),
  projects: [{ path: STATE_FILE, at: ['projects'] }],
  mcp: {
    file: {
      format: 'json',
      accepts: STRICT_JSON,
      container: MCP_SERVERS,
      forms: [
        STDIO,
        { ...remote('http', 'http', 'streamable-http'), headersHelper: 'headersHelper' },
        { ...remote('sse', 'sse'), headersHelper: 'headersHelper' },
      ],
      rules: { textOnly: TEXT_FIELDS },
      lockFolder: true,
      takesInvalidUtf8: true,
    },
    backups: ['{home}/backups/.claude.json.*', '{home}/.claude.json.backup*', '~/.claude.json.backup*'],
    afterRemoval: 'Start a new Claude Code session.',
    user: {
      files: [
        { path: '{home}/.config.json', when: 'exists', why: 'While this older file exists, it is read instead.' },
        usualFile(STATE_FILE, { isVital: true }),
        { path: '~/.claude.json', when: 'never', isReadElsewhere: true, why: 'CLAUDE_CONFIG_DIR moves this file.' },
        ...unread(NOT_IN_SETTINGS, '{home}/settings.json', '{home}/settings.local.json'),
        ...unread('Its servers belong in ~/.claude.json.', '{home}/.mcp.json', '{home}/mcp.json'),
        managedFile(under(MANAGED_FOLDER, 'managed-mcp.json'), 'wins'),
        managedFile(under(MANAGED_FOLDER, 'managed-settings.json'), 'wins', {
          container: { at: ['managedMcpServers'] },
          isVital: true,
        }),
      ],
      reload: 'Start a new Claude Code session, in a folder that you trust.',
    },
    project: {
      files: [
        projectFile('{project}/.mcp.json', { lockFolder: false }),
        ...unread(NOT_IN_SETTINGS, '{project}/.claude/settings.json', '{project}/.claude/settings.local.json'),
        ...unread(
          'A project’s servers belong in .mcp.json, at its top.',
          '{project}/.claude/.mcp.json',
          '{project}/.claude/mcp.json',
        ),
      ],
      trustGate: true,
      reload: 'Start Claude Code in this project and approve the server once.',
    },
    variables: { fields: EVERY_FIELD, patterns: [VARIABLE_WITH_DEFAULT], reference: '${NAME}' },
    signIn: CLAUDE_CODE_SIGN_IN,
    tools: CLAUDE_CODE_TOOLS,
    launch: { ...FROM_TERMINAL, ignoresFolder: true, usesSdk: true },
    gates: CLAUDE_CODE_POLICY,
    log: CLAUDE_CODE_LOG,
    names: { pattern: /^(?!workspace$)[\w-]+$/, rule: 'letters, digits, - and _, and not “workspace”' },
    plugins: CLAUDE_CODE_PLUGINS,
    projectsKey: 'projects',
    disabledList: {
      path: STATE_FILE,
      format: 'json',
      key: 'projects',
      names: (data, project) => project && valueAt(data, ['projects', project, 'disabledMcpServers']),
      edit: { at: ['disabledMcpServers'], accepts: { comments: false } },
    },
    startLimit: { seconds: 30 },
    toolRules: {
      prefix: 'mcp__{name}__',
      wholeServer: 'mcp__{name}',
      replaced: /[^\w-]/g,
      wildcards: ['*'],
      lists: [{ container: { at: ['permissions', 'deny'], nameAt: [] } }],
      files: {
        user: '{home}/settings.json',
        project: '{project}/.claude/settings.json',
        local: '{project}/.claude/settings.local.json',
        managed: MANAGED_SETTINGS,
      },
    },
  },
};
