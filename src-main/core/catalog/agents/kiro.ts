import { macApp } from '../apps.ts';
import type { AgentDefinition } from '../definition.ts';
import { editorState } from '../editors.ts';
import { MCP_SERVERS, projectFile, remote, STDIO, sseAdvice, usualFile } from '../forms.ts';
import { LIKELY_AS_VSCODE } from '../launch-facts.ts';
import { awsWhoami } from '../logins.ts';
import { KIRO_LOG } from '../logs.ts';
import { editorProjects } from '../project-records.ts';
import { ownSkills } from '../skills.ts';
import { BRACED_VARIABLE } from '../variables.ts';

const EDITOR_STATE = ['{app}/Kiro/User/globalStorage/kiro.kiroagent', editorState({ user: '{app}/Kiro/User' })];
const version = { args: ['--version'], sample: 'kiro-cli 2.22.0' };

export const kiro: AgentDefinition = {
  id: 'kiro',
  name: 'Kiro',
  sources: [
    'kiro.dev/docs/mcp/configuration and docs/cli/mcp/configuration',
    'Other tools’ detection rules, for its folders and KIRO_HOME',
  ],
  home: { firstOf: ['$KIRO_HOME', '~/.kiro'] },
  commands: [
    { name: 'kiro-cli', version },
    // No version probe, because `kiro` can open the editor.
    { name: 'kiro' },
    // Kiro took over Amazon Q's commands.
    ...['q', 'qchat'].map((name) => ({
      name,
      version: { ...version, expect: /kiro-cli/ },
      shared: { realPath: /kiro[ -]cli/i },
    })),
  ],
  commandFolders: [{ win32: '{local}/Kiro-Cli' }, { darwin: '/Applications/Kiro CLI.app/Contents/MacOS' }],
  apps: [...macApp('Kiro'), ...macApp('Kiro CLI'), { path: '{programs}/Kiro' }],
  state: [...EDITOR_STATE, '{home}/sessions', '{local}/kiro-cli/data.sqlite3'],
  process: { path: /[\\/]kiro(\.exe)?$|Kiro\.app\/Contents\/MacOS/i },
  login: {
    files: [{ path: '~/.aws/sso/cache/kiro-auth-token.json' }],
    variables: ['KIRO_API_KEY'],
    status: awsWhoami('kiro-cli'),
  },
  skills: ownSkills('.kiro'),
  projects: [editorProjects('{app}/Kiro/User')],
  mcp: {
    file: { format: 'json', container: MCP_SERVERS, forms: [STDIO, remote('http')], disabled: ['disabled', true] },
    afterRemoval: 'Restart Kiro.',
    user: {
      files: [
        usualFile('{home}/settings/mcp.json'),
        { path: '~/.kiro/settings/mcp.json', when: EDITOR_STATE, also: true, why: 'The editor’s usual file.' },
      ],
      reload: 'Restart Kiro, and approve any variable that it asks about.',
    },
    project: {
      files: [projectFile('{project}/.kiro/settings/mcp.json')],
      trustGate: false,
      reload: 'Restart Kiro in this project.',
    },
    variables: { fields: ['env', 'headers'], patterns: [BRACED_VARIABLE], reference: '${NAME}' },
    signIn: {
      step: 'Kiro opens the browser when it connects. In its command line, type: /mcp auth {name}',
      client: { id: ['oauth', 'clientId'], redirect: ['oauth', 'redirectUri'], scopes: ['oauthScopes'] },
    },
    launch: LIKELY_AS_VSCODE,
    log: KIRO_LOG,
    remoteAdvice: sseAdvice('Kiro’s MCP panel'),
    limitKeys: { blockedTools: ['disabledTools'] },
  },
};
