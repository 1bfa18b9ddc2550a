// The list of commands. Each is one file in `commands`, which is loaded only to run it or to print the help.
import type { Command } from 'commander';
import type { CommandContext } from './terminal.ts';

/** What a file in `commands` exports. */
export interface Subcommand {
  /** Declares its arguments, flags and help. */
  define(command: Command): void;
  /** Gets its arguments and then its flags, with the words after `--` as `commandLine`. Gives the exit code. */
  run(context: CommandContext, ...given: unknown[]): Promise<number>;
}

/** In the order of the help. */
export type Subcommands = Record<string, () => Promise<Subcommand>>;

export interface Program {
  description: string;
  examples: string[];
  commands: Subcommands;
  defaultCommand?: string;
}

/** The commands that take any server. */
export const SERVER_COMMANDS: Subcommands = {
  search: () => import('./commands/search.ts'),
  add: () => import('./commands/add.ts'),
  set: () => import('./commands/set.ts'),
  enable: () => import('./commands/enable.ts'),
  disable: () => import('./commands/disable.ts'),
  tools: () => import('./commands/tools.ts'),
  copy: () => import('./commands/copy.ts'),
  remove: () => import('./commands/remove.ts'),
  upgrade: () => import('./commands/upgrade.ts'),
  render: () => import('./commands/render.ts'),
  list: () => import('./commands/list.ts'),
  projects: () => import('./commands/projects.ts'),
  export: () => import('./commands/export.ts'),
};

/** The commands that look after what is set up. A vendor's installer has these too. */
export const MAINTENANCE_COMMANDS: Subcommands = {
  agents: () => import('./commands/agents.ts'),
  keys: () => import('./commands/keys.ts'),
  login: () => import('./commands/login.ts'),
  clean: () => import('./commands/clean.ts'),
  doctor: () => import('./commands/doctor.ts'),
  history: () => import('./commands/history.ts'),
  undo: () => import('./commands/undo.ts'),
};

export const PATCHBAY: Program = {
  description: 'Finds the AI coding agents on this computer and safely connects an MCP server to them.',
  examples: ['agents', 'search browser', 'add playwright', 'add notes -- npx -y notes-mcp', 'doctor', 'undo'],
  commands: { ...SERVER_COMMANDS, ...MAINTENANCE_COMMANDS, package: () => import('./commands/package.ts') },
};
