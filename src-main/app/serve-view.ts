// The one place where messages from a window enter.
import { REQUEST_CHANNEL } from '../../src-preload/contract.ts';
import { fail } from '../core/operations/index.ts';
import type { Engine } from './engine/protocol.ts';
import type { TrustedView } from './trusted-view.ts';

const UNTRUSTED = fail('untrusted-sender', 'This page may not set up servers.', 'Go back to the setup page.');

/** Passes a view's requests to an engine. Gives the function that stops both, which also runs when the view is destroyed. */
export function serveView(view: TrustedView, engine: Promise<Engine>): () => Promise<void> {
  const { webContents } = view;
  const { ipc } = webContents;
  let stopped: Promise<void> | undefined;

  ipc.handle(REQUEST_CHANNEL, async ({ senderFrame }, method: unknown, given: unknown, mount: unknown) =>
    view.isOwnPage(senderFrame) ? (await engine).answer(method, given, mount) : JSON.stringify(UNTRUSTED),
  );

  async function stop(): Promise<void> {
    ipc.removeHandler(REQUEST_CHANNEL);
    view.release();
    webContents.off('did-navigate', onNewPage).off('destroyed', onDestroyed);
    await (await engine).stop();
  }

  const dispose = (): Promise<void> => (stopped ??= stop());
  const onDestroyed = (): void => void dispose();
  const onNewPage = async (): Promise<void> => (await engine).forgetMounts();
  webContents.on('did-navigate', onNewPage).on('destroyed', onDestroyed);
  return dispose;
}
