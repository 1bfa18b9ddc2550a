import { isMap, valueAt } from '../../formats/data.ts';
import type { AgentDefinition } from '../definition.ts';
import { MCP_SERVERS, managedFile, projectFile, remote, STDIO, usualFile } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import { OAUTH_TOKENS } from '../logins.ts';
import type { FileRule, VariableSyntax } from '../mcp-facts.ts';
import {
  excludedInProject,
  GEMINI_DEFAULTS,
  GEMINI_POLICY,
  GEMINI_SYSTEM,
  TRUSTED,
} from '../policies/gemini-family.ts';
import { GEMINI_CLIENT } from '../sign-in.ts';
import { ownUserSkills, SHARED_SKILLS } from '../skills.ts';
import { GEMINI_CLI_TOOLS } from '../tool-facts.ts';
import { ANYTHING_BRACED, anyName, BARE_VARIABLE, EVERY_FIELD, VARIABLE_WITH_DEFAULT } from '../variables.ts';

const WITHHELD = [
  '.*(TOKEN|SECRET|PASSWORD|PASSWD|KEY|AUTH|CREDENTIAL|CREDS|PRIVATE|CERT).*',
  'CLIENT_ID|DB_URI|DATABASE_URL|CONNECTION_STRING|SLACK_WEBHOOK_URL|TWILIO_ACCOUNT_SID|FIREBASE_PROJECT_ID',
  'AWS_DEFAULT_REGION|AZURE_(CLIENT|TENANT)_ID|GOOGLE_CLOUD_(PROJECT|ACCOUNT)',
];

// Variables that can make a runtime load other code.
const DROPPED = [
  '(_FORCE_)?NODE_OPTIONS|NODE_CLI_FLAGS|NODE_PATH|ELECTRON_RUN_AS_NODE|PYTHON(PATH|STARTUP)|RUBY(OPT|LIB)',
  'PERL5(OPT|LIB|DB)|(BASH_)?ENV|JAVA_TOOL_OPTIONS|_JAVA_OPTIONS|CLASSPATH|DOTNET_STARTUP_HOOKS',
  'CORECLR_(PROFILER_PATH|ENABLE_PROFILING)|LD_(PRELOAD|AUDIT|DEBUG|PROFILE|LIBRARY_PATH)',
  'DYLD_(INSERT_LIBRARIES|FORCE_FLAT_NAMESPACE|(FALLBACK_)?(LIBRARY|FRAMEWORK)_PATH)',
];

/** Gemini CLI expands env and headers a second time, and then removes the backslash from `\$`. */
function variables(...secondPass: RegExp[]): VariableSyntax {
  return {
    fields: EVERY_FIELD,
    patterns: [VARIABLE_WITH_DEFAULT, BARE_VARIABLE, ANYTHING_BRACED],
    further: { fields: ['env', 'headers'], patterns: [/\\\$/, ...secondPass] },
    reference: '${NAME}',
    unset: 'empty',
  };
}

/** On Windows, the second pass also expands `%NAME%`. */
function settingsFile(path: string, rule: typeof usualFile): FileRule[] {
  return [rule({ darwin: path, linux: path }), rule({ win32: path }, { variables: variables(/%(\w+)%/) })];
}

export const geminiCli: AgentDefinition = {
  id: 'gemini-cli',
  name: 'Gemini CLI',
  sources: ['Gemini CLI 0.72.0, run on Linux, and its bundled docs and code'],
  home: { firstOf: ['$GEMINI_CLI_HOME/.gemini', '~/.gemini'] },
  commands: [
    { name: 'gemini', version: { args: ['--version'], sample: '0.72.0', sideEffects: ['Creates ~/.gemini.'] } },
  ],
  state: ['{home}/tmp', '{home}/oauth_creds.json'],
  process: { path: /@google[\\/]gemini-cli[\\/]/ },
  login: {
    files: [{ path: '{home}/oauth_creds.json', reader: OAUTH_TOKENS }, { path: '{home}/gemini-credentials.json' }],
    variables: ['GEMINI_API_KEY'],
  },
  skills: ownUserSkills({ firstOf: ['$GEMINI_CLI_HOME/.agents/skills', SHARED_SKILLS.user] }),
  projects: [
    { path: TRUSTED, at: [] },
    { path: '{home}/projects.json', at: ['projects'] },
  ],
  mcp: {
    file: {
      format: 'json',
      accepts: { comments: true, trailingCommas: false },
      rejectsBom: true,
      rejectsEmpty: true,
      container: MCP_SERVERS,
      forms: [STDIO, remote('http', 'http', undefined), { ...remote('http'), url: 'httpUrl' }, remote('sse', 'sse')],
      rules: { textOnly: ['env'] },
      takesNull: true,
      isVital: true,
      otherValueMaps: ['oauth'],
    },
    afterRemoval: 'Type /mcp reload in Gemini CLI.',
    user: {
      files: [
        ...settingsFile('{home}/settings.json', usualFile),
        managedFile(GEMINI_SYSTEM, 'wins'),
        managedFile(GEMINI_DEFAULTS, 'gives-way'),
      ],
      reload: 'Type /mcp reload in Gemini CLI, in a folder that you trust.',
    },
    project: {
      files: settingsFile('{project}/.gemini/settings.json', projectFile),
      trustGate: true,
      reload: 'Trust this folder in Gemini CLI, then type /mcp reload.',
    },
    variables: variables(),
    signIn: { step: 'Open Gemini CLI, and type: /mcp auth {name}', client: GEMINI_CLIENT },
    tools: GEMINI_CLI_TOOLS,
    launch: FROM_TERMINAL,
    gates: GEMINI_POLICY,
    withholds: anyName(WITHHELD),
    dropsEnv: anyName(DROPPED),
    names: { pattern: /^[^_]+$/, rule: 'no underscore, which breaks its permission rules' },
    projectDisabledList: excludedInProject('.gemini'),
    disabledList: {
      path: '{home}/mcp-server-enablement.json',
      format: 'json',
      names: (data) => isMap(data) && Object.keys(data).filter((name) => valueAt(data, [name, 'enabled']) === false),
      isLowerCase: true,
      edit: { at: [], value: { enabled: false }, accepts: { comments: false } },
    },
    startLimit: { seconds: 600, key: 'timeout', unit: 'ms', limitsCalls: true },
    limitKeys: { folder: 'cwd', blockedTools: ['excludeTools'], allowedTools: ['includeTools'], emptyAllowsNone: true },
  },
};
