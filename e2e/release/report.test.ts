// Only the app opens reports, so this joins the built preload to the built attach() through a stand-in for Electron.
import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ROOT } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';
import { releasedPath, RELEASES } from './releases.ts';
import { STORED } from './stored-home.ts';

const electron = vi.hoisted(() => ({
  app: { isPackaged: false },
  BrowserWindow: { fromWebContents: () => null },
  contextBridge: { exposeInMainWorld: vi.fn() },
  dialog: { showOpenDialog: vi.fn() },
  ipcRenderer: { invoke: vi.fn() },
}));
vi.mock('electron', () => electron);

const load = (entry: string) => import(createRequire(import.meta.url).resolve(entry));

/** What a page finds at `window.patchbay`. */
async function connectPage() {
  const handlers = new Map();
  const mainFrame = { url: 'app://setup/' };
  const webContents = Object.assign(new EventEmitter(), {
    mainFrame,
    getURL: () => mainFrame.url,
    ipc: {
      handle: (channel, handler) => handlers.set(channel, handler),
      removeHandler: (channel) => handlers.delete(channel),
    },
  });
  electron.ipcRenderer.invoke.mockImplementation((channel, ...args) =>
    handlers.get(channel)({ senderFrame: mainFrame }, ...args),
  );
  const { attach } = await load('patchbay/electron');
  const attachment = attach(webContents, { env: sandbox().env, versionProbe: false });
  onTestFinished(() => attachment.dispose());
  (await load('patchbay/preload')).exposePatchbay();
  const [, bridge] = electron.contextBridge.exposeInMainWorld.mock.lastCall;
  return bridge;
}

/** A report has the fields of the library's `Checkup`, in snake case. */
function checkupIn(file: string) {
  const camelCase = (key: string) => key.replace(/_[a-z]/g, ([, letter]) => letter.toUpperCase());
  const { schema: _, ...checkup } = JSON.parse(fs.readFileSync(file, 'utf8').replace(/"\w+":/g, camelCase));
  return checkup;
}

const REPORTS = [
  ...[...RELEASES, STORED].map((release) => [`the report of ${release}`, releasedPath(release, 'report.json')]),
  ['a version 1 report from macOS', path.join(ROOT, 'e2e/cases/report-v1.json')],
];

test.each(REPORTS)('%s opens whole', async (_name, file) => {
  const bridge = await connectPage();
  electron.dialog.showOpenDialog.mockResolvedValue({ canceled: false, filePaths: [file] });
  expect(await bridge.openReport()).toMatchObject({ ok: true, value: { overview: checkupIn(file) } });
});
