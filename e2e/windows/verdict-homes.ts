// Windows homes, healthy and broken, and which agents start each of their servers.
import { stringify as toToml } from 'smol-toml';
import { JUDGES } from './agents.ts';
import { type Files, type Home, NODE, NODE_FOLDER, NPM } from './home.ts';
import { SYSTEM_FOLDER } from './wine.ts';

type Judge = (typeof JUDGES)[number];

/** A server gets its own name as its last argument, which is how its start is told from the others'. */
interface Server {
  command: string;
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
  isOff?: true;
  startsIn: readonly Judge[];
}

type Servers = Record<string, Server>;
type Texts = Partial<Record<Judge, string>>;

export interface VerdictHome {
  name: string;
  /** CI runs these. The others are tagged slow. */
  isCommon?: true;
  user?: string;
  /** By default, all three. */
  agents?: readonly Judge[];
  /** `doctor` may leave a server that the agent does not see unmentioned. */
  mayBeUnseen?: true;
  /** The agents and `doctor` are run in the folder `project`, and not in the home. */
  isInProject?: true;
  variables?(home: Home): Record<string, string>;
  /** Every home has server.js and the global command `acme-mcp`. */
  servers(home: Home): Servers;
  /** Lays out the files, where that is not each agent's usual text in its usual file. */
  files?(texts: Texts, home: Home): Files;
}

const FILES = {
  'claude-code': '.claude.json',
  codex: '.codex/config.toml',
  opencode: '.config/opencode/opencode.json',
};

