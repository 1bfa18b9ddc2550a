import { macApp } from '../apps.ts';
import type { AgentDefinition } from '../definition.ts';
import { editorState } from '../editors.ts';
import { MCP_SERVERS, projectFile, remote, STDIO, sseAdvice } from '../forms.ts';
import { LIKELY_AS_VSCODE } from '../launch-facts.ts';
import { ownUserSkills } from '../skills.ts';
import { HUNDRED_TOOLS } from '../tool-facts.ts';

const PRODUCTS = ['antigravity', 'antigravity-ide', 'antigravity-cli'];

export const antigravity: AgentDefinition = {
  id: 'antigravity',
  name: 'Antigravity',
  sources: [
    'Its bundled MCP guide',
    'Other tools’ rules and setup guides, for its folders, headers, OAuth and older file',
  ],
  // Gemini CLI has the same folder, so only the paths below tell them apart.
  home: { firstOf: ['$ANTIGRAVITY_GEMINI_DIR', '~/.gemini'] },
  commands: [
    { name: 'agy', version: { args: ['--version'], sample: '1.2.8' } },
    { name: 'antigravity-ide' },
    { name: 'agy-ide' },
  ],
  commandFolders: [{ win32: '{local}/agy/bin' }],
  apps: [...macApp('Antigravity'), ...macApp('Antigravity IDE'), { path: '{programs}/Antigravity IDE' }],
  state: [
    ...PRODUCTS.map((product) => `{home}/${product}/conversations`),
    '{home}/antigravity-cli/history.jsonl',
    '{home}/antigravity-cli/jetski_state.pbtxt',
    editorState({ user: '{app}/Antigravity IDE/User' }),
  ],
  login: {
    files: [{ path: '{home}/antigravity-cli/antigravity-oauth-token' }],
    variables: ['GEMINI_API_KEY', 'GOOGLE_APPLICATION_CREDENTIALS'],
  },
  skills: ownUserSkills('{home}/antigravity/skills'),
  mcp: {
    file: {
      format: 'json',
      container: MCP_SERVERS,
      forms: [STDIO, { ...remote('http'), url: 'serverUrl' }, remote('http')],
      otherValueMaps: ['oauth'],
    },
    user: {
      files: [
        { path: '{home}/config/mcp_config.json', why: 'The app, the editor and the command line share this file.' },
        {
          path: '{home}/antigravity/mcp_config.json',
          when: 'exists',
          also: true,
          why: 'Older versions read this file.',
        },
      ],
      reload: 'Restart Antigravity.',
    },
    project: {
      files: [projectFile('{project}/.agents/mcp_config.json')],
      trustGate: false,
      reload: 'Restart Antigravity in this project.',
    },
    tools: HUNDRED_TOOLS,
    launch: LIKELY_AS_VSCODE,
    remoteAdvice: sseAdvice('Antigravity’s MCP settings'),
  },
};
