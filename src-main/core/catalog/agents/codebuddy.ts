import type { AgentDefinition } from '../definition.ts';
import { CLAUDE_PROJECT_FILE, JSONC, MCP_SERVERS, remote, TYPED_STDIO, usualFile } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import type { FileRule } from '../mcp-facts.ts';
import { ownSkills } from '../skills.ts';
import { EVERY_FIELD, VARIABLE_WITH_DEFAULT } from '../variables.ts';

/** CodeBuddy reads only the first file that exists, so creating an earlier one would hide the user's servers. */
function firstOf(paths: readonly [string, ...string[]]): FileRule[] {
  return [
    ...paths.map((path): FileRule => ({ path, when: 'exists', why: 'It reads only the first file that it finds.' })),
    usualFile(paths[0]),
  ];
}

export const codebuddy: AgentDefinition = {
  id: 'codebuddy',
  name: 'CodeBuddy Code',
  sources: ['Other tools’ rules, which cite its docs'],
  home: { firstOf: ['$CODEBUDDY_CONFIG_DIR', '~/.codebuddy'] },
  commands: [{ name: 'codebuddy', version: { args: ['--version'] } }],
  state: ['{home}/projects'],
  login: { variables: ['CODEBUDDY_API_KEY'] },
  skills: ownSkills('.codebuddy'),
  mcp: {
    file: {
      format: 'json',
      accepts: JSONC,
      container: MCP_SERVERS,
      forms: [TYPED_STDIO, remote('http', 'http'), remote('sse', 'sse')],
    },
    user: {
      files: firstOf(['{home}/.mcp.json', '{home}/mcp.json', '~/.codebuddy.json']),
      reload: 'Restart CodeBuddy.',
    },
    project: {
      files: [CLAUDE_PROJECT_FILE],
      trustGate: true,
      reload: 'Start CodeBuddy in this project and approve the server once.',
    },
    variables: { fields: EVERY_FIELD, patterns: [VARIABLE_WITH_DEFAULT], reference: '${NAME}' },
    launch: FROM_TERMINAL,
  },
};
