// What the engine asks of Electron and of the host, done in the main thread.
import { BrowserWindow, clipboard, dialog, type OpenDialogOptions, shell } from 'electron';
import { NEWS_CHANNEL } from '../../src-preload/contract.ts';
import { showConfirmation } from './confirm-dialog.ts';
import type { Desktop } from './engine/protocol.ts';
import { createNetwork } from './network.ts';
import type { EngineOptions } from './options.ts';
import type { TrustedView } from './trusted-view.ts';
import { requireWebAddress } from './web-address.ts';

/** The view is asked for each time, since an engine may start before it. Dialogs belong to its window. */
export function createDesktop(options: EngineOptions, currentView: () => TrustedView | undefined): Desktop {
  const unsavedMounts = new Set<string>();
  let isAsking = false;

  function parentWindow(): BrowserWindow | null {
    const view = currentView();
    return view ? BrowserWindow.fromWebContents(view.webContents) : null;
  }

  async function pick(question: OpenDialogOptions): Promise<string[]> {
    const window = parentWindow();
    const { canceled, filePaths } = await (window
      ? dialog.showOpenDialog(window, question)
      : dialog.showOpenDialog(question));
    return canceled ? [] : filePaths;
  }

  return {
    ...createNetwork(),
    pickPath: async ({ kind, ...rest }) =>
      (await pick({ ...rest, properties: [kind === 'file' ? 'openFile' : 'openDirectory'] }))[0],
    pickFiles: (question) => pick({ ...question, properties: ['openFile', 'multiSelections'] }),
    async confirm(question) {
      // A second dialog could slip under a click that was meant for the first.
      if (isAsking) return false;
      isAsking = true;
      try {
        const { confirm } = options;
        const answer = typeof confirm === 'function' ? confirm(question) : showConfirmation(parentWindow(), question);
        return (await answer) === true;
      } finally {
        isAsking = false;
      }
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
    openInBrowser: async (address) => shell.openExternal(requireWebAddress(address)),
    async noteUnsaved(isUnsaved, mount) {
      if (isUnsaved) unsavedMounts.add(mount);
      else unsavedMounts.delete(mount);
      options.onUnsaved?.(unsavedMounts.size > 0);
    },
    tell: (name, news, mount) => currentView()?.send(NEWS_CHANNEL, name, news, mount),
    log: (line) => options.log?.(line),
  };
}
