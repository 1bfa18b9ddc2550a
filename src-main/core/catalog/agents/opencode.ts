import { under } from '../../host/path-template.ts';
import type { AgentDefinition } from '../definition.ts';
import { alsoRead, managedFile } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import { providerMap } from '../logins.ts';
import { OPENCODE_LOG } from '../logs.ts';
import {
  mergedFiles,
  OPENCODE_FILE,
  OPENCODE_START_LIMIT,
  OPENCODE_TOOL_RULES,
  OPENCODE_VARIABLES,
  overridingFiles,
} from '../opencode-family.ts';
import { opencodeSignIn } from '../sign-in.ts';
import { SHARED_SKILLS } from '../skills.ts';
import { OPENCODE_TOOLS } from '../tool-facts.ts';

const NAMES = ['opencode.jsonc', 'opencode.json'];
const MANAGED = {
  darwin: '/Library/Application Support/opencode',
  linux: '/etc/opencode',
  win32: '$ProgramData/opencode',
};

export const opencode: AgentDefinition = {
  id: 'opencode',
  name: 'OpenCode',
  sources: [
    'OpenCode 1.19.5, run on Linux and under Wine, and its bundle for macOS',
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
  skills: { ...SHARED_SKILLS, alsoReads: ['~/.claude/skills', '{project}/.claude/skills'] },
  mcp: {
    file: { ...OPENCODE_FILE, takesInvalidUtf8: true },
    user: {
      files: [
        ...mergedFiles('{config}/opencode', ['opencode.jsonc', 'opencode.json', 'config.json'], 'opencode.jsonc'),
        alsoRead('$OPENCODE_CONFIG', 'One of the settings files that it merges.', { precedence: 2 }),
        // The next two folders win over a project's files too.
        ...overridingFiles('~/.opencode', NAMES, 30),
        ...overridingFiles('$OPENCODE_CONFIG_DIR', NAMES, 31),
        ...NAMES.map((name) => managedFile(under(MANAGED, name), 'wins')),
        {
          path: { win32: '{app}/opencode/opencode.json' },
          when: 'never',
          why: 'On Windows too, it reads ~/.config/opencode.',
        },
      ],
      reload: 'Restart OpenCode.',
    },
    project: {
      files: [...mergedFiles('{project}', NAMES, 'opencode.json'), ...overridingFiles('{project}/.opencode', NAMES)],
      trustGate: false,
      reload: 'Restart OpenCode in this project.',
    },
    variables: { ...OPENCODE_VARIABLES, isBeforeParsing: true },
    signIn: opencodeSignIn('opencode'),
    tools: OPENCODE_TOOLS,
    launch: { ...FROM_TERMINAL, usesSdk: true },
    mergesLayers: true,
    log: OPENCODE_LOG,
    startLimit: OPENCODE_START_LIMIT,
    limitKeys: { folder: 'cwd' },
    toolRules: OPENCODE_TOOL_RULES,
  },
};
