import { pathsOf, quietly, type ReadHost, variable } from './host.ts';

/**
 * A path with forward slashes that starts with one of:
 * - `~`, or `/` for a system-wide path (not on Windows);
 * - `$NAME`: a variable. The path does not apply while it is unset;
 * - `{home}`: the agent's own folder. `{project}`: the project's folder;
 * - `{app}`, `{local}`, `{config}`, `{share}`, `{state}`, `{programs}`: see `ROOTS`.
 * A `*` matches within one segment, in which there can be only one.
 */
export type PathSpec =
  | string
  | { firstOf: readonly PathSpec[] }
  | { darwin?: PathSpec; linux?: PathSpec; win32?: PathSpec; otherwise?: PathSpec }
  /** An absolute path that was read from a setting. It is not expanded. */
  | { exact: string };

export interface ResolvedPath {
  path: string;
  /** The variable that it was derived from. */
  variable?: string;
}

export interface PathContext {
  home?: PathSpec;
  project?: string;
}

const XDG_CONFIG = { firstOf: ['$XDG_CONFIG_HOME', '~/.config'] };
const XDG_DATA = { firstOf: ['$XDG_DATA_HOME', '~/.local/share'] };
const LOCAL_APP_DATA = { firstOf: ['$LOCALAPPDATA', '~/AppData/Local'] };
const SUPPORT = '~/Library/Application Support';

const ROOTS: Record<string, PathSpec> = {
  '{app}': { darwin: SUPPORT, linux: XDG_CONFIG, win32: { firstOf: ['$APPDATA', '~/AppData/Roaming'] } },
  '{local}': { darwin: SUPPORT, linux: XDG_DATA, win32: LOCAL_APP_DATA },
  '{config}': XDG_CONFIG,
  '{share}': XDG_DATA,
  '{state}': { darwin: SUPPORT, linux: { firstOf: ['$XDG_STATE_HOME', '~/.local/state'] }, win32: LOCAL_APP_DATA },
  '{programs}': { win32: '{local}/Programs' },
};

export const PATH_ROOTS: readonly string[] = ['~', '', '{home}', '{project}', ...Object.keys(ROOTS)];

/** Whether a variable names a folder of the platform rather than of one agent. */
export function isPlatformVariable(name: string): boolean {
  return /XDG_|^(LOCAL)?APPDATA$/.test(name);
}

function resolveVariable(host: ReadHost, name: string): ResolvedPath | undefined {
  const paths = pathsOf(host);
  const value = variable(host, name)?.replace(/^~(?=$|[\\/])/, () => host.home);
  // The XDG specification says to ignore a relative path.
  if (value === undefined || (isPlatformVariable(name) && !paths.isAbsolute(value))) return undefined;
  return { path: paths.resolve(host.cwd, value), variable: name };
}

function resolveRoot(host: ReadHost, root: string, context: PathContext): ResolvedPath | undefined {
  if (root === '~') return { path: host.home };
  if (root === '') return host.platform === 'win32' ? undefined : { path: host.systemRoot || '/' };
  if (root === '{project}') return context.project === undefined ? undefined : { path: context.project };
  if (root.startsWith('$')) return resolveVariable(host, root.slice(1));
  if (/^[A-Za-z]:/.test(root)) return host.platform === 'win32' ? { path: `${root}\\` } : undefined;
  const spec = root === '{home}' ? context.home : ROOTS[root];
  return spec === undefined ? undefined : resolvePath(host, spec);
}

/** Undefined when the path does not apply on this machine. */
export function resolvePath(host: ReadHost, spec: PathSpec, context: PathContext = {}): ResolvedPath | undefined {
  if (typeof spec === 'string') {
    const [root = '', ...rest] = spec.split('/');
    const base = resolveRoot(host, root, context);
    return base && { ...base, path: pathsOf(host).join(base.path, ...rest) };
  }
  if ('exact' in spec) return { path: pathsOf(host).normalize(spec.exact) };
  if ('firstOf' in spec) return spec.firstOf.map((option) => resolvePath(host, option, context)).find(Boolean);
  const chosen = spec[host.platform] ?? spec.otherwise;
  return chosen === undefined ? undefined : resolvePath(host, chosen, context);
}

/** False for a path that is given only for other systems. */
export function isForPlatform(spec: PathSpec, platform: ReadHost['platform']): boolean {
  if (typeof spec === 'string' || 'exact' in spec || 'firstOf' in spec) return true;
  return (spec[platform] ?? spec.otherwise) !== undefined;
}

export function under(spec: PathSpec, rest: string): PathSpec {
  if (typeof spec === 'string') return `${spec}/${rest}`;
  if ('firstOf' in spec) return { firstOf: spec.firstOf.map((option) => under(option, rest)) };
  return Object.fromEntries(Object.entries(spec).map(([key, option]) => [key, under(option, rest)]));
}

export function templatesOf(spec: PathSpec): string[] {
  if (typeof spec === 'string') return [spec];
  return ('firstOf' in spec ? spec.firstOf : Object.values(spec)).flatMap(templatesOf);
}

/** The paths that exist, newest version first. Rejects when there is none and one could not be inspected. */
export async function findPaths(host: ReadHost, path: string): Promise<string[]> {
  const paths = pathsOf(host);
  // A star in the home folder's own name is not a pattern.
  const star = path.indexOf('*', path.startsWith(host.home) ? host.home.length : 0);
  if (star === -1) return (await host.files.stat(path)) ? [path] : [];

  const folder = path.slice(0, path.lastIndexOf(paths.sep, star) + 1);
  const [segment = '', ...rest] = path.slice(folder.length).split(paths.sep);
  const [prefix = '', suffix = ''] = segment.split('*');
  const names = ((await host.files.list(folder)) ?? [])
    .filter((name) => name.startsWith(prefix) && name.endsWith(suffix) && !name.includes('*'))
    .sort((a, b) => (sortKey(a) < sortKey(b) ? 1 : -1));
  const looks = await Promise.allSettled(names.map((name) => findPaths(host, paths.join(folder, name, ...rest))));
  const found = looks.flatMap((look) => (look.status === 'fulfilled' ? look.value : []));
  const fault = looks.find((look) => look.status === 'rejected');
  if (fault && found.length === 0) throw fault.reason;
  return found;
}

/** Orders v9 before v10, without the start-up cost of a collator. */
export function sortKey(name: string): string {
  return name.replace(/\d+/g, (digits) => digits.padStart(12, '0'));
}

/** The paths that exist, skipping any that cannot be inspected. */
export async function findAll(host: ReadHost, specs: readonly PathSpec[], context?: PathContext): Promise<string[]> {
  const found = specs.map(async (spec) => {
    const resolved = resolvePath(host, spec, context);
    return (resolved && (await quietly(findPaths(host, resolved.path)))) ?? [];
  });
  return (await Promise.all(found)).flat();
}
