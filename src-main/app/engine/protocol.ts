// Everything that crosses between the main thread and the engine. All of it must survive a structured clone.
import type { News } from '../../../src-preload/views.ts';
import { type Environment, fail, type Outcome } from '../../core/operations/index.ts';
import type { AttachOptions, Confirmation } from '../options.ts';

/** The options that are data, with the defaults that only the main thread knows. */
export interface Settings extends Omit<AttachOptions, 'isTrustedUrl' | 'onUnsaved' | 'log' | 'confirm'> {
  env: Environment;
  asksInMain: boolean;
}

export interface FileFilter {
  name: string;
  extensions: string[];
}

export interface ProxyLogin {
  host: string;
  port: number;
  username: string;
  password: string;
}

export interface WebRequest {
  url: string;
  method: string;
  headers: [string, string][];
  body?: string;
  /** Given only to the proxy of that address, and only when it asks. */
  proxyLogins: ProxyLogin[];
}

export type WebAnswer = { status: number; headers: [string, string][] } | { errorCode: string };

/** Chromium's network, which has the system's proxy and certificates. A request is known by an id of the engine's. */
export interface Network {
  /** It follows no redirect. */
  sendRequest(id: string, request: WebRequest): Promise<WebAnswer>;
  /** The next part of the answer, or undefined at its end. */
  readAnswer(id: string): Promise<Uint8Array | undefined>;
  endRequest(id: string): Promise<void>;
  /** The system's proxy for an address, as `HTTPS_PROXY` would name it. */
  proxyFor(address: string): Promise<string | undefined>;
}

/** What the engine needs of Electron and of the host. A dialog that was cancelled gives undefined. */
export interface Desktop extends Network {
  pickPath(question: { kind: 'file' | 'folder'; title?: string; filters?: FileFilter[] }): Promise<string | undefined>;
  pickFiles(question: { filters: FileFilter[] }): Promise<string[]>;
  confirm(question: Confirmation): Promise<boolean>;
  pickSavePath(question: { defaultPath: string; filters: FileFilter[] }): Promise<string | undefined>;
  /** The file that the system has asked the app to open. With `take`, it is given only once. */
  openedFile(take: boolean): Promise<string | undefined>;
  copyText(text: string): Promise<void>;
  showInFolder(path: string): Promise<void>;
  openInBrowser(address: string): Promise<void>;
  noteUnsaved(isUnsaved: boolean, mount: string): Promise<void>;
  tell<N extends keyof News>(name: N, news: News[N], mount: string): void;
  log(line: string): void;
}

export interface Engine {
  /** Gives an `Outcome` as JSON, which the main thread can pass on without building it. */
  answer(method: unknown, given: unknown, mount: unknown): Promise<string>;
  isSetupNeeded(orUpdate: boolean): Promise<Outcome<boolean>>;
  /** For a page that has gone: ends its mounts' work, but for a write. */
  forgetMounts(): Promise<void>;
  /** Ends the processes that were started, and settles when no write is under way. */
  stop(): Promise<void>;
}

export interface WorkerData {
  settings: Settings;
  processTable: Int32Array;
}

export const CANCELLED = fail('cancelled', 'This was stopped.', 'Try again.');

export const INTERNAL_ERROR = fail(
  'internal-error',
  'Something went wrong inside this app.',
  'Try again. If it keeps happening, tell the people who gave you this app.',
);
