import { app, type BrowserWindow, dialog } from 'electron';

/** Makes closing the window ask first while a form holds answers. Gives the function that says whether one does. */
export function guardClosing(window: BrowserWindow): (isUnsaved: boolean) => void {
  let isUnsaved = false;
  // A logout or a shutdown must not wait for an answer.
  app.on('before-quit', () => {
    isUnsaved = false;
  });
  window.on('close', async (event) => {
    if (!isUnsaved) return;
    event.preventDefault();
    const { response } = await dialog.showMessageBox(window, {
      type: 'question',
      message: 'Close without finishing?',
      detail: 'The server is not set up yet, and what you typed will be lost.',
      buttons: ['Stay', 'Close'],
      cancelId: 0,
    });
    if (response === 1) window.destroy();
  });
  return (value) => {
    isUnsaved = value;
  };
}
