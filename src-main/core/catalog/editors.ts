// VS Code and its forks: where they keep settings and extensions.
import { type DataMap, isMap, scalarText, valueAt } from '../formats/data.ts';
import { exists, isSamePath, pathsOf, quietly, type ReadHost, readText } from '../host/host.ts';
import { findAll, type PathSpec, resolvePath, sortKey, under } from '../host/path-template.ts';
import { once } from '../host/remembering-host.ts';
import type { FileRule } from './mcp-facts.ts';
import { folderOfAddress } from './project-records.ts';
import { readRows } from './read-database.ts';
import { readSettings } from './read-settings.ts';

export interface Editor {
  name: string;
  /** The editor's `User` folder. */
  user: PathSpec;
  extensions: PathSpec;
}

function editor(name: string, product: string, dotFolder: string): Editor {
  return { name, user: `{app}/${product}/User`, extensions: `~/${dotFolder}/extensions` };
}

export const VSCODE: Editor = {
  name: 'VS Code',
  user: { firstOf: ['$VSCODE_PORTABLE/user-data/User', '$VSCODE_APPDATA/Code/User', '{app}/Code/User'] },
  extensions: { firstOf: ['$VSCODE_EXTENSIONS', '$VSCODE_PORTABLE/extensions', '~/.vscode/extensions'] },
};

export const VSCODE_FLATPAK: Editor = {
  name: 'VS Code (Flatpak)',
  user: { linux: '~/.var/app/com.visualstudio.code/config/Code/User' },
  extensions: { linux: '~/.var/app/com.visualstudio.code/data/vscode/extensions' },
};

export const VSCODE_INSIDERS: Editor = {
  name: 'VS Code Insiders',
  user: { firstOf: ['$VSCODE_APPDATA/Code - Insiders/User', '{app}/Code - Insiders/User'] },
  extensions: '~/.vscode-insiders/extensions',
};

export const EDITORS: readonly Editor[] = [
  VSCODE,
  VSCODE_FLATPAK,
  VSCODE_INSIDERS,
  editor('VSCodium', 'VSCodium', '.vscode-oss'),
  editor('Cursor', 'Cursor', '.cursor'),
  editor('Windsurf', 'Windsurf', '.windsurf'),
  editor('Devin Desktop', 'Devin', '.devin'),
  editor('Kiro', 'Kiro', '.kiro'),
  editor('Trae', 'Trae', '.trae'),
  { name: 'VS Code Server', user: '~/.vscode-server/data/User', extensions: '~/.vscode-server/extensions' },
];

/** The database that an editor creates when it first runs. Its folder alone proves nothing. */
export function editorState({ user }: Pick<Editor, 'user'>): PathSpec {
  return under(user, 'globalStorage/state.vscdb');
}

/** Each folder that the editor has opened, with its database. */
async function workspaceStates(host: ReadHost, user: PathSpec): Promise<{ folder: string; state: string }[]> {
  const { dirname, join } = pathsOf(host);
  const states = (await findAll(host, [under(user, 'workspaceStorage/*/workspace.json')])).map(async (path) => {
    const address = valueAt(await readSettings(host, path, 'json'), ['folder']);
    // A multi-root workspace has no `folder`, and an empty path would mean the working directory.
    return typeof address === 'string'
      ? [{ folder: folderOfAddress(address), state: join(dirname(path), 'state.vscdb') }]
      : [];
  });
  return (await Promise.all(states)).flat();
}

/** The values under a key in an editor's databases: the project's first, then the global one. */
export async function storedIn(
  host: ReadHost,
  { user }: Pick<Editor, 'user'>,
  key: string,
  project: string | undefined,
): Promise<{ path: string; data: DataMap }[]> {
  const opened =
    project === undefined
      ? []
      : await once(host, `workspaces ${JSON.stringify(user)}`, () => workspaceStates(host, user));
  const workspace = opened.flatMap(({ folder, state }) => (isSamePath(host, folder, project ?? '') ? state : []));
  const stored = [...workspace, ...(await findAll(host, [editorState({ user })]))].map(async (path) => {
    const rows = await once(host, `${key} ${path}`, () =>
      readRows(host, path, 'ItemTable', (row) => row.key === key, { key }),
    );
    return rows.map(({ value = null }) => ({ path, data: { [key]: value } }));
  });
  return (await Promise.all(stored)).flat();
}

