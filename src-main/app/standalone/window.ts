import { setImmediate as nextTurn } from 'node:timers/promises';
import { BrowserWindow, dialog, Menu, nativeTheme } from 'electron';
import { PAGE_URL } from './page.ts';

/** A page that dies again this soon after a reload will keep dying. */
const CRASH_LOOP_MS = 10_000;

function recoverFromCrashes(window: BrowserWindow, log: (line: string) => void): void {
  let lastCrash = 0;
  window.webContents.on('render-process-gone', async (_event, { reason }) => {
    log(`the window's process ended: ${reason}`);
    const isLooping = Date.now() - lastCrash < CRASH_LOOP_MS;
    lastCrash = Date.now();
    const question = {
      type: 'error' as const,
      message: 'The window keeps stopping.',
      detail: 'Your settings files are whole. History shows any change that was made.',
      buttons: ['Try again', 'Quit'],
    };
    const givesUp = isLooping && (await dialog.showMessageBox(window, question)).response === 1;
    // Loading a page from inside this event crashes Electron itself.
    await nextTurn();
    if (window.isDestroyed()) return;
    if (givesUp) window.close();
    else await window.loadURL(`${PAGE_URL}?recovered`).catch(() => undefined);
  });
}

/** It is shown at once, in the page's own colour, so that a double-click is answered before the page is. */
export function createWindow(preload: string, log: (line: string) => void): BrowserWindow {
  const window = new BrowserWindow({
    width: 1000,
    height: 720,
    minWidth: 560,
    minHeight: 440,
    useContentSize: true,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181d' : '#ffffff',
    webPreferences: { preload, sandbox: true, contextIsolation: true, nodeIntegration: false, spellcheck: false },
  });
  const { webContents } = window;
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.on('will-frame-navigate', (event) => event.preventDefault());
  webContents.on('will-attach-webview', (event) => event.preventDefault());
  // Many people paste with the mouse.
  webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    if (!isEditable && !selectionText) return;
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
    Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
  });
  recoverFromCrashes(window, log);
  return window;
}