const ALL = JUDGES;
const NONE = [];
/** These leave a command that is no .exe to cmd.exe. Windows' own may read it otherwise than Wine's does. */
const WITH_SDK = ['claude-code', 'opencode'] as const;
const json = (value: unknown) => JSON.stringify(value, null, 2);
const mapValues = (object: object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

export function textsOf(servers: Servers): Texts {
  const each = (spell) =>
    mapValues(servers, (server, name) => spell({ ...server, args: [...(server.args ?? []), name] }));
  return {
    'claude-code': json({ mcpServers: each(({ command, args, env, cwd }) => ({ command, args, env, cwd })) }),
    codex: toToml({
      mcp_servers: each(({ command, args, env, cwd, isOff }) => ({ command, args, env, cwd, enabled: isOff && false })),
    }),
    opencode: json({
      mcp: each(({ command, args, env, cwd, isOff }) => {
        return { type: 'local', command: [command, ...args], environment: env, cwd, enabled: isOff && false };
      }),
    }),
  };
}

/** Each agent's usual file, saved through `save`. */
export const savedAs =
  (save: (text: string) => Files[string] = (text) => text) =>
  (texts: Texts): Files =>
    Object.fromEntries(Object.entries(texts).map(([id, text]) => [FILES[id], save(text)]));

const script = (home: Home, startsIn: readonly Judge[], more: Partial<Server> = {}): Server => ({
  command: 'node',
  args: [home.at('server.js')],
  startsIn,
  ...more,
});
const oneScript = (startsIn: readonly Judge[]) => (home: Home) => ({ notes: script(home, startsIn) });
const shimOf = (home: Home) => home.at(`${NPM}/acme-mcp.cmd`);
const withSlashes = (path: string) => path.replaceAll('\\', '/');
const withSmallDrive = (path: string) => path.replace(/^C/, 'c');

const trustedByClaude = (home: Home, more = {}) => ({
  [withSlashes(home.at('project'))]: { hasTrustDialogAccepted: true, ...more },
});

/** The server is Claude Code's own for the project, and is in a project file that Codex needs to trust. */
function underProjectKey(name: string, keyOf: (folder: string) => string, startsIn: readonly Judge[]): VerdictHome {
  return {
    name: `a project’s key with ${name}`,
    agents: ['claude-code', 'codex'],
    isInProject: true,
    mayBeUnseen: true,
    servers: oneScript(startsIn),
    files(texts, home) {
      const key = keyOf(home.at('project'));
      const projects = trustedByClaude(home);
      projects[key] = { ...projects[key], ...JSON.parse(texts['claude-code']) };
      return {
        [FILES['claude-code']]: json({ projects }),
        [FILES.codex]: toToml({ projects: { [key]: { trust_level: 'trusted' } } }),
        'project/.codex/config.toml': texts.codex,
      };
    },
  };
}

export const HOMES: VerdictHome[] = [
  {
    name: 'Node.js by each of its names, in files with CRLF',
    servers: (home) => ({
      name: script(home, ALL),
      capitals: script(home, ALL, { command: 'NODE.EXE' }),
      'no-extension': script(home, ALL, { command: `${NODE_FOLDER}\\node` }),
      slashes: { command: withSlashes(NODE), args: [withSlashes(home.at('server.js'))], startsIn: ALL },
    }),
    files: savedAs((text) => text.replaceAll('\n', '\r\n')),
  },
  {
    name: 'a bare npx',
    servers: () => ({ bare: { command: 'npx', args: ['-y', 'acme-mcp'], startsIn: ALL } }),
    // npx takes the global command, which is quicker than a download.
    files: (texts, home) => ({ ...savedAs()(texts), '.npmrc': `offline=true\nprefix=${home.at(NPM)}\n` }),
  },
  {
    name: 'a global command’s shim',
    isCommon: true,
    servers: (home) => ({
      name: { command: 'acme-mcp', startsIn: ALL },
      extension: { command: 'acme-mcp.cmd', args: ['a b'], startsIn: ALL },
      powershell: { command: home.at(`${NPM}/acme-mcp.ps1`), startsIn: NONE },
    }),
  },
  {
    // Wine's cmd.exe cuts a path at a space that is escaped with ^, which is how the other two agents hand it over.
    name: 'a shim by its full path',
    agents: ['codex'],
    servers: (home) => ({
      'in-full': { command: shimOf(home), args: ['a b'], startsIn: ALL },
      'no-extension': { command: home.at(`${NPM}/acme-mcp`), startsIn: ALL },
    }),
  },
  {
    name: 'cmd /c',
    isCommon: true,
    servers: (home) => ({
      name: { command: 'cmd', args: ['/c', 'acme-mcp'], startsIn: ALL },
      'two-spaces': { command: 'cmd', args: ['/c', NODE, home.at('server.js')], startsIn: NONE },
      missing: { command: 'cmd', args: ['/c', 'other-mcp'], startsIn: NONE },
    }),
  },
  {
    name: 'a batch file of the user’s own, and a script as the command',
    servers: (home) => ({
      batch: { command: 'start-notes', startsIn: ALL },
      script: { command: home.at('server.js'), startsIn: NONE },
    }),
    files: (texts) => ({ ...savedAs()(texts), [`${NPM}/start-notes.bat`]: '@node "%USERPROFILE%\\server.js" %*\r\n' }),
  },
  {
    name: 'a PATHEXT that has lost .CMD',
    variables: () => ({ PATHEXT: '.COM;.EXE' }),
    servers: () => ({
      name: { command: 'acme-mcp', startsIn: NONE },
      extension: { command: 'acme-mcp.cmd', startsIn: ALL },
    }),
  },
  {
    name: 'an & in the user’s name',
    user: 'Zoë & Söhne',
    servers: (home) => ({ script: script(home, ALL), shim: { command: 'acme-mcp', startsIn: NONE } }),
  },
  {
    name: 'a quoted command or path',
    servers: (home) => ({
      command: script(home, WITH_SDK, { command: `"${NODE}"` }),
      path: script(home, NONE, { args: [`"${home.at('server.js')}"`] }),
    }),
  },
  {
    name: 'a whole command line as the command',
    servers: (home) => ({
      plain: { command: 'acme-mcp --stdio', startsIn: WITH_SDK },
      quoted: { command: `node "${home.at('server.js')}"`, startsIn: WITH_SDK },
    }),
  },
  {
    name: '%VARIABLES%',
    servers: (home) => ({
      argument: script(home, NONE, { args: ['%USERPROFILE%\\server.js'] }),
      command: script(home, NONE, { command: '%ProgramFiles%\\nodejs\\node.exe' }),
      'behind-cmd': { command: 'cmd', args: ['/c', '%APPDATA%\\npm\\acme-mcp.cmd'], startsIn: NONE },
    }),
  },
  {
    name: 'each agent’s own variables, in either case',
    servers: (home) => ({
      dollar: script(home, ['claude-code'], { args: ['${USERPROFILE}\\server.js'] }),
      'dollar-small': script(home, ['claude-code'], { args: ['${UserProfile}\\server.js'] }),
      braces: script(home, ['opencode'], { args: ['{env:SERVERS}/server.js'] }),
      'braces-small': script(home, ['opencode'], { args: ['{env:Servers}/server.js'] }),
    }),
    variables: (home) => ({ SERVERS: withSlashes(home.at('.')) }),
  },
  {
    name: 'a variable whose value has backslashes',
    agents: ['opencode'],
    servers: (home) => ({
      braces: script(home, NONE, { args: ['{env:USERPROFILE}/server.js'] }),
      neighbour: script(home, NONE),
    }),
  },
  {
    name: 'settings copied from a Mac',
    servers: (home) => ({
      command: script(home, NONE, { command: '/usr/local/bin/node' }),
      tilde: script(home, NONE, { args: ['~/server.js'] }),
      home: script(home, NONE, { args: ['${HOME}/server.js'] }),
    }),
  },
  {
    name: 'Node.js missing from PATH',
    isCommon: true,
    variables: (home) => ({ Path: `${SYSTEM_FOLDER};${home.at(NPM)}` }),
    servers: (home) => ({
      name: script(home, NONE),
      shim: { command: 'acme-mcp', startsIn: NONE },
      'own-path': script(home, ALL, { env: { PATH: NODE_FOLDER } }),
      'own-path-small': script(home, ['codex'], { env: { Path: NODE_FOLDER } }),
    }),
  },
  {
    name: 'a missing script or folder',
    servers: (home) => ({
      script: script(home, NONE, { args: [home.at('gone/server.js')] }),
      folder: script(home, ['claude-code'], { cwd: home.at('gone') }),
      relative: script(home, ['codex', 'opencode'], { args: ['..\\server.js'], cwd: home.at('AppData') }),
    }),
  },
  {
    name: 'a server that is switched off',
    isInProject: true,
    servers: (home) => ({ off: script(home, NONE, { isOff: true }), on: script(home, ALL) }),
    files(texts, home) {
      const projects = trustedByClaude(home, { disabledMcpServers: ['off'] });
      return savedAs()({ ...texts, 'claude-code': json({ ...JSON.parse(texts['claude-code']), projects }) });
    },
  },
  {
    name: 'single backslashes',
    isCommon: true,
    servers: oneScript(NONE),
    files: savedAs((text) => text.replaceAll('\\\\', '\\')),
  },
  {
    name: 'single backslashes that happen to be escapes',
    servers: (home) => ({
      notes: script(home, NONE, { args: ['C:\tools\notes.js'] }),
      neighbour: script(home, ALL),
    }),
  },
  { name: 'a byte order mark', isCommon: true, servers: oneScript(ALL), files: savedAs((text) => `\uFEFF${text}`) },
  {
    name: 'UTF-16, as > saves it in Windows PowerShell',
    servers: oneScript(NONE),
    files: savedAs((text) => Buffer.from(`\uFEFF${text}`, 'utf16le')),
  },
  {
    name: 'Windows-1252, as Set-Content saves it',
    servers: oneScript(NONE),
    files: savedAs((text) => Buffer.from(text, 'latin1')),
  },
  {
    name: 'settings in AppData, where other programs keep theirs',
    agents: ['opencode'],
    servers: oneScript(NONE),
    files: ({ opencode }) => ({ 'AppData/Roaming/opencode/opencode.json': opencode }),
  },
  underProjectKey('backslashes', (folder) => folder, ['codex']),
  underProjectKey('slashes', withSlashes, ['claude-code']),
  underProjectKey('a small drive letter and backslashes', withSmallDrive, ['codex']),
  underProjectKey('a small drive letter and slashes', (folder) => withSmallDrive(withSlashes(folder)), ['claude-code']),
];
