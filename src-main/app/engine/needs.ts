// What each request needs of the host's options. One that is not listed here is refused.
import type { Method, TaskRequest } from '../../../src-preload/contract.ts';
import { type Context, refuse } from './context.ts';

/** `tools`: the host has not turned those off. `own-server`: no manifest or host has fixed the server. */
type Need = 'tools' | 'own-server';

export const METHOD_NEEDS: Record<Method, readonly Need[]> = {
  session: [],
  installed: [],
  updateDue: [],
  scan: [],
  chooseAnswers: [],
  pickPath: [],
  openInputLink: [],
  pickProject: [],
  servers: [],
  plan: [],
  apply: [],
  showFile: [],
  copySnippet: [],
  testApplied: [],
  signIn: [],
  openSignInPage: [],
  cancelWork: [],
  openSupport: [],
  noteUnsaved: [],

  readSource: ['own-server'],
  readFile: ['own-server'],
  readDraft: ['own-server'],
  checkName: ['own-server'],
  revealDiff: ['own-server'],
  downloadBundle: ['own-server'],

  history: ['tools'],
  clearHistory: ['tools'],
  checkup: ['tools'],
  testListed: ['tools'],
  previewReport: ['tools'],
  copyReport: ['tools'],
  saveReport: ['tools'],
  openReport: ['tools'],
  reportInTable: ['tools'],
  unused: ['tools'],
  removeUnused: ['tools'],

  server: ['tools', 'own-server'],
  revealServer: ['tools', 'own-server'],
  chooseEdit: ['tools', 'own-server'],
  exportSetup: ['tools', 'own-server'],
  findNewer: ['tools', 'own-server'],
};

/** For `plan`. Under a manifest, no window changes what a server runs. */
export const TASK_NEEDS: Record<TaskRequest['kind'], readonly Need[]> = {
  add: [],
  remove: [],
  undo: [],
  fix: ['tools'],
  arrange: ['tools'],
  upgrade: ['tools', 'own-server'],
  align: ['tools', 'own-server'],
  edit: ['tools', 'own-server'],
};

export async function requireNeeds(context: Context, needs: readonly Need[] | undefined): Promise<void> {
  if (!needs || (needs.includes('tools') && context.options.tools === false)) refuse('This setup does not offer that.');
  if (needs.includes('own-server') && (await context.offer())) refuse('This setup is for one particular server.');
}
