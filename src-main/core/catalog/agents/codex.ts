import { under } from '../../host/path-template.ts';
import { macApp } from '../apps.ts';
import type { AgentDefinition } from '../definition.ts';
import { managedFile, projectFile, STDIO, TEXT_FIELDS, usualFile } from '../forms.ts';
import { FROM_TERMINAL_REDUCED } from '../launch-facts.ts';
import { has } from '../logins.ts';
import { CODEX_LOG } from '../logs.ts';
import { CODEX_POLICY, SYSTEM_FOLDER } from '../policies/codex.ts';
import { CODEX_SIGN_IN } from '../sign-in.ts';
import { SHARED_SKILLS } from '../skills.ts';
import { CODEX_TOOLS } from '../tool-facts.ts';

export const codex: AgentDefinition = {
  id: 'codex',
  name: 'Codex CLI',
  sources: [
    'Codex CLI 0.177.3, run on Linux and under Wine',
    'Other tools’ detection rules, for the app and auth.json',
    'Users’ reports, for the Store package on Windows',
  ],
  home: { firstOf: ['$CODEX_HOME', '~/.codex'] },
  commands: [
    {
      name: 'codex',
      version: { args: ['--version'], sample: 'codex-cli 0.177.3', sideEffects: ['Creates ~/.codex/tmp.'] },
    },
  ],
  // The app and the extension read the same config file as the command.
  apps: [
    ...macApp('Codex'),
    ...macApp('ChatGPT', 'com.openai.codex'),
    ...['Codex', 'CodexBeta'].map((name) => ({ path: { win32: `{local}/Packages/OpenAI.${name}_*` } })),
  ],
  extensions: ['openai.chatgpt'],
  state: ['{home}/sessions', '{home}/archived_sessions', '{home}/auth.json'],
  process: { path: /WindowsApps\\OpenAI\.Codex(Beta)?_/i },
  login: {
    files: [
      {
        path: '{home}/auth.json',
        reader: {
          read(data) {
            if (['tokens', 'agent_identity', 'personal_access_token'].some((key) => has(data, key))) return 'account';
            if (has(data, 'bedrock_api_key') || has(data, 'bedrock_access_keys')) return 'cloud-provider';
            return has(data, 'OPENAI_API_KEY') ? 'api-key' : undefined;
          },
          sample: { auth_mode: 'apikey', OPENAI_API_KEY: 'made-up' },
        },
      },
    ],
    status: {
      command: 'codex',
      args: ['login', 'status'],
      sideEffects: ['Contacts OpenAI’s servers for some kinds of login.'],
      read({ exitCode, stdout, stderr }) {
        const text = `${stdout}\n${stderr}`;
        // The command also exits with 1 when Codex's files are broken.
        if (exitCode !== 0) return /^Not logged in/m.test(text) ? 'logged-out' : undefined;
        if (/^(API key configured|Logged in using an API key)/m.test(text)) return 'api-key';
        return /^Logged in/m.test(text) ? 'account' : undefined;
      },
      sample: { exitCode: 0, stdout: '', stderr: 'API key configured - made-up***12345' },
    },
  },
  plugins: ['{home}/plugins/cache/*'],
  skills: SHARED_SKILLS,
  projects: [{ path: '{home}/config.toml', format: 'toml', at: ['projects'] }],
  mcp: {
    file: {
      format: 'toml',
      container: { at: ['mcp_servers'] },
      forms: [
        { ...STDIO, envByName: 'env_vars' },
        {
          transport: 'http',
          url: 'url',
          headersHelper: 'http_headers_helper',
          winsOverHelper: 'authorization',
          headers: ['http_headers'],
          headersByName: 'env_http_headers',
          bearerByName: 'bearer_token_env_var',
        },
      ],
      disabled: ['enabled', false],
      rules: {
        textOnly: TEXT_FIELDS,
        notOnLocal: ['url', 'http_headers', 'env_http_headers', 'bearer_token', 'bearer_token_env_var'],
        notOnRemote: ['command', 'args', 'env', 'env_vars', 'cwd', 'bearer_token'],
        types: { enabled: 'boolean', startup_timeout_sec: 'number', tool_timeout_sec: 'number' },
        stops: 'agent',
      },
      isVital: true,
      otherValueMaps: ['shell_environment_policy'],
    },
    user: {
      files: [
        usualFile('{home}/config.toml'),
        managedFile(under(SYSTEM_FOLDER, 'config.toml'), 'gives-way'),
        managedFile(under(SYSTEM_FOLDER, 'managed_config.toml'), 'wins'),
      ],
      reload: 'Restart Codex.',
    },
    project: {
      files: [projectFile('{project}/.codex/config.toml')],
      trustGate: true,
      reload: 'Restart Codex in this project, and trust the folder when it asks.',
    },
    signIn: CODEX_SIGN_IN,
    tools: CODEX_TOOLS,
    launch: { ...FROM_TERMINAL_REDUCED, alsoPasses: /^(LC_ALL|TZ|NODE_EXTRA_CA_CERTS)$/ },
    names: { pattern: /^[\w:@/.-]+$/, rule: 'letters, digits and _ : @ / . -', refuses: 'surely' },
    lacksSse: true,
    mergesLayers: true,
    gates: CODEX_POLICY,
    log: CODEX_LOG,
    startLimit: { seconds: 30, key: 'startup_timeout_sec' },
    limitKeys: {
      folder: 'cwd',
      blockedTools: ['disabled_tools'],
      allowedTools: ['enabled_tools'],
      emptyAllowsNone: true,
    },
  },
};
