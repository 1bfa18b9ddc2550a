import { valueAt } from '../../formats/data.ts';
import { jsonIn } from '../../formats/json-in-text.ts';
import { macApp } from '../apps.ts';
import type { AgentDefinition } from '../definition.ts';
import { JSONC, MCP_SERVERS, projectFile, remote, STDIO } from '../forms.ts';
import { LIKELY_AS_VSCODE } from '../launch-facts.ts';
import { CURSOR_LOG } from '../logs.ts';
import { CURSOR_POLICY } from '../policies/apps.ts';
import { editorProjects } from '../project-records.ts';
import { ownUserSkills } from '../skills.ts';
import { EDITOR_VARIABLE, ENV_VARIABLE, EVERY_FIELD } from '../variables.ts';

const DESKTOP_ROOTS = ['{app}', '~/Library/Application Support', '~/.config', '~/AppData/Roaming'];
const CLI_LOGINS = [
  '~/.config/cursor/auth.json',
  '~/AppData/Roaming/Cursor/auth.json',
  { win32: '{app}/Cursor/auth.json' },
];

export const cursor: AgentDefinition = {
  id: 'cursor',
  name: 'Cursor',
  sources: [
    'cursor.com/docs/mcp',
    'Other tools’ detection rules, for the CLI and the app’s folders',
    'Server makers’ setup guides, for OAuth clients',
    'WaveMetrics’ manual of the Igor Pro MCP Server, for a path with a space',
  ],
  // Cursor's CLI is also installed as `agent`, but Grok's CLI uses that name too.
  commands: [
    { name: 'cursor-agent', version: { args: ['--version'], sample: '2026.10.01-e373342' } },
    { name: 'cursor' },
  ],
  commandFolders: [{ win32: '{local}/cursor-agent' }],
  apps: [
    ...macApp('Cursor'),
    { path: '{programs}/cursor' },
    { path: { linux: '/usr/share/cursor' } },
    ...['Cursor', 'cursor'].map((name) => ({ path: { linux: `~/Applications/${name}*.AppImage` } })),
    { path: { linux: '{share}/applications/cursor.desktop' } },
  ],
  state: [...DESKTOP_ROOTS.map((root) => `${root}/Cursor/User/globalStorage`), ...CLI_LOGINS],
  process: { path: /[\\/]cursor(\.exe)?$/i },
  login: {
    files: CLI_LOGINS.map((path) => ({ path })),
    variables: ['CURSOR_API_KEY'],
    status: {
      command: 'cursor-agent',
      args: ['status', '--format', 'json'],
      sideEffects: ['Contacts Cursor’s servers.'],
      read({ stdout }) {
        const status = valueAt(jsonIn(stdout), ['status']);
        if (status === 'authenticated') return 'account';
        return status === 'unauthenticated' ? 'logged-out' : undefined;
      },
      sample: { exitCode: 0, stdout: '{"status":"authenticated","email":"made-up"}', stderr: '' },
    },
  },
  skills: ownUserSkills('~/.cursor/skills'),
  projects: [editorProjects('{app}/Cursor/User')],
  mcp: {
    file: {
      format: 'json',
      // From users' reports. We never write comments or trailing commas, so being wrong breaks nothing.
      accepts: JSONC,
      container: MCP_SERVERS,
      forms: [STDIO, remote('http'), remote('sse')],
      otherValueMaps: ['auth'],
    },
    toolStep: 'Open the server in Cursor’s MCP settings, and click the tool.',
    user: {
      files: [{ path: '~/.cursor/mcp.json', why: 'The editor and its command line share this file.' }],
      reload: 'Restart Cursor.',
    },
    project: {
      files: [projectFile('{project}/.cursor/mcp.json')],
      trustGate: false,
      reload: 'Restart Cursor, and approve the server if it asks.',
    },
    variables: { fields: EVERY_FIELD, patterns: [ENV_VARIABLE, EDITOR_VARIABLE], reference: '${env:NAME}' },
    signIn: {
      step: 'In Cursor’s settings, find {name} among the MCP servers and sign in there. For its command line, run: cursor-agent mcp login {name}',
      client: { id: ['auth', 'CLIENT_ID'], scopes: ['auth', 'scopes'] },
    },
    launch: { ...LIKELY_AS_VSCODE, splitsCommand: true, splitsLonePath: true },
    gates: CURSOR_POLICY,
    projectSwitchStep:
      'Open the project in Cursor, and try the server’s switch in its MCP settings, which may be for that project alone.',
    log: CURSOR_LOG,
  },
};
