// The requests and news that cross between a window and the main process. Both sides compile against this.

import type { Exported } from '../src-main/core/operations/export.ts';
import type { History, Outcome } from '../src-main/core/operations/index.ts';
import type { Versions } from '../src-main/core/operations/newer.ts';
import type {
  AgentScope,
  AppliedView,
  CheckupView,
  ChosenServer,
  Diff,
  FileConsents,
  InstalledView,
  ListedServer,
  Mistake,
  OpenedReport,
  PlanView,
  ProbeChoices,
  Problem,
  Progress,
  RecipeView,
  ReportsView,
  RevealedServer,
  Scan,
  ServerDraft,
  ServerEdit,
  ServerTest,
  ServerView,
  Session,
  SignIn,
  TaskRequest,
  UnusedInstall,
} from './views.ts';

export type * from './views.ts';

/** Each request: what it is given, and what it answers. */
export interface Requests {
  session: [undefined, Session];
  installed: [undefined, InstalledView];
  updateDue: [undefined, boolean];
  scan: [ProbeChoices, Scan];
  /** A dropped file comes as bytes. `asGiven` overrules the guess that it is no server. */
  readSource: [{ source: string | Uint8Array; fileName?: string; asGiven?: boolean }, RecipeView[]];
  /** The file that the system asked the app to open, or one that the user picks. Undefined when there is none. */
  readFile: [{ from: 'system' | 'dialog' | 'folder-dialog' }, RecipeView[] | undefined];
  downloadBundle: [{ formId: string }, RecipeView];
  /** `formId` is that of the pasted server which the draft is an edit of. */
  readDraft: [{ draft: ServerDraft; formId?: string }, RecipeView];
  /** `asGiven` has the inputs where what looks like an example is meant as it is. */
  chooseAnswers: [
    { formId: string; answers: Record<string, string | boolean>; asGiven?: string[] },
    { server?: ChosenServer; mistakes: Record<string, Mistake> },
  ];
  pickPath: [{ kind: 'file' | 'folder' }, string | undefined];
  openInputLink: [{ formId: string; inputId: string }, undefined];
  pickProject: [undefined, string | undefined];
  servers: [{ withProject: boolean }, ListedServer[]];
  server: [{ name: string; withProject: boolean }, ServerView];
  /** What the page of that id hides. */
  revealServer: [{ serverId: string }, RevealedServer];
  /** Gives the id of the edit. */
  chooseEdit: [{ serverId: string; edit: ServerEdit }, string];
  exportSetup: [undefined, (Omit<Exported, 'text'> & { path: string }) | undefined];
  /** Gives the name back if a server can have it. */
  checkName: [{ name: string }, string];
  plan: [{ task: TaskRequest } & FileConsents, PlanView];
  /** A file's diff with nothing hidden. */
  revealDiff: [{ planId: string; fileId: string }, Diff];
  apply: [{ planId: string; files: string[]; skipsTest?: boolean }, AppliedView];
  showFile: [{ fileId: string }, undefined];
  copySnippet: [{ planId: string; fileId: string }, undefined];
  testApplied: [{ appliedId: string }, ServerTest[]];
  /** Without `servers`, all that their agents would start. */
  testListed: [{ checkupId: string; servers?: number[] }, CheckupView];
  signIn: [AgentScope & { name: string; again: boolean }, SignIn];
  /** Opens the page of the sign-in that is under way once more. */
  openSignInPage: [undefined, undefined];
  findNewer: [{ name: string }, Versions];
  /** Ends the download, install, test or sign-in that is under way. */
  cancelWork: [undefined, undefined];
  unused: [undefined, UnusedInstall[]];
  /** `deleteData` has the data files that the user agrees to lose, as `unused` gave them. */
  removeUnused: [{ ids: string[]; deleteData?: string[] }, undefined];
  history: [undefined, History];
  /** Gives what had to be kept. */
  clearHistory: [undefined, Problem[]];
  checkup: [ProbeChoices & { withProject: boolean }, CheckupView];
  previewReport: [{ checkupId: string }, { markdown: string; json: string }];
  copyReport: [{ checkupId: string }, undefined];
  saveReport: [{ checkupId: string }, string | undefined];
  /** One report, or the table of several. Undefined when the user picks none. */
  openReport: [undefined, OpenedReport | ReportsView | undefined];
  reportInTable: [{ reportsId: string; index: number }, OpenedReport];
  openSupport: [undefined, undefined];
  noteUnsaved: [{ isUnsaved: boolean }, undefined];
}

export type Method = keyof Requests;
export type Given<M extends Method> = Requests[M][0];
export type Answer<M extends Method> = Requests[M][1];

export interface ScanProgress {
  choices: ProbeChoices;
  scan: Scan;
}

/** The masked end of what a server that is being tested has printed so far. */
export interface TestOutput {
  launch: string;
  output: string;
}

/** Gives a function that unsubscribes. */
type Subscription<T> = (listener: (news: T) => void, mount?: string) => () => void;

/** What the preload script puts at `window.patchbay`. Each `mount` of the screens in a page has work and news of its own. */
export type Bridge = { [M in Method]: (given: Given<M>, mount?: string) => Promise<Outcome<Answer<M>>> } & {
  onScanProgress: Subscription<ScanProgress>;
  onTestOutput: Subscription<TestOutput>;
  /** Besides a plan's steps: `download` for a bundle's, and `sign-in-page` once there is a page to open. */
  onWorkProgress: Subscription<Progress>;
  onFileOpened: Subscription<void>;
};

/** Its answers are JSON text, so they hold plain data only. */
export const REQUEST_CHANNEL = 'patchbay:request';
export const PROGRESS_CHANNEL = 'patchbay:scan-progress';
export const OUTPUT_CHANNEL = 'patchbay:test-output';
export const WORK_CHANNEL = 'patchbay:work-progress';
export const OPENED_CHANNEL = 'patchbay:file-opened';
