// Windows, as it is seen from inside WSL.
import { win32 } from 'node:path';
import { searchPathOf } from './find-command.ts';
import { type FileReader, type ReadHost, variable } from './host.ts';

const DRIVE = /^\/mnt\/([a-z])(\/.*)?$/;

function asWindowsPath({ systemRoot }: ReadHost, path: string): string | undefined {
  const [, drive, rest = '/'] = (path.startsWith(systemRoot) && DRIVE.exec(path.slice(systemRoot.length))) || [];
  return drive && win32.normalize(`${drive.toUpperCase()}:${rest}`);
}

export function isOnWindowsDrive(host: ReadHost, path: string): boolean {
  return asWindowsPath(host, path) !== undefined;
}

export function isInsideWsl(host: ReadHost): boolean {
  return (
    host.platform === 'linux' && (variable(host, 'WSL_DISTRO_NAME') ?? variable(host, 'WSL_INTEROP')) !== undefined
  );
}

/** Undefined outside WSL, and where Windows' PATH, which WSL appends to its own, does not show the user's home. */
export function windowsSideOf(host: ReadHost): ReadHost | undefined {
  if (!isInsideWsl(host)) return undefined;
  const folders = searchPathOf(host).flatMap((folder) => asWindowsPath(host, folder) ?? []);
  const [home] = folders.flatMap((folder) => /^.:\\Users\\[^\\]+/i.exec(folder)?.[0] ?? []);
  if (home === undefined) return undefined;
  const mounted = (path: string): string =>
    `${host.systemRoot}/mnt/${path.charAt(0).toLowerCase()}${path.slice(2).replaceAll('\\', '/')}`;
  const { files } = host;
  const reader: FileReader = {
    stat: (path) => files.stat(mounted(path)),
    lstat: (path) => files.lstat(mounted(path)),
    read: (path, maxBytes) => files.read(mounted(path), maxBytes),
    readStart: (path, length) => files.readStart(mounted(path), length),
    list: (path) => files.list(mounted(path)),
    realPath: async (path) => path,
    linkTarget: (path) => files.linkTarget(mounted(path)),
    canWrite: async () => false,
  };
  const env = { PATH: folders.join(';'), ProgramFiles: `${home.slice(0, 2)}\\Program Files` };
  const run: ReadHost['run'] = async () => ({ fault: 'start-failed' });
  return { platform: 'win32', home, cwd: home, env, systemRoot: '', files: reader, run };
}
