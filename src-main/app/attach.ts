// What a host calls in its main process. Importing this does nothing.
import type { WebContents } from 'electron';
import { orThrow } from '../core/operations/index.ts';
import type { Engine } from './engine/protocol.ts';
import type { AttachOptions, Confirmation } from './options.ts';
import { serveView } from './serve-view.ts';
import { type TrustedView, trustView } from './trusted-view.ts';

export type { AttachOptions, Confirmation };

export interface Attachment {
  /** Stops answering, and ends any process that was started. A write that is under way is finished. */
  dispose(): Promise<void>;
}

/** On first use, so that this module can be imported outside Electron. */
async function loadEngine(options: AttachOptions, view?: TrustedView): Promise<Engine> {
  return (await import('./start-engine.ts')).startEngine(options, () => view);
}

/** Answers the `<Setup>` screen in one view. It ends by itself when the view is destroyed. */
export function attach(webContents: WebContents, options: AttachOptions = {}): Attachment {
  const view = trustView(webContents, options.isTrustedUrl);
  return { dispose: serveView(view, loadEngine(options, view)) };
}

/**
 * True until some agent has the server. With `orUpdate`, also when it is set up as an earlier version had it.
 * Rejects when the manifest cannot be used.
 */
export async function isSetupNeeded(
  options: AttachOptions,
  { orUpdate = false }: { orUpdate?: boolean } = {},
): Promise<boolean> {
  const engine = await loadEngine(options);
  try {
    return orThrow(await engine.isSetupNeeded(orUpdate));
  } finally {
    await engine.stop();
  }
}
