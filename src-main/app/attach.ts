// The one place where messages from a window enter. Importing this does nothing.
import type { WebContents } from 'electron';
import { REQUEST_CHANNEL } from '../../src-preload/contract.ts';
import { fail, orThrow } from '../core/problem.ts';
import type { Engine } from './engine/protocol.ts';
import type { AttachOptions } from './options.ts';

export type { AttachOptions };

export interface Attachment {
  /** Stops answering, and ends any process that was started. A write that is under way is finished. */
  dispose(): Promise<void>;
}

const UNTRUSTED = fail('untrusted-sender', 'This page may not use Patchbay.', 'Go back to the setup page.');

/** A file's origin is "null", which every file shares. */
function identityOf(url: string): string | undefined {
  if (!URL.canParse(url) || url.startsWith('about:')) return undefined;
  const { protocol, host, pathname } = new URL(url);
  return `${protocol}//${host}${protocol === 'file:' || protocol === 'data:' ? pathname : ''}`;
}

/** On first use, so that this module can be imported outside Electron. */
async function loadEngine(options: AttachOptions, view?: WebContents): Promise<Engine> {
  return (await import('./start-engine.ts')).startEngine(options, view);
}

/** Answers the `<Setup>` screen in one view. It ends by itself when the view is destroyed. */
export function attach(webContents: WebContents, options: AttachOptions = {}): Attachment {
  const { ipc } = webContents;
  let firstPage = identityOf(webContents.getURL());
  const pin = (_event: unknown, url: string): void => {
    firstPage ??= identityOf(url);
  };
  const isTrusted =
    options.isTrustedUrl ?? ((url: string): boolean => firstPage !== undefined && identityOf(url) === firstPage);
  // The engine loads while the window does.
  const engine = loadEngine(options, webContents);
  let stopped: Promise<void> | undefined;

  ipc.handle(REQUEST_CHANNEL, async ({ senderFrame }, method: unknown, given: unknown) => {
    const isOwnPage = senderFrame !== null && senderFrame === webContents.mainFrame && isTrusted(senderFrame.url);
    return isOwnPage ? (await engine).answer(method, given) : JSON.stringify(UNTRUSTED);
  });

  async function stop(): Promise<void> {
    ipc.removeHandler(REQUEST_CHANNEL);
    webContents.off('did-navigate', pin).off('destroyed', onDestroyed);
    await (await engine).stop();
  }

  const dispose = (): Promise<void> => (stopped ??= stop());
  const onDestroyed = (): void => void dispose();
  webContents.on('did-navigate', pin).on('destroyed', onDestroyed);
  return { dispose };
}

/** True until some agent has the server. Rejects when the manifest cannot be used. */
export async function isSetupNeeded(options: AttachOptions): Promise<boolean> {
  const engine = await loadEngine(options);
  try {
    return orThrow(await engine.isSetupNeeded());
  } finally {
    await engine.stop();
  }
}
