// What the engine asks of Electron and of the host, done in the main thread.

import { BrowserWindow, clipboard, dialog, type OpenDialogOptions, shell, type WebContents } from 'electron';
import { OUTPUT_CHANNEL, PROGRESS_CHANNEL, WORK_CHANNEL } from '../../src-preload/contract.ts';
import type { Desktop } from './engine/protocol.ts';
import { createNetwork } from './network.ts';
import type { EngineOptions } from './options.ts';

/** The view is asked for each time, since an engine may start before it. Dialogs belong to its window. */
export function createDesktop(options: EngineOptions, currentView: () => WebContents | undefined): Desktop {
  function parentWindow(): BrowserWindow | null {
    const view = currentView();
    return view ? BrowserWindow.fromWebContents(view) : null;
  }

  function tell(channel: string, news: unknown): void {
    const view = currentView();
    if (view && !view.isDestroyed()) view.send(channel, news);
  }

  return {
    ...createNetwork(),
    async pickPath({ kind, ...rest }) {
      const window = parentWindow();
      const question: OpenDialogOptions = { ...rest, properties: [kind === 'file' ? 'openFile' : 'openDirectory'] };
      const { canceled, filePaths } = await (window
        ? dialog.showOpenDialog(window, question)
        : dialog.showOpenDialog(question));
      return canceled ? undefined : filePaths[0];
    },
    async pickSavePath(question) {
      const window = parentWindow();
      const { canceled, filePath } = await (window
        ? dialog.showSaveDialog(window, question)
        : dialog.showSaveDialog(question));
      return canceled ? undefined : filePath;
    },
    openedFile: async (take) => options.openedFile?.(take),
    copyText: async (text) => clipboard.writeText(text),
    showInFolder: async (path) => shell.showItemInFolder(path),
    openInBrowser: (address) => shell.openExternal(address),
    noteUnsaved: async (isUnsaved) => void options.onUnsaved?.(isUnsaved),
    showProgress: (progress) => tell(PROGRESS_CHANNEL, progress),
    showOutput: (output) => tell(OUTPUT_CHANNEL, output),
    showWork: (progress) => tell(WORK_CHANNEL, progress),
    log: (line) => options.log?.(line),
  };
}
