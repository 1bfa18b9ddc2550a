import type { AgentDefinition } from '../definition.ts';
import { providerMap } from '../logins.ts';
import { mergedFiles, OPENCODE_FILE, OPENCODE_START_LIMIT, OPENCODE_VARIABLES } from '../opencode-family.ts';

export const opencode: AgentDefinition = {
  id: 'opencode',
  name: 'OpenCode',
  sources: [
    'OpenCode 1.19.5, run on Linux, and its bundle for the other systems',
    'anomalyco/opencode: config/mcp.ts and mcp/index.ts',
  ],
  home: '{share}/opencode',
  commands: [
    {
      name: 'opencode',
      version: { args: ['--version'], sample: '1.19.5', sideEffects: ['Creates its settings, cache and log folders.'] },
    },
  ],
  commandFolders: ['~/.opencode/bin'],
  state: ['{home}/opencode.db', '{home}/storage/message', '{home}/auth.json'],
  // `opencode auth list` only repeats this file, takes seconds, and creates the database that counts as state.
  login: { files: [{ path: '{home}/auth.json', reader: providerMap('type') }], variables: ['OPENCODE_AUTH_CONTENT'] },
  mcp: {
    file: OPENCODE_FILE,
    user: {
      files: [
        ...mergedFiles('{config}/opencode', ['opencode.jsonc', 'opencode.json', 'config.json'], 'opencode.jsonc'),
        ...mergedFiles('$OPENCODE_CONFIG_DIR', ['opencode.jsonc', 'opencode.json']),
        {
          path: { win32: '{app}/opencode/opencode.json' },
          when: 'never',
          why: 'On Windows too, it reads ~/.config/opencode.',
        },
      ],
      reload: 'Restart OpenCode.',
    },
    project: {
      files: mergedFiles('{project}', ['opencode.jsonc', 'opencode.json'], 'opencode.json'),
      trustGate: false,
      reload: 'Restart OpenCode in this project.',
    },
    variables: OPENCODE_VARIABLES,
    environment: 'terminal',
    startLimit: OPENCODE_START_LIMIT,
    limitKeys: { folder: 'cwd' },
  },
};
