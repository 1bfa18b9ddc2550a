import { CRASHING, entry, type Home, KEY, type LoggedHome, NOTES } from './home.ts';

const USER = '.config/opencode/opencode.json';
const PROJECT = 'project/opencode.json';

const local = (copy: string, more: object = {}) => ({ type: 'local', command: ['node', NOTES, copy], ...more });
const user = (mcp: object) => ({ [USER]: { mcp } });

const notes = local('user');
const other = local('other');
const crashing = { type: 'local', command: ['node', CRASHING], environment: { NOTES_KEY: KEY } };
const INVALID = { prints: /Configuration is invalid/, loads: false, causes: ['wrong-shape'] } satisfies Partial<Home>;

export const homes: Home[] = [
  {
    name: 'a comment, a trailing comma, and the entry’s own PATH',
    files: {
      [USER]: `// Mine\n{ "mcp": ${JSON.stringify({
        notes: { type: 'local', command: ['notes.mjs', 'user'], environment: { PATH: '$HOME/tools' } },
      })}, }`,
    },
    loads: true,
  },
  {
    name: 'the project’s folder of settings over its file and the user’s',
    files: {
      ...user({ notes }),
      [PROJECT]: { mcp: { notes: local('project') } },
      'project/.opencode/opencode.json': { mcp: { notes: local('folder') } },
    },
    loads: true,
    copy: 'folder',
  },
  {
    name: 'a managed server over the project’s',
    files: {
      [PROJECT]: { mcp: { notes: local('project') } },
      '/etc/opencode/opencode.json': { mcp: { notes: local('managed') } },
    },
    loads: true,
    copy: 'managed',
  },
  {
    name: 'switched off by the project',
    files: { ...user({ notes }), [PROJECT]: { mcp: { notes: { enabled: false } } } },
    prints: /notes disabled/,
    loads: false,
    disabled: true,
  },
  {
    name: 'switched on by the project',
    files: { ...user({ notes: local('user', { enabled: false }) }), [PROJECT]: { mcp: { notes: { enabled: true } } } },
    loads: true,
  },
  {
    name: 'a project server that inherits the user’s switch',
    files: { ...user({ notes: local('user', { enabled: false }) }), [PROJECT]: { mcp: { notes: local('project') } } },
    prints: /notes disabled/,
    loads: false,
    disabled: true,
  },
  {
    name: 'a project entry with only a time limit',
    files: { ...user({ notes }), [PROJECT]: { mcp: { notes: { timeout: 5000 } } } },
    ...INVALID,
  },
  { name: 'a neighbour in another agent’s form', files: user({ notes, other: entry('other') }), ...INVALID },
  {
    name: 'an invalid neighbour that passes for a switch',
    files: user({ notes, other: local('other', { environment: { PORT: 1 }, enabled: true }) }),
    loads: true,
  },
  {
    name: 'a server under another agent’s key',
    files: { [USER]: { mcp: { other }, mcpServers: { notes: entry('user') } } },
    otherLoads: true,
    loads: false,
    causes: ['config-not-read'],
  },
  {
    name: 'a missing comma',
    files: { [USER]: `{ "autoupdate": false "mcp": ${JSON.stringify({ notes })} }` },
    prints: /is not valid JSON/,
    loads: false,
    causes: ['config-unreadable'],
  },
  {
    name: 'a working folder that is gone',
    files: user({ notes: local('user', { cwd: '$HOME/gone' }) }),
    prints: /ENOENT/,
    loads: false,
    causes: ['folder-not-found'],
  },
  {
    name: 'a missing command',
    files: user({ notes: { type: 'local', command: ['no-such-command'] } }),
    prints: /Executable not found/,
    loads: false,
    causes: ['command-not-found'],
  },
];

export const loggedHomes: LoggedHome[] = [
  { name: 'nothing about a connection', files: user({ notes }), logged: 'message=init' },
  {
    name: 'a crash',
    files: user({ notes: crashing }),
    logged: 'key=notes',
    lastSeen: { state: 'failed', path: /\/\.local\/share\/opencode\/log\/opencode\.log$/ },
  },
];
