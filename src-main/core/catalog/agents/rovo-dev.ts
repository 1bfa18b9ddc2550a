import { valueAt } from '../../formats/data.ts';
import { pathsOf, type ReadHost } from '../../host/host.ts';
import type { AgentDefinition } from '../definition.ts';
import { MCP_SERVERS, remote, STDIO, usualFile } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import type { FileRule } from '../mcp-facts.ts';
import { readSettings } from '../read-settings.ts';
import { ownUserSkills } from '../skills.ts';

const USUAL = usualFile('{home}/mcp.json');

async function userFiles(host: ReadHost): Promise<FileRule[]> {
  const { join, isAbsolute } = pathsOf(host);
  const settings = await readSettings(host, join(host.home, '.rovodev', 'config.yml'), 'yaml');
  const named = valueAt(settings, ['mcp', 'mcpConfigPath']);
  const path = typeof named === 'string' ? named.replace(/^~(?=[\\/])/, () => host.home) : '';
  return isAbsolute(path) ? [{ path: { exact: path }, why: 'Its config.yml names this file.' }, USUAL] : [USUAL];
}

export const rovoDev: AgentDefinition = {
  id: 'rovo-dev',
  name: 'Rovo Dev CLI',
  sources: [
    'Atlassian’s help: Connect to an MCP server in Rovo Dev CLI',
    'Users’ reports and other installers, for remote servers, config.yml and its state',
  ],
  home: '~/.rovodev',
  // Atlassian's `acli` is there without Rovo Dev too, and Acquia has a command of that name.
  commands: [
    {
      name: 'acli',
      version: { args: ['--version'], reject: /acquia/i, sample: 'acli version 1.3.22-stable' },
      shared: {},
    },
  ],
  state: ['{home}/sessions', '{home}/logs'],
  process: { path: /atlassian_cli_rovodev/, except: /[\\/]acli(\.exe)?$/ },
  skills: ownUserSkills('{home}/skills'),
  mcp: {
    file: {
      format: 'json',
      container: MCP_SERVERS,
      forms: [
        { ...STDIO, tag: { key: 'transport', value: 'stdio', also: [undefined] } },
        { ...remote('http'), tag: { key: 'transport', value: 'http' } },
        { ...remote('sse'), tag: { key: 'transport', value: 'sse' } },
      ],
    },
    afterRemoval: 'Start a new Rovo Dev session.',
    user: { files: userFiles, reload: 'Start a new Rovo Dev session, and allow the server if it asks.' },
    launch: { ...FROM_TERMINAL, isAssumed: true },
  },
};
