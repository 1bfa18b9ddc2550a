import { type PlatformPath, posix, win32 } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { decodeText } from '../decode-text.ts';
import { literalPattern } from '../pattern.ts';

export type Platform = 'darwin' | 'linux' | 'win32';
export type Environment = Readonly<Record<string, string | undefined>>;

export interface FileInfo {
  kind: 'file' | 'folder' | 'link' | 'other';
  size: number;
  mode: number;
  uid: number;
  gid: number;
  modifiedMs: number;
}

/** A missing path gives undefined. Any other failure rejects with an error that has a system `code`. */
export interface FileReader {
  stat(path: string): Promise<FileInfo | undefined>;
  /** Like `stat`, without following a link at the end of the path. */
  lstat(path: string): Promise<FileInfo | undefined>;
  /** Rejects with `EFBIG` past `maxBytes`, and with `EFTYPE` for anything but a regular file. */
  read(path: string, maxBytes: number): Promise<Uint8Array | undefined>;
  /** The first bytes of a regular file. */
  readStart(path: string, length: number): Promise<Uint8Array | undefined>;
  /** A range of a regular file. Without this method, the file is read from its start. */
  readAt?(path: string, offset: number, length: number): Promise<Uint8Array | undefined>;
  list(path: string): Promise<string[] | undefined>;
  realPath(path: string): Promise<string | undefined>;
  linkTarget(path: string): Promise<string>;
  canWrite(path: string): Promise<boolean>;
}

export interface NewFile {
  write(bytes: Uint8Array): Promise<void>;
  setOwner(uid: number, gid: number): Promise<void>;
  setMode(mode: number): Promise<void>;
  flush(): Promise<void>;
  close(): Promise<void>;
}

/** One system call each, so that a test can stop a write between any two. */
export interface FileWriter {
  /** Creates an owner-only file, and rejects when the path is taken. */
  create(path: string): Promise<NewFile>;
  /** Creates one owner-only folder, and rejects when the path is taken. */
  createFolder(path: string): Promise<void>;
  rename(from: string, to: string): Promise<void>;
  hardLink(from: string, to: string): Promise<void>;
  /** Makes a symbolic link at `path`. Never called on Windows. */
  symbolicLink(target: string, path: string): Promise<void>;
  remove(path: string): Promise<void>;
  removeEmptyFolder(path: string): Promise<void>;
  flushFolder(path: string): Promise<void>;
}

export interface Invocation {
  /** An absolute path. */
  file: string;
  args: readonly string[];
  env: Environment;
  cwd: string;
  /** For `run`: the text of its standard input. */
  input?: string;
  /** On Windows, the arguments are joined as they are, without quoting. */
  isVerbatim?: boolean;
  /** It may start the user's browser, which must outlive it. */
  opensBrowser?: boolean;
}