/** A path in an extension's storage, in each editor. */
export function inEditorStorage(path: string): PathSpec[] {
  return EDITORS.map(({ user }) => under(user, `globalStorage/${path}`));
}

export interface Extension {
  /** In lower case. */
  id: string;
  version: string;
  path: string;
}

/** Newest first. Leaves out extensions that were uninstalled but not yet deleted. */
export async function listExtensions(host: ReadHost, { extensions }: Editor): Promise<Extension[]> {
  const { join } = pathsOf(host);
  const folder = resolvePath(host, extensions)?.path;
  const names = folder === undefined ? undefined : await quietly(host.files.list(folder));
  if (folder === undefined || !names) return [];
  const obsolete = ((await quietly(readText(host, join(folder, '.obsolete'), 1 << 20))) ?? '').toLowerCase();
  return names
    .sort((a, b) => (sortKey(a) < sortKey(b) ? 1 : -1))
    .flatMap((name) => {
      const [, id, version] = /^(.+?)-(\d+\.\d+\.\d+)(?:-|$)/.exec(name.toLowerCase()) ?? [];
      const isGone = obsolete.includes(`"${name.toLowerCase()}"`);
      return id && version && !isGone ? [{ id, version, path: join(folder, name) }] : [];
    });
}

export async function settingsIn(host: ReadHost, { user }: Editor, file: string, key: string): Promise<unknown> {
  const path = resolvePath(host, under(user, file))?.path;
  return path === undefined ? undefined : valueAt(await readSettings(host, path, 'json', key), [key]);
}

/** An editor's `mcp.json`, and that of each profile that does not share it. */
export async function profileFiles(host: ReadHost, target: Editor): Promise<FileRule[]> {
  const profiles = await settingsIn(host, target, 'globalStorage/storage.json', 'userDataProfiles');
  const own = (Array.isArray(profiles) ? profiles : []).filter(isMap).flatMap((profile): FileRule[] => {
    const { location, name } = profile;
    if (typeof location !== 'string' || !/^[\w-]+(\/[\w-]+)*$/.test(location)) return [];
    if (valueAt(profile, ['useDefaultFlags', 'mcp']) === true) return [];
    const folder = under(target.user, `profiles/${location}`);
    const why = `The profile “${scalarText(name)}” has its own servers.`;
    return [{ path: under(folder, 'mcp.json'), why, when: [folder], also: true }];
  });
  return [{ path: under(target.user, 'mcp.json'), why: `The default profile of ${target.name}.` }, ...own];
}

/** The extension's settings file in each editor that has the extension. With none, the path in VS Code. */
export async function extensionFiles(
  host: ReadHost,
  extension: { id: string; file: string; storageSetting: string },
): Promise<FileRule[]> {
  const rules = EDITORS.map(async (target): Promise<FileRule> => {
    const storage = under(target.user, 'globalStorage');
    const storagePath = resolvePath(host, storage)?.path;
    // Creating an editor's storage folder could make the editor itself look installed.
    const hasRun = target === VSCODE || (storagePath !== undefined && (await exists(host, storagePath)));
    const hasExtension = hasRun && (await listExtensions(host, target)).some(({ id }) => id === extension.id);
    const custom = hasRun && (await settingsIn(host, target, 'settings.json', extension.storageSetting));
    const isCustom = typeof custom === 'string' && pathsOf(host).isAbsolute(custom);
    const folder = isCustom ? { exact: custom } : under(storage, extension.id);
    return {
      path: under(folder, extension.file),
      why: isCustom ? `The setting ${extension.storageSetting} points here.` : `The extension in ${target.name}.`,
      when: hasExtension ? undefined : [under(folder, 'tasks')],
      also: true,
    };
  });
  const found = await Promise.all(rules);
  const fallback = found.slice(0, 1).map(({ path }) => ({ path, why: 'No editor has the extension yet.' }));
  return [...found, ...fallback];
}
