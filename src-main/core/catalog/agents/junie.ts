import type { AgentDefinition } from '../definition.ts';
import { MCP_SERVERS, projectFile, remote, STDIO, sseAdvice } from '../forms.ts';
import { ownSkills } from '../skills.ts';

export const junie: AgentDefinition = {
  id: 'junie',
  name: 'Junie',
  sources: ['JetBrains’ help for Junie', 'Server makers’ setup guides, for its files and remote servers'],
  home: { firstOf: ['$JUNIE_HOME', '~/.junie'] },
  commands: [{ name: 'junie', version: { args: ['--version'] } }],
  state: ['{home}/sessions'],
  skills: ownSkills('.junie'),
  mcp: {
    file: { format: 'json', container: MCP_SERVERS, forms: [STDIO, remote('http')] },
    user: {
      files: [{ path: '{home}/mcp/mcp.json', why: 'The plugin and the command line share this file.' }],
      reload: 'Restart Junie.',
    },
    project: {
      files: [projectFile('{project}/.junie/mcp/mcp.json')],
      trustGate: true,
      reload: 'Start Junie in this project, type /mcp and approve the server.',
    },
    remoteAdvice: sseAdvice('Junie, with /mcp'),
  },
};