export interface RunLimits {
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface CommandOutput {
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

export type RunFault = 'start-failed' | 'timed-out' | 'output-too-large' | 'cancelled';
export type RunResult = CommandOutput | { fault: RunFault };

export interface Child {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Settles when the process itself ends, whoever still holds its pipes. */
  ended: Promise<{ exitCode: number | null } | { startError: string }>;
  /** Settles when its pipes have closed too. */
  drained: Promise<unknown>;
  /** Asks it to stop. Its descendants are noted first, since they cannot be found once it has exited. */
  closeInput(): void;
  /** Ends it and all that it started, at once, so that it also works while the app quits. */
  end(): void;
}

export interface StartedProcess {
  pid?: number;
  once(event: 'exit', listener: () => void): unknown;
}

/** Calls `start`, and notes the process that it gives. Undefined when no process may be started any more. */
export type ProcessTracker = <Process extends StartedProcess>(
  start: () => Process,
  opensBrowser?: boolean,
) => Process | undefined;

/** The machine, without any way to write to it. Detection and planning get only this. */
export interface ReadHost {
  /** What messages call the app. A vendor's installer has a name of its own. */
  appName?: string;
  platform: Platform;
  /** The processor, as `process.arch` names it. By default, this program's own. */
  arch?: string;
  home: string;
  cwd: string;
  env: Environment;
  /** Goes before system-wide paths such as `/Applications`. Empty except in a sandbox. */
  systemRoot: string;
  files: FileReader;
  run(invocation: Invocation, limits: RunLimits): Promise<RunResult>;
  /** Starts a server for a test. By default, as a process of this computer. */
  start?(invocation: Invocation): Child;
  /** For a host whose processes another thread must be able to end. */
  trackProcess?: ProcessTracker;
  /** Reaches a remote server for a test, or a download. By default, the platform's own `fetch`. */
  fetch?(request: Request): Promise<Response>;
  /** The system's proxy for an address. It is passed to npm and uv, which read only environment variables. */
  proxyFor?(address: string): Promise<string | undefined>;
}

export interface Host extends ReadHost {
  writer: FileWriter;
}

export function pathsOf({ platform }: Pick<ReadHost, 'platform'>): PlatformPath {
  return platform === 'win32' ? win32 : posix;
}

export function archOf({ arch = process.arch }: Pick<ReadHost, 'arch'>): string {
  return arch;
}

type Machine = Pick<ReadHost, 'platform' | 'env'>;

function isSameVariable(platform: Platform, left: string, right: string): boolean {
  return platform === 'win32' ? left.toUpperCase() === right.toUpperCase() : left === right;
}

/** A variable's value, unless it is blank. Windows ignores the letter case of names. */
export function variable({ platform, env }: Machine, name: string): string | undefined {
  const key = Object.keys(env).findLast((other) => isSameVariable(platform, other, name));
  const value = key === undefined ? undefined : env[key];
  return value?.trim() ? value : undefined;
}

export function withVariables({ platform, env }: Machine, changes: Environment): Environment {
  const names = Object.keys(changes);
  const kept = Object.entries(env).filter(([key]) => !names.some((name) => isSameVariable(platform, key, name)));
  return { ...Object.fromEntries(kept), ...changes };
}

function isSystemError(error: unknown): error is Error & { code: string } {
  return error instanceof Error && 'code' in error && typeof error.code === 'string';
}

/** The code of a system error. Any other error is a bug, and is rethrown. */
export function errorCode(error: unknown): string {
  if (!isSystemError(error)) throw error;
  return error.code;
}

/** Turns a system error into undefined, for reads where unreadable may count as missing. */
export async function quietly<T>(attempt: Promise<T>): Promise<T | undefined> {
  try {
    return await attempt;
  } catch (error) {
    if (!isSystemError(error)) throw error;
    return undefined;
  }
}

export async function exists(host: ReadHost, path: string): Promise<boolean> {
  return (await quietly(host.files.stat(path))) !== undefined;
}

export async function readText(host: ReadHost, path: string, maxBytes: number): Promise<string | undefined> {
  const bytes = await host.files.read(path, maxBytes);
  return bytes && decodeText(bytes);
}

export async function readPart(
  { files }: ReadHost,
  path: string,
  offset: number,
  length: number,
): Promise<Uint8Array | undefined> {
  if (files.readAt) return files.readAt(path, offset, length);
  return (await files.readStart(path, offset + length))?.subarray(offset);
}

export function isSamePath(host: Pick<ReadHost, 'platform'>, left: string, right: string): boolean {
  return pathsOf(host).relative(left, right) === '';
}

export function isInside(host: Pick<ReadHost, 'platform'>, folder: string, path: string): boolean {
  const paths = pathsOf(host);
  const relative = paths.relative(folder, path);
  return relative.split(paths.sep)[0] !== '..' && !paths.isAbsolute(relative);
}

/** Writes the home folder as `~`, wherever a path under it stands in a text. */
export function withTilde({ home }: Pick<ReadHost, 'home'>, text: string): string {
  if (home.length < 2 || !text.includes(home)) return text;
  const pattern = literalPattern(home);
  return text.replace(new RegExp(`(?<![\\w.-])${pattern}(?![\\w-]|\\.\\w)`, 'g'), '~');
}

export function appNameOf({ appName = 'Patchbay' }: Pick<ReadHost, 'appName'>): string {
  return appName;
}
