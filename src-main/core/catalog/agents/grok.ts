import { valueAt } from '../../formats/data.ts';
import type { AgentDefinition } from '../definition.ts';
import { projectFile, remote, STDIO, usualFile } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import { providerMap } from '../logins.ts';
import { SHARED_SKILLS } from '../skills.ts';
import { BARE_VARIABLE, EVERY_FIELD, VARIABLE_WITH_DEFAULT } from '../variables.ts';

export const grok: AgentDefinition = {
  id: 'grok',
  name: 'Grok',
  sources: ['Grok 1.0.41, run on Linux', 'xai-org/grok-build: 07-mcp-servers.md and xai-grok-config-types/src/mcp.rs'],
  home: { firstOf: ['$GROK_HOME', '~/.grok'] },
  commands: [
    {
      name: 'grok',
      version: {
        args: ['--version'],
        expect: /^grok \d\S* \([0-9a-f]+\)/m,
        sample: 'grok 1.0.46 (2765805b9442) [stable]',
        sideEffects: ['Creates ~/.grok.'],
      },
      shared: { realPath: /[\\/](\.grok|@xai-official)[\\/]/ },
    },
  ],
  commandFolders: ['~/.grok/bin'],
  state: ['{home}/sessions', '{home}/auth.json'],
  login: { files: [{ path: '{home}/auth.json', reader: providerMap('auth_mode') }], variables: ['XAI_API_KEY'] },
  skills: { user: SHARED_SKILLS.user, alsoReads: ['~/.claude/skills', '~/.cursor/skills'] },
  mcp: {
    file: {
      format: 'toml',
      container: { at: ['mcp_servers'] },
      // Grok accepts "type = sse", but still uses Streamable HTTP.
      forms: [STDIO, remote('http')],
      disabled: ['enabled', false],
    },
    user: { files: [usualFile('{home}/config.toml')], reload: 'Type /mcps in Grok and press r.' },
    project: {
      files: [projectFile('{project}/.grok/config.toml')],
      trustGate: true,
      reload: 'Start Grok in this project and trust the folder.',
    },
    alsoStarts: ['~/.claude.json', '~/.cursor/mcp.json'],
    // Grok turns $$ into $, but that is not an escape: what follows is still expanded.
    variables: { fields: EVERY_FIELD, patterns: [VARIABLE_WITH_DEFAULT, BARE_VARIABLE, /\$\$/], reference: '${NAME}' },
    signIn: { step: 'Open Grok, type /mcps, and press “i” on {name}.', client: { id: ['oauth_client_id'] } },
    launch: FROM_TERMINAL,
    names: { pattern: /^[\w-]+$/, rule: 'letters, digits, - and _', refuses: 'reportedly' },
    lacksSse: true,
    disabledList: {
      path: '{home}/config.toml',
      format: 'toml',
      names: (data) => valueAt(data, ['disabled_mcp_servers']),
      edit: { at: ['disabled_mcp_servers'] },
    },
    // No `limitKeys.folder`: Grok accepts `cwd`, but does not start the server there.
    startLimit: { seconds: 30, key: 'startup_timeout_sec' },
  },
};
