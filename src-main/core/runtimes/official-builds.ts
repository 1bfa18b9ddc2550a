// Where Node.js and uv are officially published, and how their archives are laid out.
import { pathsOf, type ReadHost, variable } from '../host/host.ts';

export type RuntimeKind = 'node' | 'uv';

export const RUNTIME_NAMES: Record<RuntimeKind, string> = { node: 'Node.js', uv: 'uv' };
export const UV_VERSION = '0.12.21';

const SOURCES = {
  node: { origin: 'https://nodejs.org', path: '/dist', variable: 'PATCHBAY_NODE_MIRROR' },
  uv: { origin: 'https://github.com', path: '/astral-sh/uv/releases/download', variable: 'PATCHBAY_UV_MIRROR' },
};

/** The URLs to look for releases under. A mirror may point at the release folder or at the site's root. */
export function releaseFolders(host: ReadHost, kind: RuntimeKind): string[] {
  const source = SOURCES[kind];
  const mirror = variable(host, source.variable)?.trim().replace(/\/+$/, '');
  return mirror === undefined ? [source.origin + source.path] : [mirror, mirror + source.path];
}

/** Undefined for a processor that has no official build. */
export function archiveName(host: ReadHost, kind: RuntimeKind, version: string, arch: string): string | undefined {
  if (arch !== 'x64' && arch !== 'arm64') return undefined;
  const extension = host.platform === 'win32' ? 'zip' : 'tar.gz';
  if (kind === 'node')
    return `node-v${version}-${host.platform === 'win32' ? 'win' : host.platform}-${arch}.${extension}`;
  const system = { darwin: 'apple-darwin', linux: 'unknown-linux-gnu', win32: 'pc-windows-msvc' }[host.platform];
  return `uv-${arch === 'x64' ? 'x86_64' : 'aarch64'}-${system}.${extension}`;
}

export function executableName(host: ReadHost, name: string): string {
  return host.platform === 'win32' ? `${name}.exe` : name;
}

export function runtimeProgram(host: ReadHost, kind: RuntimeKind, folder: string): string {
  const isInBin = kind === 'node' && host.platform !== 'win32';
  return pathsOf(host).join(folder, isInBin ? 'bin' : '', executableName(host, kind));
}

/** The script to run with Node.js directly. Unlike `bin/npx`, it does not need Node.js on PATH. */
export function npmScript(host: ReadHost, nodeFolder: string, name: 'npm' | 'npx'): string {
  const modules = host.platform === 'win32' ? 'node_modules' : 'lib/node_modules';
  return pathsOf(host).join(nodeFolder, modules, `npm/bin/${name}-cli.js`);
}
