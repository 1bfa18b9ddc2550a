import type { AgentDefinition } from '../definition.ts';
import { MCP_SERVERS, remote, STDIO } from '../forms.ts';
import { FROM_TERMINAL_REDUCED } from '../launch-facts.ts';
import { ownSkills } from '../skills.ts';

export const openhands: AgentDefinition = {
  id: 'openhands',
  name: 'OpenHands CLI',
  sources: ['OpenHands/OpenHands-CLI: mcp/mcp_utils.py', 'docs.openhands.dev, on the command line’s MCP servers'],
  home: { firstOf: ['$OPENHANDS_PERSISTENCE_DIR', '~/.openhands'] },
  commands: [{ name: 'openhands', version: { args: ['--version'] } }],
  state: ['{home}/conversations', '{home}/projects'],
  login: { files: [{ path: '{home}/cloud/api_key.txt' }], variables: ['LLM_API_KEY'] },
  skills: ownSkills('.openhands'),
  mcp: {
    file: {
      format: 'json',
      container: MCP_SERVERS,
      forms: [
        STDIO,
        { ...remote('http'), tag: { key: 'transport', value: 'http', also: ['streamable-http', undefined] } },
        { ...remote('sse'), tag: { key: 'transport', value: 'sse' } },
      ],
      disabled: ['enabled', false],
    },
    user: {
      files: [{ path: '{home}/mcp.json', why: 'It reads this file from version 1.0 on.' }],
      reload: 'Start a new OpenHands conversation.',
    },
    launch: FROM_TERMINAL_REDUCED,
  },
};
