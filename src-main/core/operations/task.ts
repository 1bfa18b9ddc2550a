// What a person asks for, as plain data.

import type { Scope } from '../inventory/entry-ref.ts';
import type { CopySource } from '../planning/copying.ts';
import type { EditRequest } from '../planning/editing.ts';
import type { ToolSwitches } from '../planning/switch-tools.ts';
import type { Upgrade } from '../planning/upgrading.ts';
import type { Downloads } from '../planning/ways.ts';
import type { ServerInput } from '../servers/server.ts';
import type { Skill } from '../servers/skill.ts';
import type { WantedServer } from '../servers/wanted.ts';
import type { KeyAction } from '../store/entry-edit.ts';

export interface TaskBase {
  /** Ids or aliases. These agents are used whether or not they are installed. */
  agents?: readonly string[];
  /** By default the project's files when there is a project, and otherwise the user's. */
  scope?: Scope;
  /** The folder of the project that this task is for, where the tasks of one plan are for several. */
  project?: string;
}

export interface AddTask<S extends ServerInput = ServerInput> extends TaskBase, Downloads {
  kind: 'add';
  agents: readonly string[];
  servers: readonly WantedServer<S>[];
  /** Copied to the folders that the agents read. */
  skills?: readonly Skill[];
  /** Writes commands so that they also start from the desktop. */
  resolveCommand?: boolean;
  /** For a project: into each agent's private settings for it, in place of its shared file. Other agents are left out. */
  isPrivate?: boolean;
  /** Puts the keys into the keychain. An agent that cannot use it keeps a plain copy, which the plan says. */
  keychain?: boolean;
  /** The id of a setup.json. What earlier tasks with this id added, and this one does not have, is removed. */
  recipe?: string;
  /** The names of the recipe's servers that the user has left out. Their entries stay as they are. */
  leftOut?: readonly string[];
}

/** Without `agents`, a task is for every agent that has the server. */
export type Task =
  | AddTask
  | (TaskBase & EditRequest & { kind: 'edit'; name: string })
  | (TaskBase & { kind: 'switch'; name: string; isOn: boolean })
  /** Switches single tools off and on. An agent that cannot do that is left out, with the step to take in it. */
  | (TaskBase & ToolSwitches & { kind: 'tools'; name: string })
  | (TaskBase &
      Pick<Downloads, 'bridge'> & { kind: 'copy'; name: string; agents: readonly string[]; source?: CopySource })
  /** Makes the agents' entries start the same as the source, and adds its limits to theirs. */
  | (TaskBase & { kind: 'align'; name: string; source: CopySource })
  /** Moves keys into the keychain, or restores them to the files. Without a name, those of every server. */
  | (TaskBase & { kind: 'keys'; name?: string; action: KeyAction })
  /** Moves the server's installed or pinned package to this version. */
  | (TaskBase & Upgrade & { kind: 'upgrade'; name: string })
  /**
   * An entry that starts `server` counts as ours. `restore` puts back the entry that ours replaced. With `recipe`, an
   * entry of another recipe is left alone.
   */
  | (TaskBase & { kind: 'remove'; name: string; server?: ServerInput; restore?: boolean | 'if-any'; recipe?: string })
  /** Removes all that a setup.json with this id added, and by default puts back what that replaced. */
  | (TaskBase & { kind: 'retire'; recipe: string; restore?: boolean });
