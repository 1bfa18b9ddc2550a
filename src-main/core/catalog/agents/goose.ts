import type { AgentDefinition } from '../definition.ts';
import { REQUIRED_TYPE_STDIO, remote } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import { ownSkills } from '../skills.ts';
import { anyName, BRACED_VARIABLE } from '../variables.ts';

const fixed = { name: '{name}', enabled: true, timeout: 300 };
const SERVER_TYPES: unknown[] = ['stdio', 'streamable_http', 'sse'];

const DROPPED = [
  'PATHEXT|SystemRoot|windir|ComSpec|APPINIT_DLLS|SESSIONNAME|TE?MP|LOCALAPPDATA|USERPROFILE|HOME(DRIVE|PATH)',
  'LD_(LIBRARY_PATH|PRELOAD|AUDIT|DEBUG|BIND_NOW|ASSUME_KERNEL)|DYLD_(LIBRARY_PATH|INSERT_LIBRARIES|FRAMEWORK_PATH)',
  'PYTHON(PATH|HOME)|NODE_OPTIONS|RUBYOPT|GEM_(PATH|HOME)|CLASSPATH|GO111MODULE|GOROOT',
];

export const goose: AgentDefinition = {
  id: 'goose',
  name: 'Goose',
  sources: [
    'aaif-goose/goose: config-files.md, config/paths.rs and agents/extension.rs',
    'Other tools’ detection rules, for its state',
  ],
  home: { firstOf: ['$GOOSE_PATH_ROOT/data', { win32: '{app}/Block/goose/data', otherwise: '{share}/goose' }] },
  commands: [
    {
      name: 'goose',
      // A database migration tool of the same name prints "goose version: v3.24.1".
      version: { args: ['--version'], expect: /^(goose )?\d+\.\d+/, reject: /version/, sample: ' 1.60.2' },
      shared: { realPath: /block-goose|Goose\.app/ },
    },
  ],
  state: ['{home}/sessions'],
  process: { path: /[\\/]goosed(\.exe)?$|Goose\.app\/Contents\/MacOS/ },
  skills: ownSkills('.goose', '{config}/goose/skills'),
  mcp: {
    file: {
      format: 'yaml',
      // Goose's built-in extensions are in the same map.
      container: { at: ['extensions'], isServer: (entry) => SERVER_TYPES.includes(entry.type) },
      forms: [
        {
          ...REQUIRED_TYPE_STDIO,
          fixed,
          command: 'cmd',
          argsRequired: true,
          env: 'envs',
          envAlias: 'env',
          envByName: 'env_keys',
        },
        { ...remote('http', 'streamable_http'), fixed, url: 'uri' },
      ],
      disabled: ['enabled', false],
    },
    toolStep: 'Run “goose configure”, and choose the tool under its settings for tool permissions.',
    user: {
      files: [
        {
          path: {
            firstOf: [
              '$GOOSE_PATH_ROOT/config/config.yaml',
              { win32: '{app}/Block/goose/config/config.yaml', otherwise: '{config}/goose/config.yaml' },
            ],
          },
          why: 'The app and the command line share this file.',
        },
      ],
      reload: 'Restart Goose.',
    },
    signIn: {
      step: 'Start a chat in Goose. It opens the browser for {name} by itself.',
      client: { id: ['client_id'], scopes: ['scopes'] },
    },
    launch: { ...FROM_TERMINAL, entryPath: 'ignored' },
    // Goose expands these from the entry's own variables and from its secret store.
    variables: { fields: ['url', 'headers'], patterns: [BRACED_VARIABLE] },
    hasSecretStore: true,
    lacksSse: true,
    dropsEnv: anyName(DROPPED),
    // An empty list allows every tool.
    limitKeys: { folder: 'cwd', allowedTools: ['available_tools'] },
  },
};
