// The one place where messages from a window enter.
import type { WebContents } from 'electron';
import { REQUEST_CHANNEL } from '../../src-preload/contract.ts';
import { fail } from '../core/operations/outcome.ts';
import type { Engine } from './engine/protocol.ts';

const UNTRUSTED = fail('untrusted-sender', 'This page may not use Patchbay.', 'Go back to the setup page.');

/** A file's origin is "null", which every file shares. */
function identityOf(url: string): string | undefined {
  if (!URL.canParse(url) || url.startsWith('about:')) return undefined;
  const { protocol, host, pathname } = new URL(url);
  return `${protocol}//${host}${protocol === 'file:' || protocol === 'data:' ? pathname : ''}`;
}

/** Passes a view's requests to an engine. Gives the function that stops both, which also runs when the view is destroyed. */
export function serveView(
  webContents: WebContents,
  engine: Promise<Engine>,
  isTrustedUrl?: (url: string) => boolean,
): () => Promise<void> {
  const { ipc } = webContents;
  let firstPage = identityOf(webContents.getURL());
  const pin = (_event: unknown, url: string): void => {
    firstPage ??= identityOf(url);
  };
  const isTrusted =
    isTrustedUrl ?? ((url: string): boolean => firstPage !== undefined && identityOf(url) === firstPage);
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
  return dispose;
}
