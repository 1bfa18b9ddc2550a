import type { CommandOutput, ReadHost } from '../host/host.ts';
import type { PathSpec } from '../host/path-template.ts';
import type { McpFacts } from './mcp-facts.ts';
import type { ProjectRecord } from './project-records.ts';
import type { SkillFolders } from './skills.ts';

/** Everything that Patchbay knows about one agent. */
export interface AgentDefinition {
  id: string;
  name: string;
  aliases?: readonly string[];
  /** Where the facts come from. */
  sources: readonly string[];
  /** What `{home}` expands to. An override replaces the default, so only one of them is ever searched. */
  home?: PathSpec;
  /** For an agent that records its folder on disk: the folder that replaces `home`, if it has moved. */
  movedHome?(host: ReadHost): Promise<PathSpec | undefined>;
  commands?: readonly CommandRule[];
  /** Where the agent's installer puts its commands, besides the usual folders. */
  commandFolders?: readonly PathSpec[];
  apps?: readonly AppRule[];
  /** Ids of the agent's extensions for VS Code and its forks. */
  extensions?: readonly string[];
  /** Paths that only the agent itself writes: never a bare home, nor a file that an installer could write. */
  state?: readonly PathSpec[];
  /** How to recognise the agent among running processes, besides by the name of a command. */
  process?: { path?: RegExp; except?: RegExp };
  login?: LoginFacts;
  mcp?: McpFacts;
  /** Where it records the folders that it has been used in. */
  projects?: readonly ProjectRecord[];
  skills?: SkillFolders;
  /** The folders of the agent's installed Agent Plugins, with one subfolder for each plugin. */
  plugins?: readonly PathSpec[];
}

export interface CommandRule {
  name: string;
  /** If absent, the command is never run. That suits an editor's launcher, which would open a window. */
  version?: VersionProbe;
  /**
   * Set when other programs have the same name. The command then counts only if its output matches `version.expect`,
   * the agent has other evidence, or its real path matches `realPath`. Without `version.expect`, it is not even run
   * until one of the last two holds.
   */
  shared?: { realPath?: RegExp };
  /** Paths of unrelated programs with this name, which must be neither counted nor run. */
  except?: RegExp;
}

export interface VersionProbe {
  args: readonly string[];
  /** Variables that prevent side effects, such as a self-update. */
  env?: Readonly<Record<string, string>>;
  /** Output that only this agent prints. */
  expect?: RegExp;
  /** Output that identifies another program. */
  reject?: RegExp;
  /** Real output, for the conformance check. */
  sample?: string;
  sideEffects?: readonly string[];
}

export interface AppRule {
  path: PathSpec;
  /** For a macOS name that other apps share: a bundle with another id does not count. */
  bundleId?: string;
  /** The path is a plugin of an IDE, not a separate application. */
  isExtension?: boolean;
}

/** A fixed list, so that a login method cannot carry a secret. */
export const LOGIN_METHODS = ['account', 'api-key', 'cloud-provider', 'other'] as const;
export type LoginMethod = (typeof LOGIN_METHODS)[number];

export interface CredentialFile {
  path: PathSpec;
  /** `read` gets the file's JSON. Without a reader, the file's presence is enough and it is not opened. */
  reader?: { read(data: unknown): LoginMethod | undefined; sample: unknown };
  /** The file is not only for logins, so a fault in it is not reported as a login problem. */
  incidental?: boolean;
}

export interface StatusCommand {
  /** One of the agent's commands. */
  command: string;
  args: readonly string[];
  sideEffects: readonly string[];
  read(output: CommandOutput): LoginMethod | 'logged-out' | undefined;
  /** Output that means logged in. */
  sample: CommandOutput;
}

export interface LoginFacts {
  files?: readonly CredentialFile[];
  variables?: readonly string[];
  /** The agent prefers a variable to a stored login. */
  variablesWin?: boolean;
  status?: StatusCommand;
}
