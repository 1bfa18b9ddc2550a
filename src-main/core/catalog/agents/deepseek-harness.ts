import type { AgentDefinition } from '../definition.ts';
import { remote, STDIO } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';

const PLUGIN = '@deepseek-ai/dsh-mcp-client';

// There is no map of servers: each server is a row that inserts one instance of the MCP plugin.
const row = { fixed: { id: 'mcp-{name}', name: PLUGIN }, within: 'config' };

export const deepseekHarness: AgentDefinition = {
  id: 'deepseek-harness',
  name: 'DeepSeek Harness',
  aliases: ['dsh'],
  sources: ['deepseek-ai/deepseek-harness: the READMEs of mcp-client and app-boot, and docs/cordis-tutorial'],
  home: { firstOf: ['$DSH_HOME', '~/.dsh'] },
  // A distributed shell has the same name.
  commands: [
    { name: 'dsh', version: { args: ['--version'], sample: '0.2.1-rc.3' }, shared: { realPath: /deepseek/i } },
  ],
  state: ['{home}/sessions', '{home}/.credentials.yaml'],
  login: { files: [{ path: '{home}/.credentials.yaml' }], variables: ['DEEPSEEK_API_KEY'] },
  mcp: {
    file: {
      format: 'yaml',
      container: {
        at: [],
        groupKey: 'insert',
        nameAt: ['config', 'serverName'],
        isServer: (entry) => entry.name === PLUGIN,
      },
      forms: [
        { ...STDIO, ...row, tag: { key: 'transport', value: 'stdio' } },
        { ...remote('http'), ...row, tag: { key: 'transport', value: 'streamable-http' } },
      ],
      disabled: ['disabled', true],
    },
    user: {
      files: [{ path: '{home}/cordis.patch.yml', why: 'This file covers all of its profiles.' }],
      reload: 'DeepSeek Harness picks up the change by itself.',
    },
    variables: { fields: ['args', 'env', 'headers'], patterns: [], reference: 'yaml-js' },
    launch: FROM_TERMINAL,
    withholds: /^DSH_|TOKEN|SECRET|PASSWORD|KEY/i,
    names: { pattern: /^[\w-]{1,32}$/, rule: 'at most 32 letters, digits, - and _', refuses: 'reportedly' },
    lacksSse: true,
    startLimit: { seconds: 60 },
    limitKeys: { folder: 'cwd' },
  },
};
