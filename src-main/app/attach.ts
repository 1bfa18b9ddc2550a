// What a host calls in its main process. Importing this does nothing.
import type { WebContents } from 'electron';
import { orThrow } from '../core/operations/outcome.ts';
import type { Engine } from './engine/protocol.ts';
import type { AttachOptions } from './options.ts';
import { serveView } from './serve-view.ts';

export type { AttachOptions };

export interface Attachment {
  /** Stops answering, and ends any process that was started. A write that is under way is finished. */
  dispose(): Promise<void>;
}

/** On first use, so that this module can be imported outside Electron. */
async function loadEngine(options: AttachOptions, view?: WebContents): Promise<Engine> {
  return (await import('./start-engine.ts')).startEngine(options, () => view);
}

/** Answers the `<Setup>` screen in one view. It ends by itself when the view is destroyed. */
export function attach(webContents: WebContents, options: AttachOptions = {}): Attachment {
  return { dispose: serveView(webContents, loadEngine(options, webContents), options.isTrustedUrl) };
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
