import { ORIGIN } from '../drivers.ts';
import { CRASHING, entry, type Home, KEY, type LoggedHome, NOTES, REFUSING } from './home.ts';

const POLICY = '/etc/claude-code/managed-settings.json';
const MANAGED = '/etc/claude-code/managed-mcp.json';
const LOCAL_SETTINGS = 'project/.claude/settings.local.json';

/** The user's servers, and what is kept there about the project, which is trusted. */
const user = (mcpServers: object, project: object = {}) => ({
  '.claude.json': { mcpServers, projects: { $PROJECT: { hasTrustDialogAccepted: true, ...project } } },
});
const shared = (notes: object = entry('project')) => ({ 'project/.mcp.json': { mcpServers: { notes } } });

const notes = entry('user');
const other = entry('other');
const remote = { type: 'http', url: `${ORIGIN}/mcp`, headers: { 'x-copy': 'user' } };
const crashing = { command: 'node', args: [CRASHING], env: { NOTES_KEY: KEY } };
const APPROVED = { [LOCAL_SETTINGS]: { enabledMcpjsonServers: ['notes'] } };
const REJECTED = { [LOCAL_SETTINGS]: { disabledMcpjsonServers: ['notes'] } };
const BLOCKED = { loads: false, causes: ['blocked-by-policy'] } satisfies Partial<Home>;

