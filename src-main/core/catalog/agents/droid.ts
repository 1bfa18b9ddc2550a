import type { AgentDefinition } from '../definition.ts';
import { MCP_SERVERS, projectFile, remote, TYPED_STDIO, usualFile } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import { ownUserSkills } from '../skills.ts';
import { VARIABLE_WITH_DEFAULT } from '../variables.ts';

export const droid: AgentDefinition = {
  id: 'droid',
  name: 'Factory Droid',
  sources: [
    'Droid 0.215.0, run on Linux',
    'Factory-AI/factory: docs/cli/configuration/mcp.mdx',
    'Other tools’ detection rules, for its state',
  ],
  home: '~/.factory',
  commands: [{ name: 'droid', version: { args: ['--version'], sample: '0.215.0' } }],
  state: ['{home}/sessions', '{home}/auth.v2.file'],
  login: { files: [{ path: '{home}/auth.v2.file' }], variables: ['FACTORY_API_KEY'] },
  skills: ownUserSkills('{home}/skills'),
  mcp: {
    file: {
      format: 'json',
      container: MCP_SERVERS,
      forms: [TYPED_STDIO, remote('http', 'http'), remote('sse', 'sse')],
      disabled: ['disabled', true],
      otherValueMaps: ['oauth'],
    },
    user: { files: [usualFile('{home}/mcp.json')], reload: 'Droid picks up the change by itself.' },
    project: {
      files: [projectFile('{project}/.factory/mcp.json')],
      trustGate: false,
      reload: 'Start Droid in this project.',
    },
    variables: { fields: ['env', 'headers'], patterns: [VARIABLE_WITH_DEFAULT], reference: '${NAME}' },
    signIn: { step: 'Open Droid, type /mcp, and choose {name} to sign in.' },
    launch: FROM_TERMINAL,
    limitKeys: { blockedTools: ['disabledTools'], allowedTools: ['enabledTools'], allowedWins: true },
  },
};
