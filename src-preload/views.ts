// The data in requests and answers.
// The engine holds servers, plans and checkups; a window gets masked views of them and sends back their ids.

import type {
  AgentResult,
  BundleInfo,
  Checkup,
  CommonProblem,
  Description,
  Detection,
  Diff,
  DiffLine,
  Evidence,
  Finding,
  FoundPlaceholder,
  HistoryItem,
  InputType,
  Intent,
  ListedServer,
  Login,
  Mistake,
  Plan,
  Preparation,
  Problem,
  ReportRow,
  ServerAction,
  ServerTest,
  Shown,
  SkillFileChange,
  Step,
} from '../src-main/core/operations/index.ts';
import type { RevealedServer, ServerDetail, ServerEntry } from '../src-main/core/operations/one-server.ts';
import type { Progress, Stop } from '../src-main/core/operations/prepare.ts';
import type { SignIn } from '../src-main/core/operations/sign-in.ts';
import type { UnusedInstall } from '../src-main/core/operations/unused.ts';

export type {
  AgentResult,
  BundleInfo,
  Checkup,
  CommonProblem,
  Description,
  Detection,
  Diff,
  DiffLine,
  Evidence,
  Finding,
  HistoryItem,
  Intent,
  ListedServer,
  Login,
  Mistake,
  Preparation,
  Problem,
  Progress,
  RevealedServer,
  ServerAction,
  ServerEntry,
  ServerTest,
  Shown,
  SignIn,
  SkillFileChange,
  Stop,
  UnusedInstall,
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
  /** Its answer has one value on each line. */
  isMultiple?: boolean;
  /** The site of the page where the answer is to be had. `openInputLink` opens that page. */
  linkSite?: string;
  /** Its default, or what it was set up with before. Never a secret. */
  value?: string | boolean;
  /** A secret was saved earlier. An empty answer keeps it, and `false` drops it. */
  isSaved: boolean;
  /** What stood in its place in pasted text, with the text around it, masked. */
  example?: Pick<FoundPlaceholder, 'kind' | 'place'> & { before: string; was: string; after: string };
}

/** Servers whose commands are fixed, and whose inputs are asked for. */
export interface Form {
  id: string;
  /** `names`, joined by commas. */
  name: string;
  names: string[];
  inputs: InputView[];
}

