// Servers that are in no settings file: they come with a plugin or an extension, and Patchbay only reads them.
import type { DataMap } from '../formats/data.ts';
import type { ReadHost } from '../host/host.ts';
import type { PathSpec } from '../host/path-template.ts';

/** One file of a plugin that defines servers. */
export interface PluginFile {
  /** The plugin's name. */
  name: string;
  path: string;
  /** The entries by name, with the plugin's own variables filled in. */
  servers: DataMap;
  /** The variables that the agent adds for each of them. */
  env?: Readonly<Record<string, string>>;
  /** What the agent puts before a server's name, as in its list of switched-off servers. */
  prefix?: string;
  /** The project's settings enable the plugin, and the user's do not. */
  isOfProject?: boolean;
  isOff?: boolean;
}

export interface PluginFacts {
  /** The agent's word. */
  kind: 'plugin' | 'extension';
  /** How the user changes, switches or removes one. `{name}` is replaced by its name. */
  step: string;
  /** The JSON file in which the agent records what is installed. */
  index?: PathSpec;
  /** Lists the enabled ones, as seen from a project or from none. */
  find?(host: ReadHost, context: { home?: PathSpec; project?: string }): Promise<PluginFile[]>;
  /** The paths of those projects whose settings switch a plugin. `names` is what a project's folder holds. */
  setIn?(
    host: ReadHost,
    home: PathSpec | undefined,
    projects: readonly { path: string; names: readonly string[] }[],
  ): Promise<string[]>;
  /** In place of `find`: they are unpacked bundles, in these folders beside the agent's settings file. */
  bundles?: { folder: string; settingsFolder: string; ownRuntimes: readonly string[] };
  /** The agent leaves a plugin's server out when another entry has the same command line or address. */
  skipsDuplicates?: boolean;
  /** These facts come from users' reports, and were not tested. */
  isAssumed?: boolean;
}

/** The plugin that a list of entries belongs to. `name` and `step` may be shown. */
export type Plugin = Omit<PluginFile, 'path' | 'servers'> & Pick<PluginFacts, 'kind' | 'step' | 'isAssumed'>;

/** A value that only the agent can fill in. */
export const PLUGIN_SETTING = /\$\{(?:user_config\.[^}]+|CLAUDE_PROJECT_DIR|built-in-\w+)\}/;
