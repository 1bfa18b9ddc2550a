// The layout of an install's folder.
import { installFolder } from '../host/data-folder.ts';
import { pathsOf, type ReadHost } from '../host/host.ts';
import { executableName } from './official-builds.ts';
import type { PackageRequest } from './package-request.ts';

/** Starts an npm package's program. Its fixed name lets a plan write the path before the package is downloaded. */
export const LAUNCHER_FILE = 'start.cjs';

/** A Python package's or a Python bundle's environment. `folder` is the install's folder. */
export function environmentIn(host: ReadHost, folder: string): string {
  return pathsOf(host).join(folder, 'env');
}

/** A marker file in a bundle's install, written once its dependencies are installed. */
export function librariesMarkOf(host: ReadHost, id: string): string {
  return pathsOf(host).join(installFolder(host, id), 'libraries-installed');
}

export function programIn(host: ReadHost, environment: string, program: string): string {
  return pathsOf(host).join(environment, host.platform === 'win32' ? 'Scripts' : 'bin', executableName(host, program));
}

/** `folder` is the install's folder. */
export function inEnvironment(host: ReadHost, folder: string, program: string): string {
  return programIn(host, environmentIn(host, folder), program);
}

/** The file that starts an installed package. */
export function startFileOf(host: ReadHost, { runner, program = '' }: PackageRequest, id: string): string {
  const folder = installFolder(host, id);
  return runner === 'npx' ? pathsOf(host).join(folder, LAUNCHER_FILE) : inEnvironment(host, folder, program);
}
