import { ORIGIN } from '../drivers.ts';
import { CRASHING, type Home, KEY, type LoggedHome, NOTES } from './home.ts';

const USER = '.codex/config.toml';
const PROJECT = 'project/.codex/config.toml';
const REQUIREMENTS = '/etc/codex/requirements.toml';

const table = (name: string, ...lines: string[]) => `[mcp_servers.${name}]\n${lines.join('\n')}\n`;
const launch = (copy: string) => `command = "node"\nargs = ["${NOTES}", "${copy}"]`;
const trust = (folder: string) => `[projects."${folder}"]\ntrust_level = "trusted"\n`;

const notes = table('notes', launch('user'));
const other = table('other', launch('other'));
const crashing = table('notes', 'command = "node"', `args = ["${CRASHING}"]`, `env = { NOTES_KEY = "${KEY}" }`);
const TRUSTED = trust('$PROJECT');
const URL_LINE = `url = "${ORIGIN}/mcp"`;
const OTHER_REQUIRED = table('other', 'identity = { command = "node" }');

export const homes: Home[] = [
  {
    name: 'keys that it ignores',
    files: { [USER]: table('notes', launch('user'), 'type = "stdio"', 'disabled = true') },
    loads: true,
  },
  {
    name: 'a command on the entry’s own PATH',
    files: { [USER]: table('notes', 'command = "notes.mjs"', 'args = ["user"]', 'env = { PATH = "$HOME/tools" }') },
    loads: true,
  },
  {
    name: 'a project table that only overrides the arguments',
    files: { [USER]: notes + TRUSTED, [PROJECT]: table('notes', `args = ["${NOTES}", "project"]`) },
    loads: true,
    copy: 'project',
  },
  {
    name: 'a command and an address from two layers',
    files: { [USER]: notes + TRUSTED, [PROJECT]: table('notes', URL_LINE) },
    prints: /url is not supported for stdio/,
    loads: false,
    causes: ['wrong-shape'],
  },
  {
    name: 'switched off by the project',
    files: { [USER]: notes + other + TRUSTED, [PROJECT]: table('notes', 'enabled = false') },
    otherLoads: true,
    loads: false,
    disabled: true,
  },
  {
    name: 'a neighbour with a number as a variable',
    files: { [USER]: notes + table('other', launch('other'), 'env = { PORT = 1 }') },
    prints: /expected a string/,
    loads: false,
    causes: ['wrong-shape'],
  },
  {
    name: 'a switched-off remote neighbour with variables',
    files: { [USER]: notes + table('other', URL_LINE, 'env = { MODE = "a" }', 'enabled = false') },
    prints: /env is not supported/,
    loads: false,
    causes: ['wrong-shape'],
  },
  {
    name: 'a project whose parent alone is trusted',
    files: { [USER]: trust('$HOME'), [PROJECT]: table('notes', launch('project')) },
    prints: /until the project is trusted/,
    loads: false,
    causes: ['folder-not-trusted'],
  },
  {
    name: 'a clash in a project that is not trusted',
    files: { [USER]: notes, [PROJECT]: table('notes', URL_LINE) },
    loads: true,
    despite: 'folder-not-trusted',
  },
  {
    name: 'a syntax error in a trusted project',
    files: { [USER]: notes + TRUSTED, [PROJECT]: 'model = “large”\n' },
    prints: /TOML parse error/,
    loads: false,
    causes: ['config-unreadable'],
  },
  {
    name: 'a file saved as UTF-16',
    files: { [USER]: notes },
    utf16: [USER],
    prints: /invalid utf-8/,
    loads: false,
    causes: ['config-unreadable'],
  },
  {
    name: 'a server under another agent’s key',
    files: { [USER]: `${other}[mcpServers.notes]\n${launch('user')}\n` },
    otherLoads: true,
    loads: false,
    causes: ['config-not-read'],
  },
  {
    name: 'requirements that name another command',
    files: {
      [USER]: notes + other,
      [REQUIREMENTS]: OTHER_REQUIRED + table('notes', 'identity = { command = "/usr/bin/node" }'),
    },
    otherLoads: true,
    loads: false,
    causes: ['blocked-by-policy'],
  },
  {
    name: 'requirements that match each argument',
    files: {
      [USER]: notes,
      [REQUIREMENTS]: table(
        'notes.identity.command',
        'executable = "node"',
        'args = [{ match = "prefix", value = "$HOME" }, { match = "regex", expression = "us.r" }]',
      ),
    },
    loads: true,
  },
  {
    name: 'a managed layer over the user’s',
    files: { [USER]: notes, '/etc/codex/managed_config.toml': table('notes', launch('managed')) },
    loads: true,
    copy: 'managed',
  },
  {
    name: 'a name with a space',
    files: { [USER]: other + table('"Team Notes"', launch('user')) },
    otherLoads: true,
    prints: /Invalid MCP server name/,
    loads: false,
    causes: ['name-refused'],
  },
  {
    name: 'an SSE address',
    files: { [USER]: other + table('notes', `url = "${ORIGIN}/sse"`, 'http_headers = { x-copy = "user" }') },
    otherLoads: true,
    prints: /405/,
    loads: false,
    causes: ['sse-not-spoken'],
  },
  {
    name: 'a script that is relative to the home',
    startsInProject: true,
    files: { [USER]: other + table('notes', 'command = "node"', 'args = ["tools/notes.mjs", "user"]') },
    otherLoads: true,
    loads: false,
    causes: ['depends-on-folder'],
  },
  {
    name: 'a project’s arguments with the user’s variables',
    files: {
      [USER]: table('notes', launch('user'), 'env = { NOTES_COPY = "user" }') + TRUSTED,
      [PROJECT]: table('notes', 'command = "sh"', `args = ["-c", "exec node ${NOTES} merged-$NOTES_COPY"]`),
    },
    loads: true,
    copy: 'merged-user',
  },
  {
    name: '~ in the command',
    files: { [USER]: table('notes', 'command = "~/tools/notes.mjs"', 'args = ["user"]') },
    prints: /No such file/,
    loads: false,
    causes: ['tilde-not-expanded'],
  },
  {
    name: 'a working folder that is gone',
    files: { [USER]: table('notes', launch('user'), 'cwd = "$HOME/gone"') },
    prints: /No such file/,
    loads: false,
    causes: ['folder-not-found'],
  },
  {
    name: 'a server that needs a variable that is not passed on',
    files: {
      [USER]: table('notes', 'command = "$HOME/bin/notes"'),
      'bin/notes': `#!/bin/sh\ntest -n "$NOTES_HOST" && exec "${NOTES}" user\n`,
    },
    env: { NOTES_HOST: 'example.test' },
    prints: /handshaking with MCP server failed/,
    loads: false,
    causes: ['server-exited'],
  },
];

const LOG = /\/\.codex\/logs_2\.sqlite$/;

export const loggedHomes: LoggedHome[] = [
  {
    name: 'a connection',
    files: { [USER]: notes },
    logged: 'server_name=notes}:serve_inner: Service initialized',
    lastSeen: { state: 'connected', path: LOG },
  },
  {
    name: 'a crash',
    files: { [USER]: crashing },
    logged: 'startup failed server_name="notes"',
    lastSeen: { state: 'failed', path: LOG, detail: /handshaking with MCP server failed|was rejected/ },
  },
];
