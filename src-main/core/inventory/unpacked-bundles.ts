// The bundles that an agent has installed itself, each read as the entry that its manifest describes.

import type { PluginFacts, PluginFile } from '../catalog/plugin-facts.ts';
import { readSettings } from '../catalog/read-settings.ts';
import { type Data, isMap, scalarText, valueAt } from '../formats/data.ts';
import { createCommandFinder, firstExecutable } from '../host/find-command.ts';
import { exists, pathsOf, type ReadHost } from '../host/host.ts';
import { mapValues } from '../map-values.ts';
import { foldersOf } from '../sources/bundle/inputs.ts';
import { launchOf, textAt } from '../sources/bundle/manifest.ts';

type BundleFacts = NonNullable<PluginFacts['bundles']>;

/** Marks a secret setting, which only the agent can decrypt. */
const ENCRYPTED = '__encrypted__';

/** `home` is the folder of the agent's settings file, and `id` the name of the bundle's own folder. */
export async function readUnpackedBundle(
  host: ReadHost,
  { folder, settingsFolder, ownRuntimes }: BundleFacts,
  home: string,
  id: string,
): Promise<PluginFile[]> {
  const { join, sep } = pathsOf(host);
  const root = join(home, folder, id);
  const path = join(root, 'manifest.json');
  const [manifest, settings] = await Promise.all([
    readSettings(host, path, 'json'),
    readSettings(host, join(home, settingsFolder, `${id}.json`), 'json'),
  ]);
  if (!isMap(manifest)) return (await exists(host, path)) ? [{ name: id, path, servers: {} }] : [];
  const launch = launchOf(manifest, host.platform);
  const folders = new Map([...(await foldersOf(host, root, manifest)), ['/', sep], ['pathSeparator', sep]]);
  const withFolders = (text: string): string => text.replace(/\$\{([^}]*)\}/g, (raw, name) => folders.get(name) ?? raw);

  function settingOf(key: string): string[] | undefined {
    const given: Data | undefined =
      valueAt(settings, ['userConfig', key]) ?? valueAt(manifest, ['user_config', key, 'default']);
    const values = given === undefined ? undefined : [given].flat().map((value) => withFolders(scalarText(value)));
    return values?.some((value) => value.startsWith(ENCRYPTED)) ? undefined : values;
  }
  const fill = (text: string): string =>
    withFolders(text).replace(/\$\{user_config\.([^}]+)\}/g, (raw, key) => settingOf(key)?.join(',') ?? raw);
  // A setting with several values becomes several arguments.
  const fillArgument = (word: string): string[] =>
    settingOf(/^\$\{user_config\.([^}]+)\}$/.exec(word)?.[1] ?? '') ?? [fill(word)];

  /** The agent brings some runtimes along. The user's own stands in for a test, and without one nothing is missing. */
  async function commandOf(command: string): Promise<string> {
    if (!ownRuntimes.includes(command)) return fill(command);
    return (await firstExecutable(createCommandFinder(host), command))?.path ?? `\${built-in-${command}}`;
  }

  const entry = launch.ok && {
    command: await commandOf(launch.value.command),
    args: launch.value.args.flatMap(fillArgument),
    env: mapValues(launch.value.env, fill),
  };
  const name = textAt(manifest, 'name') ?? id;
  const isOff = valueAt(settings, ['isEnabled']) === false;
  return [{ name: textAt(manifest, 'display_name') ?? name, path, servers: { [name]: entry || {} }, isOff }];
}