export const homes: Home[] = [
  {
    name: 'a script that is relative to the home',
    startsInProject: true,
    files: user({ notes: { command: 'node', args: ['tools/notes.mjs', 'user'] }, other }),
    otherLoads: true,
    loads: false,
    causes: ['depends-on-folder'],
  },
  {
    name: 'a byte order mark, and keys that it ignores',
    files: {
      '.claude.json': `\uFEFF${JSON.stringify(user({ notes: entry('user', { cwd: '/gone', disabled: true }) })['.claude.json'])}`,
    },
    loads: true,
  },
  {
    name: 'a neighbour that is invalid',
    files: user({ notes, other: entry('other', { env: { PORT: 1 } }) }),
    prints: /Skipped/,
    loads: true,
  },
  {
    name: 'a number as a variable',
    files: user({ notes: entry('user', { env: { PORT: 1 } }), other }),
    otherLoads: true,
    loads: false,
    causes: ['wrong-shape'],
  },
  {
    name: 'an allow list where a command rule outweighs the name',
    files: {
      ...user({ notes, other }),
      [POLICY]: { allowedMcpServers: [{ serverName: 'notes' }, { serverCommand: ['node', NOTES, 'other'] }] },
    },
    otherLoads: true,
    ...BLOCKED,
  },
  {
    name: 'a managed allow list that the user’s widens',
    files: {
      ...user({ notes }),
      [POLICY]: { allowedMcpServers: [{ serverName: 'other' }] },
      '.claude/settings.json': { allowedMcpServers: [{ serverName: 'notes' }] },
    },
    loads: true,
  },
  {
    name: 'a managed allow list that alone counts',
    files: {
      ...user({ notes, other }),
      [POLICY]: { allowedMcpServers: [{ serverName: 'other' }], allowManagedMcpServersOnly: true },
      '.claude/settings.json': { allowedMcpServers: [{ serverName: 'notes' }] },
    },
    otherLoads: true,
    ...BLOCKED,
  },
  {
    name: 'an address that a drop-in file denies',
    files: {
      ...user({ notes: remote, other }),
      '/etc/claude-code/managed-settings.d/10-mcp.json': { deniedMcpServers: [{ serverUrl: 'http://127.0.0.1:*/*' }] },
    },
    otherLoads: true,
    ...BLOCKED,
  },
  {
    name: 'an address that is allowed',
    files: { ...user({ notes: remote }), [POLICY]: { allowedMcpServers: [{ serverUrl: `${ORIGIN}/*` }] } },
    loads: true,
  },
  {
    name: 'a managed file that takes over',
    files: { ...user({ notes }), [MANAGED]: { mcpServers: { other } } },
    otherLoads: true,
    ...BLOCKED,
  },
  {
    name: 'a managed server, which no allow list binds',
    files: {
      ...user({}),
      [MANAGED]: { mcpServers: { notes: entry('managed') } },
      [POLICY]: { allowedMcpServers: [] },
    },
    loads: true,
    copy: 'managed',
  },
  {
    name: 'an approved project server over the user’s',
    files: { ...user({ notes }), ...shared(), ...APPROVED },
    loads: true,
    copy: 'project',
  },
  {
    name: 'a broken private server over a working one',
    files: user({ notes }, { mcpServers: { notes: { command: 'no-such-command' } } }),
    prints: /ENOENT/,
    loads: false,
    causes: ['command-not-found'],
  },
  {
    name: 'a project server that awaits approval',
    files: { ...user({}), ...shared() },
    prints: /Pending approval/,
    loads: false,
    causes: ['approval-pending'],
  },
  {
    name: 'an approval from a folder that is not trusted',
    files: { ...user({}, { hasTrustDialogAccepted: false }), ...shared(), ...APPROVED },
    prints: /Pending approval/,
    loads: false,
    causes: ['folder-not-trusted', 'approval-pending'],
  },
  {
    name: 'a rejected project server',
    files: { ...user({ other }), ...shared(), ...REJECTED },
    otherLoads: true,
    loads: false,
    disabled: true,
  },
  {
    name: 'a rejected project server that lets the user’s through',
    files: { ...user({ notes }), ...shared(), ...REJECTED },
    loads: true,
  },
  {
    name: 'switched off in the project',
    files: user({ notes }, { disabledMcpServers: ['notes'] }),
    prints: /Disabled for this project/,
    loads: false,
    disabled: true,
  },
  {
    name: 'a server in the settings file',
    files: { ...user({ other }), '.claude/settings.json': { mcpServers: { notes } } },
    otherLoads: true,
    loads: false,
    causes: ['config-not-read'],
  },
  {
    name: 'a project file without its wrapper',
    files: { ...user({}), 'project/.mcp.json': { notes: entry('project') }, ...APPROVED },
    prints: /mcpServers: Invalid input/,
    loads: false,
    causes: ['config-not-read'],
  },
  {
    name: 'a comment in the project’s file',
    files: {
      ...user({}),
      'project/.mcp.json': `// Ours\n${JSON.stringify({ mcpServers: { notes: entry('project') } })}`,
      ...APPROVED,
    },
    prints: /not a valid JSON/,
    loads: false,
    causes: ['config-unreadable'],
  },
  {
    name: '~ in an argument',
    files: user({ notes: { command: 'node', args: ['~/tools/notes.mjs', 'user'] } }),
    prints: /Connection closed/,
    loads: false,
    causes: ['tilde-not-expanded'],
  },
  {
    name: 'a container that wants a terminal',
    files: {
      ...user({ notes: { command: 'docker', args: ['run', '-it', '--rm', 'example/notes'] } }),
      'bin/docker': '#!/bin/sh\necho "the input device is not a TTY" >&2\nexit 1\n',
    },
    prints: /Connection closed/,
    loads: false,
    causes: ['not-stdio'],
  },
  {
    name: 'a server that answers with an error',
    files: user({ notes: { command: 'node', args: [REFUSING] } }),
    prints: /subscription has ended/,
    loads: false,
    causes: ['server-error'],
  },
];

const LOG = /\/\.cache\/claude-cli-nodejs\/[^/]+\/mcp-logs-notes\/[^/]+\.jsonl$/;

export const loggedHomes: LoggedHome[] = [
  {
    name: 'a connection',
    files: user({ notes }),
    logged: 'Successfully connected',
    lastSeen: { state: 'connected', path: LOG },
  },
  {
    name: 'a crash',
    files: user({ notes: crashing }),
    logged: 'dial_failed',
    lastSeen: { state: 'failed', path: LOG, detail: /was rejected/ },
  },
];