export interface Session {
  /** Set under a manifest, or when a host has fixed the server. */
  offer?: { product: Product; form: Form };
  scopes: Scope[];
  /** Whether "Check this machine" and History are at hand, and without an offer "This computer" too. */
  tools: boolean;
  /** What opens first. */
  start: 'wizard' | 'home' | 'check';
  /** The app was started by a double-click on a bundle. */
  hasOpenedFile: boolean;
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
  transports: ServerDraft['transport'][];
  /** The agent's own way to a remote server that its file cannot hold. */
  remoteAdvice?: string;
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

/** A secret is masked in `text`. Until the field is edited, `kept` is the token by which main finds the real value. */
export interface Field {
  text: string;
  kept?: string;
  /** Stands for each masked part of `text`, so that the rest can be edited. */
  hidden?: string[];
  /** It came with the paste, and is plainly no secret. */
  isPlain?: boolean;
}

export interface ServerDraft {
  name: string;
  transport: 'stdio' | 'http' | 'sse';
  /** The command or the address. */
  target: Field;
  args: Field[];
  /** Variables or headers. */
  pairs: { name: string; value: Field }[];
}

/** One server of what was pasted, or several that go together. */
export interface RecipeView extends Form {
  /** One line that tells it from the others. */
  summary: string;
  /** It joins all the others. */
  isAll?: boolean;
  descriptions: Description[];
  warnings: Problem[];
  skills: { name: string; description: string }[];
  /** Absent when it cannot be edited, as for a server.json. */
  draft?: ServerDraft;
  bundle?: BundleInfo;
  /** Set when it is set up already. `version` is that of the bundle in use. */
  setUp?: { version?: string; agents: { id: string; name: string }[] };
  /** It only says where its bundle is, which `downloadBundle` gets. */
  needsDownload?: boolean;
}

export interface ChosenServer {
  id: string;
  name: string;
  /** The product's name where there is one. */
  title: string;
  names: string[];
  /** The agents that it was made for, when it says. */
  agents?: readonly string[];
  transports: ServerDraft['transport'][];
  scopes?: readonly Scope[];
}

/** One agent's copy of a server. */
export interface AgentScope {
  agent: string;
  scope: Scope;
}

/** A server's page. `draft` is absent when it cannot be edited. */
export type ServerView = ServerDetail & { id: string; draft?: ServerDraft };

export type ServerEdit = { kind: 'draft'; draft: ServerDraft } | { kind: 'value'; name: string; value: string };

/** How a server is set up. Each may be left out, and is off then. */
export interface SetupChoices {
  resolveCommand: boolean;
  getRuntime?: boolean;
  installPackage?: boolean;
  bridge?: boolean;
  test?: boolean;
  startSeconds?: number;
}

/** For each name that a server came with, the one that the user has given it instead. */
type NewNames = Record<string, string>;

export type TaskRequest =
  | ({ kind: 'add'; serverId: string; agents: string[]; scope: Scope; names?: NewNames } & SetupChoices)
  | { kind: 'upgrade'; name: string; version: string; test: boolean }
  /**
   * Without `agents`, removes it from every agent that has it. With `isChosen`, also an entry that Patchbay did not
   * write. With `isInFormerProject`, from the project whose folder has gone.
   */
  | {
      kind: 'remove';
      name: string;
      agents?: string[];
      scopes: Scope[];
      restore?: boolean;
      isChosen?: boolean;
      isInFormerProject?: boolean;
    }
  | { kind: 'edit'; name: string; editId: string; scopes: Scope[] }
  /** Switches copies off and on, and gives a copy of `source` to more agents, in `scope`. */
  | {
      kind: 'arrange';
      name: string;
      switches: (AgentScope & { isOn: boolean })[];
      copyTo: string[];
      scope: Scope;
      source: AgentScope;
    }
  | { kind: 'align'; name: string; source: AgentScope; targets: AgentScope[] }
  | { kind: 'undo'; historyId: string }
  /** `finding` numbers one finding or several. Without it, all that have a sure fix. */
  | { kind: 'fix'; checkupId: string; finding?: number | number[] };

export type FileView = Step & { id: string };
/** `contested` has the names that other servers have already. */
export type PlanView = Omit<Plan, 'steps' | 'files'> & { id: string; files: FileView[]; contested: string[] };

/** What the user has allowed, each for some files of an earlier plan, by their ids. */
export interface FileConsents {
  replace: string[];
  followLinks: string[];
  repair?: string[];
  allowSharedKey?: string[];
  allowAllTools?: string[];
}

export interface AppliedView {
  id: string;
  intent: Intent;
  names: string[];
  historyId?: string;
  results: AgentResult[];
  unreached: Problem[];
  /** Programs that the plan said were missing, and that are still the user's to install. */
  missing?: Problem[];
  /** What a test would start, masked. */
  launches: string[];
  /** The agents that were given an address or a bridge, with the server's name. */
  remotes: (AgentScope & { name: string })[];
  /** Set when a download, an install or the test failed. Nothing was written, and the plan can be applied again. */
  stopped?: Stop;
  tests?: ServerTest[];
}

export type CheckupView = Checkup & { id: string };

export interface OpenedReport {
  file: string;
  checkup: Checkup;
}

/** Saved reports of other computers. */
export interface ReportsView {
  id: string;
  problems: CommonProblem[];
  /** `name` is a report's label, or else its file's name. */
  rows: (ReportRow & { name: string })[];
  unreadable: { file: string; problem: Problem }[];
}
