// Where things stand inside an install's folder.
import { installFolder } from '../host/data-folder.ts';
import { pathsOf, type ReadHost } from '../host/host.ts';
import { programName } from './official-builds.ts';
import type { PackageRequest } from './package-request.ts';

/** Starts an npm package's program, from a path that is known before the package is. */
export const LAUNCHER_FILE = 'start.cjs';
/** A Python package's or a Python bundle's environment. */
export const ENVIRONMENT_FOLDER = 'env';
/** In a bundle's install, once its libraries are there. */
export const LIBRARIES_MARK = 'libraries-installed';

export function programIn(host: ReadHost, environment: string, program: string): string {
  return pathsOf(host).join(environment, host.platform === 'win32' ? 'Scripts' : 'bin', programName(host, program));
}

/** `folder` is the install's. */
export function inEnvironment(host: ReadHost, folder: string, program: string): string {
  return programIn(host, pathsOf(host).join(folder, ENVIRONMENT_FOLDER), program);
}

/** The file that starts an installed package. */
export function startFileOf(host: ReadHost, { runner, program = '' }: PackageRequest, id: string): string {
  const folder = installFolder(host, id);
  return runner === 'npx' ? pathsOf(host).join(folder, LAUNCHER_FILE) : inEnvironment(host, folder, program);
}
