import type { AgentDefinition } from '../definition.ts';
import { inEditorStorage } from '../editors.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import { providerMap } from '../logins.ts';
import {
  mergedFiles,
  OPENCODE_FILE,
  OPENCODE_START_LIMIT,
  OPENCODE_TOOL_RULES,
  OPENCODE_VARIABLES,
  overridingFiles,
} from '../opencode-family.ts';
import { opencodeSignIn } from '../sign-in.ts';
import { ownUserSkills } from '../skills.ts';

const EXTENSION = 'kilocode.kilo-code';

export const kiloCode: AgentDefinition = {
  id: 'kilo-code',
  name: 'Kilo Code',
  sources: [
    'Kilo CLI 7.7.7, run on Linux',
    'Other tools’ detection rules, for the extension',
    'Kilo-Org/kilocode: config/mcp.ts and mcp/index.ts',
  ],
  home: '{share}/kilo',
  commands: [
    {
      name: 'kilo',
      version: { args: ['--version'], sample: '7.7.7', sideEffects: ['Creates its settings, cache and log folders.'] },
    },
  ],
  extensions: [EXTENSION],
  state: ['{home}/kilo.db', '{home}/auth.json', ...inEditorStorage(`${EXTENSION}/tasks`)],
  login: {
    files: [{ path: '{home}/auth.json', reader: providerMap('type') }],
    variables: ['KILO_API_KEY', 'KILO_AUTH_CONTENT'],
  },
  skills: ownUserSkills('~/.kilo/skills'),
  mcp: {
    file: OPENCODE_FILE,
    user: {
      files: [
        ...mergedFiles('{config}/kilo', ['kilo.jsonc', 'kilo.json', 'config.json'], 'kilo.jsonc'),
        ...mergedFiles('$KILO_CONFIG_DIR', ['kilo.jsonc', 'kilo.json']),
      ],
      reload: 'Restart Kilo.',
    },
    project: {
      files: [
        ...mergedFiles('{project}', ['kilo.jsonc', 'kilo.json'], 'kilo.json'),
        ...overridingFiles('{project}/.kilo', ['kilo.jsonc', 'kilo.json']),
      ],
      trustGate: false,
      reload: 'Restart Kilo in this project.',
    },
    variables: OPENCODE_VARIABLES,
    signIn: opencodeSignIn('kilo'),
    launch: FROM_TERMINAL,
    mergesLayers: true,
    startLimit: OPENCODE_START_LIMIT,
    limitKeys: { folder: 'cwd' },
    toolRules: OPENCODE_TOOL_RULES,
  },
};
