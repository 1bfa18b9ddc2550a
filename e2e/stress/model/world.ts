// A home and a git project that can both be renamed, and what their settings files hold now.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { createBlockingHost } from '../../../src-main/core/host/node-host.ts';
import { takeInventory } from '../../../src-main/core/inventory/inventory.ts';
import { isOverrideEntry } from '../../../src-main/core/inventory/project-switch.ts';
import { FILES } from '../../support/home.ts';
import type { Sandbox } from '../../support/sandbox.ts';
import { codeOf, installTools } from './servers.ts';

/** One has no switch of its own, one has private settings for each project, and one has comments. */
export const AGENTS = ['cursor', 'claude-code', 'codex'];
export const GIT_STATES = ['tracked', 'untracked', 'ignored', 'tracked and ignored'];

const PROJECT_FILES = { cursor: '.cursor/mcp.json', 'claude-code': '.mcp.json', codex: '.codex/config.toml' };
const FIRST_TEXTS = {
  cursor: '{\n  "mcpServers": {}\n}\n',
  'claude-code': '{"mine":1}',
  codex: '# mine\nmodel = "m"\n',
};

/** A file is known as “user cursor” or “project codex”, since its path changes. */
export const SETTINGS = ['user', 'project'].flatMap((scope) => AGENTS.map((agent) => `${scope} ${agent}`));

export type World = ReturnType<typeof createWorld>;
export type State = Awaited<ReturnType<typeof stateOf>>;

export function createWorld(box: Sandbox, { git, hasFiles, isProjectInHome }) {
  const tools = installTools(box);
  const world = {
    root: box.root,
    home: box.home,
    project: box.at(isProjectInHome ? 'shop' : '../shop'),
    /** The paths that folders had before they were renamed. */
    formerFolders: [] as string[],
    /** The place of each entry whose server an agent has started, and the folder that this still runs from. */
    running: new Map<string, { program: string; folder: string }>(),
    env: () => ({ ...box.env, HOME: world.home, USERPROFILE: world.home, PATH: tools }),
    host: (variables = {}) => ({
      ...createBlockingHost({ env: { ...world.env(), ...variables }, home: world.home, cwd: world.home }),
      platform: 'linux' as const,
    }),
    git: (...args: string[]) =>
      execFileSync('git', args, {
        cwd: world.project,
        env: { HOME: world.home, PATH: '/usr/bin:/bin', GIT_CONFIG_NOSYSTEM: '1' },
        encoding: 'utf8',
      }),
    pathOf(file: string) {
      const [scope, agent] = file.split(' ');
      return scope === 'user' ? path.join(world.home, FILES[agent]) : path.join(world.project, PROJECT_FILES[agent]);
    },
  };
  box.write(world.project, null);
  for (const file of SETTINGS)
    if (hasFiles || (file.startsWith('project') && git.startsWith('tracked')))
      box.write(world.pathOf(file), FIRST_TEXTS[file.split(' ')[1]], 0o644);
  world.git('init', '--quiet', '--template=');
  if (git.startsWith('tracked')) world.git('add', '.');
  if (git.endsWith('ignored')) box.write(path.join(world.project, '.gitignore'), '.cursor/\n/.mcp.json\n*.toml\n');
  return world;
}

function contentOf(file: string) {
  return fs.existsSync(file)
    ? { text: fs.readFileSync(file, 'utf8'), mode: fs.statSync(file).mode & 0o777 }
    : undefined;
}

export async function stateOf(world: World) {
  const inventory = await takeInventory(world.host(), { agents: AGENTS, project: world.project, skipsGates: true });
  const fileAt = (at: string) => SETTINGS.find((file) => world.pathOf(file) === at);
  // An entry that only switches the user’s server off in a project starts nothing.
  const entries = inventory.servers
    .filter((entry) => !isOverrideEntry(entry))
    .map(({ ref, file, server, disabled }) => {
      const code = codeOf(world.home, server.args);
      return {
        ...code,
        place: `${ref.name} in ${fileAt(ref.path)}${file.location.isLocal ? ` for ${file.project}` : ''}`,
        file: fileAt(ref.path),
        agent: ref.agent,
        name: ref.name,
        project: file.project,
        server,
        launch: [server.command, ...server.args].join(' '),
        key: server.env.API_KEY,
        isOn: !disabled,
        canStart: code.script === undefined || fs.existsSync(code.script),
      };
    });
  return {
    entries,
    at: (place: string) => entries.find((entry) => entry.place === place),
    files: Object.fromEntries(SETTINGS.map((file) => [file, contentOf(world.pathOf(file))])),
    paths: Object.fromEntries(SETTINGS.map((file) => [file, world.pathOf(file)])),
    stranded: inventory.stranded.length > 0,
    broken: inventory.files.flatMap(({ ref, read }) => (read.ok ? [] : [fileAt(ref.path)])),
  };
}
