import type { AgentDefinition } from '../definition.ts';
import { HTTP_OR_TAGGED_SSE, STDIO, usualFile } from '../forms.ts';
import { FROM_TERMINAL_REDUCED } from '../launch-facts.ts';
import { ownSkills } from '../skills.ts';
import { BRACED_VARIABLE, EDITOR_VARIABLE, ENV_VARIABLE, EVERY_FIELD } from '../variables.ts';

export const hermes: AgentDefinition = {
  id: 'hermes',
  name: 'Hermes Agent',
  sources: [
    'NousResearch/hermes-agent: mcp-config-reference.md, hermes_constants.py, mcp_tool_transport.py and the configuration docs',
  ],
  home: { firstOf: ['$HERMES_HOME', { win32: '{local}/hermes', otherwise: '~/.hermes' }] },
  commands: [
    {
      name: 'hermes',
      version: {
        args: ['--version'],
        // A JavaScript engine has the same name.
        expect: /Hermes Agent/,
        sample: 'Hermes Agent v0.21.5 (2026.9.24)',
        sideEffects: ['Checks for updates.'],
      },
    },
  ],
  state: ['{home}/state.db', '{home}/profiles/*/state.db', '{home}/sessions', '{home}/auth.json'],
  login: { files: [{ path: '{home}/auth.json' }] },
  skills: ownSkills('.hermes'),
  mcp: {
    file: {
      format: 'yaml',
      container: { at: ['mcp_servers'] },
      forms: [STDIO, ...HTTP_OR_TAGGED_SSE],
      disabled: ['enabled', false],
      otherValueMaps: ['oauth'],
    },
    user: { files: [usualFile('{home}/config.yaml')], reload: 'Type /reload-mcp in Hermes.' },
    variables: {
      fields: EVERY_FIELD,
      patterns: [EDITOR_VARIABLE, ENV_VARIABLE, BRACED_VARIABLE],
      reference: '${NAME}',
    },
    launch: FROM_TERMINAL_REDUCED,
    startLimit: { seconds: 60, key: 'connect_timeout' },
    // No tool limits: `tools.include` and `tools.exclude` hold patterns, not plain names.
    limitKeys: { folder: 'cwd' },
  },
};
