import { contextBridge, ipcRenderer } from 'electron';
import {
  type Bridge,
  type Method,
  OPENED_CHANNEL,
  OUTPUT_CHANNEL,
  PROGRESS_CHANNEL,
  REQUEST_CHANNEL,
  WORK_CHANNEL,
} from './contract.ts';

function request<M extends Method>(method: M): Bridge[M] {
  const send = async (given: unknown, mount = ''): Promise<unknown> =>
    JSON.parse(await ipcRenderer.invoke(REQUEST_CHANNEL, method, given, mount));
  return send as Bridge[M];
}

function subscription<T>(channel: string): (listener: (news: T) => void, mount?: string) => () => void {
  return (listener, mount = '') => {
    function forward(_event: unknown, news: T, forMount = mount): void {
      if (forMount === mount) listener(news);
    }
    ipcRenderer.on(channel, forward);
    return () => void ipcRenderer.off(channel, forward);
  };
}

/** Call it in the window's preload script. It exposes named functions, and nothing of Electron's own. */
export function exposePatchbay(): void {
  const bridge: Bridge = {
    session: request('session'),
    installed: request('installed'),
    updateDue: request('updateDue'),
    scan: request('scan'),
    readSource: request('readSource'),
    readFile: request('readFile'),
    downloadBundle: request('downloadBundle'),
    readDraft: request('readDraft'),
    chooseAnswers: request('chooseAnswers'),
    pickPath: request('pickPath'),
    openInputLink: request('openInputLink'),
    pickProject: request('pickProject'),
    servers: request('servers'),
    server: request('server'),
    revealServer: request('revealServer'),
    chooseEdit: request('chooseEdit'),
    exportSetup: request('exportSetup'),
    checkName: request('checkName'),
    plan: request('plan'),
    revealDiff: request('revealDiff'),
    apply: request('apply'),
    showFile: request('showFile'),
    copySnippet: request('copySnippet'),
    testApplied: request('testApplied'),
    testListed: request('testListed'),
    signIn: request('signIn'),
    openSignInPage: request('openSignInPage'),
    findNewer: request('findNewer'),
    cancelWork: request('cancelWork'),
    unused: request('unused'),
    removeUnused: request('removeUnused'),
    history: request('history'),
    clearHistory: request('clearHistory'),
    checkup: request('checkup'),
    previewReport: request('previewReport'),
    copyReport: request('copyReport'),
    saveReport: request('saveReport'),
    openReport: request('openReport'),
    reportInTable: request('reportInTable'),
    openSupport: request('openSupport'),
    noteUnsaved: request('noteUnsaved'),
    onScanProgress: subscription(PROGRESS_CHANNEL),
    onTestOutput: subscription(OUTPUT_CHANNEL),
    onWorkProgress: subscription(WORK_CHANNEL),
    onFileOpened: subscription(OPENED_CHANNEL),
  };
  contextBridge.exposeInMainWorld('patchbay', bridge);
}
