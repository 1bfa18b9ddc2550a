// The double-click app: one window and its engine.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { app, dialog, Menu, session } from 'electron';
import { NEWS_CHANNEL } from '../../../src-preload/contract.ts';
import { findPackagedSource } from '../../core/operations/packaged-source.ts';
import { describeCrash } from '../crash.ts';
import type { AttachOptions } from '../options.ts';
import { serveView } from '../serve-view.ts';
import { startEngine } from '../start-engine.ts';
import { type TrustedView, trustView } from '../trusted-view.ts';
import { guardClosing } from './closing.ts';
import { createLog } from './log.ts';
import { buildMenu } from './menu.ts';
import { watchOpenedFiles } from './opened-file.ts';
import { PAGE_URL, registerScheme, servePage } from './page.ts';
import { createWindow } from './window.ts';

/** Building the menu is slow, and would hold up the page's first requests. */
const MENU_DELAY_MS = 200;

function optionsFromArguments(): AttachOptions {
  // Not strict, since Chromium's own flags stand among ours.
  const { values } = parseArgs({
    args: process.argv.slice(1),
    strict: false,
    options: { manifest: { type: 'string' } },
  });

  const given = typeof values.manifest === 'string' ? values.manifest : undefined;
  const packaged = given === undefined ? findPackagedSource(process.resourcesPath) : undefined;
  return {
    manifest: given ?? packaged,
    // The app's version says nothing of a manifest that it was not packaged with.
    version: packaged && app.getVersion(),
    // People delete an installer, or run it from a disk image.
    copyFiles: packaged === undefined ? undefined : true,
    startOnCheck: values.check === true,
    startOnHome: true,
    // The page is our own, and loads nobody else's script.
    confirm: false,
    versionProbe: values['no-version-probe'] !== true,
  };
}

async function start(): Promise<void> {
  const logFile = join(app.getPath('userData'), 'logs', 'main.log');
  const log = createLog(logFile);
  process.on('uncaughtException', (error) => {
    log(`uncaught ${describeCrash(error)}`);
    const detail = `You can carry on. If it keeps happening, send this file to support:\n${logFile}`;
    void app.whenReady().then(() => dialog.showMessageBox({ type: 'error', message: 'Something went wrong.', detail }));
  });
  // The engine loads while Electron starts. It calls back only in answer to the window, which is there by then.
  let view: TrustedView | undefined;
  let noteUnsaved: AttachOptions['onUnsaved'];
  const onUnsaved = (isUnsaved: boolean): void => noteUnsaved?.(isUnsaved);
  const openedFile = watchOpenedFiles(() => view?.send(NEWS_CHANNEL, 'fileOpened'));
  const engine = startEngine({ ...optionsFromArguments(), log, onUnsaved, openedFile }, () => view);
  registerScheme();
  // Without this, Electron builds its default menu first.
  Menu.setApplicationMenu(null);
  await app.whenReady();

  const built = join(app.getAppPath(), 'out');
  servePage(session.defaultSession, join(built, 'renderer'));
  const window = createWindow(join(built, 'preload', 'preload.cjs'), log);
  const loading = window.loadURL(PAGE_URL);
  view = trustView(window.webContents);
  noteUnsaved = guardClosing(window);
  const dispose = serveView(view, engine);

  log(`started ${app.getVersion()} on ${process.platform}, Electron ${process.versions.electron}`);

  app.on('second-instance', () => {
    if (window.isDestroyed()) return;
    if (window.isMinimized()) window.restore();
    window.focus();
  });
  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void dispose().finally(() => app.exit());
  });
  await loading.catch(() => log('the page did not load'));
  await sleep(MENU_DELAY_MS);
  Menu.setApplicationMenu(buildMenu(logFile));
}

if (app.requestSingleInstanceLock()) void start();
else app.quit();
