import { ORIGIN } from '../drivers.ts';
import { CRASHING, entry, type Home, KEY, NOTES } from './home.ts';

const USER = '.gemini/settings.json';
const PROJECT = 'project/.gemini/settings.json';
const SYSTEM = '/etc/gemini-cli/settings.json';
const FOLDERS = '.gemini/trustedFolders.json';

const auth = { selectedType: 'gemini-api-key' };
const settings = (mcpServers: object, more: object = {}) => ({ security: { auth }, mcpServers, ...more });
/** The user's settings, with the project trusted. */
const user = (mcpServers: object, more: object = {}) => ({
  [USER]: settings(mcpServers, more),
  [FOLDERS]: { $PROJECT: 'TRUST_FOLDER' },
});

const notes = entry('user');
const other = entry('other');
const NOT_TRUSTED = {
  prints: /not running in a trusted directory/,
  loads: false,
  causes: ['folder-not-trusted'],
} satisfies Partial<Home>;

export const homes: Home[] = [
  {
    name: 'a comment, a key that it ignores, and the entry’s own PATH',
    files: {
      ...user({}),
      [USER]: `// Mine\n${JSON.stringify(
        settings({ notes: { command: 'notes.mjs', args: ['user'], env: { PATH: '$HOME/tools' }, disabled: true } }),
      )}`,
    },
    loads: true,
  },
  { name: 'a folder that is not listed', files: { [USER]: settings({ notes }) }, ...NOT_TRUSTED },
  {
    name: 'a remote server in a distrusted folder under a trusted one',
    files: {
      [USER]: settings({ notes: { httpUrl: `${ORIGIN}/mcp`, headers: { 'x-copy': 'user' } } }),
      [FOLDERS]: { $HOME: 'TRUST_FOLDER', $PROJECT: 'DO_NOT_TRUST' },
    },
    ...NOT_TRUSTED,
  },
  {
    name: 'a project server over the user’s, trusted through a sibling',
    files: {
      [USER]: settings({ notes }),
      [FOLDERS]: { '$HOME/tools': 'TRUST_PARENT' },
      [PROJECT]: { mcpServers: { notes: entry('project') } },
    },
    loads: true,
    copy: 'project',
  },
  {
    name: 'folder trust switched off',
    files: { [USER]: settings({ notes }, { security: { auth, folderTrust: { enabled: false } } }) },
    loads: true,
  },
  {
    name: 'a system allow list that the user’s cannot widen',
    files: {
      ...user({ notes, other }, { mcp: { allowed: ['notes', 'other'] } }),
      [SYSTEM]: { mcp: { allowed: ['other'] } },
    },
    otherLoads: true,
    loads: false,
    causes: ['blocked-by-policy'],
  },
  {
    name: 'excluded by the system',
    files: { ...user({ notes, other }), [SYSTEM]: { mcp: { excluded: ['notes'] } } },
    otherLoads: true,
    loads: false,
    causes: ['blocked-by-policy'],
  },
  {
    name: 'an empty allow list, and a switch that only the account can set',
    files: { ...user({ notes }), [SYSTEM]: { mcp: { allowed: [] }, admin: { mcp: { enabled: false } } } },
    loads: true,
  },
  {
    name: 'a system server over the user’s',
    files: {
      ...user({ notes }),
      // It refuses a system server that names any path that others than root could change.
      [SYSTEM]: { mcpServers: { notes: { command: '/etc/gemini-cli/notes' } } },
      '/etc/gemini-cli/notes': `#!/bin/sh\nexec "${NOTES}" managed\n`,
    },
    loads: true,
    copy: 'managed',
  },
  {
    name: 'switched off',
    files: { ...user({ notes, other }), '.gemini/mcp-server-enablement.json': { notes: { enabled: false } } },
    otherLoads: true,
    loads: false,
    disabled: true,
  },
  {
    name: 'a project entry without a command, which replaces the user’s',
    files: { ...user({ notes, other }), [PROJECT]: { mcpServers: { notes: { timeout: 5000 } } } },
    otherLoads: true,
    loads: false,
    causes: ['wrong-shape'],
  },
  {
    name: 'a trailing comma in the project’s file',
    files: { ...user({ notes }), [PROJECT]: '{ "ui": {}, }' },
    prints: /Please fix the configuration file/,
    loads: false,
    causes: ['config-unreadable'],
  },
  {
    name: 'a byte order mark',
    files: { ...user({}), [USER]: `\uFEFF${JSON.stringify(settings({ notes }))}` },
    prints: /Please fix the configuration file/,
    loads: false,
    causes: ['bom-rejected'],
  },
  {
    name: 'a crash',
    files: user({ notes: { command: 'node', args: [CRASHING], env: { NOTES_KEY: KEY } } }),
    prints: /MCP issues detected/,
    loads: false,
    causes: ['server-exited'],
  },
];
