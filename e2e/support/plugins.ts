// Lays out Claude Code's plugins as it installs them.
import type { Sandbox } from './sandbox.ts';

interface Plugin {
  /** Its files. An object is written as JSON. */
  files: Record<string, string | object>;
  /** In the user's settings. `null` leaves it unmentioned. */
  isEnabled?: boolean | null;
  /** The folder of the project that it was installed for. */
  project?: string;
}

export const pluginFolder = (name: string) => `.claude/plugins/cache/acme/${name}/1.0.0`;

export function installPlugins(box: Sandbox, plugins: Record<string, Plugin>, settings: object = {}) {
  const installed = {};
  const enabledPlugins = {};
  for (const [name, { files, isEnabled = true, project }] of Object.entries(plugins)) {
    for (const [path, content] of Object.entries(files))
      box.write(`${pluginFolder(name)}/${path}`, typeof content === 'string' ? content : JSON.stringify(content));
    const place = project ? { scope: 'project', projectPath: box.at(project) } : { scope: 'user' };
    installed[`${name}@acme`] = [{ ...place, installPath: box.at(pluginFolder(name)), version: '1.0.0' }];
    if (isEnabled !== null) enabledPlugins[`${name}@acme`] = isEnabled;
  }
  box.write('.claude/plugins/installed_plugins.json', JSON.stringify({ version: 2, plugins: installed }));
  const listed = Object.keys(plugins).map((name) => ({ name, source: { source: 'github', repo: `acme/${name}` } }));
  const installLocation = box.at('.claude/plugins/marketplaces/acme');
  box.write(
    `${installLocation}/.claude-plugin/marketplace.json`,
    JSON.stringify({ name: 'acme', owner: { name: 'Acme' }, plugins: listed }),
  );
  const acme = {
    source: { source: 'github', repo: 'acme/plugins' },
    installLocation,
    lastUpdated: '2026-01-01T00:00:00Z',
  };
  box.write('.claude/plugins/known_marketplaces.json', JSON.stringify({ acme }));
  box.write('.claude/settings.json', JSON.stringify({ enabledPlugins, ...settings }));
}
