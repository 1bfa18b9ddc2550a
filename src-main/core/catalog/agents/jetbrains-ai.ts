import { jetbrainsPlugin } from '../apps.ts';
import type { AgentDefinition } from '../definition.ts';
import { MCP_SERVERS, projectFile, remote, STDIO, sseAdvice } from '../forms.ts';

const SETTINGS = 'the IDE’s Settings, under Tools, AI Assistant, Model Context Protocol';
const RELOAD = `Switch the server on in ${SETTINGS}. An older IDE does not list it: add it there.`;

export const jetbrainsAi: AgentDefinition = {
  id: 'jetbrains-ai',
  name: 'JetBrains AI Assistant',
  sources: [
    'JetBrains’ help for AI Assistant, for its entries and transports',
    'Server makers’ setup guides, for headers',
    'Users’ reports and other installers, for its files and the plugin’s folder',
  ],
  apps: jetbrainsPlugin('ml-llm'),
  mcp: {
    // The IDE leaves an empty file.
    file: { format: 'json', accepts: { empty: true }, container: MCP_SERVERS, forms: [STDIO, remote('http')] },
    afterRemoval: 'Restart the IDE.',
    user: { files: [{ path: '~/.ai/mcp/mcp.json', why: 'All JetBrains IDEs share this file.' }], reload: RELOAD },
    project: { files: [projectFile('{project}/.ai/mcp/mcp.json')], trustGate: false, reload: RELOAD },
    remoteAdvice: sseAdvice(SETTINGS),
  },
};
