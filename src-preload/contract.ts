// Everything that crosses between a window and the main process. Both sides compile against this.
// The engine holds servers, plans and checkups; a window gets masked views of them and sends back their ids.
import type { AgentResult } from '../src-main/core/applying/apply.ts';
import type { Checkup } from '../src-main/core/checkup/checkup.ts';
import type { Finding } from '../src-main/core/checkup/finding.ts';
import type { ServerTest } from '../src-main/core/checkup/test-servers.ts';
import type { Detection, Evidence, Login } from '../src-main/core/detect/detection.ts';
import type { ListedFile, ListedServer } from '../src-main/core/inventory/server-list.ts';
import type { FileChange, Plan } from '../src-main/core/planning/change.ts';
import type { Diff, DiffLine } from '../src-main/core/planning/diff.ts';
import type { Outcome, Problem } from '../src-main/core/problem.ts';
import type { Mistake } from '../src-main/core/sources/answers.ts';
import type { Description, Shown } from '../src-main/core/sources/describe.ts';
import type { Found, InputType } from '../src-main/core/sources/recipe.ts';
import type { History, HistoryItem } from '../src-main/core/store/history.ts';

export type {
  AgentResult,
  Checkup,
  Description,
  Detection,
  Diff,
  DiffLine,
  Evidence,
  Finding,
  HistoryItem,
  ListedFile,
  ListedServer,
  Login,
  Mistake,
  Problem,
  ServerTest,
  Shown,
};

export type Scope = 'user' | 'project';

export interface Product {
  name: string;
  description?: string;
  /** A data URL. */
  icon?: string;
  accent?: string;
  hasSupport?: boolean;
}

export interface InputView {
  id: string;
  label: string;
  type: InputType;
  required: boolean;
  help?: string;
  choices: { value: string; label: string }[];
  /** Its default, or what it was set up with before. Never a secret. */
  value?: string | boolean;
  /** A secret from before is kept when the field stays empty, and dropped when the answer is false. */
  isSaved: boolean;
  /** What stood in its place in pasted text, with the text around it, masked. */
  example?: Pick<Found, 'kind' | 'place'> & { before: string; was: string; after: string };
}

/** A server whose command is fixed, and whose inputs are asked for. */
export interface Form {
  id: string;
  name: string;
  inputs: InputView[];
}

export interface Session {
  /** Set under a manifest, or when a host has fixed the server. */
  offer?: { product: Product; form: Form };
  scopes: Scope[];
  /** Whether "Check this machine" and History are at hand. */
  tools: boolean;
  startOnCheck: boolean;
  versionProbe: boolean;
  statusCommands: { id: string; name: string; command: string; sideEffects: string[] }[];
}

/** Where the offered server is set up already. */
export interface InstalledView {
  agents: { id: string; name: string }[];
  /** With the answers that are in use. */
  form?: Form;
  /** Set when it is only in this project. */
  project?: string;
  /** Set when it is there for all projects, and in this one too. */
  alsoIn?: string;
}

export interface AgentView extends Detection {
  scopes: Scope[];
  files: { path: string; why: string }[];
}

export interface Scan {
  agents: AgentView[];
  /** More may still be found. */
  running: boolean;
  problem?: Problem;
}

export interface ProbeChoices {
  versionProbe: boolean;
  statusCommands: boolean;
}

/** A secret is masked in `text`, and main still knows it by `kept` until the field is edited. */
export interface Field {
  text: string;
  kept?: string;
  /** It came with the paste, and is plainly no secret. */
  isPlain?: boolean;
}

export interface Draft {
  name: string;
  transport: 'stdio' | 'http' | 'sse';
  /** The command or the address. */
  target: Field;
  args: Field[];
  /** Variables or headers. */
  pairs: { name: string; value: Field }[];
}

/** One server of what was pasted. */
export interface RecipeView extends Form {
  /** One line that tells it from the others. */
  summary: string;
  description: Description;
  warnings: Problem[];
  /** Absent when it cannot be edited, as for a server.json. */
  draft?: Draft;
}

export interface ChosenServer {
  id: string;
  name: string;
  /** The product's name where there is one. */
  title: string;
  isLocal: boolean;
}

export type Task =
  | { kind: 'add'; serverId: string; agents: string[]; scope: Scope; resolveCommand: boolean; startSeconds?: number }
  | { kind: 'remove'; name: string; agents: string[]; scope: Scope }
  | { kind: 'undo'; historyId: string }
  | { kind: 'fix'; checkupId: string; finding: number };

export type FileView = FileChange & { id: string };
export type PlanView = Omit<Plan, 'files'> & { id: string; files: FileView[] };

export interface AppliedView {
  id: string;
  intent: Plan['intent'];
  name: string;
  historyId?: string;
  results: AgentResult[];
  /** What a test would start, masked. */
  launches: string[];
}

export type CheckupView = Checkup & { id: string };

/** Each request: what it is given, and what it answers. */
export interface Requests {
  session: [undefined, Session];
  installed: [undefined, InstalledView];
  scan: [ProbeChoices, Scan];
  /** A dropped file comes as bytes. `asGiven` overrules the guess that it is no server. */
  readSource: [{ source: string | Uint8Array; asGiven?: boolean }, RecipeView[]];
  /** `formId` is that of the pasted server which the draft is an edit of. */
  readDraft: [{ draft: Draft; formId?: string }, RecipeView];
  /** `asGiven` has the inputs where what looks like an example is meant as it is. */
  chooseAnswers: [
    { formId: string; answers: Record<string, string | boolean>; asGiven?: string[] },
    { server?: ChosenServer; mistakes: Record<string, Mistake> },
  ];
  chooseCopy: [{ checkupId: string; server: number }, ChosenServer];
  pickPath: [{ kind: 'file' | 'folder' }, string | undefined];
  pickProject: [undefined, string | undefined];
  servers: [{ withProject: boolean }, ListedServer[]];
  /** `replace` and `followLinks` are ids of files of an earlier plan. */
  plan: [{ task: Task; replace: string[]; followLinks: string[] }, PlanView];
  apply: [{ planId: string; files: string[] }, AppliedView];
  showFile: [{ fileId: string }, undefined];
  copySnippet: [{ planId: string; fileId: string }, undefined];
  testApplied: [{ appliedId: string }, ServerTest[]];
  testListed: [{ checkupId: string; servers: number[] }, CheckupView];
  cancelTests: [undefined, undefined];
  history: [undefined, History];
  checkup: [ProbeChoices & { withProject: boolean }, CheckupView];
  previewReport: [{ checkupId: string }, { markdown: string; json: string }];
  copyReport: [{ checkupId: string }, undefined];
  saveReport: [{ checkupId: string }, string | undefined];
  openReport: [undefined, { file: string; checkup: Checkup } | undefined];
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

/** What the preload script puts at `window.patchbay`. */
export type Bridge = { [M in Method]: (given: Given<M>) => Promise<Outcome<Answer<M>>> } & {
  /** Gives a function that unsubscribes. */
  onScanProgress(listener: (progress: ScanProgress) => void): () => void;
};

/** Its answers are JSON text, so they hold plain data only. */
export const REQUEST_CHANNEL = 'patchbay:request';
export const PROGRESS_CHANNEL = 'patchbay:scan-progress';
