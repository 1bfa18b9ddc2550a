// The double-click app: one window around attach().
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { app, dialog, Menu, session } from 'electron';
import { type AttachOptions, attach } from '../attach.ts';
import { describeCrash } from '../crash.ts';
import { guardClosing } from './closing.ts';
import { createLog } from './log.ts';
import { buildMenu } from './menu.ts';
import { PAGE_URL, registerScheme, servePage } from './page.ts';
import { createWindow } from './window.ts';

function optionsFromArguments(): AttachOptions {
  // Not strict, since Chromium's own flags stand among ours.
  const { values } = parseArgs({
    args: process.argv.slice(1),
    strict: false,
    options: { manifest: { type: 'string' } },
  });
  const packaged = join(process.resourcesPath, 'vendor', 'setup.json');
  const given = typeof values.manifest === 'string' ? values.manifest : undefined;
  return {
    manifest: given ?? (existsSync(packaged) ? packaged : undefined),
    startOnCheck: values.check === true,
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
  registerScheme();
  // Without this, Electron builds its default menu first.
  Menu.setApplicationMenu(null);
  await app.whenReady();

  const built = join(app.getAppPath(), 'out');
  servePage(session.defaultSession, join(built, 'renderer'));
  const window = createWindow(join(built, 'preload', 'preload.cjs'), log);
  const loading = window.loadURL(PAGE_URL);
  const attachment = attach(window.webContents, { ...optionsFromArguments(), log, onUnsaved: guardClosing(window) });
  Menu.setApplicationMenu(buildMenu(logFile));
  log(`started ${app.getVersion()} on ${process.platform}, Electron ${process.versions.electron}`);

  app.on('second-instance', () => {
    if (window.isDestroyed()) return;
    if (window.isMinimized()) window.restore();
    window.focus();
  });
  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void attachment.dispose().finally(() => app.exit());
  });
  await loading.catch(() => log('the page did not load'));
}

if (app.requestSingleInstanceLock()) void start();
else app.quit();
