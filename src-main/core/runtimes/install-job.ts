// What must be put into the data folder before a server can start. A job may hold secrets, so it is never shown.
import type { Program } from '../host/windows-shim.ts';
import type { Bundle } from '../servers/bundle.ts';
import type { Install } from '../store/installs.ts';
import type { PackageRequest } from './package-request.ts';

/** How to run npm or uv. */
export interface Installer {
  program: Program;
  /** The folder to put first on the installer's PATH. */
  folder: string;
  /** The id of the install, if Patchbay downloaded this installer. */
  installId?: string;
}

export interface PackageJob {
  kind: 'package';
  request: PackageRequest;
  key: string;
  /** The server's own variables, which `npx` or `uvx` would have seen: a registry, a token, a proxy. */
  env: Record<string, string>;
  secrets: readonly string[];
  isBridge?: boolean;
  /** npm is to run the install scripts that it would skip. */
  allowScripts?: boolean;
}

/** What npm or uv needs to know of a package. */
export type PackageQuery = Pick<PackageJob, 'request' | 'env'>;

export type InstallJob =
  | { kind: 'node'; ranges: readonly string[] }
  | { kind: 'uv' }
  /** The addon that reaches Windows' Credential Manager. It goes into the keychain's folder. */
  | { kind: 'keyring' }
  | { kind: 'python'; range: string }
  | { kind: 'bundle'; bundle: Bundle }
  /** An empty folder, for a plugin's own data. */
  | { kind: 'data'; name: string }
  /** The dependencies in a bundle's pyproject.toml. They are installed into the bundle's folder. */
  | { kind: 'libraries'; bundle: Bundle }
  | PackageJob;

export interface InstallStep {
  /** The install's id, which determines its folder before anything is downloaded. */
  id: string;
  job: InstallJob;
  /** `declined`: the step needs a download that the user did not allow. */
  state: 'ready' | 'done' | 'declined';
  installer?: Installer;
  /** Set when the install exists already. */
  install?: Install;
  /** The user asked to install the package, and `install` stands in for that. */
  isReused?: boolean;
  /** Why a runtime is needed, as a sentence. */
  why?: string;
}
