import { exists, pathsOf, quietly, readText } from '../../host/host.ts';
import { macApp } from '../apps.ts';
import type { AgentDefinition } from '../definition.ts';
import { MCP_SERVERS, remote, STDIO, sseAdvice } from '../forms.ts';

const OLDER_HOME = '.cache/lm-studio';

export const lmStudio: AgentDefinition = {
  id: 'lm-studio',
  name: 'LM Studio',
  sources: ['lmstudio-ai/docs: 0_app/2_mcp', 'Copies of its SDK’s findLMStudioHome, for its folder'],
  home: '~/.lmstudio',
  async movedHome(host) {
    const { join, isAbsolute } = pathsOf(host);
    const pointed = (await quietly(readText(host, join(host.home, '.lmstudio-home-pointer'), 4096)))?.trim();
    if (pointed && isAbsolute(pointed)) return { exact: pointed };
    return (await exists(host, join(host.home, OLDER_HOME))) ? `~/${OLDER_HOME}` : undefined;
  },
  // `lms` prints no version number, and a music server has the same name.
  commands: [{ name: 'lms', shared: { realPath: /lm-?studio/i } }],
  commandFolders: ['{home}/bin'],
  apps: macApp('LM Studio'),
  // The pointer file is not evidence: any program that uses LM Studio's SDK writes one.
  state: ['{home}/.internal'],
  mcp: {
    file: { format: 'json', container: MCP_SERVERS, forms: [STDIO, remote('http')] },
    afterRemoval: 'Restart LM Studio.',
    user: {
      files: [{ path: '{home}/mcp.json', why: 'The settings file in the folder that it uses.' }],
      reload: 'Restart LM Studio, and turn the server on in a chat.',
    },
    remoteAdvice: sseAdvice('LM Studio’s own settings'),
  },
};
